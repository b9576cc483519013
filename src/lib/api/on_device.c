#include "api/on_device.h"

#include <stdlib.h>

#include "backend/device/process.h"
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

/* ---- Results ---- */

/* NULL unless one device's shard has taken all the rows, and the host holds none of them. */
static shard *only_shard(const clhist_histogram *histogram) {
    const shard_set *set = &histogram->shards;
    shard *part = set->on_backend[0];
    bool has_all = part && shard_rows_taken(part) == shards_rows_taken(set) &&
                   set->home.count == 0 && totals_rows(&set->home.totals) == 0;
    return has_all && !drivers_were_forked() ? part : NULL;
}

static clhist_status verify(clhist_histogram *histogram, shard *part) {
    clhist_status status = shard_verify(part);
    histogram->shards.has_failed = status != CLHIST_OK;
    return status;
}

clhist_status count_cells_in_place(clhist_histogram *histogram, uint64_t *cells) {
    *cells = histogram->shape.cells;
    if (!histogram->shape.sparse)
        return CLHIST_OK;
    shard *part = only_shard(histogram);
    if (part) {
        TRY(shard_list_cells(part));
        if (shard_holds_cells_in_order(part, cells))
            return verify(histogram, part);
    }
    TRY(histogram_gather(histogram));
    *cells = histogram->shards.home.count;
    return CLHIST_OK;
}

static clhist_status check_output(const device *only, const driver_memory *memory, uint64_t offset,
                                  uint64_t bytes) {
    REQUIRE(offset < UINT64_C(1) << 62, "`offset` is past any memory");
    extent written = {(int64_t)offset, (int64_t)(offset + bytes)};
    if (ON_LINK(check_extent, &only->link, memory, written) != CLHIST_OK)
        return FAIL(CLHIST_ERROR_ARGUMENT, "the output %s", clhist_last_error());
    return CLHIST_OK;
}

/* A kernel can store only at a multiple of a value's size. A driver's memory may be an address. */
static bool is_aligned(const driver_memory *memory, uint64_t offset, uint64_t size) {
    return (uintptr_t)memory % size == 0 && offset % size == 0;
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
    void *values = calloc(MAX(cells, 1), sizeof(uint64_t));
    if (!values)
        return OUT_OF_MEMORY("a copy of the cells");
    clhist_status status = read_on_host(histogram, wanted, flags, values, cells);
    if (status == CLHIST_OK && cells)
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
    TRY(check_output(only, memory, offset, cells * sizeof(uint64_t)));
    shard *part = only_shard(histogram);
    bool stays_on_device = part && !flags && is_aligned(memory, offset, sizeof(uint64_t)) &&
                           shard_holds_cells_in_order(part, &cells) &&
                           shard_can_write(part, wanted);
    if (stays_on_device && !histogram->shape.sparse && only->link.driver == &opencl_driver)
        TRY(verify(histogram, part));
    TRY(await_events(only, order));
    TRY(stays_on_device ? shard_write_cells(part, wanted, memory, offset)
                        : write_through_host(histogram, wanted, flags, only, memory, offset));
    return mark_end(only, order);
}

clhist_type distinct_type(const clhist_histogram *histogram) {
    clhist_type held =
        histogram->shards.home.count ? histogram->shards.home.key_type : histogram->filled_type;
    return held ? held : CLHIST_F64;
}

clhist_status edges_to_device(clhist_histogram *histogram, uint32_t axis, clhist_type type,
                              driver_memory *memory, uint64_t offset) {
    device *only;
    TRY(context_only_device(histogram->shards.context, &only));
    const grid_axis *source = &histogram->shape.axes[axis];
    uint64_t bytes = (source->bins + 1) * clhist_type_size(type);
    TRY(check_output(only, memory, offset, bytes));
    if (device_can_write_edges(only, source, type) &&
        is_aligned(memory, offset, clhist_type_size(type)))
        return device_write_edges(only, source, type, memory, offset);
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
