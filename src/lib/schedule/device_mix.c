#include "schedule/device_mix.h"

#include "core/util.h"

/* The first round also pins memory and touches tables, so there are more. */
enum {
    TRIALS = 3 * MIX_COUNT,
    COMPARABLE_SIZES = 4
};
/* Long enough for uploads to overlap with kernels. */
static const uint64_t TRIAL_BYTES = MIB(256);
/* Both kinds together must also pay for merging their cells. */
static const double GAIN_WORTH_A_MERGE = 1.15;

static device_mix fastest(const double *rates) {
    device_mix alone = rates[MIX_IN_PLACE] >= rates[MIX_UPLOADING] ? MIX_IN_PLACE : MIX_UPLOADING;
    return rates[MIX_ALL] >= GAIN_WORTH_A_MERGE * rates[alone] ? MIX_ALL : alone;
}

mix_turn mix_next(mix_trials *trials, uint64_t rows_left, uint64_t row_bytes) {
    uint64_t piece_rows = MIN(rows_left, round_up(TRIAL_BYTES / MAX(row_bytes, 1), 1024));
    if (piece_rows / COMPARABLE_SIZES >= trials->piece_rows)
        *trials = (mix_trials){.piece_rows = piece_rows};
    if (trials->done == TRIALS || piece_rows < trials->piece_rows / COMPARABLE_SIZES)
        return (mix_turn){fastest(trials->rates), rows_left, false};
    return (mix_turn){(device_mix)(trials->done % MIX_COUNT), piece_rows, true};
}

void mix_record(mix_trials *trials, mix_turn turn, double seconds) {
    double rate = (double)turn.rows / seconds;
    trials->rates[turn.takers] = MAX(trials->rates[turn.takers], rate);
    trials->done++;
}
