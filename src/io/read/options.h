/* How files are to be read, whichever of their columns are used. Zero means default. */
#ifndef IO_READ_OPTIONS_H
#define IO_READ_OPTIONS_H

#include "io/read/names.h"

typedef enum header_choice {
    HEADER_DETECT = 0,
    HEADER_PRESENT,
    HEADER_ABSENT
} header_choice;

typedef struct text_options {
    char delimiter; /* a space stands for runs of spaces and tabs */
    char decimal;
    header_choice header;
    uint64_t skip_lines;
    bool skip_bad_rows;
    const char *encoding;
    typed_names expected_names; /* a row that has one of them is the header */
} text_options;

typedef struct array_options {
    clhist_type raw_type; /* the files are raw, with `raw_dims` values a row */
    uint32_t raw_dims;
    bool flatten;
    const char *dataset;
    bool stored_values; /* fill values, scales, offsets and units of time are not applied */
} array_options;

typedef struct read_options {
    text_options text;
    array_options arrays;
    typed_names absent_marks; /* beside those that are built in */
    bool lists_strays;        /* a cell that cannot be read is absent, and its column lists it */
    uint32_t threads;         /* 0 means one for each core */

    /* As the user typed them. */
    const char *const *text_columns; /* each is a name, or names with commas between */
    size_t text_column_count;
    const char *const *time_formats; /* each is FORMAT or COL=FORMAT */
    size_t time_format_count;
    const char *const *definitions; /* each is NAME=EXPR */
    size_t definition_count;
} read_options;

#endif
