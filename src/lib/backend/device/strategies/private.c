/* See cl/strategies/private.cl. */
#include "backend/device/shard/state.h"
#include "backend/device/strategies/table.h"
#include "core/error.h"
#include "plan/sizes.h"

enum {
    BLOCK_ROWS = 256,  /* BLOCK in the kernel */
    FOLD_TABLES = 1,   /* the second kernel */
    TABLES = 0,        /* the one work buffer */
    UNCACHED_TABLE = 0 /* the plan's one size */
};

/* The launcher's own numbers. */
enum {
    TABLES_IN_USE,
    UNFOLDED_ROWS
};

/* ---- Planning ---- */

/* The bytes that all the tables of one histogram may take. */
static uint64_t private_table_room(const device_traits *traits) {
    return MIN(traits->info.memory_bytes / 4, traits->tuned.buffer_bytes);
}

static const char *plan_private(const problem *task, plan *draft) {
    if (task->shape->sparse)
        return NEEDS_DENSE;
    const tuning *tuned = tuned_for(task);
    uint64_t cells = draft->cell_count;
    uint64_t cell_bytes = (draft->exact_sums ? 64 : 8) * task->shape->accumulator_count;
    if (schema_counts_only(task->shape)) {
        /* The widest counters that stay in the second-level cache. */
        draft->counter_bits = cells <= KIB(64) ? 32 : cells <= KIB(128) ? 16 : 8;
        if (tuned->counter_bits)
            draft->counter_bits = power_of_two_below(tuned->counter_bits);
        cell_bytes = draft->counter_bits / 8;
    }
    draft->copies =
        tuned->copies
            ? MIN(tuned->copies, draft->width)
            : power_of_two_below(CLAMP(KIB(16) / (cells * cell_bytes), 1, MIN(draft->width, 4)));
    if (draft->by_value)
        draft->copies = cells > 256 ? 1 : MIN(draft->width, 8);
    if (draft->copies > 1 && schema_counts_only(task->shape))
        draft->counter_bits = 32;
    uint64_t table_bytes = cells * draft->copies * cell_bytes;
    uint64_t tables = MIN(private_table_room(task->traits) / MAX(table_bytes, 1),
                          task->traits->tuned.units * tuned->groups_per_unit);
    if (tables == 0 || (tuned->loop_budget && table_bytes / 8 > tuned->loop_budget / 8))
        return "has no room for a table of this many cells";
    draft->group = draft->unroll = 1;
    draft->groups = tables;
    draft->tile_rows = BLOCK_ROWS;
    draft->shares_unevenly = true;
    /* A limb of an exact sum has 64 bits in a table, and 32 in a cell. */
    draft->cells_held = 2 * tables * draft->copies;
    draft->sizes[UNCACHED_TABLE] = table_bytes > MIB(2);
    draft->group_rows = MAX(table_bytes / 16, KIB(16));
    double idle = MAX((double)task->traits->tuned.units / (double)tables, 1);
    double missing_cache = table_bytes > MIB(16) ? 12 : 2;
    draft->cost = tuned->cpu_like ? (reading_cost(task) + missing_cache) * idle : 1e4;
    return NULL;
}

/* ---- Launching ---- */

/* No 32-bit counter or 64-bit limb can overflow within this many rows. */
static const uint64_t ROWS_BETWEEN_FOLDS = UINT64_C(1) << 30;

/* In 64-bit words. A gap keeps each core's prefetcher off its neighbour's table. */
static uint64_t table_length(const shard *self) {
    const plan *chosen = &self->plan;
    uint64_t slots = (chosen->cell_count + chosen->width) * chosen->copies;
    uint64_t slot_bytes = schema_counts_only(self->task.shape) ? chosen->counter_bits / 8
                          : chosen->exact_sums                 ? 8 * self->layout.words
                                                               : 4 * self->layout.words;
    return round_up(slots * slot_bytes + KIB(4), 128) / 8;
}

static clhist_status fold_tables(shard *self) {
    if (self->own[TABLES_IN_USE] == 0)
        return CLHIST_OK;
    uint64_t span = 4096;
    uint64_t budget = shard_tuning(self)->loop_budget;
    if (budget)
        span = MAX(budget / (self->own[TABLES_IN_USE] * self->plan.copies * self->layout.words * 8),
                   1);
    kernel_call fold = {shard_kernel(self, FOLD_TABLES)};
    pass_buffer(&fold, &self->state);
    pass_bytes(&fold, &self->layout, sizeof self->layout);
    pass_32(&fold, self->plan.cell_count);
    pass_buffer(&fold, shard_tables(self));
    pass_buffer(&fold, &self->work[TABLES]);
    pass_64(&fold, table_length(self));
    pass_32(&fold, self->own[TABLES_IN_USE]);
    pass_32(&fold, span);
    TRY(call_run(&fold, self->queue, divide_up(self->plan.cell_count, span), 1));
    self->own[TABLES_IN_USE] = self->own[UNFOLDED_ROWS] = 0;
    return CLHIST_OK;
}

static clhist_status launch_private(shard *self, const rows *piece) {
    TRY(shard_open_state(self, self->task.shape->cells));
    if (self->own[UNFOLDED_ROWS] + piece->count > ROWS_BETWEEN_FOLDS)
        TRY(fold_tables(self));
    uint64_t length = table_length(self);
    if (self->plan.exact_sums && length > UINT32_MAX)
        return FAIL(CLHIST_ERROR_TOO_LARGE,
                    "a core's exact sums would pass 32 GiB; use fewer bins or a sparse histogram");
    uint64_t tables =
        CLAMP(private_table_room(self->task.traits) / (8 * length), 1, self->plan.groups);
    TRY(buffer_reserve(self->queue, &self->work[TABLES], tables * length * 8));
    /* A table that is already in use costs nothing more to fill. */
    uint64_t groups = MAX(shard_groups_for(self, piece->count),
                          MIN(self->own[TABLES_IN_USE], divide_up(piece->count, KIB(16))));
    groups = MIN(groups, tables);
    uint64_t ticket_rows =
        round_up(CLAMP(piece->count / MAX(16 * groups, 1), KIB(4), KIB(256)), KIB(4));

    kernel_call fill = shard_begin_call(self, piece);
    pass_buffer(&fill, &self->work[TABLES]);
    pass_64(&fill, length);
    pass_32(&fill, self->own[TABLES_IN_USE]);
    pass_32(&fill, self->tickets);
    pass_32(&fill, ticket_rows);
    TRY(call_run(&fill, self->queue, groups, 1));
    shard_took_rows(self, piece->count);
    self->tickets += (uint32_t)(divide_up(piece->count, ticket_rows) + groups);
    self->own[TABLES_IN_USE] = MAX(self->own[TABLES_IN_USE], groups);
    self->own[UNFOLDED_ROWS] += piece->count;
    return CLHIST_OK;
}

const strategy private_strategy = {
    .name = "private",
    .summary = "a table for each core, with vector arithmetic and no atomics",
    .plan = plan_private,
    .files = "common/hot_cell.cl common/private_sums.cl strategies/private.cl",
    .kernels = {"fill_cells", "fold_tables"},
    .size_names = {"UNCACHED_TABLE"},
    .has_plain_extremes = true,
    .launcher = &(const launcher){launch_private, fold_tables},
};
