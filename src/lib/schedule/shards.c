#include "schedule/shards.h"

#include <stdio.h>

#include "core/util.h"

static const backend_table *calls_of(const shard_set *set, uint32_t number) {
    return context_backend(set->context, number).calls;
}

/* Gives `number` that of each back end which has a shard: first the processor's, then the devices'.
 */
#define FOR_SHARDS(set, number)                                                                    \
    for (uint32_t turn = 0, (number) = PROCESSOR; turn <= context_device_count((set)->context);    \
         (number) = turn++)                                                                        \
        if ((set)->on_backend[number])

void shards_init(shard_set *set, clhist_context *context, schema *shape,
                 const struct strategy *forced) {
    *set = (shard_set){
        .context = context_retain(context), .shape = shape, .forced = forced, .latest = PROCESSOR};
    store_init(&set->home, shape);
}

void shards_free(shard_set *set) {
    FOR_SHARDS (set, number)
        calls_of(set, number)->destroy_shard(set->on_backend[number]);
    store_free(&set->home);
    context_release(set->context);
}

clhist_status shards_prepare(shard_set *set, uint32_t number, const rows *batch, bool may_build) {
    backend owner = context_backend(set->context, number);
    if (!set->on_backend[number]) {
        if (owner.calls->needs_listed_edges)
            TRY(schema_list_edges(set->shape));
        TRY(owner.calls->create_shard(owner.place, &(shard_request){set->shape, set->forced},
                                      &set->on_backend[number]));
    }
    return owner.calls->prepare ? owner.calls->prepare(set->on_backend[number], batch, may_build)
                                : CLHIST_OK;
}

clhist_status shards_fill(shard_set *set, uint32_t number, const rows *batch) {
    return calls_of(set, number)->fill(set->on_backend[number], batch, &set->home);
}

typedef enum step {
    WAIT,
    DRAIN,
    DRAIN_TOTALS
} step;

static clhist_status take_step(shard_set *set, step wanted) {
    FOR_SHARDS (set, number) {
        const backend_table *calls = calls_of(set, number);
        void *shard = set->on_backend[number];
        if (calls->check_access)
            TRY(calls->check_access(shard));
        clhist_status status = CLHIST_OK;
        if (wanted == WAIT && calls->wait)
            status = calls->wait(shard);
        else if (calls->drain &&
                 (wanted == DRAIN || (wanted == DRAIN_TOTALS && !calls->keeps_totals_home)))
            status = calls->drain(shard, &set->home);
        set->has_failed |= status != CLHIST_OK;
        TRY(status);
    }
    return CLHIST_OK;
}

clhist_status shards_wait(shard_set *set) {
    return take_step(set, WAIT);
}

clhist_status shards_drain(shard_set *set) {
    set->has_warm_tables = false;
    return take_step(set, DRAIN);
}

clhist_status shards_drain_totals(shard_set *set) {
    return take_step(set, DRAIN_TOTALS);
}

clhist_status shards_move(shard_set *set, clhist_context *context) {
    if (set->context == context)
        return CLHIST_OK;
    TRY(shards_drain(set));
    shard_set moved;
    shards_init(&moved, context, set->shape, set->forced);
    SWAP(moved.home, set->home);
    shards_free(set);
    *set = moved;
    return CLHIST_OK;
}

void shards_reset(shard_set *set) {
    FOR_SHARDS (set, number)
        calls_of(set, number)->reset(set->on_backend[number]);
    store_free(&set->home);
    store_init(&set->home, set->shape);
    set->has_failed = set->has_warm_tables = false;
}

uint64_t shards_rows_taken(const shard_set *set) {
    uint64_t taken = 0;
    FOR_SHARDS (set, number)
        taken += calls_of(set, number)->rows_taken(set->on_backend[number]);
    return taken;
}

void shards_describe(const shard_set *set, clhist_profile *profile) {
    const clhist_context *context = set->context;
    const backend_table *processor = calls_of(set, PROCESSOR);
    snprintf(profile->method, sizeof profile->method, "%s", processor->name);
    snprintf(profile->plan, sizeof profile->plan, "%s", processor->summary);
    FOR_SHARDS (set, number)
        calls_of(set, number)->add_profile(set->on_backend[number], number == set->latest, profile);
    if (!profile->device[0])
        profile_add_name(profile, context_is_on_devices(context)
                                      ? context->devices[0]->link.traits.info.name
                                      : processor->name);
    if (context_device_count(context))
        profile->startup_seconds = context->startup_seconds;
}
