/* The choice of devices for a shared fill, with made-up times. */
#include "schedule/device_mix.h"

#include "support/suite.h"

/* Fills as share_fill() does, where a first try is 100 times slower. Gives the last turn. */
static mix_turn fill(mix_trials *trials, uint64_t rows, const double *rates) {
    mix_turn turn = {0};
    for (; rows > 0; rows -= turn.rows) {
        turn = mix_next(trials, rows, 4);
        CU_ASSERT_FATAL(turn.rows > 0 && turn.rows <= rows);
        CU_ASSERT(turn.rows == rows || turn.rows % 1024 == 0);
        double warming = trials->done < MIX_COUNT ? 100 : 1;
        if (turn.is_trial)
            mix_record(trials, turn, warming * (double)turn.rows / rates[turn.takers]);
    }
    return turn;
}

static void the_fastest_takes_the_rest(void) {
    const struct {
        double rates[MIX_COUNT];
        device_mix winner;
    } cases[] = {{{15, 10, 8}, MIX_ALL},
                 {{9, 10, 8}, MIX_IN_PLACE},
                 {{9, 8, 10}, MIX_UPLOADING},
                 {{10.5, 10, 8}, MIX_IN_PLACE},
                 {{10, 10, 0}, MIX_IN_PLACE}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        mix_trials trials = {0};
        mix_turn last = fill(&trials, 10000000001, cases[c].rates);
        CU_ASSERT(!last.is_trial && last.takers == cases[c].winner && last.rows > 9000000000);
    }
}

static void much_larger_batches_are_tried_afresh(void) {
    mix_trials trials = {0};
    for (int batch = 0; batch < 20; batch++)
        fill(&trials, 1000, (double[]){1, 9, 1});
    mix_turn last = fill(&trials, 3000, (double[]){1, 1, 9});
    CU_ASSERT(!last.is_trial && last.takers == MIX_IN_PLACE);
    for (int batch = 0; batch < 20; batch++)
        last = fill(&trials, 1000000, (double[]){1, 1, 9});
    CU_ASSERT(!last.is_trial && last.takers == MIX_UPLOADING);
}

SUITE("device_mix", TEST(the_fastest_takes_the_rest), TEST(much_larger_batches_are_tried_afresh))
