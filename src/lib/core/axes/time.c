/* Bins of times or durations, between edges that are whole ticks. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/axes/kind.h"
#include "core/axes/time_step.h"
#include "core/error.h"
#include "core/util.h"

static clhist_status check_listed_edges(const int64_t *edges, uint64_t bins) {
    TRY(check_bins((double)bins));
    REQUIRE(edges, "a time axis needs a step or edges");
    REQUIRE(edges[0] != CLHIST_NOT_A_TIME, "edge 0 is not a time");
    for (uint64_t i = 0; i < bins; i++)
        REQUIRE(edges[i] < edges[i + 1], "edges of time must rise, but edge %" PRIu64 " does not",
                i + 1);
    return CLHIST_OK;
}

static clhist_status count_steps(const clhist_time_axis *time, time_step *step, double *bins) {
    TRY(step_parse(time, step));
    REQUIRE(time->start != CLHIST_NOT_A_TIME && time->stop != CLHIST_NOT_A_TIME,
            "a limit of the time axis is not a time");
    REQUIRE(time->start < time->stop, "a time axis must stop after it starts");
    step_start_at(step, time->start);
    *bins = (double)(step_number(step, time->stop - 1) + 1);
    return CLHIST_OK;
}

static clhist_status settle(grid_axis *axis, const clhist_axis_options *given) {
    TRY(check_axis_tick(given->time.tick));
    if (!given->time.step[0])
        return check_listed_edges(given->time.edges, axis->bins);
    double bins;
    TRY(count_steps(&given->time, &(time_step){0}, &bins));
    TRY(check_bins(bins));
    axis->bins = (uint64_t)bins;
    return CLHIST_OK;
}

static double seconds_of(const grid_axis *axis, long_ticks ticks) {
    uint64_t per_second = CLHIST_SECOND / axis->time->tick;
    return (double)((long double)ticks / per_second);
}

static clhist_status build(grid_axis *axis, const clhist_axis_options *given) {
    time_step step;
    if (given->time.step[0])
        TRY(count_steps(&given->time, &step, &(double){0}));
    clhist_time_axis *time = axis->time = malloc(sizeof *time + (axis->bins + 1) * sizeof(int64_t));
    if (!time)
        return OUT_OF_MEMORY("an axis's edges");
    *time = given->time;
    int64_t *edges = (int64_t *)(time + 1);
    for (uint64_t i = 0; i <= axis->bins; i++)
        edges[i] = time->step[0] ? (int64_t)CLAMP(step_beginning(&step, i), time->start, time->stop)
                                 : time->edges[i];
    size_t length = strlen(time->step);
    memset(time->step + length, 0, sizeof time->step - length);
    time->edges = edges;
    time->start = edges[0];
    time->stop = edges[axis->bins];
    axis->lo = seconds_of(axis, time->start);
    axis->hi = seconds_of(axis, time->stop);
    return CLHIST_OK;
}

static void release(grid_axis *axis) {
    free(axis->time);
    axis->time = NULL;
}

static void describe(const grid_axis *axis, clhist_axis_options *described) {
    described->time = *axis->time;
}

static clhist_status check_same(const grid_axis *first, const grid_axis *second, uint32_t index) {
    const clhist_time_axis *a = first->time;
    const clhist_time_axis *b = second->time;
    REQUIRE(a->is_duration == b->is_duration,
            "axis %u has times in one histogram and durations in the other", index);
    TRY(check_same_bins(first, second, index));
    for (uint64_t i = 0; i <= first->bins; i++)
        REQUIRE((long_ticks)a->edges[i] * a->tick == (long_ticks)b->edges[i] * b->tick,
                "edge %" PRIu64 " of axis %u is not the same time in the two histograms", i, index);
    return CLHIST_OK;
}

static clhist_status cut(const grid_axis *whole, const axis_cut *part, cut_axis *made) {
    int64_t *edges = made->owned = calloc(part->bins + 1, sizeof *edges);
    if (!edges)
        return OUT_OF_MEMORY("an axis's edges");
    for (uint64_t i = 0; i <= part->bins; i++)
        edges[i] = whole->time->edges[axis_cut_source(part, i)];
    clhist_time_axis *time = &made->options.time;
    time->edges = edges;
    time->start = edges[0];
    time->stop = edges[part->bins];
    if (part->list || part->factor > 1)
        time->step[0] = '\0';
    made->options.axis.bins = part->bins;
    return CLHIST_OK;
}

static double width(const grid_axis *axis, uint64_t bin) {
    return seconds_of(axis, (long_ticks)axis->time->edges[bin + 1] - axis->time->edges[bin]);
}

static void write_edges(const grid_axis *axis, double *edges) {
    for (uint64_t i = 0; i <= axis->bins; i++)
        edges[i] = seconds_of(axis, axis->time->edges[i]);
}

static double count_bins(const clhist_axis_options *given) {
    double bins = (double)given->axis.bins;
    if (given->time.step[0] && count_steps(&given->time, &(time_step){0}, &bins) != CLHIST_OK)
        return 1;
    return bins;
}

/* ---- Finding bins ---- */

