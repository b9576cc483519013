/* Merging, converting, projecting and rebinning, all on the host's accumulators. */
#include "api/histogram.h"
#include "core/regrid.h"

clhist_status clhist_histogram_convert(clhist_histogram *histogram, bool sparse,
                                       clhist_histogram **result) {
    REQUIRE_POINTER(result);
    *result = NULL;
    TRY(histogram_gather(histogram));
    REQUIRE(sparse || !schema_is_distinct(&histogram->shape),
            "distinct values have no grid, so they cannot be made dense");
    TRY(histogram_create_like(histogram, NULL, 0, sparse, result));
    return histogram_keep_if_ok(result, store_add(&(*result)->shards.home, &(*result)->shape,
                                                  &histogram->shards.home, NULL));
}

clhist_status clhist_histogram_merge(clhist_histogram *into, clhist_histogram *from) {
    TRY(histogram_check(into));
    TRY(histogram_check(from));
    TRY(schema_check_compatible(&into->shape, &from->shape));
    TRY(histogram_gather(from));
    /* Whether distinct values can share a type must be known before any is added. */
    if (schema_is_distinct(&into->shape))
        TRY(shards_drain(&into->shards));
    if (into != from)
        return store_add(&into->shards.home, &into->shape, &from->shards.home, NULL);
    clhist_histogram *copy;
    TRY(clhist_histogram_convert(from, from->shape.sparse, &copy));
    clhist_status status = store_add(&into->shards.home, &into->shape, &copy->shards.home, NULL);
    clhist_histogram_destroy(copy);
    return status;
}

static clhist_status apply_regrid(clhist_histogram *histogram, const regrid *change,
                                  clhist_histogram **result) {
    TRY(regrid_check(change, &histogram->shape));
    TRY(histogram_gather(histogram));
    grid_axis axes[CLHIST_MAX_RANK];
    clhist_status status = regrid_axes(change, &histogram->shape, axes);
    if (status == CLHIST_OK)
        status =
            histogram_create_like(histogram, axes, change->rank, histogram->shape.sparse, result);
    for (uint32_t a = 0; a < change->rank; a++)
        axis_free(&axes[a]);
    TRY(status);
    return histogram_keep_if_ok(result,
                                regrid_cells(change, &histogram->shape, &histogram->shards.home,
                                             &(*result)->shape, &(*result)->shards.home));
}

clhist_status clhist_histogram_project(clhist_histogram *histogram, const uint32_t *axes,
                                       uint32_t count, clhist_histogram **result) {
    REQUIRE_POINTER(result);
    *result = NULL;
    TRY(histogram_check(histogram));
    REQUIRE_POINTER(axes);
    REQUIRE(count >= 1 && count <= histogram->shape.rank,
            "a projection keeps 1 to %u of the axes, not %u", histogram->shape.rank, count);
    regrid change = {.rank = count};
    for (uint32_t a = 0; a < count; a++) {
        change.sources[a] = axes[a];
        change.factors[a] = 1;
    }
    return apply_regrid(histogram, &change, result);
}

clhist_status clhist_histogram_rebin(clhist_histogram *histogram, const uint64_t *factors,
                                     clhist_histogram **result) {
    REQUIRE_POINTER(result);
    *result = NULL;
    TRY(histogram_check(histogram));
    REQUIRE_POINTER(factors);
    regrid change = {.rank = histogram->shape.rank};
    for (uint32_t a = 0; a < change.rank; a++) {
        change.sources[a] = a;
        change.factors[a] = factors[a];
    }
    return apply_regrid(histogram, &change, result);
}
