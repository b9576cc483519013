#include "io/saved/uhi_write.h"

#include "io/printable.h"
#include "io/saved/fields.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

void uhi_write_string(const char *text, FILE *stream) {
    text_write_json(text, "<>&", stream);
}

/* Always with a point or an exponent, or readers would take it for an integer. */
static void write_real(double value, FILE *stream) {
    char text[NUMBER_TEXT_SIZE];
    format_double(text, value);
    fputs(text, stream);
    if (!strpbrk(text, ".e"))
        fputs(".0", stream);
}

/* ---- Axes ---- */

static void write_edges(const clhist_axis_options *options, FILE *stream) {
    const clhist_axis *axis = &options->axis;
    double lower = axis->edges[0], upper = axis->edges[axis->bins];
    bool even = axis->kind == CLHIST_AXIS_REGULAR || axis->kind == CLHIST_AXIS_INTEGER;
    /* Readers work out a regular axis from its span. */
    if (even && isfinite(upper - lower)) {
        fprintf(stream, "\"regular\", \"bins\": %" PRIu64 ", \"lower\": ", axis->bins);
        write_real(lower, stream);
        fputs(", \"upper\": ", stream);
        write_real(upper, stream);
    } else {
        fputs("\"variable\", \"edges\": [", stream);
        for (uint64_t i = 0; i <= axis->bins; i++) {
            write_real(axis->edges[i], stream);
            fputs(i < axis->bins ? ", " : "]", stream);
        }
    }
    const char *truth = has_flow(options) ? "true" : "false";
    fprintf(stream, ",\n       \"underflow\": %s, \"overflow\": %s, \"circular\": false", truth,
            truth);
}

static void write_categories(const clhist_axis_options *axis, FILE *stream) {
    const clhist_labels *labels = &axis->category.labels;
    const int64_t *integers = labels->values.data;
    bool is_bool = labels->type == CLHIST_LABELS_BOOL;
    if (is_bool && labels->count == 2 && integers[0] == 0 && !has_flow(axis)) {
        fputs("\"boolean\"", stream);
        return;
    }
    bool is_whole = is_bool || labels->type == CLHIST_LABELS_INTEGER;
    fprintf(stream, "\"category_%s\", \"categories\": [", is_whole ? "int" : "str");
    for (uint64_t i = 0; i < labels->count; i++) {
        char digits[NUMBER_TEXT_SIZE];
        fputs(i ? ", " : "", stream);
        if (is_whole)
            fprintf(stream, "%" PRId64, integers[i]);
        else
            uhi_write_string(category_label(axis, first_used_cell(axis) + i, digits), stream);
    }
    fprintf(stream, "],\n       \"flow\": %s", has_flow(axis) ? "true" : "false");
    /* The schema has no word for growth. boost-histogram has, though not with a flow cell. */
    if (axis->category.grows && !has_flow(axis))
        fputs(", \"writer_info\": {\"boost-histogram\": {\"growth\": true}}", stream);
}

void uhi_write_axis(const clhist_axis_options *axis, FILE *stream) {
    fputs("      {\"type\": ", stream);
    (is_category(axis) ? write_categories : write_edges)(axis, stream);
    fputs(",\n       \"metadata\": {\"name\": ", stream);
    uhi_write_string(saved_axis_name(axis), stream);
    fputs(", \"label\": ", stream);
    uhi_write_string(axis->label ? axis->label : saved_axis_name(axis), stream);
    fputs("}}", stream);
}

/* ---- What the storage holds ---- */

/* The library rounds it, when it is presented as the only accumulator of a flat histogram. */
double *round_accumulator(const clhist_accumulator *raw, uint64_t cells, arena *memory,
                          failure *error) {
    double *values = arena_allocate(memory, cells, sizeof *values, error);
    if (!values || cells == 0)
        return values;
    clhist_axis axis = {CLHIST_AXIS_INTEGER, .hi = (double)cells - 1};
    clhist_histogram_options options = {sizeof options, 1, &axis,
                                        .weighted = raw->type != CLHIST_U64,
                                        .exact = raw->type == CLHIST_I32};
    clhist_state state = {.size = sizeof state,
                          .cells = cells,
                          .accumulator_count = 1,
                          .accumulators = {*raw},
                          .is_derived = true};
    state.accumulators[0].name = options.weighted ? "w" : "count";
    clhist_histogram *flat = NULL;
    bool ok = library_ok(clhist_histogram_create(NULL, &options, &flat), error) &&
              library_ok(clhist_histogram_import(flat, &state), error) &&
              library_ok(clhist_histogram_read_values(flat, 0, values, cells), error);
    clhist_histogram_destroy(flat);
    return ok ? values : NULL;
}

static void add_array(storage_arrays *arrays, const char *key, const double *reals) {
    arrays->items[arrays->count].key = key;
    arrays->items[arrays->count++].reals = reals;
}

/* As boost-histogram keeps them: the variance is the rows', and what is unknown is 0. */
static bool list_means(const result_cells *cells, arena *memory, storage_arrays *arrays,
                       failure *error) {
    clhist_state state = {.size = sizeof state};
    double *means = arena_allocate(memory, cells->count, 2 * sizeof *means, error);
    if (!means || !library_ok(clhist_histogram_export(cells->shown.histogram, &state), error))
        return false;
    const double *weights = NULL;
    for (uint32_t i = 0; i < state.accumulator_count; i++) {
        const clhist_accumulator *raw = &state.accumulators[i];
        if (strchr(raw->name, 'v'))
            continue;
        const double *sums = round_accumulator(raw, cells->count, memory, error);
        if (!sums)
            return false;
        bool is_squared = strcmp(raw->name, "ww") == 0;
        const char *key = cells->options.weighted ? "sum_of_weights" : "counts";
        add_array(arrays, is_squared ? "sum_of_weights_squared" : key, sums);
        weights = is_squared ? weights : sums;
    }
    double *variances = means + cells->count;
    for (uint64_t cell = 0; weights && cell < cells->count; cell++) {
        means[cell] = weights[cell] == 0 ? 0 : cells->values[cell];
        variances[cell] =
            isnan(cells->variances[cell]) ? 0 : cells->variances[cell] * weights[cell];
    }
    arrays->type = cells->options.weighted ? "weighted_mean" : "mean";
    add_array(arrays, "values", means);
    add_array(arrays, "variances", variances);
    return true;
}

