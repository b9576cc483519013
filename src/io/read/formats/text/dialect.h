/* Works out the form of a text table from its first rows. */
#ifndef IO_READ_FORMATS_TEXT_DIALECT_H
#define IO_READ_FORMATS_TEXT_DIALECT_H

#include "io/read/bounds.h"
#include "io/read/formats/text/cell.h"
#include "io/read/reader.h"

typedef struct dialect {
    char delimiter;
    number_style *styles;  /* one for each column; the caller frees them */
    uint64_t lines_before; /* the data */
    uint64_t header_line;  /* from 1, or 0 if there is none */
    bool header_requested; /* it has a name that the options ask for */
    bool hash_may_be_data; /* the first column is text, so "#1" there need not be a comment */
    bool total_is_label;   /* "Total" starts several rows, so the last is not their sum */
    double row_size;       /* the mean, in bytes */
} dialect;

/* Gives the reader its columns, and leaves its stream at the first row of data. */
bool dialect_detect(reader *text, const text_options *options, dialect *form, failure *error);

/* Whether this first cell of a row says that the row sums up the others. */
bool dialect_is_total(field cell);

#define fail_long_row(error, name, line)                                                           \
    fail_input(error,                                                                              \
               "%s, line %llu: the row is longer than the limit of %d MiB, or a quote in it is "   \
               "never closed",                                                                     \
               name, (unsigned long long)(line), MAX_ROW_SIZE >> 20)

#endif
