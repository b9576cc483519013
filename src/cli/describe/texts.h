/* Exact counts of a column's texts, which are given up once there are too many to keep. */
#ifndef CLI_DESCRIBE_TEXTS_H
#define CLI_DESCRIBE_TEXTS_H

#include "cli/describe/counter.h"
#include "io/describe/description.h"
#include "io/read/values/labels.h"

enum {
    BYTES_PER_TEXT = 128 /* longer ones reach the limit sooner */
};

typedef struct text_extent {
    uint64_t count, bytes;
} text_extent;

/* Zero it to start. */
typedef struct text_counts {
    counter cells;
    text_extent earlier; /* a bound on what came from dictionaries that have since been emptied */
    bool are_too_many;
} text_counts;

/* The limit for each of so many columns. */
uint64_t texts_limit(size_t columns);

/* Whether the dictionary alone is past the limit. */
bool texts_are_past_limit(const survey_setting *setting, const label_set *dictionary);

bool texts_add(text_counts *self, const survey_setting *setting, clhist_column codes, uint64_t rows,
               const label_set *dictionary, failure *error);

/* Call this before the latest dictionary is emptied. */
void texts_retire(text_counts *self, const label_set *dictionary);

void texts_give_up(text_counts *self);

/* For all the processes, once they agree on `are_too_many`. The first gets the distinct and the
 * commonest values, and `are_too_many` if their shares together make that so. */
bool texts_finish(text_counts *self, const survey_setting *setting, column_description *column,
                  failure *error);

#endif
