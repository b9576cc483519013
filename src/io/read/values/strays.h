/* The cells of a column that cannot be read as it is asked for, such as a word among numbers. */
#ifndef IO_READ_VALUES_STRAYS_H
#define IO_READ_VALUES_STRAYS_H

#include "io/read/values/strings.h"

typedef struct stray_cell {
    uint64_t row;  /* in the block */
    uint64_t line; /* in the file, or 0 if its format has none */
    string_problem problem;
    int64_t code; /* in `texts` */
} stray_cell;

/* Those of the latest block, by rising row. Zero it to start. */
typedef struct stray_list {
    size_t count;
    buffer cells;
    label_set texts;
    const char *file; /* where they have lines */
} stray_list;

/* Gives the cell its code, and adds it. Text that cannot be a label is cut short. */
bool strays_add(stray_list *strays, stray_cell cell, const char *text, size_t size, failure *error);

void strays_clear(stray_list *strays);

/* Destroying NULL does nothing. */
void strays_destroy(stray_list *strays);

#endif
