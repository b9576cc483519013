/* The loops that gain from vector instructions. They are written once, in the headers of this
 * folder, and compiled for each instruction set by a file of its name. */
#ifndef CLHIST_BACKEND_HOST_VECTOR_CODE_H
#define CLHIST_BACKEND_HOST_VECTOR_CODE_H

#include "backend/host/locator.h"
#include "backend/host/table.h"
#include "core/quantiles/tally.h"
#include "core/rows.h"
#include "core/schema.h"
#include "interface.h"

enum {
    BLOCK_ROWS = 256,
    SUMMARY_ROWS = 1024,
    /* Rows without a cell are added to one of these, so that adding needs no branch. */
    SPARE_CELLS = 16
};

/* The caller's memory need not be aligned. */
typedef float loose_float __attribute__((aligned(1), may_alias));
typedef double loose_double __attribute__((aligned(1), may_alias));

/* In rising precedence. */
typedef enum row_fate {
    ROW_IN_RANGE,
    ROW_OUTSIDE,
    ROW_MISSING,
    ROW_REJECTED
} row_fate;

/* A guess that was in doubt sits out some blocks, and more each time, so that data which lie on the
 * edges are not located twice. */
typedef struct guess_record {
    uint8_t blocks_to_skip, next_penalty;
} guess_record;

/* What the first stage needs, and what one thread remembers from block to block. */
typedef struct cell_finder {
    const schema *shape;
    const host_locator *locators;
    uint32_t copy_bits; /* a dense cell's number is shifted by these, and a row's low bits follow */
    bool needs_fates;
    guess_record records[CLHIST_MAX_RANK][2];
    clhist_totals totals;
} cell_finder;

/* Rows on their way from the first stage to the second. */
typedef struct row_block {
    _Alignas(64) uint32_t cells[BLOCK_ROWS]; /* if dense; the spare ones follow the grid's */
    uint64_t keys[BLOCK_ROWS];               /* if sparse */
    uint32_t fates[BLOCK_ROWS];              /* if sparse, or with `needs_fates` */
    double weight_buffer[BLOCK_ROWS], value_buffer[BLOCK_ROWS];
    const loose_double *weights, *values; /* if the histogram has them */
    uint64_t first;
    uint32_t count;
} row_block;

/* For quantiles, on up to BLOCK_ROWS keys at a time. */
typedef struct key_code {
    void (*load_keys)(const column *source, uint64_t first, size_t count, uint64_t *keys);
    /* A number that no group has stands for a row with none. */
    void (*load_groups)(const column *source, uint64_t first, size_t count, uint32_t *groups);
    /* Lists the offsets of the keys that are in the window. */
    window_finds (*find_offsets)(const key_window *window, const uint64_t *keys, size_t count,
                                 uint64_t *offsets);
} key_code;

typedef struct vector_code {
    const char *name;
    /* Fills in a block whose `first` and `count` are set, and adds to the finder's totals. */
    void (*find_cells)(cell_finder *finder, const rows *batch, row_block *block);
    /* The extent of column 0, less the rows that the mask rejects. */
    clhist_range (*find_range)(const rows *batch, uint64_t first, uint64_t count);
    /* Of up to SUMMARY_ROWS values. False if they need the care of moments_of_values(). */
    bool (*find_moments)(const column *line, uint64_t first, uint32_t count, moments *found);
    /* Adds one row's `count` weights to plain sums that are `step` slots apart. */
    void (*add_weights)(const host_table *table, size_t slot, size_t step, const column *weights,
                        uint64_t count, double value);
    const key_code *keys;
} vector_code;

extern const vector_code baseline_code, avx2_code, avx512_code;

#endif
