/* A growing column of parsed numbers. It holds them as 64-bit integers for as long as it can. */
#ifndef IO_INPUT_TEXT_VALUES_H
#define IO_INPUT_TEXT_VALUES_H

#include "io/input/buffer.h"
#include "io/input/number.h"

typedef union value_slot {
    uint64_t whole;
    double real;
} value_slot;

/* Zero it to start. The owner keeps the count of rows. */
typedef struct values {
    number_kind kind;
    bool any_absent;
    buffer slots;  /* of value_slot; zero where absent */
    buffer absent; /* of uint8_t */
} values;

bool values_reserve(values *column, size_t rows, failure *error);
void values_free(values *column);

/* Widens the kind, if need be, so that the column can take this number too. */
void values_admit(values *column, size_t rows, const number *value);

/* Sets the row after the last. NULL is an absent value. */
static inline void values_put(values *column, size_t index, const number *value) {
    value_slot *slot = (value_slot *)column->slots.data + index;
    ((uint8_t *)column->absent.data)[index] = !value;
    if (!value) {
        slot->whole = 0;
        column->any_absent = true;
        return;
    }
    if (column->kind != NUMBER_REAL && column->kind != value->kind)
        values_admit(column, index, value);
    if (column->kind == NUMBER_REAL)
        slot->real = value->real;
    else
        slot->whole = value->whole;
}

/* Adds `count` zeros after the last row. */
bool values_pad(values *column, size_t rows, size_t count, failure *error);

/* Either column may be widened. */
bool values_append(values *column, size_t rows, values *more, size_t more_rows, failure *error);

#endif
