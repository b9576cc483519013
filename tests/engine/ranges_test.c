/* Ranges against plain arithmetic in long double, and the limits that they give an axis. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "backend/device/opencl/loader.h"
#include "engine/arithmetic.h"
#include "engine/expect.h"
#include "engine/host_context.h"
#include "engine/scenario.h"
#include "support/suite.h"

static double rounded_down(long double value) {
    return (double)value > value ? nextafter((double)value, -INFINITY) : (double)value;
}

static clhist_range expected_range(const clhist_column *samples, const uint8_t *mask,
                                   uint64_t count) {
    clhist_range range = {0, INFINITY, -INFINITY, 0};
    for (uint64_t r = 0; r < count; r++) {
        long double value =
            sample_at((const char *)samples->data + (int64_t)r * samples->stride, samples->type);
        if (!isfinite(value) || (mask && !mask[r]))
            continue;
        range.count++;
        range.lo = fmin(range.lo, rounded_down(value));
        range.hi = fmax(range.hi, -rounded_down(-value));
        if (value > 0 && (range.positive_lo == 0 || value < range.positive_lo))
            range.positive_lo = rounded_down(value);
    }
    return range;
}

static bool is_range(clhist_range found, clhist_range expected) {
    return found.count == expected.count &&
           are_same_numbers((double[]){found.lo, found.hi, found.positive_lo},
                            NUMBERS(expected.lo, expected.hi, expected.positive_lo));
}

/* An awkward column runs backwards from an odd address, with gaps and a mask. */
static void check_range(clhist_context *context, clhist_type type, bool is_awkward, bool is_wild) {
    uint64_t random = test_seed() * 100 + type;
    uint64_t count = test_rows(50021);
    int64_t size = (int64_t)clhist_type_size(type);
    char *values = random_values(&random, type, 2 * count, is_wild);
    uint8_t *mask = is_awkward ? allocate(count, 1) : NULL;
    for (uint64_t r = 0; mask && r < count; r++)
        mask[r] = (uint8_t)(random_below(&random, 3) * 127);
    int64_t offset = is_awkward ? 1 + 2 * size * (int64_t)(count - 1) : 0;
    clhist_column samples = {values + offset, type, is_awkward ? -2 * size : size};
    clhist_range expected = expected_range(&samples, mask, count);

    clhist_range found = {0};
    for (uint64_t first = 0, half = count / 128 * 64; first <= half; first += half)
        ASSERT_OK(clhist_range_update(
            context, &found,
            &(clhist_column){values + offset + (int64_t)first * samples.stride, type,
                             samples.stride},
            mask ? &(clhist_column){mask + first, CLHIST_U8} : NULL, first ? count - half : half));
    CU_ASSERT(is_range(found, expected));

    if (clhist_context_device_count(context)) {
        clhist_cl_column remote = {copy_on_device(context, values, (2 * count + 1) * size),
                                   (uint64_t)offset, type, samples.stride};
        clhist_cl_column flags = {copy_on_device(context, mask, count), 0, CLHIST_U8};
        found = (clhist_range){0};
        clhist_column on_gpu[] = {{(char *)remote.buffer + offset, type, samples.stride},
                                  {flags.buffer, CLHIST_U8}};
        ASSERT_OK(tests_use_cuda() ? clhist_cuda_range_update(context, &found, on_gpu,
                                                              mask ? on_gpu + 1 : NULL, count, NULL)
                                   : clhist_cl_range_update(context, &found, &remote,
                                                            mask ? &flags : NULL, count));
        CU_ASSERT(is_range(found, expected));
        release_on_device(context, remote.buffer);
        release_on_device(context, flags.buffer);
    }
    free(mask);
    free(values);
}

static void ranges_of_every_type(void) {
    for (clhist_type type = CLHIST_F32; type <= CLHIST_BOOL; type++)
        for (int variant = 0; variant < 4; variant++) {
            bool is_awkward = variant / 2;
            check_range(NULL, type, is_awkward, variant % 2);
            for (int set = 0; set < INSTRUCTION_SETS; set++)
                check_range(host_context(set), type, is_awkward, variant % 2);
            /* Each variant is a compilation, so the types share them out. */
            for (test_mode mode = AS_SHIPPED; mode < TEST_MODES; mode++)
                if (is_thorough() || (mode == type % TEST_MODES && is_awkward == (type % 3 == 0)))
                    check_range(test_context(mode), type, is_awkward, variant % 2);
        }
}

static void check_fit(clhist_axis axis, const double *samples, size_t count, double lo, double hi) {
    clhist_context *contexts[] = {NULL, host_context(INSTRUCTION_SETS - 1), test_context(AS_IT_IS),
                                  test_context(AS_WEAK_GPU)};
    for (size_t c = 0; c < COUNT_OF(contexts); c++) {
        clhist_range range = {0};
        clhist_axis fitted = axis;
        ASSERT_OK(clhist_range_update(contexts[c], &range, &(clhist_column){samples, CLHIST_F64},
                                      NULL, count));
        ASSERT_OK(clhist_axis_fit(&fitted, &range));
        CU_ASSERT(are_same_numbers((double[]){fitted.lo, fitted.hi}, NUMBERS(lo, hi)));
    }
}

static void automatic_limits(void) {
    const clhist_axis regular = REGULAR(4, NAN, NAN);
    const clhist_axis ratios = {CLHIST_AXIS_LOG, 4, NAN, NAN};
    check_fit(regular, NUMBERS(7, 7, 7), 6.5, 7.5);
    check_fit(regular, NULL, 0, 0, 1);
    check_fit(regular, NUMBERS(NAN, INFINITY, -INFINITY), 0, 1);
    check_fit(regular, NUMBERS(1, INFINITY, 3), 1, 3);
    check_fit(regular, NUMBERS(-DBL_MAX, 0, DBL_MAX), -DBL_MAX, DBL_MAX);
    check_fit(regular, NUMBERS(5e-324, -5e-324), -5e-324, 5e-324);
    check_fit(REGULAR(4, 2, NAN), NUMBERS(1, 3), 2, 3);
    check_fit(REGULAR(4, NAN, 2), NUMBERS(1, 3), 1, 2);
    check_fit(REGULAR(4, 0, NAN), NUMBERS(-0.2, 0, 0), 0, 1);
    check_fit(REGULAR(4, NAN, 0), NUMBERS(0.2, 0, 0), -1, 0);
    check_fit(REGULAR(4, 1, NAN), NULL, 0, 1, 2);
    check_fit(REGULAR(4, 0x1p60, NAN), NUMBERS(1), 0x1p60, 0x1p60 + 256);
    check_fit((clhist_axis){CLHIST_AXIS_LOG, 4, 2, NAN}, NUMBERS(1, 2), 2, 20);
    check_fit((clhist_axis){CLHIST_AXIS_LOG, 4, NAN, 20}, NUMBERS(20, 30), 2, 20);
    check_fit(INTEGERS(3, NAN), NUMBERS(1, 3), 3, 3);
    check_fit(ratios, NUMBERS(-5, 0, 8, 0.25), 0.25, 8);
    check_fit(ratios, NUMBERS(-5, -0.0, 0), 1, 10);
    check_fit(ratios, NUMBERS(-1, 6), 3, 12);
    check_fit(INTEGERS(NAN, NAN), NUMBERS(-2.5, 3.5), -2, 4);
    check_fit(INTEGERS(NAN, NAN), NUMBERS(3, 3), 3, 3);
}

SUITE("ranges", TEST(ranges_of_every_type), TEST(automatic_limits))
