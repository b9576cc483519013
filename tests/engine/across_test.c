/* Many weights for each row, in a device's memory. */
#include <math.h>
#include <stdlib.h>

#include "backend/device/device.h"
#include "clhist_cuda.h"
#include "engine/verdict.h"
#include "support/suite.h"

typedef struct trial {
    test_mode mode;
    uint32_t axis;
    uint64_t weights, bins;
    bool is_transposed, flow, exact, is_one_pass;
} trial;

/* The samples, then the weights: small whole numbers, whose sums are exact in any order. */
static float *make_numbers(uint64_t count, uint64_t weights) {
    uint64_t random = test_seed();
    float *numbers = allocate(count * (1 + weights), sizeof *numbers);
    for (uint64_t i = 0; i < count * (1 + weights); i++)
        numbers[i] = i < count && i % 13 == 5 ? NAN : (float)random_below(&random, 120) - 10;
    return numbers;
}

static clhist_status fill_from(void *buffer, clhist_histogram *histogram, uint64_t count,
                               uint64_t weight_offset, clhist_across across) {
    if (tests_use_cuda()) {
        clhist_column columns[2] = {0};
        columns[!across.axis] = (clhist_column){buffer, CLHIST_F32};
        return clhist_cuda_histogram_fill(
            histogram,
            BATCH(count, columns, {(char *)buffer + weight_offset, CLHIST_F32}, .across = across),
            NULL);
    }
    clhist_cl_column columns[2] = {0};
    columns[!across.axis] = (clhist_cl_column){buffer, 0, CLHIST_F32};
    clhist_cl_batch batch = {
        sizeof batch, count, columns, {buffer, weight_offset, CLHIST_F32}, .across = across};
    return clhist_cl_histogram_fill(histogram, &batch, 0, NULL, NULL);
}

static void check_trial(trial wanted, uint64_t count) {
    clhist_context *context = test_context(wanted.mode);
    float *numbers = make_numbers(count, wanted.weights);
    void *buffer = copy_on_device(context, numbers, count * (1 + wanted.weights) * sizeof(float));
    clhist_axis axes[2];
    axes[wanted.axis] = REGULAR(wanted.weights, 5, 6);
    axes[!wanted.axis] = REGULAR(wanted.bins, 0, 100);
    clhist_histogram_options options = {sizeof options,
                                        2,
                                        axes,
                                        .weighted = true,
                                        .variance = wanted.flow,
                                        .exact = wanted.exact,
                                        .flow = wanted.flow};
    clhist_across across = {wanted.axis, wanted.weights,
                            wanted.is_transposed ? 4 * (int64_t)count : 0};

    clhist_histogram *serial = create_histogram(NULL, options);
    clhist_column columns[2] = {0};
    columns[!wanted.axis] = (clhist_column){numbers, CLHIST_F32};
    ASSERT_OK(clhist_histogram_fill(
        serial, BATCH(count, columns, {numbers + count, CLHIST_F32}, .across = across)));

    clhist_histogram *histogram = create_histogram(context, options);
    /* A CUDA allocation may be longer than was asked for. */
    if (!tests_use_cuda())
        ASSERT_FAILS(fill_from(buffer, histogram, count, 4 * count + 4, across),
                     CLHIST_ERROR_ARGUMENT, "weights");
    ASSERT_OK(fill_from(buffer, histogram, count, 4 * count, across));
    clhist_profile profile = {sizeof profile};
    ASSERT_OK(clhist_histogram_profile(histogram, &profile));
    CU_ASSERT(are_identical(histogram, serial));
    if (has_fp64(context) && has_atomics64(context))
        CU_ASSERT_EQUAL(strcmp(profile.method, "across") == 0, wanted.is_one_pass);
    clhist_histogram_destroy(histogram);
    clhist_histogram_destroy(serial);
    release_on_device(context, buffer);
    free(numbers);
}

static void one_pass_agrees_with_serial(void) {
    const trial trials[] = {
        {AS_GPU, 1, 7, 3000, .is_one_pass = true},
        {AS_GPU, 1, 50, 30, .is_one_pass = true},
        {AS_GPU, 0, 3, 40, .is_transposed = true, .flow = true, .is_one_pass = true}};
    for (size_t t = 0; t < COUNT_OF(trials); t++) {
        check_trial(trials[t], 1);
        check_trial(trials[t], test_rows(5000) + 1);
    }
}

static void as_the_device_is(void) {
    const tuning *tuned = &device_of(test_context(AS_IT_IS))->link.traits.tuned;
    check_trial((trial){AS_IT_IS, 1, 50, 100, .is_one_pass = !tuned->cpu_like},
                test_rows(20000) / 2);
}

static void exact_sums_take_several(void) {
    check_trial((trial){AS_GPU, 1, 3, 40, .exact = true}, 100);
}

SUITE("across", TEST(one_pass_agrees_with_serial), TEST(as_the_device_is),
      TEST(exact_sums_take_several))
