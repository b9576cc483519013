/* The seam between scheduling and the places where rows are binned: serial C, the host's cores, and
 * a device. A shard is a back end's part of one histogram. */
#ifndef CLHIST_BACKEND_BACKEND_H
#define CLHIST_BACKEND_BACKEND_H

#include "core/quantiles/tally.h"
#include "core/reduction.h"
#include "core/store.h"

/* All that it points to outlives the shard. */
typedef struct shard_request {
    const schema *shape;
    const struct strategy *forced; /* may be NULL */
} shard_request;

/* `place` is that of the `backend`. Work that a back end cannot do is refused, by `prepare`,
 * `range` or `reduce`, with CLHIST_ERROR_UNSUPPORTED. Those marked optional may be NULL. */
typedef struct backend_table {
    const char *name, *summary; /* for a profile before any fill; a device has its own */
    bool needs_listed_edges;
    bool keeps_totals_home; /* so reading them needs no drain */

    clhist_status (*create_shard)(void *place, const shard_request *request, void **shard);
    void (*destroy_shard)(void *shard);
    /* Optional. Gets ready for rows of these types and layouts, and adds none. Unless
     * `may_build`, work that needs a new program is unsupported. */
    clhist_status (*prepare)(void *shard, const rows *batch, bool may_build);
    /* Adds to the shard, or straight to the histogram's store. Host memory may be reused after it.
     */
    clhist_status (*fill)(void *shard, const rows *batch, store *home);
    /* Optional. Fails, doing no harm, if what the shard holds is out of this process's reach. */
    clhist_status (*check_access)(const void *shard);
    /* Optional. Returns when the fills so far have ended. */
    clhist_status (*wait)(void *shard);
    /* Optional. Moves all that the shard holds to the store. */
    clhist_status (*drain)(void *shard, store *home);
    void (*reset)(void *shard);
    /* Since the last reset. If a failed fill leaves this as it was, nothing was added. */
    uint64_t (*rows_taken)(const void *shard);
    /* Adds the times and the name, and with `is_latest` sets the method and the plan. */
    void (*add_profile)(const void *shard, bool is_latest, clhist_profile *profile);

    /* Takes in column 0, less the rows that the mask rejects. A failure changes nothing. */
    clhist_status (*range)(void *place, const rows *batch, clhist_range *range);
    /* The array is not empty. */
    clhist_status (*reduce)(void *place, const reduction *job, clhist_summary *summaries);
    /* Adds rows, of which there are some, to a pass of a search for quantiles. */
    clhist_status (*tally)(void *place, const rows *batch, key_tally *pass);
} backend_table;

typedef struct backend {
    const backend_table *calls;
    void *place; /* nothing for serial C, a host_settings for the host, or a device */
} backend;

extern const backend_table serial_backend, host_backend, device_backend;

/* For add_profile(). */
void profile_add_name(clhist_profile *profile, const char *name);

#endif
