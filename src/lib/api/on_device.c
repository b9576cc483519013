#include "api/on_device.h"

#include <stdlib.h>

#include "backend/device/shard/shard.h"
#include "core/util.h"

static clhist_status await_events(const device *only, ordering order) {
    REQUIRE(order.wait_count == 0 || order.waits, "`waits` is NULL");
    return order.wait_count ? ON_QUEUE(await, &only->queue, order.wait_count, order.waits)
                            : CLHIST_OK;
}

static clhist_status mark_end(const device *only, ordering order) {
    return order.done ? ON_QUEUE(mark, &only->queue, order.done) : CLHIST_OK;
}

clhist_status fill_from_device(clhist_histogram *histogram, const matrix_lines *lines,
                               ordering order) {
    device *only;
    TRY(context_only_device(histogram->shards.context, &only));
    /* Lines advance evenly, so the first and the last bound them all. */
    for (uint64_t i = 0; i < lines->count; i += MAX(lines->count - 1, 1)) {
        rows line = matrix_line(lines, i);
        TRY(device_check_rows(only, &line));
    }
    TRY(await_events(only, order));
    TRY(fill_lines(histogram, lines));
    clhist_status status = mark_end(only, order);
    histogram->shards.has_failed = status != CLHIST_OK;
    return status;
}

static clhist_status read_on_host(clhist_histogram *histogram, cell_output wanted, uint32_t flags,
                                  void *output, uint64_t cells) {
    switch (wanted) {
    case OUTPUT_COUNTS:
        return clhist_histogram_read_counts(histogram, flags, output, cells);
    case OUTPUT_VALUES:
        return clhist_histogram_read_values(histogram, flags, output, cells);
    case OUTPUT_VARIANCES:
        return clhist_histogram_read_variances(histogram, flags, output, cells);
    case OUTPUT_KEYS:
        return clhist_histogram_read_keys(histogram, output, cells);
    default:
        return clhist_histogram_read_distinct(histogram, &(clhist_type){0}, output, cells);
    }
}

static clhist_status write_through_host(clhist_histogram *histogram, cell_output wanted,
                                        uint32_t flags, device *only, driver_memory *memory,
                                        uint64_t offset) {
    TRY(histogram_gather(histogram));
    uint64_t cells = histogram->shards.home.count;
    if (cells == 0)
        return CLHIST_OK;
    void *values = calloc(cells, sizeof(uint64_t));
    if (!values)
        return OUT_OF_MEMORY("a copy of the cells");
    clhist_status status = read_on_host(histogram, wanted, flags, values, cells);
    if (status == CLHIST_OK)
        status = ON_QUEUE(write, &only->queue, memory, offset, cells * sizeof(uint64_t), values);
    free(values);
    return status;
}

clhist_status read_to_device(clhist_histogram *histogram, cell_output wanted, uint32_t flags,
                             driver_memory *memory, uint64_t offset, ordering order) {
    uint64_t cells;
    TRY(clhist_histogram_cells(histogram, &cells));
    device *only;
    TRY(context_only_device(histogram->shards.context, &only));
    REQUIRE(offset < UINT64_C(1) << 62, "`offset` is past any memory");
    extent written = {(int64_t)offset, (int64_t)(offset + cells * sizeof(uint64_t))};
    if (ON_LINK(check_extent, &only->link, memory, written) != CLHIST_OK)
        return FAIL(CLHIST_ERROR_ARGUMENT, "the output %s", clhist_last_error());
    shard *part = histogram->shards.on_backend[0];
    bool is_own_output =
        !flags && wanted == (schema_counts_only(&histogram->shape) ? OUTPUT_COUNTS : OUTPUT_VALUES);
    bool stays_on_device =
        is_own_output && part && histogram->shards.home.count == 0 && shard_holds_values(part);
    if (stays_on_device) {
        clhist_status status = shard_verify(part);
        histogram->shards.has_failed = status != CLHIST_OK;
        TRY(status);
    }
    TRY(await_events(only, order));
    TRY(stays_on_device ? shard_copy_values(part, memory, offset)
                        : write_through_host(histogram, wanted, flags, only, memory, offset));
    return mark_end(only, order);
}

clhist_type distinct_type(const clhist_histogram *histogram) {
    clhist_type held = histogram->shards.home.key_type;
    return held ? held : CLHIST_F64;
}

clhist_status edges_to_device(clhist_histogram *histogram, uint32_t axis, clhist_type type,
                              driver_memory *memory, uint64_t offset) {
    device *only;
    TRY(context_only_device(histogram->shards.context, &only));
    const grid_axis *source = &histogram->shape.axes[axis];
    uint64_t bytes = (source->bins + 1) * clhist_type_size(type);
    if (ON_LINK(check_extent, &only->link, memory,
                (extent){(int64_t)offset, (int64_t)(offset + bytes)}) != CLHIST_OK)
        return FAIL(CLHIST_ERROR_ARGUMENT, "the output %s", clhist_last_error());
    void *edges = malloc(bytes);
    if (!edges)
        return OUT_OF_MEMORY("a copy of the edges");
    for (uint64_t i = 0; i <= source->bins; i++)
        if (type == CLHIST_F32)
            ((float *)edges)[i] = (float)axis_edge(source, i);
        else
            ((double *)edges)[i] = axis_edge(source, i);
    clhist_status status = ON_QUEUE(write, &only->queue, memory, offset, bytes, edges);
    free(edges);
    return status;
}
