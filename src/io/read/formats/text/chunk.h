/* Some whole lines of a text table, and the values in them. Chunks are parsed independently. */
#ifndef IO_READ_FORMATS_TEXT_CHUNK_H
#define IO_READ_FORMATS_TEXT_CHUNK_H

#include "io/read/formats/text/dialect.h"
#include "io/read/formats/text/parsed_column.h"

/* The same for all of a table's chunks. */
typedef struct chunk_plan {
    const reader *text;
    const dialect *form;
    const read_request *request;
    bool skip_bad_rows;
} chunk_plan;

/* Zero it to start; it can be parsed again with other text. */
typedef struct chunk {
    buffer text; /* as rows.h wants it */
    size_t size;
    bool is_last, lacks_line_end;

    size_t parsed_size; /* less than `size` if the last row goes on, inside quotes */
    uint64_t lines;     /* in the parsed part */
    size_t rows, row_capacity;
    parsed_column *columns; /* one for each in the request */

    uint64_t bad_rows;  /* parsing stops at the first, unless they are skipped */
    bool is_ambiguous;  /* it stopped at a row that no option to skip can settle */
    uint64_t bad_line;  /* of the first, from 0 within the chunk */
    size_t bad_column;  /* or SIZE_MAX, if the whole row is at fault */
    failure bad_reason; /* what follows the file and line in its message */

    uint64_t short_rows, short_line; /* that leave off fields, and the first of them */
    bool is_below_totals;

    buffer fields, bounds, cells; /* working space for one row */
    buffer recent;                /* see recent_labels.h */
} chunk;

/* Fails only for lack of memory. */
bool chunk_parse(chunk *part, const chunk_plan *plan, failure *error);
void chunk_free(chunk *part, const chunk_plan *plan);

#endif
