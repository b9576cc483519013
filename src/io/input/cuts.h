/* The limits of --where, compared exactly with values of every type. */
#ifndef IO_INPUT_CUTS_H
#define IO_INPUT_CUTS_H

#include "io/input/number.h"
#include "io/input/table.h"

typedef struct cut {
    size_t name_size; /* of COL, which starts the text */
    number lo, hi;
} cut;

/* Reads "COL=LO:HI". */
bool cut_parse(const char *text, cut *limits, failure *error);

/* Clears `kept` for each row whose value is outside the limits, NaN or absent. */
void cut_apply(const cut *limits, const block_column *column, uint64_t rows, uint8_t *kept);

#endif
