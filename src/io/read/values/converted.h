/* Values that a reader has to work out, since the file does not hold them as they are given. */
#ifndef IO_READ_VALUES_CONVERTED_H
#define IO_READ_VALUES_CONVERTED_H

#include "io/number.h"
#include "io/read/block.h"
#include "io/read/names.h"
#include "io/read/values/content.h"
#include "io/times.h"

/* Each function below changes a column of a block, and keeps the new parts here. Zero it to start.
 * It serves one column, whose samples it may replace once for each block. */
typedef struct converted {
    buffer samples, absent;
} converted;

void converted_free(converted *memory);

/* Makes the column's flags for absent rows writable. NULL for lack of memory. */
uint8_t *converted_absent(converted *memory, block_column *column, uint64_t rows, failure *error);

/* Marks the rows that hold this value as absent. A real one is rounded to the column's type. */
bool converted_mark(converted *memory, block_column *column, uint64_t rows, number value,
                    failure *error);

/* Marks each number among the user's marks for an absent value. */
bool converted_mark_all(converted *memory, block_column *column, uint64_t rows,
                        const typed_names *marks, failure *error);

/* Each value becomes value * scale + offset, worked out in `type`: CLHIST_F32 or CLHIST_F64. */
bool converted_scale(converted *memory, block_column *column, uint64_t rows, double scale,
                     double offset, clhist_type type, failure *error);

/* The tick that holds such times exactly. */
int64_t time_scale_tick(const time_scale *scale);

/* Each number becomes ticks. NaN and the least int64 are absent. A failure's message lacks its
 * place. */
bool converted_ticks(converted *memory, block_column *column, uint64_t rows,
                     const time_scale *scale, int64_t tick, failure *error);

/* NULL if the time is a whole number of ticks that int64 holds, else what is wrong with it. */
const char *time_to_ticks(nanoseconds time, int64_t tick, int64_t *ticks);

#endif
