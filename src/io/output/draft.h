/* A saved result while it is being read. A reader fills in the options, the axes and the totals,
 * calls draft_create(), gives each accumulator its data, and calls draft_import(). */
#ifndef IO_OUTPUT_DRAFT_H
#define IO_OUTPUT_DRAFT_H

#include "io/output/fields.h"
#include "io/output/saved.h"

typedef struct result_draft {
    const char *path; /* for messages */
    failure *error;
    saved_result *saved;
    memory_pool scratch; /* lasts until the reading ends */
    clhist_histogram_options options;
    clhist_axis axes[CLHIST_MAX_RANK]; /* the kind, and `bins` and `edges` for every kind */
    clhist_state state;
} result_draft;

/* Says that the file is not a valid result, and why. */
void draft_complain(result_draft *draft, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define fail_draft(draft, ...) (draft_complain(draft, __VA_ARGS__), failure_result())

field_list draft_fields(result_draft *draft);
bool draft_check_version(result_draft *draft, uint64_t version);
bool draft_set_rank(result_draft *draft, uint64_t rank);
bool draft_set_statistic(result_draft *draft, const char *name);
bool draft_set_axis_kind(result_draft *draft, uint32_t axis, const char *name);

/* Points `*name` at a copy that lasts as long as the result. */
bool draft_keep_name(result_draft *draft, const char *text, const char **name);

/* Cells on an axis, and the product of these, or UINT64_MAX if that overflows. */
uint64_t draft_axis_cells(const result_draft *draft, uint32_t axis);
uint64_t draft_dense_cells(const result_draft *draft);

/* Creates the empty histogram, and lists in the state the accumulators that it calls for. Check
 * first that the file holds as many cells as its axes claim. */
bool draft_create(result_draft *draft);
bool draft_import(result_draft *draft);

#endif
