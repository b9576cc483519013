/* A seeded histogram with axes of every kind, and its rows. Each row is made for bins that were
 * drawn first, so what the cells should hold needs no binning. */
#ifndef TESTS_ENGINE_MODEL_H
#define TESTS_ENGINE_MODEL_H

#include "engine/expect.h"

enum {
    MODEL_AXES = 3,
    MODEL_BINS = 12,
    MISSING_BIN = -2, /* -1 and `bins` are outside */
    EVERY_BIN = -3    /* of the axis that weights go across */
};

typedef enum model_kind {
    MODEL_NUMBERS,
    MODEL_TEXTS,
    MODEL_INTEGERS,
    MODEL_HOURS,
    MODEL_MONTHS,
    MODEL_KINDS
} model_kind;

typedef struct model_axis {
    model_kind kind;
    int64_t bins;
    bool has_flow;
    const char *texts[MODEL_BINS], *dictionary[2 * MODEL_BINS + 2];
    int64_t integers[MODEL_BINS];
    int64_t *coordinates; /* for each row; doubles on an axis of numbers */
} model_axis;

typedef struct model_row {
    int64_t bins[MODEL_AXES];
    double weights[MODEL_BINS], value; /* small and whole, so that every sum is exact */
    bool is_taken, is_absent;
} model_row;

typedef struct model {
    uint64_t seed, random;
    clhist_histogram_options options;
    clhist_axis_options given[MODEL_AXES];
    clhist_encoding encodings[MODEL_AXES];
    model_axis axes[MODEL_AXES];
    clhist_across across;
    uint64_t count;
    model_row *rows;
} model;

void model_create(uint64_t seed, uint64_t most_rows, model *made);
void model_free(model *made);
clhist_status model_fill(const model *made, clhist_histogram *histogram, uint64_t first,
                         uint64_t end);
clhist_totals model_totals(const model *made);

/* What a selection does to an axis: the new bin of each cell, from the underflow on. */
typedef struct model_move {
    bool is_dropped;
    int64_t bins;
    int64_t targets[MODEL_BINS + 2]; /* MISSING_BIN leaves the cell out */
} model_move;

/* Compares the values, the variances and the totals. With NULL `moves`, also the labels. */
bool matches_model(const model *made, const model_move *moves, clhist_histogram *histogram);

#endif
