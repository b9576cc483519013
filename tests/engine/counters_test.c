/* Counters that could stall or wrap. `full_size` takes long, and runs only when it is named. */
#include <stdlib.h>
#include <sys/mman.h>

#include "api/histogram.h"
#include "backend/device/shard/state.h"
#include "engine/expect.h"
#include "engine/place.h"
#include "support/suite.h"

static void import_count(clhist_histogram *histogram, uint64_t extra) {
    clhist_state state = {sizeof state, {extra}, 3, .accumulator_count = 1};
    const uint64_t counts[] = {0, extra, 0};
    state.accumulators[0] = (clhist_accumulator){"count", CLHIST_U64, 1, 0, counts};
    ASSERT_OK(clhist_histogram_import(histogram, &state));
}

/* Adds to the one filled cell where it lies, as if that many more rows had been counted there. */
static void preload(clhist_histogram *histogram, uint64_t extra) {
    shard *part = histogram->shards.on_backend[0];
    if (!part || !part->is_cleared) {
        import_count(histogram, extra);
        return;
    }
    ASSERT_OK(shard_settle(part));
    uint64_t bytes = state_bytes(part, part->state_cells);
    state_header *header = allocate(bytes, 1);
    ASSERT_OK(buffer_read(part->queue, &part->state, 0, bytes, header));
    uint64_t *counts = (uint64_t *)(header + 1) + part->layout.offsets[0] / 2;
    for (uint64_t i = 0; i < part->state_cells; i++, counts += part->layout.words / 2)
        *counts += *counts ? extra : 0;
    header->totals[ROWS_SEEN] += extra;
    ASSERT_OK(ON_QUEUE(write, part->queue, part->state.memory, 0, bytes, header));
    shard_took_rows(part, extra);
    free(header);
}

static void check_crossing(const place *at, uint64_t limit) {
    enum {
        ROWS = 1000
    };
    static uint8_t ones[ROWS];
    memset(ones, 1, ROWS);
    const clhist_batch *batch = BATCH(ROWS, &(clhist_column){ones, CLHIST_U8});
    clhist_histogram *filled = fill_at(at, OPTIONS(1, &REGULAR(3, -0.5, 2.5)), batch);
    if (!filled)
        return;
    preload(filled, limit - ROWS - 7);
    ASSERT_OK(clhist_histogram_fill(filled, batch));
    clhist_histogram *sparse;
    ASSERT_OK(clhist_histogram_convert(filled, true, &sparse));
    uint64_t expected = limit + ROWS - 7;
    CU_ASSERT(
        holds_at(at, "a preloaded counter",
                 reads_counts(sparse, 0, &expected, 1) && has_totals(sparse, TOTALS(expected))));
    clhist_histogram_destroy(sparse);
    clhist_histogram_destroy(filled);
}

static void check_limits(const place *at) {
    const int powers[] = {24, 31, 32, 33, 53};
    for (size_t p = 0; p < COUNT_OF(powers); p++)
        check_crossing(at, UINT64_C(1) << powers[p]);
}

static void preloaded_counters_carry(void) {
    for (place at = first_place(test_context(AS_IT_IS)); at.name; next_place(&at))
        check_limits(&at);
}

static void they_carry_without_64_bit_atomics(void) {
    for (place at = first_place(test_context(AS_WEAK_GPU)); at.name; next_place(&at))
        if (is_at(&at, "global") || is_at(&at, "local") || is_thorough())
            check_limits(&at);
}

/* Neighbouring counters share a word, so each of them wraps many times, at its own pace. */
static void check_spilling(const char *settings, bool is_private_too) {
    uint64_t count = test_rows(300000);
    uint8_t *samples = allocate(count, 1);
    double counts[5] = {0};
    uint64_t random = test_seed();
    for (uint64_t r = 0; r < count; r++)
        counts[samples[r] = (uint8_t)(random_below(&random, 7) % 5)]++;
    clhist_context *context = tuned_context(AS_IT_IS, settings);
    for (place at = first_place(context); at.name; next_place(&at)) {
        if (!is_at(&at, "packed") && !(is_private_too && is_at(&at, "private")))
            continue;
        clhist_histogram *filled = fill_at(&at, OPTIONS(1, &INTEGERS(0, 4)),
                                           BATCH(count, &(clhist_column){samples, CLHIST_U8}));
        CU_ASSERT(holds_at(&at, settings, has_grid(filled, counts, 5)));
        clhist_histogram_destroy(filled);
    }
    clhist_context_destroy(context);
    free(samples);
}

static void narrow_counters_spill(void) {
    check_spilling("counter_bits=8,copies=1", true);
    check_spilling("counter_bits=10", false);
}

static void totals_that_would_wrap_are_refused(void) {
    clhist_histogram *histogram = CREATE(NULL, 1, &INTEGERS(0, 2));
    uint64_t half = UINT64_C(1) << 62;
    import_count(histogram, half);
    ASSERT_FAILS(clhist_histogram_merge(histogram, histogram), CLHIST_ERROR_ARGUMENT, "2^64");
    CU_ASSERT(reads_counts(histogram, 0, LIST(uint64_t, 0, half, 0)));
    clhist_histogram_destroy(histogram);
}

/* Pages that are never written take no memory. Only a GPU is fast enough for every method. */
static void full_size(void) {
    const uint64_t sizes[] = {(UINT64_C(1) << 32) + 1, 5000000000};
    void *zeros = mmap(NULL, sizes[1], PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CU_ASSERT_FATAL(zeros != MAP_FAILED);
    bool is_gpu = test_device().kind == CLHIST_DEVICE_GPU;
    for (place at = first_place(test_context(AS_SHIPPED)); at.name; next_place(&at)) {
        bool is_fast = is_gpu ? at.is_on_device && !is_at(&at, "private")
                              : is_at(&at, "auto") || is_at(&at, "private");
        for (size_t s = 0; (is_fast || is_at(&at, "host")) && s < COUNT_OF(sizes); s++) {
            clhist_histogram *filled = fill_at(&at, OPTIONS(1, &REGULAR(1, 0, 1)),
                                               BATCH(sizes[s], &(clhist_column){zeros, CLHIST_U8}));
            CU_ASSERT(holds_at(&at, "one bin", reads_counts(filled, 0, &sizes[s], 1)));
            clhist_histogram_destroy(filled);
        }
    }
    munmap(zeros, sizes[1]);
}

int main(int argc, char **argv) {
    const CU_TestInfo tests[] = {TEST(full_size),
                                 TEST(preloaded_counters_carry),
                                 TEST(they_carry_without_64_bit_atomics),
                                 TEST(narrow_counters_spill),
                                 TEST(totals_that_would_wrap_are_refused),
                                 CU_TEST_INFO_NULL};
    return suite_run("counters", tests + (argc == 1), argc, argv);
}
