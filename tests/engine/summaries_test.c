/* Reductions against plain arithmetic in long double. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "backend/device/opencl/loader.h"
#include "engine/arithmetic.h"
#include "engine/expect.h"
#include "engine/host_context.h"
#include "engine/scenario.h"
#include "support/suite.h"

typedef struct tally {
    uint64_t count, missing;
    long double min, max, first, shifted, sizes, squares, spread;
} tally;

/* The element at a position in C order, and the summary that it belongs to. */
static long double element_at(const clhist_array *array, uint32_t axes, uint64_t position,
                              uint64_t *output) {
    const char *address = array->data;
    uint64_t outputs = 1;
    *output = 0;
    for (uint32_t a = array->rank; a-- > 0; position /= array->shape[a]) {
        address += (int64_t)(position % array->shape[a]) * array->strides[a];
        if (!(axes >> a & 1)) {
            *output += position % array->shape[a] * outputs;
            outputs *= array->shape[a];
        }
    }
    return sample_at(address, array->type);
}

static void add_to_tally(tally *sums, long double value) {
    sums->missing += isnan(value) != 0;
    if (isnan(value))
        return;
    if (sums->count++ == 0) {
        sums->min = sums->max = value;
        sums->first = value;
    }
    sums->min = fminl(sums->min, value);
    sums->max = fmaxl(sums->max, value);
    sums->shifted += value - sums->first;
    sums->sizes += fabsl(value);
    sums->squares += value * value;
}

static tally *tally_array(const clhist_array *array, uint32_t axes, uint64_t *outputs) {
    uint64_t elements = *outputs = 1;
    for (uint32_t a = 0; a < array->rank; a++) {
        elements *= array->shape[a];
        *outputs *= axes >> a & 1 ? 1 : array->shape[a];
    }
    tally *tallies = allocate(*outputs, sizeof *tallies);
    for (uint64_t i = 0; i < 2 * elements; i++) {
        uint64_t output;
        long double value = element_at(array, axes, i % elements, &output);
        tally *sums = &tallies[output];
        if (i < elements)
            add_to_tally(sums, value);
        else if (!isnan(value))
            sums->spread += powl(value - sums->first - sums->shifted / sums->count, 2);
    }
    return tallies;
}

static double unless_near(double found, long double expected, long double error) {
    return fabsl(found - expected) <= error ? (double)expected : found;
}

static bool matches(const clhist_summary *found, const tally *sums) {
    if (found->count != sums->count || found->missing != sums->missing)
        return false;
    if (sums->count == 0)
        return are_same_numbers((double[]){found->min, found->max, found->mean, found->std,
                                           found->sum, found->norm1, found->norm2, found->norm_max},
                                NUMBERS(NAN, NAN, NAN, NAN, 0, 0, 0, 0));
    long double count = sums->count;
    long double sum = sums->shifted + sums->first * count;
    long double error = (count + 2) * DBL_EPSILON * sums->sizes;
    long double deviation = sqrtl(sums->spread / count);
    long double norm2 = sqrtl(sums->squares);
    bool has_integers =
        found->type == CLHIST_F64 || (sample_at(&found->integer_min, found->type) == sums->min &&
                                      sample_at(&found->integer_max, found->type) == sums->max);
    const double numbers[] = {found->min,
                              found->max,
                              found->norm_max,
                              unless_near(found->sum, sum, error),
                              unless_near(found->mean, sum / count, error / count),
                              unless_near(found->std, deviation, 1e-11 * deviation),
                              unless_near(found->norm1, sums->sizes, error),
                              unless_near(found->norm2, norm2, 1e-11 * norm2)};
    return has_integers &&
           are_same_numbers(numbers, NUMBERS(sums->min, sums->max, fmaxl(-sums->min, sums->max),
                                             sum, sum / count, deviation, sums->sizes, norm2));
}

typedef struct stored_array {
    clhist_array view;
    char *memory;
    size_t bytes;
} stored_array;