static bool check_finite(const result_cells *cells, const char *key, const double *values,
                         failure *error) {
    const char *quantity = strcmp(key, "values") == 0      ? result_quantity(&cells->shown)
                           : strcmp(key, "variances") == 0 ? "variance"
                                                           : "weight";
    for (uint64_t cell = 0; values && cell < cells->count; cell++)
        if (!isfinite(values[cell]) && cells_is_used(cells, cell))
            return fail_input(
                error, "JSON cannot carry NaN or infinity, and the %s of cell %" PRIu64 " is %s%s",
                quantity, cell, isnan(values[cell]) ? "NaN" : "infinite",
                cells->options.statistic > CLHIST_STATISTIC_SUM && !cells->variances &&
                        isnan(values[cell])
                    ? ", as in any empty bin" USE_NPZ
                    : USE_NPZ);
    return true;
}

bool uhi_list_arrays(const result_cells *cells, arena *memory, storage_arrays *arrays,
                     failure *error) {
    *arrays = (storage_arrays){0};
    bool ok = true;
    if (cells->options.statistic && cells->variances) {
        ok = list_means(cells, memory, arrays, error);
    } else {
        /* Readers take counts for their own variances. */
        bool with_variances = cells->variances && !cells->counts;
        arrays->type = cells->counts ? "int" : with_variances ? "weighted" : "double";
        add_array(arrays, "values", cells->values);
        if (with_variances)
            add_array(arrays, "variances", cells->variances);
    }
    for (size_t i = 0; ok && i < arrays->count; i++)
        ok = check_finite(cells, arrays->items[i].key, arrays->items[i].reals, error);
    for (uint64_t cell = 0; ok && cells->keys && cell < cells->count; cell++)
        ok = cells_is_used(cells, cell) ||
             fail_input(error, "JSON cannot carry a cell below a category axis" USE_NPZ);
    return ok;
}

/* ---- The storage ---- */

static void write_cell(const result_cells *cells, const double *reals, uint64_t cell,
                       FILE *stream) {
    if (reals)
        write_real(reals[cell], stream);
    else
        fprintf(stream, "%" PRIu64, cells->counts[cell]);
}

/* Nested as the axes are, from `axis` on. `outer` is the position along the axes before it. */
static void write_nested(const result_cells *cells, const double *reals, uint32_t axis,
                         uint64_t outer, FILE *stream) {
    bool innermost = axis + 1 == cells->options.rank;
    uint64_t first = first_used_cell(&cells->shown.axes[axis]);
    fputc('[', stream);
    for (uint64_t i = first; i < cells->shape[axis] && !ferror(stream); i++) {
        if (i > first)
            fputs(innermost ? ", " : ",\n        ", stream);
        if (innermost)
            write_cell(cells, reals, outer * cells->shape[axis] + i, stream);
        else
            write_nested(cells, reals, axis + 1, outer * cells->shape[axis] + i, stream);
    }
    fputc(']', stream);
}

static void write_flat(const result_cells *cells, const double *reals, FILE *stream) {
    for (uint64_t cell = 0; cell < cells->count && !ferror(stream); cell++) {
        fputs(cell ? ", " : "[", stream);
        write_cell(cells, reals, cell, stream);
    }
    fputc(']', stream);
}

static void write_index(const result_cells *cells, FILE *stream) {
    fputs(",\n      \"index\": [", stream);
    for (uint32_t axis = 0; axis < cells->options.rank; axis++) {
        for (uint64_t cell = 0; cell < cells->count && !ferror(stream); cell++) {
            uint64_t indices[CLHIST_MAX_RANK];
            cells_locate(cells, cell, indices);
            fprintf(stream, "%s%" PRIu64, cell ? ", " : "[",
                    indices[axis] - first_used_cell(&cells->shown.axes[axis]));
        }
        fputs(axis + 1 < cells->options.rank ? "],\n        " : "]]", stream);
    }
}

void uhi_write_storage(const result_cells *cells, const storage_arrays *arrays, FILE *stream) {
    fputs("    \"metadata\": {\"label\": ", stream);
    uhi_write_string(result_quantity(&cells->shown), stream);
    /* Without this, boost-histogram would take sums and densities for their own variances. */
    if (strcmp(arrays->type, "double") == 0)
        fputs(", \"_variance_known\": false", stream);
    fprintf(stream, "},\n    \"storage\": {\n      \"type\": \"%s\"", arrays->type);
    if (cells->keys && cells->count > 0)
        write_index(cells, stream);
    for (size_t i = 0; cells->count > 0 && i < arrays->count; i++) {
        fprintf(stream, ",\n      \"%s\": ", arrays->items[i].key);
        if (cells->keys)
            write_flat(cells, arrays->items[i].reals, stream);
        else
            write_nested(cells, arrays->items[i].reals, 0, 0, stream);
    }
    fputs("\n    },\n", stream);
}
