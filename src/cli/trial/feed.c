#include "cli/trial/feed.h"

static clhist_column host_column(const sample_set *samples, uint32_t column) {
    return samples_column(samples, column, samples->turn % samples->copies);
}

static clhist_cl_column device_column(const sample_feed *feed, uint32_t column) {
    return resident_column(feed->resident, feed->samples, column, feed->samples->turn);
}

clhist_batch feed_batch(const sample_set *samples, bool weighted,
                        clhist_column coordinates[CLHIST_MAX_RANK]) {
    const sample_recipe *recipe = &samples->recipe;
    clhist_batch batch = {.size = sizeof batch, .rows = recipe->rows, .coordinates = coordinates};
    for (uint32_t axis = 0; axis < recipe->rank; axis++)
        coordinates[axis] = host_column(samples, axis);
    if (weighted)
        batch.weights = host_column(samples, recipe->rank);
    return batch;
}

static clhist_status fill_from_host(const sample_feed *feed, clhist_histogram *histogram,
                                    bool weighted) {
    clhist_column coordinates[CLHIST_MAX_RANK];
    clhist_batch batch = feed_batch(feed->samples, weighted, coordinates);
    return clhist_histogram_fill(histogram, &batch);
}

static clhist_status fill_from_device(const sample_feed *feed, clhist_histogram *histogram,
                                      bool weighted) {
    const sample_recipe *recipe = &feed->samples->recipe;
    clhist_cl_column columns[CLHIST_MAX_RANK];
    clhist_cl_batch batch = {.size = sizeof batch, .rows = recipe->rows, .coordinates = columns};
    for (uint32_t axis = 0; axis < recipe->rank; axis++)
        columns[axis] = device_column(feed, axis);
    if (weighted)
        batch.weights = device_column(feed, recipe->rank);
    return clhist_cl_histogram_fill(histogram, &batch, 0, NULL, NULL);
}

clhist_status feed_fill(const sample_feed *feed, clhist_histogram *histogram, bool weighted) {
    clhist_status status = feed->resident ? fill_from_device(feed, histogram, weighted)
                                          : fill_from_host(feed, histogram, weighted);
    return status == CLHIST_OK ? clhist_histogram_wait(histogram) : status;
}

static clhist_status find_range(const sample_feed *feed, uint32_t axis, clhist_range *range) {
    uint64_t rows = feed->samples->recipe.rows;
    *range = (clhist_range){0};
    if (feed->resident) {
        clhist_cl_column column = device_column(feed, axis);
        return clhist_cl_range_update(feed->context, range, &column, NULL, rows);
    }
    clhist_column column = host_column(feed->samples, axis);
    return clhist_range_update(feed->context, range, &column, NULL, rows);
}

clhist_status feed_ranges(const sample_feed *feed, clhist_range ranges[CLHIST_MAX_RANK]) {
    clhist_status status = CLHIST_OK;
    for (uint32_t axis = 0; status == CLHIST_OK && axis < feed->samples->recipe.rank; axis++)
        status = find_range(feed, axis, &ranges[axis]);
    return status;
}

clhist_status feed_reduce(const sample_feed *feed, const array_view *view, uint32_t axes,
                          clhist_summary *summaries, uint64_t count) {
    if (feed->resident) {
        clhist_cl_column first = device_column(feed, 0);
        clhist_cl_array array = {first.buffer, first.offset, first.type,
                                 view->rank,   view->shape,  view->strides};
        return clhist_cl_reduce(feed->context, &array, axes, summaries, count);
    }
    clhist_column first = host_column(feed->samples, 0);
    clhist_array array = {first.data, first.type, view->rank, view->shape, view->strides};
    return clhist_reduce(feed->context, &array, axes, summaries, count);
}
