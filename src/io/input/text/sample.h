/* The first rows of a text table, split by one delimiter, for working out the table's form. */
#ifndef IO_INPUT_TEXT_SAMPLE_H
#define IO_INPUT_TEXT_SAMPLE_H

#include "io/input/buffer.h"
#include "io/input/text/cell.h"

/* What a cell says about the decimal mark. */
typedef enum cell_form {
    FORM_EMPTY,
    FORM_ABSENT,
    FORM_TEXT,
    FORM_PLAIN,         /* 12; from here on, all are numbers */
    FORM_POINT,         /* 1.5 */
    FORM_POINT_GROUPED, /* 1,234.5 */
    FORM_POINT_UNSURE,  /* 1.234 */
    FORM_COMMA,         /* 1,5 */
    FORM_COMMA_GROUPED, /* 1.234,5 */
    FORM_COMMA_UNSURE,  /* 1,234 */
    FORM_COUNT
} cell_form;

typedef struct sample_cell {
    field text; /* trimmed */
    cell_form form;
} sample_cell;

/* A row that is neither blank nor a comment. */
typedef struct record {
    const char *start, *end;
    uint64_t line, lines; /* the first is counted from 0 */
    size_t first_cell, count;
    size_t filled; /* cells up to the last that is not empty */
    size_t numbers, texts;
    bool after_blank;
} record;

typedef struct sample {
    const char *text, *end;
    char delimiter;
    size_t count;
    record *records;
    bool too_wide; /* the sample stops at a row with more than MAX_COLUMNS fields */
    buffer record_memory, cell_memory, field_memory;
} sample;

/* The text is as rows.h wants it. `decimal` is the user's, or 0. A sample, zeroed at first, can be
 * taken again. */
bool sample_take(sample *rows, const char *text, const char *end, char delimiter, char decimal,
                 failure *error);
void sample_free(sample *rows);

static inline const sample_cell *sample_cells(const sample *rows, const record *which) {
    return (const sample_cell *)rows->cell_memory.data + which->first_cell;
}

static inline bool is_number(const sample_cell *cell) {
    return cell->form >= FORM_PLAIN;
}

/* How often each form occurs in a column, in the records from `first` on that have `width` cells,
 * or for a `width` of 0 in all that reach it. */
typedef struct column_tally {
    size_t forms[FORM_COUNT];
    size_t numbers;
} column_tally;

column_tally sample_tally(const sample *rows, size_t column, size_t first, size_t width);

#endif
