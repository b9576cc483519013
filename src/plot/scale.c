/* Arithmetic is in long double, where neither the widest nor the narrowest span is a special case.
 */
#include "plot/scale.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

void extent_add(extent *span, double value) {
    if (!isfinite(value))
        return;
    span->lo = fmin(span->lo, value);
    span->hi = fmax(span->hi, value);
    if (value > 0)
        span->positive_lo = fmin(span->positive_lo, value);
}

void extent_join(extent *span, extent other) {
    extent_add(span, other.lo);
    extent_add(span, other.hi);
    extent_add(span, other.positive_lo);
}

static double finite_double(long double value) {
    return (double)fminl(fmaxl(value, -DBL_MAX), DBL_MAX);
}

scale scale_over(extent span, bool log) {
    scale along = {.lo = log ? span.positive_lo : span.lo, .hi = span.hi, .log = log};
    if (along.lo > along.hi) {
        along.lo = log ? 1 : 0;
        along.hi = log ? 10 : 1;
    } else if (along.lo == along.hi && log) {
        along.lo = fmax(along.lo / 2, DBL_TRUE_MIN);
        along.hi = finite_double(2.0L * along.hi);
    } else if (along.lo == along.hi) {
        long double margin = fabs(along.lo) < DBL_MIN ? 0.5 : fabs(along.lo) / 10;
        along.lo = finite_double(along.lo - margin);
        along.hi = finite_double(along.hi + margin);
    }
    return along;
}

void scale_pad(scale *along, double below, double above) {
    long double lo = along->lo, hi = along->hi;
    if (along->log) {
        along->lo = fmax((double)(lo / powl(hi / lo, below)), DBL_TRUE_MIN);
        along->hi = finite_double(hi * powl(hi / lo, above));
    } else {
        along->lo = finite_double(lo - (hi - lo) * below);
        along->hi = finite_double(hi + (hi - lo) * above);
    }
}

static double inner_position(const scale *along, long double value) {
    long double lo = along->lo, hi = along->hi;
    long double share = along->log ? logl(value / lo) / logl(hi / lo) : (value - lo) / (hi - lo);
    return along->before + (double)share * (1 - along->before - along->after);
}

double scale_position(const scale *along, double value) {
    return value < along->lo ? 0 : value > along->hi ? 1 : inner_position(along, value);
}

/* Returns where its label goes, or NULL if it is off the scale. */
static char *add_tick(const scale *along, long double value, tick_list *ticks) {
    /* The limits are often decimals that were rounded to float64. */
    double rounded = (double)value;
    if (rounded < along->lo || rounded > along->hi || ticks->count + 1 >= MAX_TICKS)
        return NULL;
    tick *added = &ticks->items[ticks->count++];
    *added = (tick){.position = inner_position(along, rounded)};
    return added->label;
}

/* `power` is that of the last digit that counts, and `top` that of the scale's largest number. */
static void format_label(char *label, long double value, int power, int top) {
    bool plain = top >= -4 && (top < 6 || (top < 16 && top - power >= 4));
    if (plain || value == 0) {
        snprintf(label, TICK_LABEL_SIZE, "%.*Lf", plain && power < 0 ? -power : 0, value);
        return;
    }
    snprintf(label, TICK_LABEL_SIZE, "%.*Lfe%d", top > power ? top - power : 0,
             value / powl(10, top), top);
}

static void linear_ticks(const scale *along, unsigned intervals, tick_list *ticks) {
    long double largest = fmaxl(fabsl(along->lo), fabsl(along->hi));
    long double least = ((long double)along->hi - along->lo) / intervals;
    least = fmaxl(least, fmaxl(largest * DBL_EPSILON, along->whole ? 1 : 0));
    int power = (int)floorl(log10l(least));
    long double ratio = least / powl(10, power) * (1 - 1e-9L);
    int digit = ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10;
    if (digit == 10) {
        digit = 1;
        power++;
    }
    long double step = digit * powl(10, power);
    int parts = digit == 2 ? 4 : 5;
    if (along->whole && power == 0)
        parts = digit;
    int top = (int)floorl(log10l(fmaxl(floorl(largest / step + 1e-9L), 1) * step) + 1e-18L);
    long long last = llroundl(along->hi / step * parts);
    for (long long i = llroundl(along->lo / step * parts); i <= last; i++) {
        long double value = (long double)i * step / parts;
        char *label = add_tick(along, value, ticks);
        if (label && i % parts == 0)
            format_label(label, value, power, top);
    }
}

static void log_ticks(const scale *along, unsigned intervals, tick_list *ticks) {
    double decades = log10(along->hi) - log10(along->lo);
    int stride = (int)ceil(decades / intervals);
    if (stride > 3)
        stride = (stride + 4) / 5 * 5;
    bool between = decades < 2.1 && decades * 3 <= intervals + 1;
    bool plain = along->lo > 2e-4 && along->hi < 5e4;
    for (int power = (int)floor(log10(along->lo)); power <= log10(along->hi) + 1; power++) {
        if (power % stride != 0 && decades > 40)
            continue;
        for (int digit = 1; digit < (decades > 10 || stride > 1 ? 2 : 10); digit++) {
            long double value = digit * powl(10, power);
            char *label = add_tick(along, value, ticks);
            if (!label || !(digit == 1 ? power % stride == 0 : between && 10 % digit == 0))
                continue;
            if (plain)
                snprintf(label, TICK_LABEL_SIZE, "%Lg", value);
            else
                snprintf(label, TICK_LABEL_SIZE, "%de%d", digit, power);
        }
    }
}

void scale_ticks(const scale *along, unsigned intervals, tick_list *ticks) {
    ticks->count = 0;
    intervals = intervals < 1 ? 1 : intervals > 12 ? 12 : intervals;
    if (along->before > 0)
        ticks->items[ticks->count++] = (tick){0, "-inf"};
    if (along->log && along->hi / along->lo > 8)
        log_ticks(along, intervals, ticks);
    else
        linear_ticks(along, intervals, ticks);
    if (along->after > 0)
        ticks->items[ticks->count++] = (tick){1, "inf"};
}
