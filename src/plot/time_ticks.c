#include "plot/time_ticks.h"

#include "io/number.h"
#include "io/times.h"
#include "io/write/iso8601.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_INTERVALS = 12,
    FIRST_MONDAY = 4 /* in days since 1970 began */
};

/* One of the two is 0. */
typedef struct round_step {
    wide_integer nanoseconds;
    int64_t months;
} round_step;

/* Of 1, 2, 5, 10, 20... */
static int64_t round_number_from(double least) {
    for (int64_t power = 1;; power *= 10)
        for (int digit = 1; digit <= 5; digit += digit == 1 ? 1 : 3)
            if ((double)(digit * power) >= least)
                return digit * power;
}

/* The shortest that is at least so many nanoseconds. Up to a day, each divides a day. */
static round_step choose_step(double least, bool is_duration) {
    static const uint64_t seconds[] = {1,   2,   5,    10,   15,   30,    60,    120,   300,
                                       600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400};
    static const uint64_t days[] = {2, 7, 14};
    static const int64_t months[] = {1, 2, 3, 6};
    const double day = CLHIST_DAY, month = 30.4 * day;
    if (least <= CLHIST_SECOND)
        return (round_step){round_number_from(least)};
    for (size_t i = 0; i < sizeof seconds / sizeof *seconds; i++)
        if ((double)(seconds[i] * CLHIST_SECOND) >= least)
            return (round_step){(wide_integer)seconds[i] * CLHIST_SECOND};
    if (is_duration)
        return (round_step){(wide_integer)round_number_from(least / day) * CLHIST_DAY};
    for (size_t i = 0; i < sizeof days / sizeof *days; i++)
        if ((double)days[i] * day >= least)
            return (round_step){(wide_integer)days[i] * CLHIST_DAY};
    for (size_t i = 0; i < sizeof months / sizeof *months; i++)
        if ((double)months[i] * month * 1.02 >= least)
            return (round_step){.months = months[i]};
    return (round_step){.months = 12 * round_number_from(least / (12.04 * month))};
}

static wide_integer round_down(wide_integer value, wide_integer step) {
    return value - (value % step + step) % step;
}

/* In nanoseconds. Month 0 is January of the year 0. */
static wide_integer start_of_month(wide_integer month) {
    wide_integer january = round_down(month, 12);
    return (wide_integer)days_since_1970((int64_t)(january / 12), (int)(month - january) + 1, 1) *
           CLHIST_DAY;
}

void name_duration(int64_t ticks, uint64_t tick_length, char *out) {
    static const struct {
        uint64_t length;
        const char *name;
    } units[] = {{CLHIST_DAY, "d"},          {ONE_HOUR, "h"},
                 {ONE_MINUTE, "min"},        {CLHIST_SECOND, "s"},
                 {CLHIST_MILLISECOND, "ms"}, {CLHIST_MICROSECOND, "us"},
                 {CLHIST_NANOSECOND, "ns"}};
    wide_integer rest = (wide_integer)ticks * tick_length * (ticks < 0 ? -1 : 1);
    const char *before = ticks < 0 ? "-" : "";
    stpcpy(out, "0");
    for (size_t i = 0; rest > 0; rest %= units[i++].length) {
        if (rest < units[i].length)
            continue;
        out += sprintf(out, "%s%" PRIu64 "%s", before, (uint64_t)(rest / units[i].length),
                       units[i].name);
        before = " ";
    }
}

void name_time_edge(const clhist_axis_options *axis, uint64_t edge, uint64_t resolution,
                    char *out) {
    if (axis->time.is_duration) {
        name_duration(axis->time.edges[edge], axis->time.tick, out);
        return;
    }
    format_time(out, axis->time.edges[edge], axis->time.tick, resolution);
    char *mark = strchr(out, 'T');
    if (mark)
        *mark = ' ';
}

/* Midnight is given its date, and other times only what changes from tick to tick. */
static void name_tick(const clhist_time_axis *axis, int64_t ticks, round_step step, char *label) {
    uint64_t since_midnight = civil_time_of(ticks, axis->tick).nanoseconds;
    if (axis->is_duration) {
        name_duration(ticks, axis->tick, label);
    } else if (since_midnight > 0) {
        format_time_of_day(label, since_midnight, (uint64_t)step.nanoseconds);
    } else {
        size_t length = format_time(label, ticks, axis->tick, CLHIST_DAY);
        if (step.months)
            label[length - strlen(step.months % 12 ? "-01" : "-01-01")] = '\0';
    }
}

static void add_round_times(const clhist_axis_options *axis, const scale *along, round_step step,
                            tick_list *ticks) {
    const clhist_time_axis *time = &axis->time;
    wide_integer start = (wide_integer)time->edges[0] * time->tick;
    wide_integer stop = (wide_integer)time->edges[axis->axis.bins] * time->tick;
    civil_time date = civil_time_of(time->edges[0], time->tick);
    bool is_weekly = !time->is_duration && step.nanoseconds > 2 * (wide_integer)CLHIST_DAY;
    wide_integer origin = is_weekly ? FIRST_MONDAY * CLHIST_DAY : 0;
    wide_integer place =
        step.months ? round_down((wide_integer)date.year * 12 + date.month - 1, step.months)
                    : round_down(start - origin, step.nanoseconds) + origin;
    for (; ticks->count + 2 < MAX_TICKS; place += step.months + step.nanoseconds) {
        wide_integer moment = step.months ? start_of_month(place) : place;
        if (moment > stop)
            return;
        if (moment < start)
            continue;
        int64_t at = (int64_t)(moment / time->tick);
        tick *added = &ticks->items[ticks->count++];
        *added = (tick){scale_position(along, ticks_from_start(axis, at))};
        name_tick(time, at, step, added->label);
    }
}

/* Puts the labelled ticks among those of a finer step, if each falls on one of those. */
static bool add_minor_ticks(const clhist_axis_options *axis, const scale *along, round_step step,
                            tick_list *ticks) {
    tick_list fine = {0};
    add_round_times(axis, along, step, &fine);
    size_t matched = 0;
    for (tick *mark = fine.items; mark < fine.items + fine.count; mark++) {
        if (matched < ticks->count && ticks->items[matched].position == mark->position)
            *mark = ticks->items[matched++];
        else
            mark->label[0] = '\0';
    }
    bool fits = matched == ticks->count && fine.count > matched && fine.count + 2 < MAX_TICKS;
    if (fits)
        *ticks = fine;
    return fits;
}

void time_ticks(const clhist_axis_options *axis, const scale *along, uint64_t resolution,
                unsigned intervals, tick_list *ticks) {
    intervals = intervals < 1 ? 1 : intervals > MAX_INTERVALS ? MAX_INTERVALS : intervals;
    /* Times of day between the dates would suggest finer bins than there are. */
    double finest = (double)(resolution == CLHIST_DAY ? CLHIST_DAY : axis->time.tick);
    double least = fmax(along->hi / intervals * (double)axis->time.tick, finest);
    bool is_duration = axis->time.is_duration;
    ticks->count = 0;
    add_round_times(axis, along, choose_step(least, is_duration), ticks);
    for (int parts = 4; parts <= 8; parts += 2)
        if (add_minor_ticks(axis, along, choose_step(fmax(least / parts, finest), is_duration),
                            ticks))
            break;
    if (along->before > 0) {
        memmove(ticks->items + 1, ticks->items, ticks->count++ * sizeof *ticks->items);
        ticks->items[0] = (tick){0, "-inf"};
    }
    if (along->after > 0)
        ticks->items[ticks->count++] = (tick){1, "inf"};
}
