/* The labels of a category axis, numbered in the order in which they came, with a hash table. */
#ifndef CLHIST_CORE_AXES_LABELS_H
#define CLHIST_CORE_AXES_LABELS_H

#include "core/types.h"

#define NO_LABEL UINT32_MAX

enum {
    LABELS_AHEAD = 16 /* how early a label should be expected */
};

/* One that a caller gave. */
typedef struct label {
    clhist_label_type type; /* 0 for a null */
    const char *text;       /* without a NUL after it */
    uint64_t length;
    scalar number;
    clhist_type number_type; /* a wide one */
} label;

/* All zeros is empty. */
typedef struct label_set {
    clhist_label_type type;
    bool grows;
    uint32_t given, count, capacity;
    uint64_t text_bytes;
    char **texts;
    scalar *words;    /* the numbers, or the hashes of the texts */
    uint32_t *places; /* a hash table of twice `capacity`, in which 0 is free */
} label_set;

/* Checks all but the labels themselves. */
clhist_status labels_check(const clhist_labels *given);
clhist_status label_at(const clhist_labels *given, uint64_t index, label *found);
label label_of_number(scalar number, clhist_type type);

/* Fails if one is text and the other is not. */
clhist_status labels_check_type(const label_set *set, clhist_label_type type);
const char *label_type_name(clhist_label_type type);

/* These two take no null, and no type that fails that check. Threads may find labels at once. */
uint32_t labels_find(const label_set *set, const label *wanted);
clhist_status labels_find_or_add(label_set *set, const label *wanted, uint32_t *number);

/* Asks for the memory that finding a label will read. It may be a null. */
void labels_expect(const label_set *set, const label *wanted);

/* Forgets all but the first `count`. */
void labels_truncate(label_set *set, uint32_t count);

/* For the caller to free: the number that each label has once those that were not given, of which
 * there must be some, are sorted. */
clhist_status labels_sorted_numbers(const label_set *set, uint32_t **numbers);

/* Moves each label to such a number. */
void labels_renumber(label_set *set, const uint32_t *numbers);

/* It borrows from the set. */
clhist_labels labels_describe(const label_set *set);
void labels_free(label_set *set);

#endif
