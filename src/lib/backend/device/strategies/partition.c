/* See cl/strategies/partition.cl and buckets.cl. */
#include <inttypes.h>

#include "backend/device/shard/state.h"
#include "backend/device/strategies/table.h"
#include "core/error.h"
#include "plan/sizes.h"

enum {
    MOST_BUCKETS = 4096,
    MOST_SECTIONS = 64, /* of buckets */
    ADD_BUCKETS = 1     /* the second kernel */
};

/* The plan's own sizes. */
enum {
    BUCKET_BITS,
    MAX_BUCKETS,
    PACKET,
    TILES_PER_SPLIT,
    SPLIT_CAPACITY,
    GATHER_GROUP,
    WEIGHT_BYTES,
    VALUE_BYTES
};

/* The work buffers. */
enum {
    PACKETS,
    LISTS,
    BUCKETS
};

/* ---- Planning ---- */

/* A weight or a value is carried as it was loaded. */
static uint64_t carried_bytes(clhist_type type) {
    return !type ? 0 : type_is_wide(type) ? 8 : 4;
}

static uint64_t place_bytes(const plan *chosen) {
    return 2 + chosen->sizes[WEIGHT_BYTES] + chosen->sizes[VALUE_BYTES];
}

/* Tiles grow with the buckets, so that a bucket's segment still fills a few cache sectors. */
static bool size_tiles(const problem *task, plan *draft, uint64_t room) {
    const tuning *tuned = tuned_for(task);
    uint64_t buckets = draft->sizes[MAX_BUCKETS];
    bool counts = schema_counts_only(task->shape);
    /* What is carried stays in registers, too. */
    uint64_t vectors = MAX(tuned->tile_vectors / divide_up(place_bytes(draft), 4), 1);
    draft->group = MIN(tuned->tile_group, task->most_group);
    while (draft->group < task->most_group && draft->group * vectors * draft->width < 32 * buckets)
        draft->group *= 2;
    if (draft->group * vectors * draft->width < 16 * buckets && !tuned->loop_budget && counts)
        vectors *= 2;
    for (; vectors > 0; vectors /= 2) {
        uint64_t tile = draft->group * vectors * draft->width;
        uint64_t segment = tile / buckets;
        draft->unroll = MAX(power_of_two_below(MIN(draft->unroll, vectors)), 1);
        draft->sizes[TILES_PER_SPLIT] = vectors / draft->unroll;
        draft->sizes[PACKET] = segment >= 32 && counts ? 8 : segment >= 8 ? 4 : 2;
        draft->sizes[SPLIT_CAPACITY] =
            round_up(tile + (draft->sizes[PACKET] - 1) * MIN(buckets, tile) + 10 * BANKS + 8, 16);
        draft->copies = CLAMP(2048 / buckets, 1, MIN(draft->group, 8));
        if (tuned->copies)
            draft->copies = tuned->copies;
        uint64_t bytes =
            place_bytes(draft) * draft->sizes[SPLIT_CAPACITY] + 4 * (buckets + 1) * draft->copies;
        if (bytes <= room) {
            draft->local_bytes += bytes;
            return true;
        }
    }
    return false;
}

