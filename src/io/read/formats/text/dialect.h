/* Works out the form of a text table from its first rows. */
#ifndef IO_READ_FORMATS_TEXT_DIALECT_H
#define IO_READ_FORMATS_TEXT_DIALECT_H

#include "io/read/bounds.h"
#include "io/read/formats/text/alignment.h"
#include "io/read/formats/text/cell.h"
#include "io/read/reader.h"

typedef struct column_form {
    number_style style;
    bool has_flags;
    char unsure_dot[12]; /* a cell such as "1.234", if nothing shows that its dot is a point */
} column_form;

typedef struct dialect {
    char delimiter;
    alignment layout;
    column_form *columns;
    uint64_t lines_before; /* the data */
    uint64_t header_line;  /* from 1, or 0 if there is none */
    bool header_requested; /* it has a name that the options ask for */
    bool header_is_guess;  /* nothing sets it apart from the rows below it */
    size_t least_fields;   /* of a row that leaves off empty ones; the width if none may */
    size_t usual_fields;   /* so few are also common in the first rows */
    bool hash_may_be_data; /* the first column is text, so "#1" there need not be a comment */
    bool total_is_label;   /* "Total" starts several rows, so the last is not their sum */
    double row_size;       /* the mean, in bytes */
} dialect;

/* Gives the reader its columns, and leaves its stream at the first row of data. */
bool dialect_detect(reader *text, dialect *form, failure *error);
void dialect_free(dialect *form);

#define fail_long_row(error, name, line)                                                           \
    fail_input(error,                                                                              \
               "%s, line %llu: the row is longer than the limit of %d MiB, or a quote in it is "   \
               "never closed",                                                                     \
               name, (unsigned long long)(line), MAX_ROW_SIZE >> 20)

#endif