static void check_reduction(clhist_context *context, const stored_array *stored, uint32_t axes) {
    const clhist_array *array = &stored->view;
    uint64_t outputs;
    tally *expected = tally_array(array, axes, &outputs);
    clhist_summary *found = allocate(outputs, sizeof *found);
    for (int from_device = 0; from_device <= (int)clhist_context_device_count(context);
         from_device++) {
        memset(found, 0x55, outputs * sizeof *found);
        clhist_status status;
        if (from_device) {
            clhist_cl_array remote = {copy_on_device(context, stored->memory, stored->bytes),
                                      (uint64_t)((const char *)array->data - stored->memory),
                                      array->type,
                                      array->rank,
                                      array->shape,
                                      array->strides};
            clhist_array on_gpu = *array;
            on_gpu.data = (char *)remote.buffer + remote.offset;
            status = tests_use_cuda()
                         ? clhist_cuda_reduce(context, &on_gpu, axes, found, outputs, NULL)
                         : clhist_cl_reduce(context, &remote, axes, found, outputs);
            release_on_device(context, remote.buffer);
        } else {
            status = clhist_reduce(context, array, axes, found, outputs);
        }
        CU_ASSERT(has_status(status, has_fp64(context) ? CLHIST_OK : CLHIST_ERROR_UNSUPPORTED));
        uint64_t right = 0;
        while (status == CLHIST_OK && right < outputs && matches(&found[right], &expected[right]))
            right++;
        CU_ASSERT(status != CLHIST_OK || right == outputs);
    }
    free(found);
    free(expected);
}

static void check_everywhere(const stored_array *stored, uint32_t axes) {
    check_reduction(NULL, stored, axes);
    check_reduction(host_context((int)(axes % INSTRUCTION_SETS)), stored, axes);
    check_reduction(test_context(AS_IT_IS), stored, axes);
    check_reduction(test_context(AS_GPU), stored, axes);
}

static void along_any_axes_in_any_order(void) {
    const int64_t length = (int64_t)test_rows(24000) / 40;
    const uint64_t shape[] = {3, 2, (uint64_t)length};
    const struct {
        int64_t start, strides[3];
    } orders[] = {
        {0, {16 * length, 8 * length, 8}},               /* C */
        {0, {8, 24, 48}},                                /* Fortran */
        {80 * length, {-32 * length, -16 * length, 16}}, /* reversed, with gaps */
        {0, {8 * length, 0, 8}},                         /* repeated */
    };
    uint64_t random = test_seed();
    char *values = random_values(&random, CLHIST_F64, 12 * length, false);
    for (size_t o = 0; o < COUNT_OF(orders); o++)
        for (uint32_t axes = 0; axes < 8; axes++)
            check_everywhere(
                &(stored_array){{values + orders[o].start, CLHIST_F64, 3, shape, orders[o].strides},
                                values,
                                12 * 8 * length},
                axes);
    free(values);
}

/* With gaps no two axes join, so there are more loops than a kernel nests. */
static void along_many_axes(void) {
    uint64_t shape[9];
    int64_t strides[9];
    for (int a = 0; a < 9; a++) {
        shape[a] = 2;
        strides[a] = a ? 3 * strides[a - 1] : 8;
    }
    uint64_t random = test_seed();
    stored_array stored = {.memory = random_values(&random, CLHIST_F64, 9842, false), 9842 * 8};
    stored.view = (clhist_array){stored.memory, CLHIST_F64, 9, shape, strides};
    const uint32_t choices[] = {CLHIST_ALL_AXES, 1, 0x155, 0x1ef};
    for (size_t c = 0; c < COUNT_OF(choices); c++)
        check_everywhere(&stored, choices[c]);
    free(stored.memory);
}

static void check_line(clhist_context *context, char *values, clhist_type type, uint64_t count) {
    int64_t size = (int64_t)clhist_type_size(type);
    check_reduction(context,
                    &(stored_array){{values, type, 1, &count, &size}, values, (count + 1) * size},
                    CLHIST_ALL_AXES);
}

static void reductions_of_every_type(void) {
    uint64_t random = test_seed();
    for (clhist_type type = CLHIST_F32; type <= CLHIST_BOOL; type++) {
        uint64_t count = test_rows(30011);
        char *values = random_values(&random, type, count, type > CLHIST_F64);
        check_line(NULL, values, type, count);
        char *small_values = random_values(&random, type, count, false);
        for (uint64_t i = 0; type >= CLHIST_I64 && type <= CLHIST_U64 && i < count; i++)
            ((int64_t *)small_values)[i] >>= 20;
        for (int set = 0; set < INSTRUCTION_SETS; set++) {
            check_line(host_context(set), values, type, count);
            check_line(host_context(set), small_values, type, count);
        }
        free(small_values);
        for (test_mode mode = AS_IT_IS; mode < TEST_MODES; mode++)
            if (is_thorough() || mode == AS_IT_IS + type % 2 || mode == AS_WEAK_GPU)
                check_line(test_context(mode), values, type, count);
        free(values);
    }
}

