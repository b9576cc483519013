#include <inttypes.h>
#include <stdlib.h>

#include "api/histogram.h"
#include "clhist_cl.h"
#include "core/readout.h"

static clhist_status gather_for(clhist_histogram *histogram, const void *output,
                                uint64_t capacity) {
    TRY(histogram_gather(histogram));
    uint64_t cells = histogram->host.count;
    REQUIRE(capacity >= cells, "the output holds %" PRIu64 " cells, but there are %" PRIu64,
            capacity, cells);
    REQUIRE(output || cells == 0, "the output is NULL");
    return CLHIST_OK;
}

clhist_status clhist_histogram_cells(clhist_histogram *histogram, uint64_t *cells) {
    TRY(histogram_check(histogram));
    REQUIRE_POINTER(cells);
    if (histogram->shape.sparse)
        TRY(histogram_gather(histogram));
    *cells = histogram->shape.sparse ? histogram->host.count : histogram->shape.cells;
    return CLHIST_OK;
}

clhist_status clhist_histogram_totals(clhist_histogram *histogram, clhist_totals *totals) {
    REQUIRE_POINTER(totals);
    TRY(histogram_drain(histogram));
    *totals = histogram->host.totals;
    return CLHIST_OK;
}

clhist_status clhist_histogram_read_counts(clhist_histogram *histogram, uint32_t flags,
                                           uint64_t *counts, uint64_t capacity) {
    TRY(gather_for(histogram, counts, capacity));
    return read_counts(&histogram->host, &histogram->shape, flags, counts);
}

clhist_status clhist_histogram_read_values(clhist_histogram *histogram, uint32_t flags,
                                           double *values, uint64_t capacity) {
    TRY(gather_for(histogram, values, capacity));
    return read_values(&histogram->host, &histogram->shape, flags, values);
}

clhist_status clhist_histogram_read_variances(clhist_histogram *histogram, uint32_t flags,
                                              double *variances, uint64_t capacity) {
    TRY(gather_for(histogram, variances, capacity));
    return read_variances(&histogram->host, &histogram->shape, flags, variances);
}

clhist_status clhist_histogram_read_keys(clhist_histogram *histogram, uint64_t *keys,
                                         uint64_t capacity) {
    TRY(gather_for(histogram, keys, capacity));
    REQUIRE(histogram->shape.sparse, "a dense histogram has no keys");
    REQUIRE(!schema_is_distinct(&histogram->shape), "a distinct axis has values in place of keys");
    if (histogram->host.count)
        memcpy(keys, histogram->host.keys, histogram->host.count * sizeof *keys);
    return CLHIST_OK;
}

clhist_status clhist_histogram_read_distinct(clhist_histogram *histogram, clhist_type *type,
                                             void *values, uint64_t capacity) {
    REQUIRE_POINTER(type);
    TRY(gather_for(histogram, values, capacity));
    REQUIRE(schema_is_distinct(&histogram->shape), "the histogram has bins, not a distinct axis");
    const store *host = &histogram->host;
    *type = host->key_type ? host->key_type : CLHIST_F64;
    for (uint64_t i = 0; i < host->count; i++) {
        scalar value = scalar_of_key(host->keys[i], *type);
        memcpy((scalar *)values + i, &value, sizeof value);
    }
    return CLHIST_OK;
}

static clhist_status write_through_host(clhist_histogram *histogram, device *only, cl_mem buffer,
                                        uint64_t offset) {
    TRY(histogram_gather(histogram));
    uint64_t cells = histogram->host.count;
    if (cells == 0)
        return CLHIST_OK;
    void *values = calloc(cells, sizeof(uint64_t));
    if (!values)
        return OUT_OF_MEMORY("a copy of the cells");
    clhist_status status = schema_counts_only(&histogram->shape)
                               ? read_counts(&histogram->host, &histogram->shape, 0, values)
                               : read_values(&histogram->host, &histogram->shape, 0, values);
    if (status == CLHIST_OK)
        status = device_write(only, buffer, offset, cells * sizeof(uint64_t), values);
    free(values);
    return status;
}

clhist_status clhist_cl_histogram_read(clhist_histogram *histogram, cl_mem buffer, uint64_t offset,
                                       cl_uint wait_count, const cl_event *waits, cl_event *done) {
    clear_event(done);
    uint64_t cells;
    TRY(clhist_histogram_cells(histogram, &cells));
    REQUIRE_POINTER(buffer);
    device *only;
    TRY(context_only_device(histogram->context, &only));
    REQUIRE(offset < UINT64_C(1) << 62, "`offset` is past any memory");
    extent written = {(int64_t)offset, (int64_t)(offset + cells * sizeof(uint64_t))};
    if (device_check_extent(only, buffer, written) != CLHIST_OK)
        return FAIL(CLHIST_ERROR_ARGUMENT, "the output %s", clhist_last_error());
    shard *part = histogram->shards[0];
    bool stays_on_device = part && histogram->host.count == 0 && shard_holds_values(part);
    if (stays_on_device) {
        clhist_status status = shard_verify(part);
        histogram->failed = status != CLHIST_OK;
        TRY(status);
    }
    TRY(device_await_events(only, wait_count, waits));
    TRY(stays_on_device ? shard_copy_values(part, buffer, offset)
                        : write_through_host(histogram, only, buffer, offset));
    return device_mark(only, done);
}
