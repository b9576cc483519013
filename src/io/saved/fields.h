/* The scalars that describe a saved result, under the same names in every format. */
#ifndef IO_SAVED_FIELDS_H
#define IO_SAVED_FIELDS_H

#include "io/result/result.h"

enum {
    SAVED_FORMAT_VERSION = 1,
    FLAG_FIELD_COUNT = 7,
    ROW_FIELD_COUNT = 4,
    TEXT_FIELD_COUNT = 2,
    MEMBER_NAME_SIZE = 64
};

typedef struct field_list {
    struct {
        const char *name;
        bool *value;
    } flags[FLAG_FIELD_COUNT];
    struct {
        const char *name;
        uint64_t *value;
    } rows[ROW_FIELD_COUNT];
    struct {
        const char *name;
        const char **value; /* left out of the file if NULL */
    } texts[TEXT_FIELD_COUNT];
} field_list;

/* Points into its arguments, for a writer to read or a reader to set. */
field_list fields_of(result *shown, clhist_histogram_options *options, clhist_totals *totals);

/* Writes the name that an accumulator is saved under, with `suffix`, and returns it. */
const char *raw_member_name(char name[MEMBER_NAME_SIZE], const clhist_accumulator *accumulator,
                            const char *suffix);

/* Likewise for a field that each axis has: "edges_0", "edges_1"... */
const char *axis_member_name(char name[MEMBER_NAME_SIZE], const char *field, uint32_t axis);

#endif
