/* The limits of a cut, compared exactly with values of every type. */
#ifndef IO_QUERY_CUT_H
#define IO_QUERY_CUT_H

#include "io/number.h"
#include "io/read/block.h"
#include "io/read/names.h"

typedef struct cut {
    number lo, hi;
} cut;

/* Reads "COL=LO:HI". */
bool cut_parse(const char *text, cut *limits, failure *error);

/* The COL of that text, which is empty if it has none. */
typed_name cut_column(const char *text);

/* Clears `kept` for each row whose value is outside the limits, NaN or absent. */
void cut_apply(const cut *limits, const block_column *column, uint64_t rows, uint8_t *kept);

#endif
