/* A histogram's contents: a store on the host, and a shard on each back end that has taken rows. So
 * work can move from one back end to another, or be shared, without moving any cells. */
#ifndef CLHIST_SCHEDULE_SHARDS_H
#define CLHIST_SCHEDULE_SHARDS_H

#include "schedule/context.h"
#include "schedule/device_mix.h"

typedef struct shard_set {
    clhist_context *context; /* retained */
    schema *shape;
    const struct strategy *forced; /* may be NULL */
    store home;
    void *on_backend[MAX_BACKENDS];
    uint32_t latest; /* the back end that took the latest fill */
    bool has_failed; /* part way, so only a reset helps */

    /* What the schedule has learnt of this histogram. */
    mix_trials trials;
    double host_seconds_per_row; /* 0 until it has been timed */
    bool has_warm_tables, is_unfit_for_gpu;
} shard_set;

void shards_init(shard_set *set, clhist_context *context, schema *shape,
                 const struct strategy *forced);
void shards_free(shard_set *set);

/* Makes a back end's shard, unless there is one, and prepares it. Threads may do this and the next
 * at once for different devices, provided that the schema's edges are listed. */
clhist_status shards_prepare(shard_set *set, uint32_t number, const rows *batch, bool may_build);
clhist_status shards_fill(shard_set *set, uint32_t number, const rows *batch);

/* These note a failure in `has_failed`, unless it has harmed nothing. */
clhist_status shards_wait(shard_set *set);
clhist_status shards_drain(shard_set *set);
clhist_status shards_drain_totals(shard_set *set);

/* Drains the shards, and from then on uses the back ends of another context. */
clhist_status shards_move(shard_set *set, clhist_context *context);

void shards_reset(shard_set *set);
uint64_t shards_rows_taken(const shard_set *set);
void shards_describe(const shard_set *set, clhist_profile *profile);

#endif
