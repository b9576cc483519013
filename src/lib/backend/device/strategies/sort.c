/* See cl/strategies/sort.cl. */
#include "backend/device/shard/state.h"
#include "backend/device/strategies/radix_sort.h"
#include "backend/device/strategies/table.h"
#include "core/error.h"
#include "plan/sizes.h"

/* The kernels. */
enum {
    MAKE_KEYS,
    REDUCE_RUNS,
    FIND_CELLS,
    FIRST_SORT_KERNEL
};

enum {
    CELLS_PER_ITEM = 256 /* searching a cell takes two loops of up to 31 steps */
};

static const strategy sparse_sort;

static const char *plan_sort(const problem *task, plan *draft) {
    const tuning *tuned = tuned_for(task);
    if (task->shape->sparse)
        draft->runner = &sparse_sort;
    claim_local_memory(task, draft);
    draft->group = size_sort(tuned, task->most_group, task->local_bytes, draft->sizes);
    draft->sizes[SORT_HAS_ORIGINS] = !schema_counts_only(task->shape);
    /* Each tile of rows takes one global atomic. */
    if (tuned->cpu_like)
        draft->unroll = 512 / draft->width;
    size_launch(task, draft, 0);
    draft->local_bytes =
        MAX(draft->local_bytes, sort_local_bytes(tuned, draft->group, draft->sizes));
    draft->launch_rows = MIN(draft->launch_rows, tuned->cpu_like ? MIB(16) : MIB(256));
    draft->cost = task->shape->sparse ? 200 : 1000;
    return NULL;
}

/* ---- Launching ---- */

static clhist_status make_keys(shard *self, const rows *piece, key_sorter *sorter) {
    *sorter = (key_sorter){self->queue, self->program.kernels + FIRST_SORT_KERNEL, self->plan.sizes,
                           self->plan.group, self->work};
    TRY(sorter_open(sorter, piece->count));
    kernel_call fill = shard_begin_call(self, piece);
    pass_key_list(&fill, sorter);
    return call_run(&fill, self->queue, shard_groups_for(self, piece->count), self->plan.group);
}

static clhist_status reduce_runs(shard *self, const key_sorter *sorter, const rows *piece) {
    kernel_call reduce = {shard_kernel(self, REDUCE_RUNS)};
    pass_rows(&reduce, piece);
    pass_spans(&reduce, sorter);
    pass_buffer(&reduce, &self->work[SORT_STARTS]);
    pass_buffer(&reduce, &self->state);
    pass_bytes(&reduce, &self->layout, sizeof self->layout);
    return run_on_spans(&reduce, sorter);
}

static clhist_status launch_dense_sort(shard *self, const rows *piece) {
    uint64_t cells = self->task.shape->cells;
    key_sorter sorter;
    TRY(shard_open_state(self, cells));
    TRY(make_keys(self, piece, &sorter));
    shard_took_rows(self, piece->count);
    TRY(sort_by_bits(&sorter, (UINT64_C(1) << bit_length(cells - 1)) - 1));
    if (!schema_counts_only(self->task.shape))
        return reduce_runs(self, &sorter, piece);
    kernel_call search = {shard_kernel(self, FIND_CELLS)};
    pass_spans(&search, &sorter);
    pass_buffer(&search, &self->state);
    pass_32(&search, cells);
    return call_run(&search, self->queue, divide_up(cells, self->plan.group * CELLS_PER_ITEM),
                    self->plan.group);
}

/* Makes a state with the rows' totals, and room for their cells. */
static clhist_status sort_and_make_list(shard *self, const rows *piece, key_sorter *sorter,
                                        device_buffer *list, uint64_t *cells) {
    uint64_t keys;
    TRY(shard_open_state(self, 0));
    TRY(make_keys(self, piece, sorter));
    TRY(sort_by_all_bits(sorter, shard_key_type(self), &keys));
    kernel_call count = {shard_kernel(self, FIND_CELLS)};
    pass_spans(&count, sorter);
    pass_buffer(&count, &self->work[SORT_STARTS]);
    TRY(run_on_spans(&count, sorter));
    TRY(sum_over_spans(sorter, cells));
    TRY(buffer_reserve(self->queue, list, state_bytes(self, *cells)));
    if (!schema_counts_only(self->task.shape))
        TRY(buffer_clear(self->queue, list, state_bytes(self, *cells)));
    return ON_QUEUE(copy, self->queue, self->state.memory, 0, list->memory, 0,
                    sizeof(state_header));
}

/* The rows count as taken once their cells have room, so that until then fewer can be tried. */
static clhist_status launch_sparse_sort(shard *self, const rows *piece) {
    key_sorter sorter;
    device_buffer list = {0};
    uint64_t cells = 0;
    TRY(shard_collect(self));
    clhist_status status = sort_and_make_list(self, piece, &sorter, &list, &cells);
    if (status != CLHIST_OK) {
        buffer_free(self->queue, &list);
        self->is_cleared = false;
        return status;
    }
    shard_took_rows(self, piece->count);
    shard_adopt_list(self, list, cells);
    /* A hash table can take this list in and go on, where another list would meet it on the host.
     */
    if (self->sorts_once) {
        self->sorts_once = self->task.rows_rarely_repeat = false;
        self->is_outgrown = true;
    }
    return reduce_runs(self, &sorter, piece);
}

/* The buffers are as large as the cells, which the host now needs room for. */
static void free_buffers(shard *self) {
    shard_free_work(self);
    buffer_free(self->queue, &self->state);
}

static const strategy sparse_sort = {
    .files = SORT_FILES " strategies/sort.cl",
    .kernels = {"fill_cells", "reduce_runs", "count_cells", SORT_KERNELS},
    .size_names = {SORT_SIZE_NAMES},
    .launcher = &(const launcher){launch_sparse_sort, .drained = free_buffers},
};

const strategy sort_strategy = {
    .name = "sort",
    .summary = "a radix sort, then a search or a reduction by key",
    .plan = plan_sort,
    .files = SORT_FILES " strategies/sort.cl",
    .kernels = {"fill_cells", "reduce_runs", "search_ends", SORT_KERNELS},
    .size_names = {SORT_SIZE_NAMES},
    .launcher = &(const launcher){launch_dense_sort},
};
