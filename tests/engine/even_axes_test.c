/* Even axes, whose guesses are trusted by a bound and settled by their formula. */
#include <math.h>
#include <stdlib.h>

#include "engine/verdict.h"
#include "plan/guides.h"
#include "support/suite.h"

enum {
    EDGES_TRIED = 200,
    STEPS = 5 /* values of the type around each */
};

static clhist_axis random_even_axis(uint64_t *random, clhist_axis_kind kind) {
    double span = pow(10, 12 * random_unit(random) - 4);
    double lo = span * (random_unit(random) - 0.7) * pow(10, (double)random_below(random, 4));
    uint64_t bins = (uint64_t)pow(4e6, random_unit(random));
    return (clhist_axis){kind, bins, lo, lo + span};
}

/* Both ends, and edges at random. */
static void *samples_at_edges(uint64_t *random, const grid_axis *axis, clhist_type type) {
    char *samples = allocate(EDGES_TRIED * STEPS, clhist_type_size(type));
    for (uint64_t e = 0; e < EDGES_TRIED; e++) {
        double edge = axis_edge(axis, e < 2 ? e * axis->bins : random_below(random, axis->bins));
        for (int step = 0; step < STEPS; step++)
            store_value(samples + (e * STEPS + (uint64_t)step) * clhist_type_size(type), type,
                        step == 3   ? edge - 0.3 * axis->even.step
                        : step == 4 ? edge + 0.3 * axis->even.step
                                    : edge,
                        step < 3 ? step - 1 : 0);
    }
    return samples;
}

static void samples_beside_edges_agree_with_serial(void) {
    static const struct {
        clhist_axis_kind kind;
        clhist_type type;
    } cases[] = {{CLHIST_AXIS_REGULAR, CLHIST_F64},
                 {CLHIST_AXIS_REGULAR, CLHIST_I64},
                 {CLHIST_AXIS_ROUNDED_F32, CLHIST_F32},
                 {CLHIST_AXIS_REGULAR_F32, CLHIST_F32}};
    clhist_context *context = test_context(AS_IT_IS);
    uint64_t random = test_seed();
    for (uint64_t trial = 0; trial < test_rows(test_trials(20) * 1000) / 1000 * COUNT_OF(cases);
         trial++) {
        clhist_type type = cases[trial % COUNT_OF(cases)].type;
        clhist_axis axis = random_even_axis(&random, cases[trial % COUNT_OF(cases)].kind);
        clhist_histogram_options options = {sizeof options, 1, &axis, .sparse = true};
        schema shape;
        ASSERT_OK(schema_create(&options, &shape));
        guides made;
        ASSERT_OK(guides_create(&shape, &type, &(tuning){.fp64 = true}, NULL, &made));
        free(made.tables);
        /* The others, whose edges are off by half a bin, are for the tests of listed edges. */
        if (made.summary.formulas[0] != EDGES_LISTED) {
            clhist_column samples = {samples_at_edges(&random, &shape.axes[0], type), type};
            clhist_histogram *both[] = {create_histogram(context, options),
                                        create_histogram(NULL, options)};
            for (int h = 0; h < 2; h++)
                ASSERT_OK(clhist_histogram_fill(both[h], BATCH(EDGES_TRIED * STEPS, &samples)));
            CU_ASSERT(are_identical(both[0], both[1]));
            clhist_histogram_destroy(both[0]);
            clhist_histogram_destroy(both[1]);
            free((void *)samples.data);
        }
        schema_free(&shape);
    }
}

static void millions_of_bins_need_no_table(void) {
    const clhist_axis axes[] = {REGULAR(1 << 28, -3.1, 3.6),
                                INTEGERS(0, 1e8),
                                {CLHIST_AXIS_ROUNDED_F32, 3000000, -3.1, 3.6},
                                {CLHIST_AXIS_REGULAR_F32, 3000000, -5.6, 5.8}};
    for (size_t a = 0; a < COUNT_OF(axes); a++) {
        schema shape;
        guides made;
        ASSERT_OK(
            schema_create(&(clhist_histogram_options){0, 1, &axes[a], .sparse = true}, &shape));
        ASSERT_OK(guides_create(&shape, &(clhist_type){CLHIST_F32}, &(tuning){.fp64 = true}, NULL,
                                &made));
        CU_ASSERT(!made.tables && !shape.axes[0].edges);
        free(made.tables);
        schema_free(&shape);
    }
}

SUITE("even_axes", TEST(samples_beside_edges_agree_with_serial),
      TEST(millions_of_bins_need_no_table))
