/* The choice of devices for a shared fill, with made-up times. */
#include "schedule/lineup.h"

#include "support/suite.h"

/* Fills as share_fill() does, where a first try is 100 times slower. Gives the last turn. */
static lineup_turn fill(lineup_trials *trials, uint64_t rows, const double *rates) {
    lineup_turn turn = {0};
    for (; rows > 0; rows -= turn.rows) {
        turn = lineup_next(trials, rows, 4);
        CU_ASSERT_FATAL(turn.rows > 0 && turn.rows <= rows);
        CU_ASSERT(turn.rows == rows || turn.rows % 1024 == 0);
        double warming = trials->done < LINEUP_COUNT ? 100 : 1;
        if (turn.is_trial)
            lineup_record(trials, turn, warming * (double)turn.rows / rates[turn.takers]);
    }
    return turn;
}

static void the_fastest_takes_the_rest(void) {
    const struct {
        double rates[LINEUP_COUNT];
        lineup winner;
    } cases[] = {{{15, 10, 8}, LINEUP_ALL},
                 {{9, 10, 8}, LINEUP_IN_PLACE},
                 {{9, 8, 10}, LINEUP_UPLOADING},
                 {{10.5, 10, 8}, LINEUP_IN_PLACE},
                 {{10, 10, 0}, LINEUP_IN_PLACE}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        lineup_trials trials = {0};
        lineup_turn last = fill(&trials, 10000000001, cases[c].rates);
        CU_ASSERT(!last.is_trial && last.takers == cases[c].winner && last.rows > 9000000000);
    }
}

static void much_larger_batches_are_tried_afresh(void) {
    lineup_trials trials = {0};
    for (int batch = 0; batch < 20; batch++)
        fill(&trials, 1000, (double[]){1, 9, 1});
    lineup_turn last = fill(&trials, 3000, (double[]){1, 1, 9});
    CU_ASSERT(!last.is_trial && last.takers == LINEUP_IN_PLACE);
    for (int batch = 0; batch < 20; batch++)
        last = fill(&trials, 1000000, (double[]){1, 1, 9});
    CU_ASSERT(!last.is_trial && last.takers == LINEUP_UPLOADING);
}

SUITE("lineup", TEST(the_fastest_takes_the_rest), TEST(much_larger_batches_are_tried_afresh))
