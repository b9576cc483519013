/* Tables that splitting at spaces would misread: those with blank cells or with spaces in cells,
 * which only their places on the line tell apart, and those whose last column is free text. */
#ifndef IO_READ_FORMATS_TEXT_ALIGNMENT_H
#define IO_READ_FORMATS_TEXT_ALIGNMENT_H

#include "io/read/formats/text/rows.h"
#include "io/read/options.h"

/* In characters from the start of the line. */
typedef struct column_span {
    size_t start, end;
    bool is_numeric;
} column_span;

/* All zeros for any other table. */
typedef struct alignment {
    size_t width;
    column_span *spans;  /* to free; NULL if the last column takes the rest of the line */
    bool has_text;       /* so that a row may have the right number of words by chance */
    uint64_t first_line; /* of the table, from 0 in the text in which it was found */
} alignment;

/* The text is as rows.h wants it. From line `even_from` on, splitting at spaces gave each row
 * `even_width` fields. */
bool alignment_detect(const char *text, const char *end, const read_options *options,
                      uint64_t even_from, size_t even_width, alignment *found, failure *error);

/* As rows_split(), which it falls back on. `capacity` is at least the width. A row counts as short
 * if its line ends before the last column. */
row alignment_split(const alignment *layout, scanner *text, field *fields, size_t capacity);

#endif
