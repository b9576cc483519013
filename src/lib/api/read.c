#include <inttypes.h>

#include "api/on_device.h"
#include "core/readout.h"

static clhist_status gather_for(clhist_histogram *histogram, const void *output,
                                uint64_t capacity) {
    TRY(histogram_gather(histogram));
    uint64_t cells = histogram->shards.home.count;
    REQUIRE(capacity >= cells, "the output holds %" PRIu64 " cells, but there are %" PRIu64,
            capacity, cells);
    REQUIRE(output || cells == 0, "the output is NULL");
    return CLHIST_OK;
}

clhist_status clhist_histogram_cells(clhist_histogram *histogram, uint64_t *cells) {
    TRY(histogram_settle_axes(histogram));
    REQUIRE_POINTER(cells);
    return count_cells_in_place(histogram, cells);
}

clhist_status clhist_histogram_totals(clhist_histogram *histogram, clhist_totals *totals) {
    REQUIRE_POINTER(totals);
    TRY(histogram_check(histogram));
    TRY(shards_drain_totals(&histogram->shards));
    *totals = histogram->shards.home.totals;
    if (histogram->plain) {
        TRY(shards_drain_totals(&histogram->plain->shards));
        totals_add(totals, &histogram->plain->shards.home.totals);
    }
    return CLHIST_OK;
}

clhist_status clhist_histogram_read_counts(clhist_histogram *histogram, uint32_t flags,
                                           uint64_t *counts, uint64_t capacity) {
    TRY(gather_for(histogram, counts, capacity));
    return read_counts(&histogram->shards.home, &histogram->shape, flags, counts);
}

clhist_status clhist_histogram_read_values(clhist_histogram *histogram, uint32_t flags,
                                           double *values, uint64_t capacity) {
    TRY(gather_for(histogram, values, capacity));
    return read_values(&histogram->shards.home, &histogram->shape, flags, values);
}

clhist_status clhist_histogram_read_variances(clhist_histogram *histogram, uint32_t flags,
                                              double *variances, uint64_t capacity) {
    TRY(gather_for(histogram, variances, capacity));
    return read_variances(&histogram->shards.home, &histogram->shape, flags, variances);
}

clhist_status clhist_histogram_read_keys(clhist_histogram *histogram, uint64_t *keys,
                                         uint64_t capacity) {
    TRY(gather_for(histogram, keys, capacity));
    REQUIRE(histogram->shape.sparse, "a dense histogram has no keys");
    REQUIRE(!schema_is_distinct(&histogram->shape), "a distinct axis has values in place of keys");
    if (histogram->shards.home.count)
        memcpy(keys, histogram->shards.home.keys, histogram->shards.home.count * sizeof *keys);
    return CLHIST_OK;
}

clhist_status clhist_histogram_read_distinct(clhist_histogram *histogram, clhist_type *type,
                                             void *values, uint64_t capacity) {
    REQUIRE_POINTER(type);
    TRY(gather_for(histogram, values, capacity));
    REQUIRE(schema_is_distinct(&histogram->shape), "the histogram has bins, not a distinct axis");
    const store *host = &histogram->shards.home;
    *type = host->key_type ? host->key_type : CLHIST_F64;
    for (uint64_t i = 0; i < host->count; i++) {
        scalar value = scalar_of_key(host->keys[i], *type);
        memcpy((scalar *)values + i, &value, sizeof value);
    }
    return CLHIST_OK;
}