static void a_large_mean_does_not_hide_small_noise(void) {
    uint64_t count = test_rows(200003);
    uint64_t random = test_seed();
    double *values = allocate(count + 1, sizeof *values);
    for (uint64_t i = 0; i < count; i++)
        values[i] = 1e9 + 1e-3 * random_unit(&random);
    check_line(NULL, (char *)values, CLHIST_F64, count);
    check_line(host_context(INSTRUCTION_SETS - 1), (char *)values, CLHIST_F64, count);
    for (test_mode mode = AS_SHIPPED; mode <= AS_GPU; mode++)
        check_line(test_context(mode), (char *)values, CLHIST_F64, count);
    free(values);
}

static clhist_summary summary_of(clhist_context *context, clhist_type type, const void *values,
                                 uint64_t count) {
    clhist_summary summary;
    ASSERT_OK(clhist_reduce(context, &(clhist_array){values, type, 1, &count}, CLHIST_ALL_AXES,
                            &summary, 1));
    return summary;
}

/* The count, missing, min, max, sum, mean, deviation and max-norm. */
static bool is_summary(clhist_summary found, const double *expected, size_t count) {
    return are_same_numbers((double[]){found.count, found.missing, found.min, found.max, found.sum,
                                       found.mean, found.std, found.norm_max},
                            expected, count);
}

static void special_values(void) {
    clhist_context *device = test_context(AS_IT_IS);
    clhist_context *contexts[] = {NULL, host_context(INSTRUCTION_SETS - 1),
                                  has_fp64(device) ? device : NULL};
    for (size_t c = 0; c < COUNT_OF(contexts); c++) {
        CU_ASSERT(is_summary(summary_of(contexts[c], CLHIST_F64, NULL, 0),
                             NUMBERS(0, 0, NAN, NAN, 0, NAN, NAN, 0)));
        CU_ASSERT(is_summary(summary_of(contexts[c], CLHIST_F64, NUMBERS(NAN, NAN)),
                             NUMBERS(0, 2, NAN, NAN, 0, NAN, NAN, 0)));
        CU_ASSERT(is_summary(summary_of(contexts[c], CLHIST_F64, NUMBERS(NAN, -7, 1)),
                             NUMBERS(2, 1, -7, 1, -6, -3, 4, 7)));
        CU_ASSERT(is_summary(summary_of(contexts[c], CLHIST_F64, NUMBERS(INFINITY, 1)),
                             NUMBERS(2, 0, 1, INFINITY, INFINITY, INFINITY, NAN, INFINITY)));
        CU_ASSERT(is_summary(summary_of(contexts[c], CLHIST_F64, NUMBERS(INFINITY, -INFINITY)),
                             NUMBERS(2, 0, -INFINITY, INFINITY, NAN, NAN, NAN, INFINITY)));
        CU_ASSERT(is_summary(summary_of(contexts[c], CLHIST_F64, NUMBERS(DBL_MAX, DBL_MAX)),
                             NUMBERS(2, 0, DBL_MAX, DBL_MAX, INFINITY, DBL_MAX, 0, DBL_MAX)));
    }
}

static void summaries_of_batches_merge(void) {
    clhist_summary total = {0};
    clhist_summary parts[] = {summary_of(NULL, CLHIST_I8, LIST(int8_t, 2, 4)),
                              summary_of(NULL, CLHIST_F32, LIST(float, NAN)),
                              summary_of(NULL, CLHIST_U64, LIST(uint64_t, 4, 4)),
                              summary_of(NULL, CLHIST_F64, NUMBERS(5, 5, 7, 9))};
    for (size_t p = 0; p < COUNT_OF(parts); p++)
        clhist_summary_merge(&total, &parts[p]);
    total.std = unless_near(total.std, 2, 1e-15);
    CU_ASSERT(is_summary(total, NUMBERS(8, 1, 2, 9, 40, 5, 2, 9)));
}

/* Whole on each back end, and as the merged summaries of many batches. */
static void check_spread(void *values, clhist_type type, uint64_t count, uint64_t batch) {
    clhist_context *contexts[] = {NULL, host_context(INSTRUCTION_SETS - 1), test_context(AS_IT_IS),
                                  test_context(AS_GPU)};
    for (size_t c = 0; c < COUNT_OF(contexts); c++)
        check_line(contexts[c], values, type, count);
    clhist_summary total = {0};
    for (uint64_t first = 0; first < count; first += batch) {
        clhist_summary part =
            summary_of(NULL, type, (char *)values + 8 * first, MIN(batch, count - first));
        clhist_summary_merge(&total, &part);
    }
    uint64_t outputs;
    tally *expected = tally_array(&(clhist_array){values, type, 1, &count, (int64_t[]){8}},
                                  CLHIST_ALL_AXES, &outputs);
    long double deviation = sqrtl(expected->spread / count);
    CU_ASSERT(fabsl(total.std - deviation) <= 1e-8 * deviation);
    CU_ASSERT(fabsl(total.norm2 - sqrtl(expected->squares)) <= 1e-12 * total.norm2);
    /* The sum of a narrow spread comes from its mean. Any other rounds once for each addition. */
    double roundings = deviation < 0x1p-20 * fabs(total.mean) ? 4 : (double)count;
    CU_ASSERT(fabsl(total.sum - (expected->shifted + expected->first * count)) <=
              roundings * 0x1p-53 * total.norm1);
    CU_ASSERT(total.min <= total.mean && total.mean <= total.max);
    free(expected);
}

