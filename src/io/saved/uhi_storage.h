/* Reading the `storage` of a UHI histogram, which lists all its cells, some, or none. */
#ifndef IO_SAVED_UHI_STORAGE_H
#define IO_SAVED_UHI_STORAGE_H

#include "io/saved/loader.h"

struct json_t;

/* The cells that UHI has along an axis. It lacks some flow cells that the histogram has. */
typedef struct cell_span {
    uint64_t first, count;
} cell_span;

typedef struct uhi_storage {
    result_loader *loader;
    const struct json_t *object;
    cell_span spans[CLHIST_MAX_RANK];
    bool is_sparse, is_empty;
    uint64_t listed;
    uint64_t *keys; /* of the listed cells; NULL if those are all the histogram's, in order */
} uhi_storage;

/* Set the loader, the object and the spans first. It checks that the file holds the cells. */
bool storage_open(uhi_storage *storage);

/* Gives a CLHIST_F64 or CLHIST_U64 for each listed cell. */
bool storage_read(const uhi_storage *storage, const char *key, clhist_type type, const void **data);

/* Whether a dense histogram would be small, or in proportion to the cells that are listed. */
bool storage_suits_dense(const uhi_storage *storage);

/* Says in the loader's state which cells are listed. */
void storage_set_keys(const uhi_storage *storage);

/* Likewise gives the loader's accumulator of counts, weights or squared weights its data. */
bool storage_read_accumulator(const uhi_storage *storage, clhist_accumulator *raw);

#define fail_member(loader, key) fail_invalid(loader, "'%s' is missing or has the wrong form", key)

#endif
