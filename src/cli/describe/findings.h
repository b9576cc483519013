/* What the first pass shows of a column. */
#ifndef CLI_DESCRIBE_FINDINGS_H
#define CLI_DESCRIBE_FINDINGS_H

#include "cli/describe/texts.h"
#include "cli/selftest/check/summary_reference.h"
#include "cli/steps/axis_range.h"
#include "io/query/query.h"

/* The first in the input; or where there are no lines, the first in sorted order. */
typedef struct stray_example {
    uint64_t line;
    cause_code cause;
    char text[64], problem[96], file[256];
} stray_example;

/* It points to nothing, so it can pass between processes. */
typedef struct findings {
    axis_range values; /* its summary's `missing` is of NaNs alone */
    uint64_t texts, absent, strays;
    stray_example example;
    bool has_too_many_texts;
} findings;

_Static_assert(sizeof(findings) <= MAX_ITEM_SIZE, "a team combines them");

/* `later` is of later rows. */
void findings_merge(void *into, const void *later);

/* Zero it to start. */
typedef struct first_pass {
    findings found;
    text_counts texts; /* the column's own, or else its strays */
    bool has_had_mask;
    summary_reference serial_summary;
    clhist_range serial_range;
} first_pass;

/* Adds one coordinate of the query's latest batch. */
bool first_pass_add(first_pass *self, const survey_setting *setting, query *asked,
                    size_t coordinate, const clhist_batch *batch, failure *error);

/* Compares with serial C, if that is asked for, and completes `found`. */
bool first_pass_end(first_pass *self, const survey_setting *setting, const char *name,
                    failure *error);

/* After each block of any pass, so that a reader's labels do not pile up. */
void first_pass_trim_labels(first_pass *self, const survey_setting *setting,
                            const selected_column *source);

#endif
