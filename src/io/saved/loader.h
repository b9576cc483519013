/* A saved result while it is being read. A reader fills in the description, calls loader_create(),
 * gives each accumulator its data, and calls loader_import(). */
#ifndef IO_SAVED_LOADER_H
#define IO_SAVED_LOADER_H

#include "io/result/arena.h"
#include "io/saved/fields.h"

typedef struct result_loader {
    const char *path; /* for messages */
    failure *error;
    clhist_context *context;
    clhist_histogram *histogram;
    arena memory;            /* lasts until the reading ends */
    saved_description saved; /* an axis has its kind, its `bins`, and its edges or labels */
    clhist_state state;
} result_loader;

/* Says that the file is not a valid result, and why. */
void loader_complain(result_loader *loader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define fail_invalid(loader, ...) (loader_complain(loader, __VA_ARGS__), failure_result())
#define fail_memory_in(loader)                                                                     \
    fail_because((loader)->error, STATUS_BAD_INPUT, CAUSE_OUT_OF_MEMORY, NULL,                     \
                 "out of memory while reading %s", (loader)->path)

/* Whether the library took what the file holds. */
bool loader_accepted(result_loader *loader, clhist_status status);

/* The version comes first, since the fields depend on it. */
bool loader_set_version(result_loader *loader, uint64_t version);

bool loader_set_rank(result_loader *loader, uint64_t rank);
bool loader_set_statistic(result_loader *loader, const char *name);
bool loader_set_axis_kind(result_loader *loader, uint32_t axis, const char *name);

/* Follows the reading of an axis's fields, and sets the options that they stand for. */
bool loader_apply_fields(result_loader *loader, uint32_t index);

/* `edges` are ticks for a time axis, and otherwise doubles. False if there are too few. */
bool loader_set_edges(result_loader *loader, uint32_t index, const void *edges, uint64_t count);

/* Room for the labels of an axis, whose type is set: `count` strings, doubles or int64_t. */
void *loader_allocate_labels(result_loader *loader, uint32_t index, uint64_t count);

static inline clhist_axis_options *loader_axis(result_loader *loader, uint32_t index) {
    return &loader->saved.axes[index].options;
}

/* The product of the cells along the axes, or UINT64_MAX if that overflows. */
uint64_t loader_dense_cells(const result_loader *loader);

/* Creates the empty histogram, and lists in the state the accumulators that it calls for. Check
 * first that the file holds as many cells as its axes claim. */
bool loader_create(result_loader *loader);
bool loader_import(result_loader *loader);

#endif
