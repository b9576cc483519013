#include "io/result/cells.h"

#include "io/write/numbers.h"

#include <math.h>

/* Every array here has 8 bytes a cell. */
static void *allocate(result_cells *cells, failure *error) {
    return arena_allocate(&cells->memory, cells->count, 8, error);
}

static bool read_values(result_cells *cells, uint32_t flags, failure *error) {
    clhist_histogram *histogram = cells->shown.histogram;
    if (cells->options.weighted || cells->options.statistic ||
        (flags & ~(uint32_t)CLHIST_READ_CUMULATIVE)) {
        cells->values = allocate(cells, error);
        return cells->values && library_ok(clhist_histogram_read_values(
                                               histogram, flags, cells->values, cells->count),
                                           error);
    }
    cells->counts = allocate(cells, error);
    return cells->counts &&
           library_ok(clhist_histogram_read_counts(histogram, flags, cells->counts, cells->count),
                      error);
}

static bool read_variances(result_cells *cells, uint32_t flags, failure *error) {
    cells->variances = allocate(cells, error);
    return cells->variances &&
           library_ok(clhist_histogram_read_variances(cells->shown.histogram, flags,
                                                      cells->variances, cells->count),
                      error);
}

static bool read_places(result_cells *cells, failure *error) {
    clhist_histogram *histogram = cells->shown.histogram;
    if (cells->options.axes[0].kind == CLHIST_AXIS_DISTINCT) {
        cells->shape[0] = cells->count;
        cells->distinct = allocate(cells, error);
        return cells->distinct &&
               library_ok(clhist_histogram_read_distinct(histogram, &cells->distinct_type,
                                                         cells->distinct, cells->count),
                          error);
    }
    for (uint32_t axis = 0; axis < cells->options.rank; axis++)
        cells->shape[axis] = cells_along(&cells->shown.axes[axis]);
    if (!cells->options.sparse)
        return true;
    cells->keys = allocate(cells, error);
    return cells->keys &&
           library_ok(clhist_histogram_read_keys(histogram, cells->keys, cells->count), error);
}

bool cells_read(const result *shown, result_cells *cells, failure *error) {
    *cells = (result_cells){.shown = *shown, .options = shown->options};
    uint32_t flags = result_read_flags(shown);
    bool has_variances =
        cells->options.variance ||
        (shown->wants_variances && !cells->options.weighted && !cells->options.statistic);
    bool ok = library_ok(clhist_histogram_cells(shown->histogram, &cells->count), error) &&
              library_ok(clhist_histogram_totals(shown->histogram, &cells->totals), error) &&
              read_places(cells, error) && read_values(cells, flags, error) &&
              (!has_variances || read_variances(cells, flags, error));
    if (!ok)
        cells_free(cells);
    return ok;
}

bool cells_project(const result_cells *whole, const uint32_t *axes, uint32_t count,
                   result_cells *cells, failure *error) {
    *cells = (result_cells){0};
    result projected;
    cells->owns_histogram = result_project(&whole->shown, axes, count, &projected, error) &&
                            cells_read(&projected, cells, error);
    if (!cells->owns_histogram)
        clhist_histogram_destroy(projected.histogram);
    return cells->owns_histogram;
}

void cells_free(result_cells *cells) {
    if (cells->owns_histogram)
        clhist_histogram_destroy(cells->shown.histogram);
    arena_free(&cells->memory);
    *cells = (result_cells){0};
}

bool cells_are_empty(const result_cells *cells) {
    if (cells->totals.in_range > 0 || (cells->options.flow && cells->totals.outside > 0))
        return cells->count == 0;
    /* Cells that were assigned, or that another program filled, come from no counted rows. */
    for (uint64_t cell = 0; cell < cells->count; cell++)
        if (fabs(cells_value(cells, cell)) > 0)
            return false;
    return true;
}

void cells_locate(const result_cells *cells, uint64_t cell, uint64_t *indices) {
    uint64_t key = cells_key(cells, cell);
    for (uint32_t axis = cells->options.rank - 1; axis > 0; axis--) {
        indices[axis] = key % cells->shape[axis];
        key /= cells->shape[axis];
    }
    indices[0] = key;
}

uint64_t cells_find(const result_cells *cells, uint64_t key) {
    if (!cells->keys)
        return key;
    uint64_t first = 0, end = cells->count; /* `end` becomes the first with a greater key */
    while (first < end) {
        uint64_t middle = first + (end - first) / 2;
        if (cells->keys[middle] <= key)
            first = middle + 1;
        else
            end = middle;
    }
    return end > 0 && (cells->keys[end - 1] == key || cells->shown.cumulative) ? end - 1
                                                                               : cells->count;
}

bool cells_is_used(const result_cells *cells, uint64_t cell) {
    uint64_t indices[CLHIST_MAX_RANK];
    cells_locate(cells, cell, indices);
    for (uint32_t axis = 0; axis < cells->options.rank; axis++)
        if (indices[axis] < first_used_cell(&cells->shown.axes[axis]))
            return false;
    return true;
}

double cells_edge(const result_cells *cells, uint32_t axis, uint64_t index) {
    if (cells->distinct_type == CLHIST_I64)
        return (double)((const int64_t *)cells->distinct)[index];
    if (cells->distinct_type == CLHIST_U64)
        return (double)((const uint64_t *)cells->distinct)[index];
    if (cells->distinct)
        return ((const double *)cells->distinct)[index];
    const double *edges = cells->options.axes[axis].edges;
    if (!has_flow(&cells->shown.axes[axis]))
        return edges[index];
    return index == 0 ? -INFINITY : index == cells->shape[axis] ? INFINITY : edges[index - 1];
}

size_t cells_format_value(const result_cells *cells, uint64_t cell, char *out) {
    return cells->counts ? format_count(out, cells->counts[cell])
                         : format_double(out, cells->values[cell]);
}

size_t cells_format_distinct(const result_cells *cells, uint64_t cell, char *out) {
    if (cells->distinct_type == CLHIST_I64)
        return format_integer(out, ((const int64_t *)cells->distinct)[cell]);
    if (cells->distinct_type == CLHIST_U64)
        return format_count(out, ((const uint64_t *)cells->distinct)[cell]);
    return format_double(out, cells_edge(cells, 0, cell));
}
