#include "io/read/formats/text/parsed_column.h"

#include <string.h>

bool parsed_column_reserve(parsed_column *column, size_t rows, failure *error) {
    return buffer_reserve(&column->slots, rows, sizeof(value_slot), error) &&
           buffer_reserve(&column->absent, rows, 1, error);
}

void parsed_column_free(parsed_column *column) {
    labels_free(&column->labels);
    free(column->slots.data);
    free(column->absent.data);
    free(column->strays.data);
}

/* Whether int64_t and uint64_t would read any value differently. */
static bool any_top_bit(const parsed_column *column, size_t rows) {
    const value_slot *slots = column->slots.data;
    uint64_t bits = 0;
    for (size_t i = 0; i < rows; i++)
        bits |= slots[i].whole;
    return bits >> 63;
}

static void make_real(parsed_column *column, size_t rows) {
    value_slot *slots = column->slots.data;
    if (column->kind == NUMBER_SIGNED)
        for (size_t i = 0; i < rows; i++)
            slots[i].real = (double)(int64_t)slots[i].whole;
    else if (column->kind == NUMBER_UNSIGNED)
        for (size_t i = 0; i < rows; i++)
            slots[i].real = (double)slots[i].whole;
    column->kind = NUMBER_REAL;
}

/* `needs_kind` says that the newcomers, of another kind, cannot take the column's. */
static void widen(parsed_column *column, size_t rows, number_kind kind, bool needs_kind) {
    /* No integer type holds both -1 and 2^63. */
    if (kind == NUMBER_REAL || column->kind == NUMBER_REAL ||
        (needs_kind && any_top_bit(column, rows)))
        make_real(column, rows);
    else if (needs_kind)
        column->kind = kind;
}

void parsed_column_admit(parsed_column *column, size_t rows, const number *value) {
    widen(column, rows, value->kind, value->kind != NUMBER_REAL && value->whole >> 63);
}

bool parsed_column_pad(parsed_column *column, size_t rows, size_t count, failure *error) {
    if (!parsed_column_reserve(column, rows + count, error))
        return false;
    memset((value_slot *)column->slots.data + rows, 0, count * sizeof(value_slot));
    memset((uint8_t *)column->absent.data + rows, 0, count);
    return true;
}

bool parsed_column_append(parsed_column *column, size_t rows, parsed_column *more, size_t more_rows,
                          failure *error) {
    if (more_rows == 0)
        return true;
    if (column->kind != more->kind)
        widen(column, rows, more->kind, any_top_bit(more, more_rows));
    if (column->kind == NUMBER_REAL)
        make_real(more, more_rows);
    if (!parsed_column_reserve(column, rows + more_rows, error))
        return false;
    memcpy((value_slot *)column->slots.data + rows, more->slots.data,
           more_rows * sizeof(value_slot));
    memcpy((uint8_t *)column->absent.data + rows, more->absent.data, more_rows);
    column->any_absent |= more->any_absent;
    column->any_long_whole |= more->any_long_whole;
    column->any_text |= more->any_text;
    return true;
}
