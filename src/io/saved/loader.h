/* A saved result while it is being read. A reader fills in the options, the axes and the totals,
 * calls loader_create(), gives each accumulator its data, and calls loader_import(). */
#ifndef IO_SAVED_LOADER_H
#define IO_SAVED_LOADER_H

#include "io/result/arena.h"
#include "io/saved/fields.h"

typedef struct result_loader {
    const char *path; /* for messages */
    failure *error;
    clhist_context *context;
    result shown; /* the histogram, and how it was shown */
    arena memory; /* lasts until the reading ends */
    uint64_t version;
    clhist_histogram_options options;
    clhist_axis axes[CLHIST_MAX_RANK]; /* the kind, and `bins` and `edges` for every kind */
    const char *names[CLHIST_MAX_RANK];
    clhist_state state;
} result_loader;

/* Says that the file is not a valid result, and why. */
void loader_complain(result_loader *loader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define fail_invalid(loader, ...) (loader_complain(loader, __VA_ARGS__), failure_result())

/* The version comes first, since the fields depend on it. */
bool loader_set_version(result_loader *loader, uint64_t version);
field_list loader_fields(result_loader *loader);

bool loader_set_rank(result_loader *loader, uint64_t rank);
bool loader_set_statistic(result_loader *loader, const char *name);
bool loader_set_axis_kind(result_loader *loader, uint32_t axis, const char *name);

/* Points `*name` at a copy that lasts until the reading ends. */
bool loader_keep_name(result_loader *loader, const char *text, const char **name);

/* Cells on an axis, and the product of these, or UINT64_MAX if that overflows. */
uint64_t loader_axis_cells(const result_loader *loader, uint32_t axis);
uint64_t loader_dense_cells(const result_loader *loader);

/* Creates the empty histogram, and lists in the state the accumulators that it calls for. Check
 * first that the file holds as many cells as its axes claim. */
bool loader_create(result_loader *loader);
bool loader_import(result_loader *loader);

#endif
