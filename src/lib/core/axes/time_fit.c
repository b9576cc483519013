/* The automatic step and limits of a time axis. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/axes/time_step.h"
#include "core/error.h"
#include "core/util.h"

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b) {
        a %= b;
        SWAP(a, b);
    }
    return a;
}

/* Tells the multiples of a number by a product, since a division for each row would take most of
 * the time. Only they map to the lowest values, under the inverse of its odd part and a rotation.
 */
typedef struct multiples {
    uint64_t inverse, most;
    int twos;
} multiples;

static multiples multiples_of(uint64_t number) {
    if (number == 0)
        return (multiples){1};
    int twos = __builtin_ctzll(number);
    uint64_t odd = number >> twos, inverse = odd;
    while (inverse * odd != 1)
        inverse *= 2 - inverse * odd; /* Newton's step doubles the bits that are right */
    return (multiples){inverse, UINT64_MAX / number, twos};
}

static bool is_among(multiples set, uint64_t value) {
    value *= set.inverse;
    return (value >> set.twos | value << (-set.twos & 63)) <= set.most;
}

void clhist_time_range_merge(clhist_time_range *into, const clhist_time_range *from) {
    if (from->count == 0)
        return;
    if (into->count == 0)
        *into = (clhist_time_range){0, from->earliest, from->latest};
    into->count += from->count;
    into->earliest = MIN(into->earliest, from->earliest);
    into->latest = MAX(into->latest, from->latest);
    into->grain = common_divisor(from->grain, into->grain);
}

clhist_status time_range_update(clhist_time_range *range, const rows *batch) {
    const column *source = &batch->columns[0];
    const column *mask = &batch->columns[COLUMN_MASK];
    REQUIRE(!type_is_float(source->type), "times are whole ticks, not %s",
            clhist_type_name(source->type));
    clhist_time_range found = {0, INT64_MAX, INT64_MIN};
    multiples on_grain = multiples_of(found.grain);
    scalar ticks[256];
    for (uint64_t first = 0; first < batch->count; first += COUNT_OF(ticks)) {
        uint64_t count = MIN(batch->count - first, COUNT_OF(ticks));
        column_load(source, first, count, ticks);
        for (uint64_t r = 0; r < count; r++) {
            int64_t time = ticks[r].i64;
            if (mask->type && !*column_address(mask, first + r))
                continue;
            REQUIRE(time >= 0 || source->type != CLHIST_U64,
                    "the time of row %" PRIu64 " is 2^63 ticks or more", first + r);
            if (time == CLHIST_NOT_A_TIME)
                continue;
            found.count++;
            found.earliest = MIN(found.earliest, time);
            found.latest = MAX(found.latest, time);
            if (is_among(on_grain, magnitude(time)))
                continue;
            found.grain = common_divisor(magnitude(time), found.grain);
            on_grain = multiples_of(found.grain);
        }
    }
    clhist_time_range_merge(range, &found);
    return CLHIST_OK;
}

/* Round step number `index`, from the shortest. False past the last. */
static bool write_round_step(size_t index, clhist_time_axis *axis) {
    static const char *const short_steps[] = {
        "1s",    "2s",    "5s", "10s", "15s", "30s", "1min", "2min", "5min", "10min",
        "15min", "30min", "1h", "2h",  "3h",  "6h",  "12h",  "1d",   "2d"};
    static const char *const calendar_steps[] = {"1w", "2w", "1mo", "2mo", "3mo", "6mo"};
    static const char *const fractions[] = {"ns", "us", "ms"};
    const size_t fraction_steps = 9 * COUNT_OF(fractions);
    const size_t listed =
        COUNT_OF(short_steps) + (axis->is_duration ? 0 : COUNT_OF(calendar_steps));
    const char *unit = axis->is_duration ? "d" : "y";
    if (index < fraction_steps) {
        unit = fractions[index / 9];
        index %= 9;
    } else if ((index -= fraction_steps) < listed) {
        snprintf(axis->step, sizeof axis->step, "%s",
                 index < COUNT_OF(short_steps) ? short_steps[index]
                                               : calendar_steps[index - COUNT_OF(short_steps)]);
        return true;
    } else {
        index -= listed - (axis->is_duration ? 2 : 0);
    }
    /* 1, 2, 5, 10... */
    static const char zeros[] = "00000000";
    snprintf(axis->step, sizeof axis->step, "%c%.*s%s", "125"[index % 3], (int)(index / 3), zeros,
             unit);
    return index / 3 + 1 < sizeof zeros || index % 3 < 2;
}

/* Steps of a length run from a limit that was given, so that all the bins are whole. */
static long_ticks fit_limits(clhist_time_axis *axis, time_step *step, clhist_time_range range) {
    bool has_start = axis->start != CLHIST_NOT_A_TIME;
    bool has_stop = axis->stop != CLHIST_NOT_A_TIME;
    if (range.count == 0)
        range.earliest = range.latest = has_start ? axis->start : has_stop ? axis->stop : 0;
    if (has_start || has_stop)
        step_start_at(step, has_start ? axis->start : axis->stop);
    if (!has_start) {
        long_ticks earliest = has_stop ? MIN(range.earliest, axis->stop - 1) : range.earliest;
        long_ticks start = step_beginning(step, step_number(step, earliest));
        axis->start = (int64_t)MAX(start, CLHIST_NOT_A_TIME + 1);
    }
    if (!has_stop) {
        long_ticks stop =
            step_beginning(step, step_number(step, MAX(range.latest, axis->start)) + 1);
        axis->stop = (int64_t)MIN(stop, INT64_MAX);
    }
    return step_number(step, (long_ticks)axis->stop - 1) - step_number(step, axis->start) + 1;
}

clhist_status clhist_time_axis_fit(clhist_time_axis *axis, const clhist_time_range *range,
                                   uint64_t bins) {
    REQUIRE_POINTER(axis);
    REQUIRE_POINTER(range);
    TRY(check_axis_tick(axis->tick));
    time_step step;
    if (axis->step[0]) {
        TRY(step_parse(axis, &step));
        fit_limits(axis, &step, *range);
        return CLHIST_OK;
    }
    REQUIRE(bins >= 1, "an axis needs at least one bin");
    /* A step below the grain of the rows, such as an hour for dates, would leave bins empty. */
    uint64_t grain = range->grain ? common_divisor(range->grain, CLHIST_DAY / axis->tick) : 1;
    const clhist_time_axis given = *axis;
    bool has_more = true;
    for (size_t index = 0; has_more; index++) {
        *axis = given;
        has_more = write_round_step(index, axis);
        if (step_parse(axis, &step) == CLHIST_OK &&
            (step.is_in_months || step.length % grain == 0) &&
            fit_limits(axis, &step, *range) <= bins)
            break;
    }
    return CLHIST_OK;
}
