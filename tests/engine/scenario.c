#include "engine/scenario.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "backend/device/opencl/loader.h"
#include "core/schema.h"

#define PICK(random, ...)                                                                          \
    ((double[]){__VA_ARGS__})[random_below(random, COUNT_OF(((double[]){__VA_ARGS__})))]

static bool one_in(uint64_t *random, uint64_t odds) {
    return random_below(random, odds) == 0;
}

/* By a search, since the sizes ascend with their bits. */
static uint16_t short_float_bits(clhist_type type, double value, int steps) {
    uint16_t infinity = type == CLHIST_F16 ? 0x7c00 : 0x7f80;
    uint16_t size = 0;
    for (uint16_t bit = 0x4000; bit; bit /= 2) {
        scalar tried;
        scalars_load(&(uint16_t){size | bit}, 0, 1, type, &tried);
        size |= tried.f64 <= fabs(value) ? bit : 0;
    }
    size = isnan(value) ? infinity + 1 : (uint16_t)CLAMP(size + steps, 0, infinity);
    return size | (signbit(value) ? 0x8000 : 0);
}

void store_value(void *address, clhist_type type, double value, int steps) {
    if (type == CLHIST_F32) {
        float narrow = steps ? nextafterf((float)value, (float)steps * INFINITY) : (float)value;
        memcpy(address, &narrow, sizeof narrow);
    } else if (type == CLHIST_F16 || type == CLHIST_BF16) {
        memcpy(address, &(uint16_t){short_float_bits(type, value, steps)}, sizeof(uint16_t));
    } else if (type == CLHIST_F64) {
        value = steps ? nextafter(value, steps * (double)INFINITY) : value;
        memcpy(address, &value, sizeof value);
    } else {
        double top = ldexp(1, 8 * (int)clhist_type_size(type) - type_is_signed_integer(type));
        value = isnan(value) ? 0 : MAX(value, type_is_signed_integer(type) ? -top : 0);
        uint64_t bits = value >= top ? (uint64_t)(top / 2) * 2 - 1
                        : value < 0  ? (uint64_t)(int64_t)value
                                     : (uint64_t)value;
        bits += (uint64_t)(int64_t)steps;
        memcpy(address, &bits, clhist_type_size(type));
    }
}

