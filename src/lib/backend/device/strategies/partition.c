/* See cl/strategies/partition.cl. */
#include <inttypes.h>

#include "backend/device/shard/state.h"
#include "backend/device/strategies/table.h"
#include "core/error.h"
#include "plan/sizes.h"

enum {
    MOST_BUCKETS = 4096,
    MOST_SECTIONS = 64, /* of buckets */
    COUNT_BUCKETS = 1   /* the second kernel */
};

/* The plan's own sizes. */
enum {
    BUCKET_BITS,
    MAX_BUCKETS,
    PACKET,
    TILES_PER_SPLIT,
    SPLIT_CAPACITY,
    GATHER_GROUP
};

/* The work buffers. */
enum {
    PACKETS,
    LISTS,
    BUCKETS
};

/* ---- Planning ---- */

/* Tiles grow with the buckets, so that a bucket's segment still fills a few cache sectors. */
static bool size_tiles(const problem *task, plan *draft, uint64_t room) {
    const tuning *tuned = tuned_for(task);
    uint64_t buckets = draft->sizes[MAX_BUCKETS];
    uint64_t vectors = tuned->tile_vectors;
    draft->group = MIN(tuned->tile_group, task->most_group);
    while (draft->group < task->most_group && draft->group * vectors * draft->width < 32 * buckets)
        draft->group *= 2;
    if (draft->group * vectors * draft->width < 16 * buckets && !tuned->loop_budget)
        vectors *= 2;
    for (; vectors > 0; vectors /= 2) {
        uint64_t tile = draft->group * vectors * draft->width;
        uint64_t segment = tile / buckets;
        draft->unroll = MAX(power_of_two_below(MIN(draft->unroll, vectors)), 1);
        draft->sizes[TILES_PER_SPLIT] = vectors / draft->unroll;
        draft->sizes[PACKET] = segment >= 32 ? 8 : segment >= 8 ? 4 : 2;
        draft->sizes[SPLIT_CAPACITY] =
            round_up(tile + (draft->sizes[PACKET] - 1) * MIN(buckets, tile) + 10 * BANKS + 8, 8);
        draft->copies = CLAMP(2048 / buckets, 1, MIN(draft->group, 8));
        if (tuned->copies)
            draft->copies = tuned->copies;
        uint64_t bytes = 2 * draft->sizes[SPLIT_CAPACITY] + 4 * (buckets + 1) * draft->copies;
        if (bytes <= room) {
            draft->local_bytes += bytes;
            return true;
        }
    }
    return false;
}

static const char *plan_partition(const problem *task, plan *draft) {
    if (!is_dense_counts(task))
        return NEEDS_COUNTS;
    const tuning *tuned = tuned_for(task);
    uint64_t bucket_room = task->local_bytes * 3 / 4;
    draft->sizes[BUCKET_BITS] = (uint64_t)CLAMP(bit_length(bucket_room / 4) - 1, 1, 15);
    if (tuned->bucket_bits)
        draft->sizes[BUCKET_BITS] = MIN(draft->sizes[BUCKET_BITS], tuned->bucket_bits);
    uint64_t buckets = divide_up(draft->cell_count, UINT64_C(1) << draft->sizes[BUCKET_BITS]);
    draft->sizes[MAX_BUCKETS] = power_of_two_above(MAX(buckets, 8));
    uint64_t gather_bytes = 4 * ((UINT64_C(1) << draft->sizes[BUCKET_BITS]) + 1 +
                                 draft->sizes[MAX_BUCKETS] + MOST_SECTIONS);
    if (buckets > (tuned->loop_budget ? 256 : MIN(MOST_BUCKETS, 16 * task->most_group)) ||
        gather_bytes > task->local_bytes ||
        !size_tiles(task, draft, claim_local_memory(task, draft)))
        return "has too little local memory for this many cells";
    draft->sizes[GATHER_GROUP] = draft->kernel_groups[COUNT_BUCKETS] = task->most_group;
    draft->registers = tuned->tile_registers;
    size_launch(task, draft, 0);
    uint64_t tile = draft->group * draft->width * draft->unroll * draft->sizes[TILES_PER_SPLIT];
    draft->group_rows = draft->tile_rows = tile;
    draft->local_bytes = MAX(draft->local_bytes, gather_bytes);
    /* The lists have a place for every tile of every bucket. */
    draft->launch_rows =
        MIN(MIN(draft->launch_rows, MIB(256)), power_of_two_below(MIB(32) / buckets * tile));
    draft->cost = reading_cost(task) + (tuned->cpu_like ? 60 : 1.8 + (double)buckets / 1024);
    return NULL;
}

static void describe_partition(const plan *chosen, char *text, size_t size) {
    append_text(text, size, "; tiles of %" PRIu64 " rows into buckets of 2^%" PRIu64 " cells",
                chosen->tile_rows, chosen->sizes[BUCKET_BITS]);
}

/* ---- Launching ---- */

static void pass_partition(kernel_call *call, const shard *self, uint64_t tiles) {
    for (int w = PACKETS; w <= BUCKETS; w++)
        pass_buffer(call, &self->work[w]);
    pass_32(call, tiles);
}

static clhist_status launch_partition(shard *self, const rows *piece) {
    const plan *chosen = &self->plan;
    uint64_t tiles = divide_up(piece->count, chosen->tile_rows);
    uint64_t buckets = divide_up(chosen->cell_count, UINT64_C(1) << chosen->sizes[BUCKET_BITS]);
    uint64_t total_bytes =
        buckets * BUCKET_SPACING(chosen->sizes[MAX_BUCKETS]) * sizeof(bucket_totals);
    TRY(shard_open_state(self, chosen->cell_count));
    TRY(buffer_reserve(self->queue, &self->work[PACKETS],
                       tiles * chosen->sizes[SPLIT_CAPACITY] * 2));
    TRY(buffer_reserve(self->queue, &self->work[LISTS], tiles * buckets * 2 * sizeof(uint32_t)));
    TRY(buffer_reserve(self->queue, &self->work[BUCKETS], total_bytes));
    TRY(buffer_clear(self->queue, &self->work[BUCKETS], total_bytes));

    kernel_call split = shard_begin_call(self, piece);
    pass_partition(&split, self, tiles);
    uint64_t groups = shard_groups_for(self, piece->count);
    TRY(call_run(&split, self->queue, groups, chosen->group));
    shard_took_rows(self, piece->count);

    kernel_call count = {shard_kernel(self, COUNT_BUCKETS)};
    pass_buffer(&count, &self->state);
    pass_32(&count, chosen->cell_count);
    pass_partition(&count, self, tiles);
    uint64_t per_unit = CLAMP(self->task.local_bytes >> (chosen->sizes[BUCKET_BITS] + 2), 1,
                              shard_tuning(self)->groups_per_unit);
    return call_run(&count, self->queue, shard_tuning(self)->units * per_unit,
                    chosen->sizes[GATHER_GROUP]);
}

const strategy partition_strategy = {
    .name = "partition",
    .summary = "rows grouped into buckets of cells, each then counted locally",
    .plan = plan_partition,
    .files = "common/hot_cell.cl strategies/partition.cl",
    .kernels = {"fill_cells", "count_buckets"},
    .size_names = {"BUCKET_BITS", "MAX_BUCKETS", "PACKET", "TILES_PER_SPLIT", "SPLIT_CAPACITY",
                   "GATHER_GROUP"},
    .describe = describe_partition,
    .launcher = &(const launcher){launch_partition},
};
