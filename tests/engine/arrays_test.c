/* Fills from broadcast arrays, and with many weights for each row, in any layout. */
#include <math.h>
#include <stdlib.h>

#include "engine/expect.h"
#include "engine/host_context.h"
#include "engine/spy.h"
#include "support/suite.h"

enum {
    RANK = 4,
    BINS = 3
};

/* Its elements are whole numbers up to BINS, which stands for NaN in floats. */
typedef struct drawn_array {
    clhist_array array;
    uint64_t shape[RANK];
    int64_t strides[RANK];
    char *memory;
} drawn_array;

static void draw_array(uint64_t *random, const uint64_t *shape, clhist_type type, bool is_tidy,
                       drawn_array *made) {
    int64_t size = (int64_t)clhist_type_size(type);
    int64_t bytes = size;
    int64_t origin = 0;
    uint64_t turn = is_tidy ? 0 : random_below(random, RANK);
    for (uint64_t i = RANK; i-- > 0;) {
        uint64_t d = (i + turn) % RANK;
        made->shape[d] = random_below(random, 4) ? shape[d] : 1;
        bool is_backwards = !is_tidy && random_below(random, 4) == 0;
        made->strides[d] = is_backwards ? -bytes : bytes;
        origin += is_backwards ? bytes * ((int64_t)made->shape[d] - 1) : 0;
        bytes *= (int64_t)made->shape[d] + (!is_tidy && random_below(random, 4) == 0);
    }
    made->memory = allocate((size_t)bytes, 1);
    for (int64_t i = 0; i < bytes / size; i++) {
        uint64_t value = random_below(random, BINS + 1);
        if (type == CLHIST_F32)
            ((float *)made->memory)[i] = value == BINS ? NAN : (float)value;
        else
            made->memory[i * size] = (char)value;
    }
    uint32_t skipped = made->shape[0] == 1 && random_below(random, 2) && type != CLHIST_F32;
    made->array = (clhist_array){made->memory + origin, type, RANK - skipped, made->shape + skipped,
                                 is_tidy ? NULL : made->strides + skipped};
}

static double element_of(const drawn_array *drawn, const uint64_t *index) {
    const char *address = drawn->array.data;
    for (int d = 0; d < RANK; d++)
        address += drawn->shape[d] == 1 ? 0 : (int64_t)index[d] * drawn->strides[d];
    return drawn->array.type == CLHIST_F32 ? *(const float *)address : (double)*address;
}

/* The arrays are two coordinates, the weights and the mask. */
static clhist_totals add_elements(const drawn_array *arrays, const uint64_t *shape, uint32_t kept,
                                  double *cells) {
    clhist_totals totals = {0};
    for (uint64_t element = 0; element < shape[0] * shape[1] * shape[2] * shape[3]; element++) {
        uint64_t index[RANK];
        uint64_t position = 0;
        for (uint64_t d = RANK, rest = element; d-- > 0; rest /= shape[d])
            index[d] = rest % shape[d];
        for (int d = 0; d < RANK; d++)
            position = kept >> d & 1 ? position * shape[d] + index[d] : position;
        double x = element_of(&arrays[0], index);
        double y = element_of(&arrays[1], index);
        uint64_t *total = !element_of(&arrays[3], index) ? &totals.rejected
                          : isnan(x)                     ? &totals.missing
                          : y == BINS                    ? &totals.outside
                                                         : &totals.in_range;
        ++*total;
        if (total == &totals.in_range)
            cells[(position * BINS + (uint64_t)x) * BINS + (uint64_t)y] +=
                element_of(&arrays[2], index);
    }
    return totals;
}

static void check_arrays(clhist_context *context, uint64_t seed, uint64_t longest) {
    uint64_t random = test_seed() * 100000 + seed;
    uint64_t shape[RANK];
    for (int d = 0; d < RANK; d++)
        shape[d] = 1 + random_below(&random, 3);
    shape[longest > 100 ? RANK - 1 : random_below(&random, RANK)] += longest;
    const clhist_type types[] = {CLHIST_F32, CLHIST_I16, CLHIST_I64, CLHIST_U8};
    drawn_array arrays[COUNT_OF(types)];
    for (size_t a = 0; a < COUNT_OF(types); a++)
        draw_array(&random, shape, types[a], seed % 2, &arrays[a]);
    uint32_t kept = (uint32_t)random_below(&random, 1 << RANK);
    uint64_t positions = 1;
    for (int d = 0; d < RANK; d++) {
        shape[d] = 1;
        for (size_t a = 0; a < COUNT_OF(types); a++)
            shape[d] = MAX(shape[d], arrays[a].shape[d]);
        positions *= kept >> d & 1 ? shape[d] : 1;
    }
    const clhist_axis axes[] = {INTEGERS(0, (double)positions - 1), INTEGERS(0, BINS - 1),
                                INTEGERS(0, BINS - 1)};
    clhist_histogram *histogram = CREATE(context, kept ? 3 : 2, axes + !kept, .weighted = true);
    const clhist_array coordinates[] = {arrays[0].array, arrays[1].array};
    clhist_array_batch batch = {sizeof batch, kept, coordinates, arrays[2].array,
                                .mask = arrays[3].array};
    ASSERT_OK(clhist_histogram_fill_arrays(histogram, &batch));
    double *cells = allocate(positions * BINS * BINS, sizeof *cells);
    CU_ASSERT(has_totals(histogram, add_elements(arrays, shape, kept, cells)));
    CU_ASSERT(has_grid(histogram, cells, positions * BINS * BINS));
    free(cells);
    for (size_t a = 0; a < COUNT_OF(types); a++)
        free(arrays[a].memory);
    clhist_histogram_destroy(histogram);
}

