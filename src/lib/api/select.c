/* New histograms from some of the cells: selecting, projecting, rebinning and summing. */
#include <inttypes.h>
#include <stdlib.h>

#include "api/histogram.h"
#include "core/regrid.h"
#include "core/util.h"

/* The new grid, and the way there. */
typedef struct selecting {
    clhist_histogram *source;
    regrid change;
    uint32_t rank;
    cut_axis axes[CLHIST_MAX_RANK];
    uint32_t *label_bins[CLHIST_MAX_RANK];
} selecting;

/* At first each axis is dropped, with all its cells combined. */
static clhist_status begin(selecting *job, clhist_histogram *histogram, clhist_histogram **result) {
    *job = (selecting){histogram};
    REQUIRE_POINTER(result);
    *result = NULL;
    TRY(histogram_gather(histogram));
    job->change.from = &histogram->shape;
    for (uint32_t a = 0; a < histogram->shape.rank; a++)
        job->change.moves[a] =
            (axis_move){DROPPED_AXIS, -1, (int64_t)histogram->shape.axes[a].bins + 1};
    return CLHIST_OK;
}

static clhist_status plan_slice(const grid_axis *axis, const clhist_selection *wanted,
                                axis_move *move, axis_cut *part) {
    uint64_t factor = MAX(wanted->factor, 1);
    REQUIRE(wanted->first >= 0 && wanted->first < wanted->end && wanted->end <= (int64_t)axis->bins,
            "the slice from %" PRId64 " to before %" PRId64 " is empty, or not within the %" PRIu64
            " bins",
            wanted->first, wanted->end, axis->bins);
    REQUIRE(factor == 1 || !axis->labels, "the bins of labels cannot be joined");
    uint64_t length = (uint64_t)(wanted->end - wanted->first);
    REQUIRE(factor <= length, "there are not %" PRIu64 " bins to join, but %" PRIu64, factor,
            length);
    *part = (axis_cut){length / factor, (uint64_t)wanted->first, factor};
    move->first = wanted->first;
    move->end = (int64_t)axis_cut_source(part, part->bins);
    move->factor = factor;
    return CLHIST_OK;
}

static clhist_status plan_edges(const grid_axis *axis, const clhist_selection *wanted,
                                axis_move *move, axis_cut *part) {
    const uint64_t *list = wanted->list;
    REQUIRE(!axis->labels, "the bins of labels cannot be joined");
    REQUIRE(list && wanted->count >= 2, "an axis needs at least two edges");
    for (uint64_t i = 0; i < wanted->count; i++)
        REQUIRE(list[i] <= axis->bins && (i == 0 || list[i - 1] < list[i]),
                "the numbers of the edges must rise from 0 to at most %" PRIu64
                ", but one is %" PRIu64,
                axis->bins, list[i]);
    *part = (axis_cut){wanted->count - 1, .list = list};
    move->first = (int64_t)list[0];
    move->end = (int64_t)list[part->bins];
    move->edges = list;
    return CLHIST_OK;
}

static clhist_status plan_labels(const grid_axis *axis, const clhist_selection *wanted,
                                 uint32_t **label_bins, axis_cut *part) {
    REQUIRE(axis->labels, "only a category axis has labels to pick");
    REQUIRE(wanted->list || wanted->count == 0, "`list` is NULL");
    uint32_t *bins = *label_bins = malloc((axis->bins + 1) * sizeof *bins);
    if (!bins)
        return OUT_OF_MEMORY("picking labels");
    memset(bins, UINT8_MAX, axis->bins * sizeof *bins);
    for (uint64_t i = 0; i < wanted->count; i++) {
        uint64_t old = wanted->list[i];
        REQUIRE(old < axis->bins, "there is no label %" PRIu64 " among %" PRIu64, old, axis->bins);
        REQUIRE(bins[old] == UINT32_MAX, "label %" PRIu64 " is picked twice", old);
        bins[old] = (uint32_t)i;
    }
    *part = (axis_cut){wanted->count, .list = wanted->list};
    return CLHIST_OK;
}

