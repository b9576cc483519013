#include "schedule/lineup.h"

#include "core/util.h"

/* The first round also pins memory and touches tables, so there are more. */
enum {
    TRIALS = 3 * LINEUP_COUNT,
    COMPARABLE_SIZES = 4
};
/* Long enough for uploads to overlap with kernels. */
static const uint64_t TRIAL_BYTES = MIB(256);
/* Both kinds together must also pay for merging their cells. */
static const double GAIN_WORTH_A_MERGE = 1.15;

static lineup fastest(const double *rates) {
    lineup alone =
        rates[LINEUP_IN_PLACE] >= rates[LINEUP_UPLOADING] ? LINEUP_IN_PLACE : LINEUP_UPLOADING;
    return rates[LINEUP_ALL] >= GAIN_WORTH_A_MERGE * rates[alone] ? LINEUP_ALL : alone;
}

lineup_turn lineup_next(lineup_trials *trials, uint64_t rows_left, uint64_t row_bytes) {
    uint64_t piece_rows = MIN(rows_left, round_up(TRIAL_BYTES / MAX(row_bytes, 1), 1024));
    if (piece_rows / COMPARABLE_SIZES >= trials->piece_rows)
        *trials = (lineup_trials){.piece_rows = piece_rows};
    if (trials->done == TRIALS || piece_rows < trials->piece_rows / COMPARABLE_SIZES)
        return (lineup_turn){fastest(trials->rates), rows_left, false};
    return (lineup_turn){(lineup)(trials->done % LINEUP_COUNT), piece_rows, true};
}

void lineup_record(lineup_trials *trials, lineup_turn turn, double seconds) {
    double rate = (double)turn.rows / seconds;
    trials->rates[turn.takers] = MAX(trials->rates[turn.takers], rate);
    trials->done++;
}