static const char *plan_partition(const problem *task, plan *draft) {
    if (task->shape->sparse)
        return NEEDS_DENSE;
    const tuning *tuned = tuned_for(task);
    bool counts = schema_counts_only(task->shape);
    draft->sizes[WEIGHT_BYTES] = carried_bytes(task->form.types[COLUMN_WEIGHT]);
    draft->sizes[VALUE_BYTES] = carried_bytes(task->form.types[COLUMN_VALUE]);
    uint64_t cell_bytes = 4 * draft->local_cell_words;
    uint64_t bucket_room = task->local_bytes / 8 * (counts ? 6 : 7);
    draft->sizes[BUCKET_BITS] = (uint64_t)CLAMP(bit_length(bucket_room / cell_bytes) - 1, 1, 15);
    if (tuned->bucket_bits)
        draft->sizes[BUCKET_BITS] = MIN(draft->sizes[BUCKET_BITS], tuned->bucket_bits);
    uint64_t buckets = divide_up(draft->cell_count, UINT64_C(1) << draft->sizes[BUCKET_BITS]);
    draft->sizes[MAX_BUCKETS] = power_of_two_above(MAX(buckets, 8));
    draft->local_cells = (UINT64_C(1) << draft->sizes[BUCKET_BITS]) + counts;
    uint64_t gather_bytes = cell_bytes * draft->local_cells +
                            4 * (draft->sizes[MAX_BUCKETS] + MOST_SECTIONS + MAX_ACCUMULATORS + 1);
    if (buckets > (tuned->loop_budget ? 256 / draft->local_cell_words
                                      : MIN(MOST_BUCKETS, 16 * task->most_group)) ||
        gather_bytes > task->local_bytes ||
        !size_tiles(task, draft, claim_local_memory(task, draft)))
        return "has too little local memory for this many cells";
    draft->sizes[GATHER_GROUP] = draft->kernel_groups[ADD_BUCKETS] = task->most_group;
    draft->keeps_atomics = task->most_group > 1;
    draft->extra_loops = counts ? 0 : draft->local_cell_words;
    draft->registers = tuned->tile_registers;
    size_launch(task, draft, 0);
    uint64_t tile = draft->group * draft->width * draft->unroll * draft->sizes[TILES_PER_SPLIT];
    draft->group_rows = draft->tile_rows = tile;
    draft->local_bytes = MAX(draft->local_bytes, gather_bytes);
    /* The lists have a place for every tile of every bucket. */
    draft->launch_rows =
        MIN(MIN(draft->launch_rows, MIB(256)), power_of_two_below(MIB(32) / buckets * tile));
    double moving = 0.9 * (double)place_bytes(draft) + (double)buckets / 1024;
    draft->cost =
        reading_cost(task) + (tuned->cpu_like ? 60.0 * task->shape->accumulator_count : moving);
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
                       tiles * chosen->sizes[SPLIT_CAPACITY] * place_bytes(chosen)));
    TRY(buffer_reserve(self->queue, &self->work[LISTS], tiles * buckets * 2 * sizeof(uint32_t)));
    TRY(buffer_reserve(self->queue, &self->work[BUCKETS], total_bytes));
    TRY(buffer_clear(self->queue, &self->work[BUCKETS], total_bytes));

    kernel_call split = shard_begin_call(self, piece);
    pass_partition(&split, self, tiles);
    uint64_t groups = shard_groups_for(self, piece->count);
    TRY(call_run(&split, self->queue, groups, chosen->group));
    shard_took_rows(self, piece->count);

    kernel_call add = {shard_kernel(self, ADD_BUCKETS)};
    pass_rows(&add, piece);
    pass_buffer(&add, &self->state);
    pass_bytes(&add, &self->layout, sizeof self->layout);
    pass_32(&add, chosen->cell_count);
    pass_partition(&add, self, tiles);
    uint64_t per_unit =
        CLAMP(self->task.local_bytes / (4 * chosen->local_cell_words * chosen->local_cells), 1,
              shard_tuning(self)->groups_per_unit);
    return call_run(&add, self->queue, shard_tuning(self)->units * per_unit,
                    chosen->sizes[GATHER_GROUP]);
}

const strategy partition_strategy = {
    .name = "partition",
    .summary = "rows grouped into buckets of cells, each then added locally",
    .plan = plan_partition,
    .files =
        "common/hot_cell.cl strategies/partition.cl common/local_cells.cl strategies/buckets.cl",
    .kernels = {"fill_cells", "add_buckets"},
    .size_names = {"BUCKET_BITS", "MAX_BUCKETS", "PACKET", "TILES_PER_SPLIT", "SPLIT_CAPACITY",
                   "GATHER_GROUP", "WEIGHT_BYTES", "VALUE_BYTES"},
    .describe = describe_partition,
    .launcher = &(const launcher){launch_partition},
};
