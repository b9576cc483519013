/* What an array's stored values stand for, beyond their type. */
#ifndef IO_READ_ARRAYS_MEANING_H
#define IO_READ_ARRAYS_MEANING_H

#include "io/read/arrays/layout.h"
#include "io/read/values/converted.h"

enum {
    MAX_FILL_VALUES = 8
};

/* All zeros if they stand for themselves. The array frees the strings. */
typedef struct array_meaning {
    char *unit, *example; /* as in file_column */
    size_t fill_count;
    number fills[MAX_FILL_VALUES]; /* stored values that mean absent */
    clhist_type scaled_type;       /* in which to work out value * scale + offset, or 0 */
    double scale, offset;
    column_content content; /* where numbers or strings stand for times or durations */
    time_scale time;        /* of such numbers */
    bool has_nanoseconds;   /* of such strings */
} array_meaning;

column_content meaning_content(const array_meaning *meaning, const array_field *field);
bool meaning_has_nanoseconds(const array_meaning *meaning, const array_field *field);

/* The room that one column needs. Zero it to start. */
typedef struct decoding {
    buffer native;
    converted values, times;
} decoding;

/* A field in `rows` elements that are `stride` bytes apart. */
typedef struct stored_column {
    const array_meaning *meaning;
    const array_field *field;
    const char *elements;
    uint64_t stride, rows;
} stored_column;

/* The column points into the elements if it can. A failure's message lacks its place. */
bool meaning_decode(const stored_column *stored, const column_reading *as,
                    const typed_names *absent_marks, decoding *memory, block_column *column,
                    failure *error);
void decoding_free(decoding *memory);

#endif