static clhist_status begin(coder *self) {
    uint64_t own = self->axis->time->tick;
    uint64_t tick = self->encoding.tick = self->encoding.tick ? self->encoding.tick : own;
    REQUIRE(!self->encoding.dictionary.type, "a time axis takes no labels");
    REQUIRE(!type_is_float(self->source.type), "a time axis takes whole ticks, not %s",
            clhist_type_name(self->source.type));
    REQUIRE(tick <= INT64_MAX, "a tick of %" PRIu64 " ns is too long", tick);
    REQUIRE(tick % own == 0 || own % tick == 0,
            "ticks of %" PRIu64 " ns are neither a multiple nor a divisor of the axis's %" PRIu64
            " ns",
            tick, own);
    return CLHIST_OK;
}

/* `time` is within the edges, and not the last. Where they are about even, the guess is near. */
static uint64_t search_edges(const int64_t *edges, uint64_t bins, double scale, int64_t time) {
    uint64_t bin = (uint64_t)(int64_t)((double)((uint64_t)time - (uint64_t)edges[0]) * scale);
    bin = MIN(bin, bins - 1);
    bin -= time < edges[bin];
    bin += time >= edges[bin + 1];
    if (edges[bin] <= time && time < edges[bin + 1])
        return bin;
    bin = 0;
    for (uint64_t length = bins; length > 1; length -= length / 2)
        bin += length / 2 * (edges[bin + length / 2] <= time);
    return bin;
}

static void find_bins(const coder *self, uint64_t first, uint64_t count, double *bins) {
    const grid_axis *axis = self->axis;
    const clhist_time_axis own = *axis->time;
    int64_t multiplier = (int64_t)MAX(self->encoding.tick / own.tick, 1);
    int64_t divisor = (int64_t)MAX(own.tick / self->encoding.tick, 1);
    double scale = (double)axis->bins / (double)((uint64_t)own.stop - (uint64_t)own.start);
    bool is_unsigned = self->source.type == CLHIST_U64;
    scalar ticks[CODER_ROWS];
    column_load(&self->source, first, count, ticks);
    for (uint64_t r = 0; r < count; r++) {
        long_ticks time = is_unsigned ? (long_ticks)ticks[r].u64 : ticks[r].i64;
        /* Rounded down, a finer time meets each lower edge as it would itself. */
        int64_t rest = 0;
        if (divisor > 1) {
            rest =
                is_unsigned ? (int64_t)(ticks[r].u64 % (uint64_t)divisor) : ticks[r].i64 % divisor;
            time = is_unsigned ? (int64_t)(ticks[r].u64 / (uint64_t)divisor)
                               : ticks[r].i64 / divisor - (rest < 0);
        }
        time *= multiplier;
        if (!is_unsigned && ticks[r].i64 == CLHIST_NOT_A_TIME)
            bins[r] = NAN;
        else if (time < own.start)
            bins[r] = -INFINITY;
        else if (time < own.stop)
            bins[r] = (double)(int64_t)search_edges(own.edges, axis->bins, scale, (int64_t)time);
        else
            bins[r] =
                time == own.stop && !rest && !axis->is_open ? (double)(axis->bins - 1) : INFINITY;
    }
}

static const coded_kind coded = {.settle = settle,
                                 .build = build,
                                 .release = release,
                                 .describe = describe,
                                 .check_same = check_same,
                                 .cut = cut,
                                 .width = width,
                                 .begin = begin,
                                 .find_bins = find_bins};

const axis_kind time_axis = {CLHIST_AXIS_TIME, .write_edges = write_edges, .count_bins = count_bins,
                             .coded = &coded};
