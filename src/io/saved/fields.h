/* The scalars that describe a saved result, under the same names in every format. */
#ifndef IO_SAVED_FIELDS_H
#define IO_SAVED_FIELDS_H

#include "io/result/result.h"

enum {
    LATEST_FORMAT_VERSION = 2,
    MAX_FLAG_FIELDS = 8,
    ROW_FIELD_COUNT = 4,
    TEXT_FIELD_COUNT = 2,
    MEMBER_NAME_SIZE = 64
};

typedef struct field_list {
    struct {
        const char *name;
        bool *value;
    } flags[MAX_FLAG_FIELDS];
    size_t flag_count;
    struct {
        const char *name;
        uint64_t *value;
    } rows[ROW_FIELD_COUNT];
    struct {
        const char *name;
        const char **value; /* left out of the file if NULL */
    } texts[TEXT_FIELD_COUNT];
} field_list;

/* The earliest version of the format that can hold a result. Earlier releases refuse a later one.
 */
uint64_t format_version_of(const result *shown);

/* Points into its arguments, for a writer to read or a reader to set. */
field_list fields_of(uint64_t version, result *shown, clhist_histogram_options *options,
                     clhist_totals *totals);

/* Writes the name that an accumulator is saved under, with `suffix`, and returns it. */
const char *raw_member_name(char name[MEMBER_NAME_SIZE], const clhist_accumulator *accumulator,
                            const char *suffix);

/* Likewise for a field that each axis has: "edges_0", "edges_1"... */
const char *axis_member_name(char name[MEMBER_NAME_SIZE], const char *field, uint32_t axis);

/* "regular", "log"... NULL past the last. */
const char *axis_kind_name(uint32_t kind);

/* Empty if the axis has no name. */
const char *saved_axis_name(const result *shown, uint32_t index);

#endif