static clhist_type random_type(uint64_t *random) {
    return (clhist_type)(1 + random_below(random, one_in(random, 2) ? 2 : CLHIST_BF16));
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static const double *random_edges(uint64_t *random, const clhist_axis *axis) {
    double *edges = allocate(axis->bins + 1, sizeof *edges);
    double power = PICK(random, 1, 1, 2, 20);
    bool is_nearly_even = one_in(random, 4);
    for (uint64_t i = 0; i <= axis->bins; i++) {
        double share =
            is_nearly_even ? (double)i / (double)axis->bins : pow(random_unit(random), power);
        edges[i] = axis->lo * (1 - share) + axis->hi * share;
        if (is_nearly_even)
            edges[i] = (float)edges[i];
        else if (i > 0 && one_in(random, 30))
            edges[i] = edges[i - 1];
    }
    qsort(edges, axis->bins + 1, sizeof *edges, compare_doubles);
    if (one_in(random, 5))
        edges[0] = -INFINITY;
    if (one_in(random, 5))
        edges[axis->bins] = INFINITY;
    return edges;
}

static clhist_axis random_axis(uint64_t *random, clhist_type type, uint64_t most_bins) {
    static const double ranges[][2] = {{-3.7, 4.1},      {0, 1},
                                       {1000.1, 1000.9}, {-100, 156},
                                       {0, 65536},       {-4e9, 5e9},
                                       {0, 1e-42},       {-1.5e308, 1.5e308},
                                       {1e-320, 1e-310}, {0x1p60, 0x1p60 + 4096},
                                       {-1e19, 2e19},    {-1e38, 3.4e38}};
    const double *range = ranges[random_below(random, one_in(random, 2) ? 5 : COUNT_OF(ranges))];
    if (!type_is_float(type) && one_in(random, 2))
        range = ranges[3];
    clhist_axis axis = {(clhist_axis_kind)PICK(random, 0, 0, 0, 1, 2, 3, 3),
                        1 + random_below(random, most_bins), range[0], range[1]};
    if (axis.kind == CLHIST_AXIS_LOG) {
        axis.lo = PICK(random, 1, 1e-3, 1e-44, 1e-300);
        axis.hi = PICK(random, 1024, 1e5, 1e300);
    } else if (axis.kind == CLHIST_AXIS_INTEGER) {
        axis.lo = PICK(random, 0, -7, 1e9);
        axis.hi = axis.lo + (double)axis.bins - 1;
    } else if (axis.kind == CLHIST_AXIS_EDGES) {
        axis.edges = random_edges(random, &axis);
    } else if (fabs(axis.lo) < 1e12 && axis.hi > 1e-30 && one_in(random, 2)) {
        axis.kind = one_in(random, 2) || (float)axis.lo == (float)axis.hi ? CLHIST_AXIS_ROUNDED_F32
                                                                          : CLHIST_AXIS_REGULAR_F32;
    }
    return axis;
}

static void choose_options(uint64_t *random, constraints wanted, scenario *made) {
    clhist_histogram_options *options = &made->options;
    column *columns = made->batch.columns;
    *options = (clhist_histogram_options){sizeof *options, .axes = made->axes};
    options->rank = wanted.short_integers ? 1 : (uint32_t)PICK(random, 1, 1, 1, 2, 2, 3, 3, 5);
    options->sparse = wanted.sparse || (!wanted.dense && one_in(random, 2));
    options->flow = options->rank < 4 && one_in(random, 3);
    double cells =
        options->sparse ? PICK(random, 100, 1e6, 1e15) : PICK(random, 4, 300, 300, 2e4, 3e5);
    if (wanted.most_rows < 5000 && !options->sparse)
        cells = MIN(cells, 2e4);
    bool has_one_type = one_in(random, 2);
    for (uint32_t a = 0; a < options->rank; a++) {
        columns[a].type = wanted.short_integers ? (clhist_type)(CLHIST_I8 + random_below(random, 4))
                          : a && has_one_type   ? columns[0].type
                                                : random_type(random);
        made->axes[a] = random_axis(random, columns[a].type,
                                    (uint64_t)MIN(pow(cells, 1.0 / options->rank), 3e5));
    }
    if (options->sparse && options->rank == 1 && !options->flow)
        made->axes[0].kind = CLHIST_AXIS_DISTINCT;
    if (!wanted.counts_only && !one_in(random, 4)) {
        options->statistic =
            one_in(random, 2) ? 0 : (clhist_statistic)(1 + random_below(random, 5));
        options->weighted = !options->statistic || one_in(random, 2);
        options->variance = !options->statistic && one_in(random, 2);
        options->exact = one_in(random, 2);
    }
    columns[COLUMN_WEIGHT].type =
        options->weighted && !one_in(random, 10) ? random_type(random) : 0;
    columns[COLUMN_VALUE].type = options->statistic ? random_type(random) : 0;
    columns[COLUMN_MASK].type = one_in(random, 4) ? CLHIST_U8 : 0;
    columns[COLUMN_ABSENT].type = one_in(random, 8) ? CLHIST_I8 : 0;
}

/* Separate columns, rows of coordinates, packed records, or columns with gaps or run backwards. */
static void lay_out(uint64_t *random, scenario *made) {
    enum {
        SEPARATE,
        ROWS,
        RECORDS,
        SPACED
    } style = (int)PICK(random, 0, 0, 1, 1, 2, 3);
    uint64_t count = made->batch.count;
    uint64_t record = style == RECORDS ? rows_width(&made->batch) : 0;
    for (uint32_t a = 0; style == ROWS && a < made->options.rank; a++)
        record += clhist_type_size(made->batch.columns[a].type);
    uint64_t place = 0;
    made->bytes = record * count;
    for (int c = 0; c < MAX_COLUMNS; c++) {
        column *each = &made->batch.columns[c];
        int64_t size = (int64_t)clhist_type_size(each->type);
        if (!size)
            continue;
        if (place < record) {
            *each = (column){NULL, (int64_t)place, (int64_t)record, each->type};
            place += (uint64_t)size;
            continue;
        }
        each->stride = size * (style == SPACED ? (int64_t)PICK(random, 1, 2, -1, -3) : 1);
        made->bytes = round_up(made->bytes, 128) + (style == SPACED ? (uint64_t)size : 0);
        each->offset = (int64_t)made->bytes - MIN(each->stride, 0) * (int64_t)(count - 1);
        made->bytes += (count - 1) * magnitude(each->stride) + (uint64_t)size;
    }
    made->memory = allocate(made->bytes, 1);
    for (int c = 0; c < MAX_COLUMNS; c++)
        made->batch.columns[c].base = made->memory;
}

static double special_value(uint64_t *random) {
    return PICK(random, NAN, -NAN, INFINITY, -INFINITY, 0.0, -0.0, DBL_MAX, -DBL_MAX, 1e-45,
                -5e-324);
}

static void write_coordinates(uint64_t *random, const scenario *made, const grid_axis *axis,
                              const column *to, double repeats) {
    char *address = made->memory + to->offset;
    uint64_t specials = 10 * (uint64_t)made->options.rank;
    for (uint64_t r = 0; r < made->batch.count; r++, address += to->stride) {
        uint64_t bin = random_below(random, axis->bins);
        double value = axis->edges ? axis->edges[bin + one_in(random, 2)]
                                   : (double)random_below(random, 3000) - 1000;
        if (axis->edges && one_in(random, 2))
            value =
                axis->edges[bin] + (axis->edges[bin + 1] - axis->edges[bin]) * random_unit(random);
        if (r > 0 && random_unit(random) < repeats)
            memcpy(address, address - to->stride, clhist_type_size(to->type));
        else
            store_value(address, to->type, one_in(random, specials) ? special_value(random) : value,
                        (int)random_below(random, 3) - 1);
    }
}

/* Only exact sums are defined where a partial sum overflows or a product underflows. */
static void write_terms(uint64_t *random, const scenario *made, const column *to) {
    bool is_exact = made->options.exact;
    double decades = PICK(random, 0, 0, 6, 40, is_exact ? 630 : 70);
    bool has_signs = one_in(random, 2);
    bool has_specials = one_in(random, 3);
    char *address = made->memory + to->offset;
    for (uint64_t r = 0; r < made->batch.count; r++, address += to->stride) {
        double value = random_unit(random) * (type_is_float(to->type) ? 1 : 200) *
                       pow(10, decades * (random_unit(random) - 0.512));
        if (has_specials && one_in(random, 200))
            value = is_exact ? special_value(random) : PICK(random, NAN, INFINITY, -INFINITY, 0);
        store_value(address, to->type, has_signs && one_in(random, 2) ? -value : value, 0);
    }
}

void scenario_create(uint64_t seed, constraints wanted, scenario *made) {
    uint64_t *random = &seed;
    *made = (scenario){0};
    choose_options(random, wanted, made);
    made->batch.count = 1 + random_below(random, one_in(random, 6) ? 70 : wanted.most_rows);
    made->fills_from_device = one_in(random, 2);
    lay_out(random, made);
    schema shape;
    CU_ASSERT_FATAL(has_status(schema_create(&made->options, &shape), CLHIST_OK));
    CU_ASSERT_FATAL(has_status(schema_list_edges(&shape), CLHIST_OK));
    double repeats = PICK(random, 0, 0, 0.9, 0.9999);
    const column *columns = made->batch.columns;
    for (uint32_t a = 0; a < shape.rank; a++)
        write_coordinates(random, made, &shape.axes[a], &columns[a], repeats);
    schema_free(&shape);
    for (int c = COLUMN_WEIGHT; c <= COLUMN_VALUE; c++)
        if (columns[c].type)
            write_terms(random, made, &columns[c]);
    for (int c = COLUMN_MASK; c <= COLUMN_ABSENT; c++)
        for (uint64_t r = 0; columns[c].type && r < made->batch.count; r++)
            made->memory[columns[c].offset + (int64_t)r * columns[c].stride] =
                (char)(one_in(random, 5) == (c == COLUMN_MASK) ? 0 : 1 + random_below(random, 255));
}

void scenario_free(scenario *made) {
    for (uint32_t a = 0; a < made->options.rank; a++)
        free((void *)made->axes[a].edges);
    free(made->memory);
}

clhist_status scenario_fill(const scenario *made, clhist_context *context,
                            clhist_histogram *histogram, uint64_t first, uint64_t count) {
    rows part = rows_slice(&made->batch, first, count);
    bool from_device = clhist_context_device_count(context) && made->fills_from_device;
    void *buffer = from_device ? copy_on_device(context, made->memory, made->bytes) : NULL;
    const char *base = from_device && tests_use_cuda() ? buffer : made->memory;
    clhist_column plain[MAX_COLUMNS];
    clhist_cl_column remote[MAX_COLUMNS];
    for (int c = 0; c < MAX_COLUMNS; c++) {
        const column *each = &part.columns[c];
        plain[c] = (clhist_column){base + each->offset, each->type, each->stride};
        remote[c] = (clhist_cl_column){buffer, (uint64_t)each->offset, each->type, each->stride};
    }
    const clhist_batch *pointers = BATCH(count, plain, plain[COLUMN_WEIGHT], plain[COLUMN_VALUE],
                                         plain[COLUMN_MASK], plain[COLUMN_ABSENT]);
    if (!from_device)
        return clhist_histogram_fill(histogram, pointers);
    clhist_cl_batch batch = {sizeof batch,
                             count,
                             remote,
                             remote[COLUMN_WEIGHT],
                             remote[COLUMN_VALUE],
                             remote[COLUMN_MASK],
                             remote[COLUMN_ABSENT]};
    clhist_status status = tests_use_cuda()
                               ? clhist_cuda_histogram_fill(histogram, pointers, NULL)
                               : clhist_cl_histogram_fill(histogram, &batch, 0, NULL, NULL);
    release_on_device(context, buffer);
    return status;
}

char *random_values(uint64_t *random, clhist_type type, uint64_t count, bool is_wild) {
    size_t size = clhist_type_size(type);
    char *values = allocate(count + 1, size);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t bits = random_bits(random);
        if (is_wild || (type >= CLHIST_I64 && bits % 2))
            memcpy(values + i * size, &bits, size);
        else
            store_value(values + i * size, type, bits % 50 ? 200 * random_unit(random) - 70 : NAN,
                        0);
    }
    return values;
}
