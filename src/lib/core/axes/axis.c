#include "core/axes/axis.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/axes/kind.h"
#include "core/error.h"
#include "core/util.h"

static const axis_kind *const kinds[] = {&regular_axis,    &log_axis,      &integer_axis,
                                         &given_axis,      &distinct_axis, &rounded_f32_axis,
                                         &regular_f32_axis};

static const axis_kind *kind_of(clhist_axis_kind code) {
    for (size_t k = 0; k < COUNT_OF(kinds); k++)
        if (kinds[k]->code == code)
            return kinds[k];
    return NULL;
}

clhist_status check_bins(double bins) {
    REQUIRE(bins >= 1, "an axis needs at least one bin");
    if (bins > (double)CLHIST_MAX_BINS)
        return FAIL(CLHIST_ERROR_TOO_LARGE,
                    "%.0f bins are more than the %" PRIu64 " that one axis may have", bins,
                    CLHIST_MAX_BINS);
    return CLHIST_OK;
}

clhist_status check_limits(const grid_axis *axis) {
    REQUIRE(isfinite(axis->lo) && isfinite(axis->hi), "the range %g to %g is not finite", axis->lo,
            axis->hi);
    REQUIRE(axis->lo <= axis->hi, "the range %.17g to %.17g runs backwards", axis->lo, axis->hi);
    return CLHIST_OK;
}

bool axis_has_edges(const grid_axis *axis) {
    return axis->kind->write_edges;
}

double axis_count_bins(const clhist_axis *given) {
    const axis_kind *kind = kind_of(given->kind);
    return kind && kind->count_bins ? kind->count_bins(given) : (double)given->bins;
}

clhist_status axis_settle(const clhist_axis_options *given, bool flow, grid_axis *settled) {
    const clhist_axis *bins = &given->axis;
    *settled = (grid_axis){.kind = kind_of(bins->kind),
                           .bins = bins->bins,
                           .lo = bins->lo,
                           .hi = bins->hi,
                           .edges = bins->kind == given_axis.code ? bins->edges : NULL,
                           .flow = flow,
                           .name = (char *)given->name};
    REQUIRE(settled->kind, "%d is not a kind of axis", (int)bins->kind);
    return settled->kind->settle(settled);
}

static clhist_status write_own_edges(grid_axis *axis) {
    double *edges = malloc((axis->bins + 1) * sizeof *edges);
    prefer_large_pages(edges, (axis->bins + 1) * sizeof *edges);
    if (edges)
        axis->kind->write_edges(axis, edges);
    axis->edges = edges;
    return edges ? CLHIST_OK : OUT_OF_MEMORY("an axis's edges");
}

clhist_status axis_take_ownership(grid_axis *axis) {
    clhist_status named = copy_text(axis->name, &axis->name);
    if (axis_is_even(axis))
        axis->edges = NULL;
    else if (axis_has_edges(axis))
        TRY(write_own_edges(axis));
    return named;
}

void axis_free(grid_axis *axis) {
    free((void *)axis->edges);
    free(axis->name);
    axis->edges = NULL;
    axis->name = NULL;
}

clhist_status axis_list_edges(grid_axis *axis) {
    return axis->edges || !axis_has_edges(axis) ? CLHIST_OK : write_own_edges(axis);
}

clhist_axis_options axis_describe(const grid_axis *axis) {
    return (clhist_axis_options){
        .size = sizeof(clhist_axis_options),
        .axis = {axis->kind->code, axis->bins, axis->lo, axis->hi, axis->edges},
        .name = axis->name};
}

clhist_status axis_coarsen(const grid_axis *fine, uint64_t factor, grid_axis *coarse) {
    *coarse = *fine;
    if (factor == 1)
        return axis_take_ownership(coarse);
    *coarse = (grid_axis){.kind = fine->kind->joined,
                          .bins = fine->bins / factor,
                          .lo = axis_edge(fine, 0),
                          .hi = axis_edge(fine, fine->bins),
                          .flow = fine->flow};
    TRY(copy_text(fine->name, &coarse->name));
    double *edges = calloc(coarse->bins + 1, sizeof *edges);
    if (!edges)
        return OUT_OF_MEMORY("an axis's edges");
    bool has_formula = coarse->kind && coarse->lo < coarse->hi;
    if (has_formula)
        coarse->kind->write_edges(coarse, edges);
    for (uint64_t i = 0; i <= coarse->bins; i++) {
        has_formula = has_formula && edges[i] == axis_edge(fine, i * factor);
        edges[i] = axis_edge(fine, i * factor);
    }
    if (!has_formula)
        coarse->kind = &given_axis;
    coarse->edges = edges;
    return CLHIST_OK;
}

static bool differ_by_rounding(const grid_axis *first, const grid_axis *second) {
    for (uint64_t i = 0; i <= first->bins; i++) {
        double edge = axis_edge(first, i);
        double width = fabs(edge - axis_edge(first, i ? i - 1 : 1));
        if (edge != axis_edge(second, i) &&
            !(isfinite(width) && fabs(edge - axis_edge(second, i)) <= 1e-6 * width))
            return false;
    }
    return true;
}

clhist_status axis_check_same(const grid_axis *first, const grid_axis *second, uint32_t index) {
    REQUIRE(axis_has_edges(first) == axis_has_edges(second),
            "one histogram counts distinct values and the other has bins");
    REQUIRE(first->bins == second->bins,
            "axis %u has %" PRIu64 " bins in one histogram and %" PRIu64 " in the other", index,
            first->bins, second->bins);
    bool has_one_formula = first->kind == second->kind && first->kind != &given_axis &&
                           first->lo == second->lo && first->hi == second->hi;
    for (uint64_t i = 0; !has_one_formula && i <= first->bins; i++)
        REQUIRE(
            axis_edge(first, i) == axis_edge(second, i),
            "edge %" PRIu64 " of axis %u is %.17g in one histogram and %.17g in the other%s", i,
            index, axis_edge(first, i), axis_edge(second, i),
            differ_by_rounding(first, second)
                ? "; the edges differ only by rounding, as when one was rebinned, but a row on "
                  "an edge would change bins: rebin both alike, or fill both with the same edges"
                : "");
    return CLHIST_OK;
}

bool take_found_limits(clhist_axis *axis, double found_lo, double found_hi) {
    bool has_given_limit = !isnan(axis->lo) || !isnan(axis->hi);
    axis->lo = isnan(axis->lo) ? found_lo : axis->lo;
    axis->hi = isnan(axis->hi) ? found_hi : axis->hi;
    return has_given_limit && axis->lo >= axis->hi;
}

clhist_status clhist_axis_fit(clhist_axis *axis, const clhist_range *range) {
    REQUIRE_POINTER(axis);
    REQUIRE_POINTER(range);
    const axis_kind *kind = kind_of(axis->kind);
    if (kind && kind->fit && (isnan(axis->lo) || isnan(axis->hi)))
        kind->fit(axis, range);
    return CLHIST_OK;
}
