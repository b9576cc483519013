/* A growing column of parsed numbers. It holds them as 64-bit integers for as long as it can. */
#ifndef IO_READ_FORMATS_TEXT_PARSED_COLUMN_H
#define IO_READ_FORMATS_TEXT_PARSED_COLUMN_H

#include "io/buffer.h"
#include "io/number.h"
#include "io/read/formats/text/rows.h"
#include "io/read/values/strays.h"

typedef union value_slot {
    uint64_t whole;
    double real;
} value_slot;

/* Its row and line count from 0 within the chunk. */
typedef struct parsed_stray {
    stray_cell place;
    field text;
} parsed_stray;

/* Zero it to start. The owner keeps the count of rows. */
typedef struct parsed_column {
    number_kind kind;
    bool any_absent;
    bool any_long_whole; /* only where digits are to be kept */
    bool any_text;       /* only where it is optional */
    label_set labels;    /* in a chunk's column of text: what its numbers stand for */
    buffer slots;        /* of value_slot; zero where absent */
    buffer absent;       /* of uint8_t */
    size_t stray_count;
    buffer strays; /* of parsed_stray, in a chunk's column */
} parsed_column;

bool parsed_column_reserve(parsed_column *column, size_t rows, failure *error);
void parsed_column_free(parsed_column *column);

/* Widens the kind, if need be, so that the column can take this number too. */
void parsed_column_admit(parsed_column *column, size_t rows, const number *value);

/* Sets the row after the last. NULL is an absent value. */
static inline void parsed_column_put(parsed_column *column, size_t index, const number *value) {
    value_slot *slot = (value_slot *)column->slots.data + index;
    ((uint8_t *)column->absent.data)[index] = !value;
    if (!value) {
        slot->whole = 0;
        column->any_absent = true;
        return;
    }
    if (column->kind != NUMBER_REAL && column->kind != value->kind)
        parsed_column_admit(column, index, value);
    if (column->kind == NUMBER_REAL)
        slot->real = value->real;
    else
        slot->whole = value->whole;
}

/* Adds `count` zeros after the last row. */
bool parsed_column_pad(parsed_column *column, size_t rows, size_t count, failure *error);

/* Either column may be widened. */
bool parsed_column_append(parsed_column *column, size_t rows, parsed_column *more, size_t more_rows,
                          failure *error);

#endif