/* An axis that stays becomes the next of the new grid. */
static clhist_status plan_axis(selecting *job, uint32_t index, const clhist_selection *wanted) {
    const grid_axis *axis = &job->source->shape.axes[index];
    axis_move *move = &job->change.moves[index];
    int64_t bins = (int64_t)axis->bins;
    REQUIRE((unsigned)wanted->action <= CLHIST_SELECT_LABELS, "%d is not a way to select",
            (int)wanted->action);
    if (wanted->action == CLHIST_SELECT_SUM) {
        REQUIRE(wanted->first >= -1 && wanted->first <= wanted->end && wanted->end <= bins + 1,
                "the cells from %" PRId64 " to before %" PRId64 " are not among the %" PRId64
                " bins and their flow cells",
                wanted->first, wanted->end, bins);
        REQUIRE(axis_has_edges(axis) || (wanted->first == -1 && wanted->end == 1),
                "distinct values can only be summed all together");
        *move = (axis_move){DROPPED_AXIS, wanted->first, wanted->end};
        return CLHIST_OK;
    }
    REQUIRE(axis_has_edges(axis) || !wanted->action, "distinct values have no bins to select");
    *move = (axis_move){(int32_t)job->rank, 0, bins};
    axis_cut part = {axis->bins, 0, 1};
    if (wanted->action == CLHIST_SELECT_SLICE)
        TRY(plan_slice(axis, wanted, move, &part));
    else if (wanted->action == CLHIST_SELECT_EDGES)
        TRY(plan_edges(axis, wanted, move, &part));
    else if (wanted->action == CLHIST_SELECT_LABELS)
        TRY(plan_labels(axis, wanted, &job->label_bins[index], &part));
    move->bins = job->label_bins[index];
    return axis_cut_out(axis, &part, &job->axes[job->rank++]);
}

static clhist_status select_on_axis(selecting *job, uint32_t index, clhist_selection wanted) {
    return schema_blame_axis(&job->source->shape, index, plan_axis(job, index, &wanted));
}

static bool may_combine_cells(const selecting *job, uint32_t index) {
    const grid_axis *axis = &job->source->shape.axes[index];
    const axis_move *move = &job->change.moves[index];
    int64_t bins = (int64_t)axis->bins, flow = axis->flow;
    if (move->target == DROPPED_AXIS)
        return !axis_has_edges(axis) || MIN(move->end, bins + flow) - MAX(move->first, -flow) > 1;
    int64_t kept = (int64_t)job->axes[move->target].options.axis.bins;
    return move->factor > 1 || (move->edges && kept < move->end - move->first) ||
           (flow && (move->bins || move->end - move->first < bins));
}

static clhist_status carry_out(selecting *job, clhist_histogram **result) {
    const clhist_histogram *source = job->source;
    for (uint32_t a = 0; a < source->shape.rank; a++)
        if (may_combine_cells(job, a))
            TRY(schema_check_combinable(&source->shape));
    clhist_axis_options axes[CLHIST_MAX_RANK] = {axis_of_numbers_below(1)};
    axes[0].flow = CLHIST_FLOW_OFF;
    for (uint32_t a = 0; a < job->rank; a++)
        axes[a] = job->axes[a].options;
    TRY(histogram_create_like(source, axes, MAX(job->rank, 1), source->shape.sparse && job->rank,
                              result));
    clhist_histogram *made = *result;
    job->change.into = &made->shape;
    TRY(histogram_keep_if_ok(
        result, regrid_add_part(&job->change, &source->shards.home, &made->shards.home)));
    made->derived = source->derived;
    made->derived.is_derived |= store_check_rows(&made->shards.home, &made->shape) != CLHIST_OK;
    return CLHIST_OK;
}

