/* The scalars that describe a saved result, under the same names in every format. */
#ifndef IO_SAVED_FIELDS_H
#define IO_SAVED_FIELDS_H

#include "io/result/result.h"

enum {
    LATEST_FORMAT_VERSION = 2,
    MAX_FIELDS = 16,
    MEMBER_NAME_SIZE = 64
};

/* An axis, with those of its options that files hold in another form. */
typedef struct saved_axis {
    clhist_axis_options options;
    bool flow;
    const char *step, *category_type;
} saved_axis;

/* All that a file says of a result, but for its cells. */
typedef struct saved_description {
    uint64_t version;
    clhist_histogram_options options;
    saved_axis axes[CLHIST_MAX_RANK];
    bool density, fraction, cumulative;
    clhist_totals totals;
    bool is_derived;
} saved_description;

/* One of its pointers is set. */
typedef struct saved_field {
    const char *name;
    const char **text; /* left out of the file if NULL */
    bool *flag;
    uint64_t *count;
} saved_field;

typedef struct field_list {
    saved_field items[MAX_FIELDS];
    size_t count;
} field_list;

/* It points into the result, and has the earliest version of the format that can hold that. */
bool describe_result(const result *shown, saved_description *description, failure *error);

/* Whether version 1 could hold the histogram, however it is shown. */
bool version_1_suffices(const saved_description *description);

/* These point into the description, for a writer to read or a reader to set. Which fields there are
 * depends on the version and on the axis's kind. An axis's are saved by axis_member_name(). */
field_list fields_of(saved_description *description);
field_list fields_of_axis(saved_description *description, uint32_t index);

/* Writes the name that an accumulator is saved under, with `suffix`, and returns it. */
const char *raw_member_name(char name[MEMBER_NAME_SIZE], const clhist_accumulator *accumulator,
                            const char *suffix);

/* Likewise for a field that each axis has: "edges_0", "edges_1"... */
const char *axis_member_name(char name[MEMBER_NAME_SIZE], const char *field, uint32_t axis);

/* "regular", "log"... NULL for a kind that no histogram describes an axis as. */
const char *axis_kind_name(uint32_t kind);

/* "none", "text"... NULL past the last. */
const char *category_type_name(uint32_t type);

/* The library takes any bytes for text, and NumPy's texts and JSON's strings do not. */
bool labels_are_utf8(const clhist_labels *labels);

/* Empty if the axis has no name. */
static inline const char *saved_axis_name(const clhist_axis_options *axis) {
    return axis->name ? axis->name : "";
}

#endif
