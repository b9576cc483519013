#include "cli/selftest/samples/placed.h"

static clhist_column host_column(const sample_set *samples, uint32_t column) {
    return samples_column(samples, column, samples->turn % samples->copies);
}

static clhist_cl_column device_column(const placed_samples *placed, uint32_t column) {
    return resident_column(placed->resident, placed->samples, column, placed->samples->turn);
}

clhist_batch placed_batch(const sample_set *samples, bool weighted,
                          clhist_column coordinates[CLHIST_MAX_RANK]) {
    const sample_recipe *recipe = &samples->recipe;
    clhist_batch batch = {.size = sizeof batch, .rows = recipe->rows, .coordinates = coordinates};
    for (uint32_t axis = 0; axis < recipe->rank; axis++)
        coordinates[axis] = host_column(samples, axis);
    if (weighted)
        batch.weights = host_column(samples, recipe->rank);
    return batch;
}

static clhist_status fill_from_host(const placed_samples *placed, clhist_histogram *histogram,
                                    bool weighted) {
    clhist_column coordinates[CLHIST_MAX_RANK];
    clhist_batch batch = placed_batch(placed->samples, weighted, coordinates);
    return clhist_histogram_fill(histogram, &batch);
}

static clhist_status fill_from_device(const placed_samples *placed, clhist_histogram *histogram,
                                      bool weighted) {
    const sample_recipe *recipe = &placed->samples->recipe;
    clhist_cl_column columns[CLHIST_MAX_RANK];
    clhist_cl_batch batch = {.size = sizeof batch, .rows = recipe->rows, .coordinates = columns};
    for (uint32_t axis = 0; axis < recipe->rank; axis++)
        columns[axis] = device_column(placed, axis);
    if (weighted)
        batch.weights = device_column(placed, recipe->rank);
    return clhist_cl_histogram_fill(histogram, &batch, 0, NULL, NULL);
}

clhist_status placed_fill(const placed_samples *placed, clhist_histogram *histogram,
                          bool weighted) {
    clhist_status status = placed->resident ? fill_from_device(placed, histogram, weighted)
                                            : fill_from_host(placed, histogram, weighted);
    return status == CLHIST_OK ? clhist_histogram_wait(histogram) : status;
}

static clhist_status find_range(const placed_samples *placed, uint32_t axis, clhist_range *range) {
    uint64_t rows = placed->samples->recipe.rows;
    *range = (clhist_range){0};
    if (placed->resident) {
        clhist_cl_column column = device_column(placed, axis);
        return clhist_cl_range_update(placed->context, range, &column, NULL, rows);
    }
    clhist_column column = host_column(placed->samples, axis);
    return clhist_range_update(placed->context, range, &column, NULL, rows);
}

clhist_status placed_ranges(const placed_samples *placed, clhist_range ranges[CLHIST_MAX_RANK]) {
    clhist_status status = CLHIST_OK;
    for (uint32_t axis = 0; status == CLHIST_OK && axis < placed->samples->recipe.rank; axis++)
        status = find_range(placed, axis, &ranges[axis]);
    return status;
}

clhist_status placed_reduce(const placed_samples *placed, const array_view *view, uint32_t axes,
                            clhist_summary *summaries, uint64_t count) {
    if (placed->resident) {
        clhist_cl_column first = device_column(placed, 0);
        clhist_cl_array array = {first.buffer, first.offset, first.type,
                                 view->rank,   view->shape,  view->strides};
        return clhist_cl_reduce(placed->context, &array, axes, summaries, count);
    }
    clhist_column first = host_column(placed->samples, 0);
    clhist_array array = {first.data, first.type, view->rank, view->shape, view->strides};
    return clhist_reduce(placed->context, &array, axes, summaries, count);
}
