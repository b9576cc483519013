/* One thread's accumulators, in forms that are quick to add to, and their folding into a store. */
#ifndef CLHIST_BACKEND_HOST_TABLE_H
#define CLHIST_BACKEND_HOST_TABLE_H

#include "core/store.h"

/* No 32-bit counter or 64-bit digit can overflow within this many rows. */
#define ROWS_BETWEEN_FOLDS (UINT64_C(1) << 30)

enum {
    MOST_COPY_BITS = 2
};

typedef enum slot_form {
    COUNTS_8, /* more of a large table stays in the caches; a counter that wraps pays the store */
    COUNTS_32,
    SUMS,    /* doubles */
    DIGITS,  /* exact sums: flags, then a 64-bit counter for each limb, which carries nothing */
    EXTREMES /* the greatest ordered key, of the negated value for a minimum; 0 if empty */
} slot_form;

/* All zeros is empty in every form. */
typedef struct slot_array {
    slot_form form;
    accumulator_kind kind;
    window span; /* of digits */
    void *data;
} slot_array;

/* Small tables keep copies of each cell side by side, so that equal rows do not wait in line. */
typedef struct table_layout {
    uint32_t copy_bits;
    bool has_narrow_counts;
} table_layout;

typedef struct host_table {
    uint64_t slots;
    uint32_t copy_bits, array_count;
    slot_array arrays[MAX_ACCUMULATORS];
} host_table;

/* The layout for about this many rows, and the bytes that it is likely to give a cell. */
table_layout table_layout_for(const schema *shape, uint64_t row_count);
uint64_t table_cell_bytes(const schema *shape, table_layout layout);

/* It starts with no slots. A failure to grow or widen leaves it usable as it was. */
void table_init(host_table *table, const schema *shape, table_layout layout);
clhist_status table_grow(host_table *table, uint64_t cells);
clhist_status table_widen(slot_array *digits, uint64_t slots, window span);
void table_clear(host_table *table);
void table_free(host_table *table);

/* Widens the store's exact sums so that the table can be folded into them. */
clhist_status table_make_room(const host_table *table, store *into);

/* Adds `count` cells, from `first` on, to those of the store from `to` on. */
void table_fold(const host_table *table, uint64_t first, uint64_t count, store *into, uint64_t to);

#endif
