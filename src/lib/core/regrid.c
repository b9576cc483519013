#include "core/regrid.h"

#include <inttypes.h>

#include "core/error.h"

clhist_status regrid_check(const regrid *change, const schema *from) {
    uint64_t seen = 0;
    for (uint32_t a = 0; a < change->rank; a++) {
        uint32_t source = change->sources[a];
        uint64_t factor = change->factors[a];
        REQUIRE(source < from->rank, "there is no axis %u in a histogram of %u", source,
                from->rank);
        REQUIRE(!(seen >> source & 1), "axis %u is named twice", source);
        seen |= UINT64_C(1) << source;
        REQUIRE(factor == 1 || !schema_is_distinct(from), "distinct values have no bins to join");
        REQUIRE(factor >= 1 && from->axes[source].bins % factor == 0,
                "%" PRIu64 " does not divide the %" PRIu64 " bins of axis %u", factor,
                from->axes[source].bins, source);
    }
    return CLHIST_OK;
}

clhist_status regrid_axes(const regrid *change, const schema *from, grid_axis *axes) {
    for (uint32_t a = 0; a < change->rank; a++)
        axes[a] = (grid_axis){0};
    for (uint32_t a = 0; a < change->rank; a++)
        TRY(axis_coarsen(&from->axes[change->sources[a]], change->factors[a], &axes[a]));
    return CLHIST_OK;
}

typedef struct grid_pair {
    const regrid *change;
    const schema *from, *into;
} grid_pair;

static uint64_t coarse_key(const void *state, uint64_t key) {
    const grid_pair *grids = state;
    uint64_t indices[CLHIST_MAX_RANK];
    for (uint32_t a = grids->from->rank; a-- > 0;) {
        indices[a] = key % axis_extent(&grids->from->axes[a]);
        key /= axis_extent(&grids->from->axes[a]);
    }
    uint64_t coarse = 0;
    for (uint32_t a = 0; a < grids->change->rank; a++) {
        uint64_t factor = grids->change->factors[a];
        /* Rounding up leaves underflow at 0, and sends overflow one past the last bin. */
        uint64_t index =
            indices[grids->change->sources[a]] + (grids->into->axes[a].flow ? factor - 1 : 0);
        coarse = coarse * axis_extent(&grids->into->axes[a]) + index / factor;
    }
    return coarse;
}

clhist_status regrid_cells(const regrid *change, const schema *from_shape, const store *from,
                           const schema *into_shape, store *into) {
    grid_pair grids = {change, from_shape, into_shape};
    key_map map = {coarse_key, &grids};
    return store_add(into, into_shape, from, schema_is_distinct(from_shape) ? NULL : &map);
}
