/* The distinct values of a column of text. Each has a code, which counts up from 0. */
#ifndef IO_READ_VALUES_LABELS_H
#define IO_READ_VALUES_LABELS_H

#include "io/buffer.h"

/* Zero it to start. */
typedef struct label_set {
    uint32_t count;
    buffer text;     /* the labels end to end, with no NULs */
    buffer starts;   /* of uint64_t: where each label starts, and where the next will */
    uint32_t *slots; /* a hash table of codes plus one */
    size_t slot_count;
} label_set;

/* Gives the code of these bytes, and adds them if they are new. */
bool labels_find(label_set *labels, const char *text, size_t size, uint32_t *code, failure *error);

/* Valid until a label is added. */
static inline const char *labels_text(const label_set *labels, uint32_t code) {
    return (const char *)labels->text.data + ((const uint64_t *)labels->starts.data)[code];
}

static inline size_t labels_size(const label_set *labels, uint32_t code) {
    const uint64_t *starts = labels->starts.data;
    return starts[code + 1] - starts[code];
}

/* As a dictionary for the library. Valid until a label is added. */
clhist_labels labels_dictionary(const label_set *labels);

/* Empties it, and keeps its memory. */
void labels_clear(label_set *labels);
void labels_free(label_set *labels);

#endif
