#include "core/axes/axis.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/axes/kind.h"
#include "core/error.h"
#include "core/util.h"

static const axis_kind *const kinds[] = {&regular_axis,     &log_axis,      &integer_axis,
                                         &given_axis,       &distinct_axis, &rounded_f32_axis,
                                         &regular_f32_axis, &category_axis, &time_axis};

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

bool axis_is_coded(const grid_axis *axis) {
    return axis->kind->coded;
}

clhist_status coder_begin(coder *self) {
    return self->axis->kind->coded->begin(self);
}

void coder_find_bins(const coder *self, uint64_t first, uint64_t count, double *bins) {
    self->axis->kind->coded->find_bins(self, first, count, bins);
}

double axis_width(const grid_axis *axis, uint64_t bin) {
    const coded_kind *coded = axis->kind->coded;
    return coded && coded->width ? coded->width(axis, bin)
                                 : axis_edge(axis, bin + 1) - axis_edge(axis, bin);
}

int64_t axis_find_bin(const grid_axis *axis, scalar value, clhist_type wide) {
    bracket around = scalar_bracket(value, wide);
    double top = axis_edge(axis, axis->bins);
    if (isnan(around.below))
        return CLHIST_NO_BIN;
    if (axis->is_open ? around.below >= top : around.above > top)
        return (int64_t)axis->bins;
    if (axis_is_even(axis)) {
        double position = (around.below - axis->even.first) / axis->even.step;
        uint64_t guess = (uint64_t)(int64_t)CLAMP(position, 0, (double)(int64_t)axis->bins - 1);
        if (axis_edge(axis, guess) <= around.below && around.below < axis_edge(axis, guess + 1))
            return (int64_t)guess;
    }
    uint64_t bin = 0;
    for (uint64_t length = axis->bins; length > 1; length -= length / 2)
        bin += length / 2 * (axis_edge(axis, bin + length / 2) <= around.below);
    return axis_edge(axis, bin) <= around.below ? (int64_t)bin : -1;
}

clhist_axis_options axis_of_numbers_below(uint64_t count) {
    return (clhist_axis_options){sizeof(clhist_axis_options),
                                 {CLHIST_AXIS_INTEGER, .hi = (double)count - 1}};
}

double axis_count_bins(const clhist_axis_options *given) {
    const axis_kind *kind = kind_of(given->axis.kind);
    return kind && kind->count_bins ? kind->count_bins(given) : (double)given->axis.bins;
}

bool axis_will_have_flow(const clhist_axis_options *given, bool flow) {
    bool grows = given->axis.kind == category_axis.code && given->category.grows;
    return given->flow ? given->flow == CLHIST_FLOW_ON : flow && !grows;
}

clhist_status axis_settle(const clhist_axis_options *given, bool flow, grid_axis *settled) {
    const clhist_axis *bins = &given->axis;
    *settled = (grid_axis){.kind = kind_of(bins->kind),
                           .bins = bins->bins,
                           .lo = bins->lo,
                           .hi = bins->hi,
                           .edges = bins->kind == given_axis.code ? bins->edges : NULL,
                           .flow = axis_will_have_flow(given, flow),
                           .is_open = given->is_open};
    REQUIRE(settled->kind, "%d is not a kind of axis", (int)bins->kind);
    REQUIRE((unsigned)given->flow <= CLHIST_FLOW_OFF, "%d is not a setting of `flow`",
            (int)given->flow);
    const coded_kind *coded = settled->kind->coded;
    return coded ? coded->settle(settled, given) : settled->kind->settle(settled);
}

static clhist_status write_own_edges(grid_axis *axis) {
    double *edges = malloc((axis->bins + 1) * sizeof *edges);
    prefer_large_pages(edges, (axis->bins + 1) * sizeof *edges);
    if (edges)
        axis->kind->write_edges(axis, edges);
    axis->edges = edges;
    return edges ? CLHIST_OK : OUT_OF_MEMORY("an axis's edges");
}

clhist_status axis_take_ownership(grid_axis *axis, const clhist_axis_options *given) {
    if (axis_is_coded(axis))
        TRY(axis->kind->coded->build(axis, given));
    if (!axis_is_even(axis) && axis_has_edges(axis))
        TRY(write_own_edges(axis));
    TRY(copy_text(given->name, &axis->name));
    return copy_text(given->label, &axis->label);
}

