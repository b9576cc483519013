/* Times and durations as text, so that each distinct one can have a bin of its own. */
#ifndef IO_QUERY_TIME_LABELS_H
#define IO_QUERY_TIME_LABELS_H

#include "io/read/block.h"
#include "io/read/values/content.h"

/* Zero it to start. */
typedef struct time_labels {
    label_set ticks, texts; /* with the same codes */
    buffer codes;
} time_labels;

/* Gives the codes of a column's rows in `texts`. They are valid until the next call. */
bool time_labels_find(time_labels *self, const column_reading *as, const block_column *column,
                      uint64_t rows, clhist_column *codes, failure *error);
void time_labels_free(time_labels *self);

#endif