static void a_narrow_spread_survives_merging_and_64_bit_integers(void) {
    uint64_t count = test_rows(100000);
    uint64_t random = test_seed();
    scalar *values = allocate(count + 1, sizeof *values);
    for (uint64_t i = 0; i < count; i++)
        values[i].f64 = 1.7e15 + (double)random_below(&random, 4);
    check_spread(values, CLHIST_F64, count, 97);
    const struct {
        clhist_type type;
        uint64_t start;
    } integers[] = {{CLHIST_I64, 1700000000000000000},
                    {CLHIST_I64, (uint64_t)INT64_MIN},
                    {CLHIST_U64, UINT64_MAX - 99}};
    for (size_t k = 0; k < COUNT_OF(integers); k++) {
        for (uint64_t i = 0; i < count; i++)
            values[i].u64 = integers[k].start + random_below(&random, 100);
        check_spread(values, integers[k].type, count, 997);
    }
    free(values);
}

static void squares_may_leave_the_range_of_float64(void) {
    const double sizes[][2] = {{1e-170, 1e-170}, {1e200, 1e200}, {1e-300, 0},
                               {1e-200, 1e300},  {1, 1e160},     {1e-121, 1e-119}};
    uint64_t count = test_rows(9001);
    uint64_t random = test_seed();
    double *values = allocate(count + 1, sizeof *values);
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        for (uint64_t i = 0; i < count; i++)
            values[i] = sizes[s][i > count / 2] * (random_unit(&random) - 0.7);
        check_spread(values, CLHIST_F64, count, 1000);
    }
    free(values);
    check_spread((double[]){3e-170, -4e-170, 0}, CLHIST_F64, 2, 1);
    clhist_summary huge =
        summary_of(NULL, CLHIST_F64, NUMBERS(DBL_MAX, DBL_MAX, -DBL_MAX, -DBL_MAX));
    CU_ASSERT(huge.sum == 0 && huge.mean == 0 && huge.std == DBL_MAX);
    CU_ASSERT(summary_of(NULL, CLHIST_F64, NUMBERS(DBL_MAX, DBL_MAX, -INFINITY)).sum == -INFINITY);
}

static void bad_arrays_are_refused(void) {
    const double values[6] = {0};
    const uint64_t shape[] = {2, 3};
    clhist_summary found[3];
    clhist_context *context = test_context(AS_IT_IS);
    clhist_array array = {values, CLHIST_F64, 2, shape};
    ASSERT_FAILS(clhist_reduce(context, &array, 4, found, 3), CLHIST_ERROR_ARGUMENT, "no axis 2");
    ASSERT_FAILS(clhist_reduce(context, &array, 1, found, 2), CLHIST_ERROR_ARGUMENT, "there are 3");
    array.shape = (const uint64_t[]){UINT64_MAX, 3};
    ASSERT_FAILS(clhist_reduce(context, &array, 1, found, 3), CLHIST_ERROR_TOO_LARGE, "memory");
    if (clhist_context_device_count(context) == 0 || tests_use_cuda())
        return;
    clhist_cl_array remote = {buffer_on_device(context, values, sizeof values), 8, CLHIST_F64, 2,
                              shape};
    ASSERT_FAILS(clhist_cl_reduce(context, &remote, 1, found, 3), CLHIST_ERROR_ARGUMENT,
                 "bytes 8 to 56");
    release_on_device(context, remote.buffer);
}

SUITE("summaries", TEST(along_any_axes_in_any_order), TEST(along_many_axes),
      TEST(reductions_of_every_type), TEST(a_large_mean_does_not_hide_small_noise),
      TEST(special_values), TEST(summaries_of_batches_merge),
      TEST(a_narrow_spread_survives_merging_and_64_bit_integers),
      TEST(squares_may_leave_the_range_of_float64), TEST(bad_arrays_are_refused))
