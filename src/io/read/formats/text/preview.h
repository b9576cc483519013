/* The first rows of a text table, split by one delimiter, for working out the table's form. */
#ifndef IO_READ_FORMATS_TEXT_PREVIEW_H
#define IO_READ_FORMATS_TEXT_PREVIEW_H

#include "io/buffer.h"
#include "io/read/formats/text/alignment.h"
#include "io/read/formats/text/cell.h"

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

typedef struct preview_cell {
    field text; /* trimmed */
    cell_form form;
} preview_cell;

/* A row that is neither blank nor a comment. */
typedef struct record {
    const char *start, *end;
    uint64_t line, lines; /* the first is counted from 0 */
    size_t first_cell, count;
    size_t filled; /* cells up to the last that is not empty */
    size_t numbers, texts;
    bool after_blank;
} record;

typedef struct preview {
    const char *text, *end;
    char delimiter;
    const alignment *layout; /* for the owner to set, or NULL */
    size_t count;
    record *records;
    bool too_wide; /* the preview stops at a row with more than MAX_FILE_COLUMNS fields */
    buffer record_memory, cell_memory, field_memory;
} preview;

/* The text is as rows.h wants it. A preview, zeroed at first, can be taken again. */
bool preview_take(preview *rows, const char *text, const char *end, char delimiter,
                  const read_options *options, failure *error);
void preview_free(preview *rows);

static inline const preview_cell *preview_cells(const preview *rows, const record *which) {
    return (const preview_cell *)rows->cell_memory.data + which->first_cell;
}

static inline bool is_number(const preview_cell *cell) {
    return cell->form >= FORM_PLAIN;
}

/* How often each form occurs in a column, in the records from `first` on that have `width` cells,
 * or for a `width` of 0 in all that reach it. */
typedef struct column_tally {
    size_t forms[FORM_COUNT];
    size_t numbers;
} column_tally;

column_tally preview_tally(const preview *rows, size_t column, size_t first, size_t width);

#endif
