/* Where numbers lie along a length, and the round numbers that mark it. */
#ifndef PLOT_SCALE_H
#define PLOT_SCALE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* The span of the finite values seen. */
typedef struct extent {
    double lo, hi, positive_lo;
} extent;

#define EMPTY_EXTENT ((extent){INFINITY, -INFINITY, INFINITY})

void extent_add(extent *span, double value);
void extent_join(extent *span, extent other);

typedef struct scale {
    double lo, hi; /* finite, and lo < hi */
    bool log;
    bool whole;           /* only whole numbers are marked */
    double before, after; /* shares of the length that stand for the way to -inf and to inf */
} scale;

/* Spans the extent, or a fitting range if that is empty or a single value. */
scale scale_over(extent span, bool log);

/* Widens a scale by these shares of its length. */
void scale_pad(scale *along, double below, double above);

/* From 0 to 1; what lies beyond is at the end. NaN stays NaN. */
double scale_position(const scale *along, double value);

enum {
    TICK_LABEL_SIZE = 96,
    MAX_TICKS = 128
};

typedef struct tick {
    double position;
    char label[TICK_LABEL_SIZE]; /* such as "-2.5", "3e-9" or "inf"; empty for a minor tick */
    bool is_text;                /* a category's label, whatever it looks like */
} tick;

typedef struct tick_list {
    size_t count;
    tick items[MAX_TICKS];
} tick_list;

/* Ticks in ascending order, with about `intervals` steps between the labelled ones, or fewer. */
void scale_ticks(const scale *along, unsigned intervals, tick_list *ticks);

#endif
