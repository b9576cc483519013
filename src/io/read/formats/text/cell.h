/* What one field of a text table holds. */
#ifndef IO_READ_FORMATS_TEXT_CELL_H
#define IO_READ_FORMATS_TEXT_CELL_H

#include "io/number.h"
#include "io/read/bounds.h"
#include "io/read/formats/text/rows.h"
#include "io/read/names.h"

#include <string.h>

typedef struct number_style {
    char point;   /* '.' or ',' */
    bool grouped; /* the other mark is known to group thousands */
} number_style;

typedef enum cell_kind {
    CELL_NUMBER,
    CELL_EMPTY,
    CELL_ABSENT,    /* "NA" and the like */
    CELL_AMBIGUOUS, /* "1,234", where the comma may be a decimal mark or group thousands */
    CELL_TEXT
} cell_kind;

cell_kind cell_read(field cell, number_style style, number *value);

/* The same, with more marks for an absent value. */
cell_kind cell_read_marked(field cell, number_style style, const typed_names *marks, number *value);

/* With either decimal mark. */
bool cell_may_be_number(field cell);

/* Whether a cell that was read as this number is whole, and has more digits than float64 keeps. */
bool cell_is_long_whole(field cell, number_style style, const number *value);

/* Makes each "" in a copy of a quoted cell one quote, and gives the new size. */
size_t cell_unquote(char *text, size_t size);

/* A cell's text, which is put in `room` if it has to be unquoted and is not too long for a label.
 */
static inline typed_name cell_label(field cell, char room[MAX_LABEL_SIZE]) {
    size_t size = (size_t)(cell.end - cell.start);
    if (cell.quoted && size <= MAX_LABEL_SIZE && memchr(cell.start, '"', size))
        return (typed_name){room, cell_unquote(memcpy(room, cell.start, size), size)};
    return (typed_name){cell.start, size};
}

/* Without padding, of which no-break spaces and NULs are kinds too. */
field cell_trim_padding(field cell);

/* The same, and quicker where there is none. */
static inline field cell_trim(field cell) {
    bool is_bare =
        cell.start < cell.end && (signed char)*cell.start > ' ' && (signed char)cell.end[-1] > ' ';
    return is_bare ? cell : cell_trim_padding(cell);
}

/* Whether a row of these is a blank line, or a spreadsheet's row of bare separators. */
bool cells_are_blank(const field *cells, size_t count);

#endif
