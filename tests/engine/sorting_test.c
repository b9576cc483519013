/* The radix sort behind sparse histograms, and the choice between it and the hash table. */
#include <stdlib.h>

#include "api/on_device.h"
#include "backend/device/shard/state.h"
#include "engine/verdict.h"
#include "support/suite.h"

typedef enum key_style {
    FEW_BITS,
    ALL_BITS,
    SHORT_TIES, /* in the leading bits */
    LONG_TIES,
    ONE_KEY_REPEATS,
    KEY_STYLES
} key_style;

static uint64_t *make_keys(key_style style, uint64_t count) {
    uint64_t random = test_seed() + style;
    uint64_t *keys = allocate(count, sizeof *keys);
    for (uint64_t r = 1; r < count; r++) {
        uint64_t bits = random_bits(&random);
        uint64_t ties = count / (style == SHORT_TIES ? 20 : 96) + 1;
        uint64_t leading = random_below(&random, ties) * 0x9e3779b1U << 32;
        keys[r] = style == FEW_BITS                           ? bits % (8 * count) << 3
                  : style == SHORT_TIES || style == LONG_TIES ? leading | bits >> 32
                  : style == ONE_KEY_REPEATS && r % 2         ? UINT64_MAX
                                                              : bits;
    }
    return keys;
}

/* The host would sort cells that came in the wrong order, so this looks at them where they are. */
static bool ascends_on_device(clhist_histogram *histogram) {
    shard *part = histogram->shards.on_backend[0];
    uint64_t cells;
    if (!has_status(clhist_histogram_cells(histogram, &cells), CLHIST_OK) || !part->is_list)
        return false;
    uint64_t stride = part->layout.words / 2;
    uint64_t *words = allocate(cells * stride, sizeof *words);
    bool ascends = has_status(buffer_read(part->queue, &part->state, sizeof(state_header),
                                          cells * stride * sizeof *words, words),
                              CLHIST_OK);
    for (uint64_t i = 1; i < cells; i++)
        ascends = ascends && words[i * stride] > words[(i - 1) * stride];
    free(words);
    return ascends;
}

/* With a statistic the keys are also the values, so each must keep its row through the sort. */
static void fill_keys(clhist_histogram *histogram, const uint64_t *keys, uint64_t count) {
    clhist_column samples = {keys, CLHIST_U64};
    clhist_column values = histogram->shape.statistic ? samples : (clhist_column){0};
    ASSERT_OK(clhist_histogram_fill(histogram, BATCH(count, &samples, .values = values)));
}

static void check_and_destroy(clhist_histogram *histogram, const uint64_t *keys, uint64_t count) {
    CU_ASSERT(ascends_on_device(histogram));
    clhist_histogram *serial =
        CREATE(NULL, .rank = 1, .axes = &DISTINCT, histogram->shape.statistic);
    fill_keys(serial, keys, count);
    CU_ASSERT(are_identical(histogram, serial));
    clhist_histogram_destroy(serial);
    clhist_histogram_destroy(histogram);
}

#define ROOMY "launch_rows=1048576,staging_bytes=4194304,hash_bytes=16777216,listed_slots=1"

static void keys_of_every_style(void) {
    static const struct {
        test_mode mode;
        const char *tune, *method;
        clhist_statistic statistic;
    } cases[] = {{AS_IT_IS, ROOMY, "sort"},
                 {AS_IT_IS, ROOMY, "hash"},
                 {AS_GPU, ROOMY ",group=64", "sort", CLHIST_STATISTIC_MAX}};
    uint64_t count = test_rows(40000);
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        clhist_context *context = tuned_context(cases[c].mode, cases[c].tune);
        bool sorts_counts = strcmp(cases[c].method, "sort") == 0 && !cases[c].statistic;
        bool can_run = sorts_counts || has_atomics64(context);
        for (key_style style = 0; style < KEY_STYLES && can_run; style++) {
            uint64_t *keys = make_keys(style, count);
            clhist_histogram *histogram = CREATE(context, .rank = 1, .axes = &DISTINCT,
                                                 cases[c].statistic, .method = cases[c].method);
            fill_keys(histogram, keys, count);
            check_and_destroy(histogram, keys, count);
            free(keys);
        }
        clhist_context_destroy(context);
    }
}

static bool used_method(clhist_histogram *histogram, const char *method) {
    clhist_profile profile = {sizeof profile};
    return clhist_histogram_profile(histogram, &profile) == CLHIST_OK &&
           strcmp(profile.method, method) == 0;
}

static void a_long_batch_of_new_keys_is_sorted_and_later_ones_hashed(void) {
    if (!has_atomics64(test_context(AS_GPU)))
        return;
    clhist_context *context = tuned_context(AS_GPU, ROOMY);
    uint64_t count = 4000;
    uint64_t *keys = make_keys(FEW_BITS, 2 * count);
    clhist_histogram *histogram = CREATE(context, .rank = 1, .axes = &DISTINCT);
    fill_keys(histogram, keys, count);
    CU_ASSERT(used_method(histogram, "sort") && ascends_on_device(histogram));
    fill_keys(histogram, keys + count, count / 2);
    CU_ASSERT(used_method(histogram, "hash") && ascends_on_device(histogram));
    fill_keys(histogram, keys + count + count / 2, count / 2);
    check_and_destroy(histogram, keys, 2 * count);

    for (uint64_t r = 0; r < count; r++)
        keys[r] = r / 8;
    histogram = CREATE(context, .rank = 1, .axes = &DISTINCT);
    fill_keys(histogram, keys, count);
    CU_ASSERT(used_method(histogram, "hash"));
    check_and_destroy(histogram, keys, count);
    free(keys);
    clhist_context_destroy(context);
}

SUITE("sorting", TEST(keys_of_every_style),
      TEST(a_long_batch_of_new_keys_is_sorted_and_later_ones_hashed))