static clhist_status finish(selecting *job, clhist_status status, clhist_histogram **result) {
    if (status == CLHIST_OK)
        status = carry_out(job, result);
    for (uint32_t a = 0; a < CLHIST_MAX_RANK; a++) {
        free(job->axes[a].owned);
        free(job->label_bins[a]);
    }
    return status;
}

static clhist_status plan_selection(selecting *job, const clhist_selection *selections) {
    REQUIRE_POINTER(selections);
    for (uint32_t a = 0; a < job->source->shape.rank; a++) {
        clhist_selection wanted;
        TRY(SIZED_READ_ITEM(wanted, selections, a));
        TRY(select_on_axis(job, a, wanted));
    }
    return CLHIST_OK;
}

clhist_status clhist_histogram_select(clhist_histogram *histogram,
                                      const clhist_selection *selections,
                                      clhist_histogram **result) {
    selecting job;
    TRY(begin(&job, histogram, result));
    return finish(&job, plan_selection(&job, selections), result);
}

static clhist_status plan_projection(selecting *job, const uint32_t *axes, uint32_t count) {
    const schema *shape = &job->source->shape;
    REQUIRE_POINTER(axes);
    REQUIRE(count >= 1 && count <= shape->rank, "a projection keeps 1 to %u of the axes, not %u",
            shape->rank, count);
    for (uint32_t a = 0; a < count; a++) {
        TRY(schema_check_axis(shape, axes[a]));
        REQUIRE(job->change.moves[axes[a]].target == DROPPED_AXIS, "axis %u is named twice",
                axes[a]);
        TRY(select_on_axis(job, axes[a], (clhist_selection){0}));
    }
    return CLHIST_OK;
}

clhist_status clhist_histogram_project(clhist_histogram *histogram, const uint32_t *axes,
                                       uint32_t count, clhist_histogram **result) {
    selecting job;
    TRY(begin(&job, histogram, result));
    return finish(&job, plan_projection(&job, axes, count), result);
}

static clhist_status plan_rebinning(selecting *job, const uint64_t *factors) {
    const schema *shape = &job->source->shape;
    REQUIRE_POINTER(factors);
    for (uint32_t a = 0; a < shape->rank; a++) {
        uint64_t bins = shape->axes[a].bins;
        REQUIRE(factors[a] == 1 || !schema_is_distinct(shape),
                "distinct values have no bins to join");
        REQUIRE(factors[a] >= 1 && bins % factors[a] == 0,
                "%" PRIu64 " does not divide the %" PRIu64 " bins of axis %u", factors[a], bins, a);
        clhist_select_action action = factors[a] == 1 ? CLHIST_SELECT_ALL : CLHIST_SELECT_SLICE;
        TRY(select_on_axis(job, a, (clhist_selection){0, action, 0, (int64_t)bins, factors[a]}));
    }
    return CLHIST_OK;
}

clhist_status clhist_histogram_rebin(clhist_histogram *histogram, const uint64_t *factors,
                                     clhist_histogram **result) {
    selecting job;
    TRY(begin(&job, histogram, result));
    return finish(&job, plan_rebinning(&job, factors), result);
}

clhist_status clhist_histogram_sum(clhist_histogram *histogram, bool with_flow, double *value,
                                   double *variance) {
    selecting job;
    clhist_histogram *total;
    TRY(begin(&job, histogram, &total));
    for (uint32_t a = 0; !with_flow && a < histogram->shape.rank; a++)
        job.change.moves[a] = (axis_move){DROPPED_AXIS, 0, (int64_t)histogram->shape.axes[a].bins};
    TRY(finish(&job, CLHIST_OK, &total));
    clhist_status status =
        variance ? clhist_histogram_read_variances(total, 0, variance, 1) : CLHIST_OK;
    if (status == CLHIST_OK && value)
        status = clhist_histogram_read_values(total, 0, value, 1);
    clhist_histogram_destroy(total);
    return status;
}