static void short_lines_are_packed(void) {
    for (uint64_t trial = 0; trial < test_trials(600); trial++)
        check_arrays(trial % 3 ? host_context(0) : NULL, trial, trial % 100);
}

static void long_lines_are_filled_in_place(void) {
    for (uint64_t trial = 0; trial < test_trials(40); trial++)
        check_arrays(trial % 3 ? host_context(2) : NULL, trial, 40000);
}

static void on_a_device(void) {
    for (uint64_t trial = 0; trial < test_trials(4); trial++)
        check_arrays(test_context(trial < 2 ? AS_IT_IS : AS_GPU), trial,
                     trial % 2 ? test_rows(40000) : 50);
}

static void what_is_broadcast_is_not_copied(void) {
    enum {
        SIDE = 3000
    };
    double *line = allocate(SIDE, sizeof *line);
    line[1] = 2;
    clhist_histogram *histogram = CREATE(host_context(0), 1, &INTEGERS(0, 2), .weighted = true);
    const clhist_array samples = {line, CLHIST_F64, 1, (uint64_t[]){SIDE}};
    clhist_array_batch batch = {
        sizeof batch, 0, &samples, {line, CLHIST_F64, 2, (uint64_t[]){SIDE, 1}}};
    spy.failing_call[FAULT_IN_ALLOCATION] = spy.calls[FAULT_IN_ALLOCATION] + 1;
    ASSERT_FAILS(clhist_histogram_fill_arrays(histogram, &batch), CLHIST_ERROR_MEMORY, "a block");
    spy.largest_block = 0;
    ASSERT_OK(clhist_histogram_fill_arrays(histogram, &batch));
    CU_ASSERT(spy.largest_block < MIB(12));
    CU_ASSERT(reads_values(histogram, 0, NUMBERS(2 * (SIDE - 1), 0, 2)));
    batch.weights.shape = (uint64_t[]){SIDE / 2, 2};
    ASSERT_FAILS(clhist_histogram_fill_arrays(histogram, &batch), CLHIST_ERROR_ARGUMENT,
                 "`weights` column has a dimension of 2 where another array has 3000");
    free(line);
    clhist_histogram_destroy(histogram);
}

/* More weights than the host takes in one run, as rows and as columns of a matrix. */
static void many_weights_in_any_layout(void) {
    enum {
        ROWS = 700,
        WEIGHTS = 300
    };
    static float weights[ROWS * WEIGHTS];
    static uint8_t samples[ROWS];
    for (int layout = 0; layout < 8; layout++) {
        bool is_by_column = layout & 1;
        uint32_t axis = layout >> 1 & 1;
        double expected[2 * WEIGHTS] = {0};
        for (int r = 0; r < ROWS; r++)
            for (int j = 0; j < WEIGHTS; j++) {
                samples[r] = r % 3;
                weights[is_by_column ? j * ROWS + r : r * WEIGHTS + j] = (float)(r * j % 101);
                if (r % 3 < 2)
                    expected[axis ? r % 3 * WEIGHTS + j : 2 * j + r % 3] += r * j % 101;
            }
        const clhist_axis axes[] = {REGULAR(WEIGHTS, 5, 6), INTEGERS(0, 1), REGULAR(WEIGHTS, 5, 6)};
        clhist_histogram *histogram =
            CREATE(layout & 4 ? host_context(1) : NULL, 2, axes + axis, .weighted = true);
        const clhist_column columns[] = {{0}, {samples, CLHIST_U8}, {0}};
        clhist_batch *batch = BATCH(ROWS, columns + axis, {weights, CLHIST_F32},
                                    .across = {axis, WEIGHTS, is_by_column ? ROWS * 4 : 0});
        ASSERT_OK(clhist_histogram_fill(histogram, batch));
        batch->across.count--;
        ASSERT_FAILS(clhist_histogram_fill(histogram, batch), CLHIST_ERROR_ARGUMENT, "299 weights");
        CU_ASSERT(reads_values(histogram, 0, expected, COUNT_OF(expected)));
        CU_ASSERT(has_totals(histogram, TOTALS(ROWS - ROWS / 3, ROWS / 3)));
        clhist_histogram_destroy(histogram);
    }
}

SUITE("arrays", TEST(short_lines_are_packed), TEST(long_lines_are_filled_in_place),
      TEST(on_a_device), TEST(what_is_broadcast_is_not_copied), TEST(many_weights_in_any_layout))
