/* A device under strain: short memory, many threads and long use. */
#include <malloc.h>
#include <pthread.h>

#include "engine/ramp.h"
#include "engine/spy.h"
#include "support/suite.h"

/* ---- Short device memory ---- */

/* The device either says that its buffers are small, or just fails to make large ones. */
static void work_in_little_memory(test_mode mode, bool is_stated) {
    ramp input = ramp_create(test_rows(200000), 41);
    ramp spread = ramp_create(input.rows, input.rows);
    clhist_context *context = tuned_context(
        mode, is_stated ? "buffer_bytes=524288,hash_slots=128,launch_rows=1048576"
                        : "staging_bytes=4194304,hash_slots=1048576,launch_rows=1048576");
    spy.buffer_limit = KIB(512);
    const char *const methods[] = {"auto", "partition", "sort"};
    for (size_t m = 0; m < (mode == AS_IT_IS ? COUNT_OF(methods) : 1); m++) {
        clhist_histogram *histogram = CREATE(context, 1, &input.axis, .method = methods[m]);
        CU_ASSERT(has_status(ramp_fill(&input, histogram, 0, input.rows), CLHIST_OK) &&
                  holds_ramp(histogram, &input, input.rows, 1));
        clhist_histogram_destroy(histogram);
    }
    for (int sorts = 0; sorts <= (mode == AS_IT_IS); sorts++) {
        clhist_histogram *sparse = CREATE(context, 1, &DISTINCT, .method = sorts ? "sort" : NULL);
        uint64_t cells = 0;
        CU_ASSERT(has_status(ramp_fill(&spread, sparse, 0, input.rows / 4 * 3), CLHIST_OK) &&
                  has_status(clhist_histogram_cells(sparse, &cells), CLHIST_OK));
        CU_ASSERT_EQUAL(cells, input.rows / 4 * 3);
        clhist_histogram_destroy(sparse);
    }
    clhist_range range = {0};
    clhist_summary summary = {0};
    clhist_array array = {input.samples.data, CLHIST_F64, 1, &input.rows};
    ASSERT_OK(clhist_range_update(context, &range, &input.samples, NULL, input.rows));
    CU_ASSERT(range.count == input.rows && range.hi == input.axis.hi - 1);
    ASSERT_OK(
        clhist_reduce(has_fp64(context) ? context : NULL, &array, CLHIST_ALL_AXES, &summary, 1));
    CU_ASSERT(summary.count == input.rows && summary.max == range.hi);
    spy.buffer_limit = 0;
    clhist_context_destroy(context);
    ramp_free(&input);
    ramp_free(&spread);
}

static void short_memory_means_smaller_batches(void) {
    spy_on_opencl();
    for (test_mode mode = AS_IT_IS; mode <= AS_GPU; mode++) {
        work_in_little_memory(mode, true);
        work_in_little_memory(mode, false);
    }
}

static void cells_that_do_not_fit_are_refused(void) {
    clhist_context *context = tuned_context(AS_IT_IS, "buffer_bytes=65536");
    ramp input = ramp_create(100, 10000);
    clhist_histogram *histogram = CREATE(context, 1, &input.axis, .method = "global");
    ASSERT_FAILS(ramp_fill(&input, histogram, 0, 100), CLHIST_ERROR_MEMORY, "fewer bins");
    CU_ASSERT(holds_ramp(histogram, &input, 0, 1));
    clhist_histogram_destroy(histogram);
    clhist_context_destroy(context);
    ramp_free(&input);
}

/* ---- Threads and long use ---- */

typedef struct worker {
    pthread_t thread;
    clhist_context *context;
    ramp input;
    clhist_histogram *histogram;
    bool has_worked;
} worker;

enum {
    THREADS = 8,
    ROUNDS = 5
};

static void *fill_and_survey(void *argument) {
    worker *self = argument;
    const ramp *input = &self->input;
    self->has_worked = true;
    for (int round = 0; round < ROUNDS; round++) {
        clhist_range range = {0};
        clhist_totals totals;
        self->has_worked &=
            has_status(ramp_fill(input, self->histogram, 0, input->rows), CLHIST_OK) &&
            has_status(
                clhist_range_update(self->context, &range, &input->samples, NULL, input->rows),
                CLHIST_OK) &&
            range.count == input->rows &&
            (round % 2 || has_status(clhist_histogram_totals(self->histogram, &totals), CLHIST_OK));
    }
    return NULL;
}

static void threads_share_a_context(void) {
    for (test_mode mode = AS_IT_IS; mode <= AS_GPU; mode++) {
        clhist_context *context = tuned_context(mode, "");
        worker workers[THREADS];
        for (int t = 0; t < THREADS; t++) {
            worker *each = &workers[t];
            *each = (worker){.context = context, ramp_create(test_rows(30000 + t), 33 + t)};
            each->histogram =
                CREATE(context, 1, &each->input.axis, .weighted = t % 4 == 1, .sparse = t % 4 == 2);
            CU_ASSERT_FATAL(pthread_create(&each->thread, NULL, fill_and_survey, each) == 0);
        }
        clhist_context_destroy(context);
        for (int t = 0; t < THREADS; t++)
            pthread_join(workers[t].thread, NULL);
        for (worker *each = workers; each < workers + THREADS; each++) {
            CU_ASSERT(each->has_worked &&
                      holds_ramp(each->histogram, &each->input, each->input.rows, ROUNDS));
            clhist_histogram_destroy(each->histogram);
            ramp_free(&each->input);
        }
    }
}

static void cycle(clhist_context *context, const ramp *input, uint64_t times) {
    uint64_t filled = 0;
    for (uint64_t t = 0; t < times; t++) {
        clhist_histogram *histogram = CREATE(context, 1, &input->axis);
        filled += ramp_fill(input, histogram, 0, input->rows) == CLHIST_OK;
        clhist_histogram_destroy(histogram);
    }
    CU_ASSERT_EQUAL(filled, times);
    cl.Finish(queue_of(context));
}

/* The heap includes the driver's share, which would grow if commands or events piled up. */
static void many_histograms_hold_memory_flat(void) {
    clhist_context *context = test_context(AS_IT_IS);
    spy_on_opencl();
    ramp input = ramp_create(16, 40);
    uint64_t times = test_rows(100000);
    cycle(context, &input, times / 50);
    int64_t blocks = spy.live_blocks;
    int64_t objects = spy.live_objects;
    size_t heap = mallinfo2().uordblks;
    cycle(context, &input, times);
    CU_ASSERT_EQUAL(spy.live_blocks, blocks);
    CU_ASSERT_EQUAL(spy.live_objects, objects);
    CU_ASSERT(mallinfo2().uordblks < heap + MIB(2));
    ramp_free(&input);
}

SUITE("strain", TEST(short_memory_means_smaller_batches), TEST(cells_that_do_not_fit_are_refused),
      TEST(threads_share_a_context), TEST(many_histograms_hold_memory_flat))
