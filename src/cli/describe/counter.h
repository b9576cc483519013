/* A histogram of one column, which --check compares with serial C and a team adds up. */
#ifndef CLI_DESCRIBE_COUNTER_H
#define CLI_DESCRIBE_COUNTER_H

#include "cli/selftest/check/reference.h"
#include "cli/team.h"

/* What is the same for every column. */
typedef struct survey_setting {
    clhist_context *context;
    const team *members; /* NULL for a process alone */
    bool check, draws, has_many_files;
    uint64_t most_texts; /* that are counted in one column */
} survey_setting;

/* Zero it to start. Until it is created, filling and finishing do nothing. */
typedef struct counter {
    clhist_histogram *histogram;
    reference serial;
} counter;

bool counter_create(counter *self, const survey_setting *setting, const clhist_axis_options *axis,
                    failure *error);

/* `dictionary` is NULL unless the values are codes. */
bool counter_fill(counter *self, clhist_column values, uint64_t rows,
                  const clhist_labels *dictionary, failure *error);

/* The first process then has the counts of all. */
bool counter_finish(counter *self, const survey_setting *setting, const char *name, failure *error);

/* Gives up the histogram, which may be NULL. */
clhist_histogram *counter_take(counter *self);

/* It is then as if zeroed. */
void counter_free(counter *self);

#endif
