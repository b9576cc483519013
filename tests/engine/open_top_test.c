/* Axes whose top edge is outside, with samples on and around their edges. */
#include <math.h>

#include "engine/arithmetic.h"
#include "engine/expect.h"
#include "engine/host_context.h"
#include "support/suite.h"

enum {
    BINS = 3,
    AROUND = 3, /* samples for each edge */
    ROWS = (BINS + 1) * AROUND
};

static void write_sample(double edge, int step, clhist_type type, char *sample) {
    float narrow = step ? nextafterf((float)edge, (float)step * INFINITY) : (float)edge;
    double wide = step ? nextafter(edge, step * INFINITY) : edge;
    int64_t whole = (int64_t)CLAMP(edge, -0x1p62, 0x1p62) + step;
    memcpy(sample,
           type == CLHIST_F32   ? (void *)&narrow
           : type == CLHIST_F64 ? (void *)&wide
                                : &whole,
           clhist_type_size(type));
}

static void check_axis(clhist_context *context, clhist_axis bins, clhist_type type) {
    clhist_axis_options axis = {sizeof axis, bins, .flow = CLHIST_FLOW_ON, .is_open = true};
    clhist_histogram *histogram = CREATE(context, 1, .axis_options = &axis);
    ASSERT_OK(clhist_histogram_describe_axis(histogram, 0, &axis));
    const double *edges = axis.axis.edges;
    _Alignas(8) char samples[ROWS * 8];
    size_t size = clhist_type_size(type);
    for (int r = 0; r < ROWS; r++)
        write_sample(edges[r / AROUND], r % AROUND - 1, type, samples + (size_t)r * size);
    const clhist_column column = {samples, type};
    int64_t found[ROWS];
    ASSERT_OK(clhist_histogram_fill(histogram, BATCH(ROWS, &column)));
    ASSERT_OK(clhist_histogram_locate(histogram, 0, &column, NULL, ROWS, found));
    double expected[BINS + 2] = {0};
    for (size_t r = 0; r < ROWS; r++) {
        int64_t passed = 0;
        for (int e = 0; e <= BINS; e++)
            passed += edges[e] <= sample_at(samples + r * size, type);
        expected[passed]++;
        CU_ASSERT_EQUAL(found[r], passed - 1);
    }
    CU_ASSERT(reads_values(histogram, 0, expected, BINS + 2));
    clhist_histogram_destroy(histogram);
}

static void check_axes(clhist_context *context, const clhist_type *types, size_t count) {
    const clhist_axis axes[] = {REGULAR(BINS, 0, 3),
                                REGULAR(BINS, -0.3, 0),
                                REGULAR(BINS, 0, 0x1p60),
                                {CLHIST_AXIS_REGULAR_F32, BINS, 0.1, 0.7},
                                {CLHIST_AXIS_LOG, BINS, 1, 1000},
                                INTEGERS(1, BINS),
                                EDGES(0, 1, 100, 100),
                                EDGES(-INFINITY, 0, 1, INFINITY),
                                EDGES(-0x1p61, -0x1p60, -0x1p59, -0x1p58)};
    for (size_t t = 0; t < count; t++)
        for (size_t a = 0; a < COUNT_OF(axes); a++)
            check_axis(context, axes[a], types[t]);
}

static void on_the_processor(void) {
    for (int set = -1; set < INSTRUCTION_SETS; set++)
        check_axes(set < 0 ? NULL : host_context(set),
                   LIST(clhist_type, CLHIST_F32, CLHIST_F64, CLHIST_I64, CLHIST_I16, CLHIST_U8));
}

static void on_a_device(void) {
    check_axes(test_context(AS_GPU), LIST(clhist_type, CLHIST_F32, CLHIST_F64, CLHIST_I64));
}

SUITE("open_top", TEST(on_the_processor), TEST(on_a_device))