void axis_free(grid_axis *axis) {
    if (axis_is_coded(axis))
        axis->kind->coded->release(axis);
    free((void *)axis->edges);
    free(axis->name);
    free(axis->label);
}

clhist_status axis_list_edges(grid_axis *axis) {
    return axis->edges || !axis_has_edges(axis) ? CLHIST_OK : write_own_edges(axis);
}

clhist_axis_options axis_describe(const grid_axis *axis) {
    clhist_axis_options described = {
        .size = sizeof described,
        .axis = {axis->kind->code, axis->bins, axis->lo, axis->hi, axis->edges},
        .name = axis->name,
        .label = axis->label,
        .flow = axis->flow ? CLHIST_FLOW_ON : CLHIST_FLOW_OFF,
        .is_open = axis->is_open};
    if (axis_is_coded(axis))
        axis->kind->coded->describe(axis, &described);
    return described;
}

/* The new axis has a formula only if that gives exactly the edges which are kept. */
static clhist_status cut_edges(const grid_axis *whole, const axis_cut *part, cut_axis *made) {
    grid_axis cut = {.kind = whole->kind->joined,
                     .bins = part->bins,
                     .lo = axis_edge(whole, axis_cut_source(part, 0)),
                     .hi = axis_edge(whole, axis_cut_source(part, part->bins))};
    if (whole->kind == &integer_axis && cut.hi - cut.lo == (double)cut.bins) {
        made->options.axis = (clhist_axis){integer_axis.code, 0, cut.lo + 0.5, cut.hi - 0.5};
        return CLHIST_OK;
    }
    double *edges = made->owned = calloc(cut.bins + 1, sizeof *edges);
    if (!edges)
        return OUT_OF_MEMORY("an axis's edges");
    bool has_formula = cut.kind && cut.lo < cut.hi;
    if (has_formula)
        cut.kind->write_edges(&cut, edges);
    for (uint64_t i = 0; i <= cut.bins; i++) {
        double edge = axis_edge(whole, axis_cut_source(part, i));
        has_formula = has_formula && edges[i] == edge;
        edges[i] = edge;
    }
    made->options.axis = (clhist_axis){has_formula ? cut.kind->code : given_axis.code, cut.bins,
                                       cut.lo, cut.hi, edges};
    return CLHIST_OK;
}

clhist_status axis_cut_out(const grid_axis *whole, const axis_cut *part, cut_axis *made) {
    *made = (cut_axis){axis_describe(whole)};
    if (!part->list && part->bins == whole->bins)
        return CLHIST_OK;
    /* The rows on an inner edge are in the bin above it. */
    if (!whole->labels && axis_cut_source(part, part->bins) < whole->bins)
        made->options.is_open = true;
    return axis_is_coded(whole) ? whole->kind->coded->cut(whole, part, made)
                                : cut_edges(whole, part, made);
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

clhist_status check_same_bins(const grid_axis *first, const grid_axis *second, uint32_t index) {
    REQUIRE(first->bins == second->bins,
            "axis %u has %" PRIu64 " bins in one histogram and %" PRIu64 " in the other", index,
            first->bins, second->bins);
    return CLHIST_OK;
}

static clhist_status check_same_edges(const grid_axis *first, const grid_axis *second,
                                      uint32_t index) {
    TRY(check_same_bins(first, second, index));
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

static const char *content_of(const grid_axis *axis) {
    return axis->labels ? "labels" : axis->time ? "times" : "numbers";
}

clhist_status axis_check_same(const grid_axis *first, const grid_axis *second, uint32_t index) {
    REQUIRE(axis_has_edges(first) == axis_has_edges(second),
            "one histogram counts distinct values and the other has bins");
    const coded_kind *coded = first->kind->coded;
    REQUIRE(coded == second->kind->coded, "axis %u has %s in one histogram and %s in the other",
            index, content_of(first), content_of(second));
    TRY(coded ? coded->check_same(first, second, index) : check_same_edges(first, second, index));
    REQUIRE(first->flow == second->flow, "only one of the histograms has flow bins on axis %u",
            index);
    REQUIRE(first->is_open == second->is_open,
            "the top edge of axis %u is inside in one histogram and outside in the other, as it is "
            "after slicing",
            index);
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
