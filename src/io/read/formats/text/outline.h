/* Finds the header and the first row of data in a preview. Only lines above the header are ever
 * passed over, or without one, lines of words that do not fit the table: whatever else is odd is
 * left for the parser to report. */
#ifndef IO_READ_FORMATS_TEXT_OUTLINE_H
#define IO_READ_FORMATS_TEXT_OUTLINE_H

#include "io/read/formats/text/preview.h"
#include "io/read/options.h"

typedef struct outline {
    size_t width;
    size_t first_data;     /* a record's index, or their count if there is no data */
    const record *header;  /* or NULL */
    bool header_fits;      /* it has as many fields as most rows */
    bool header_requested; /* it has a name that the options ask for */
    bool row_names;        /* it lacks the first column's name, as R writes it */
    bool has_numbers;      /* some column is mostly numbers */
    bool first_row_unsure; /* the first row of data might be a header */
} outline;

bool outline_find(const preview *rows, const text_options *options, outline *found, failure *error);

/* For a table with a header: passes over a row of units below that, and returns it, or NULL. */
const record *outline_take_units(const preview *rows, outline *found);

/* Each preview has its row as its only record, or has none. Zero it to start. */
typedef struct commented_header {
    preview names, units;
    bool is_requested;
} commented_header;

/* Looks in the comments above the data. */
bool outline_find_commented_header(const preview *rows, const outline *found,
                                   const text_options *options, commented_header *header,
                                   failure *error);
void commented_header_free(commented_header *header);

#endif
