/* Bins between edges that the caller gives. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/axes/kind.h"
#include "core/error.h"

static clhist_status settle(grid_axis *axis) {
    TRY(check_bins((double)axis->bins));
    const double *edges = axis->edges;
    REQUIRE_POINTER(edges);
    uint64_t i = 0;
    while (i < axis->bins && edges[i] <= edges[i + 1])
        i++;
    if (i < axis->bins) {
        uint64_t suspect = isnan(edges[i]) ? i : i + 1;
        REQUIRE(!isnan(edges[suspect]), "edge %" PRIu64 " is NaN", suspect);
        return FAIL(CLHIST_ERROR_ARGUMENT, "edges must not decrease, but %.17g follows %.17g",
                    edges[i + 1], edges[i]);
    }
    axis->lo = edges[0];
    axis->hi = edges[axis->bins];
    return CLHIST_OK;
}

static void write_edges(const grid_axis *axis, double *edges) {
    memcpy(edges, axis->edges, (axis->bins + 1) * sizeof *edges);
}

const axis_kind given_axis = {CLHIST_AXIS_EDGES, settle, write_edges};
