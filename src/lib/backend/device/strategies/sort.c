/* See cl/strategies/sort.cl. */
#include "backend/device/shard/state.h"
#include "backend/device/strategies/table.h"
#include "core/error.h"
#include "plan/sizes.h"

/* The kernels. */
enum {
    MAKE_KEYS,
    COUNT_DIGITS,
    SCAN_ROWS,
    MOVE_KEYS,
    REDUCE_RUNS,
    FIND_CELLS
};

/* The work buffers. */
enum {
    PROGRESS,
    LENGTHS,
    STARTS,
    KEYS,
    ORIGINS = KEYS + 2
};

enum {
    DIGIT_BITS = 0,      /* the plan's one size */
    CELLS_PER_ITEM = 256 /* searching a cell takes two loops of up to 31 steps */
};

static const strategy sparse_sort;

static const char *plan_sort(const problem *task, plan *draft) {
    const tuning *tuned = tuned_for(task);
    if (task->shape->sparse)
        draft->runner = &sparse_sort;
    draft->unroll = 1;
    draft->group = MIN(task->most_group, 128);
    draft->sizes[DIGIT_BITS] = tuned->digit_bits;
    claim_local_memory(task, draft);
    /* Every run writes to a place for each digit, and all those places should stay in the cache. */
    draft->groups = task->traits->tuned.units * (tuned->cpu_like ? 1 : 2);
    draft->group_rows = tuned->cpu_like ? KIB(16) : draft->group * 64;
    draft->launch_rows = MIN(draft->launch_rows, tuned->cpu_like ? MIB(16) : MIB(256));
    draft->cost = task->shape->sparse ? 200 : 1000;
    return NULL;
}

/* ---- Launching ---- */

typedef struct sorting {
    shard *owner;
    uint64_t groups, runs, run_rows;
    int side; /* which of the two buffers holds the keys */
} sorting;

static void pass_runs(kernel_call *call, const sorting *job) {
    const device_buffer *work = job->owner->work;
    pass_buffer(call, &work[PROGRESS]);
    pass_buffer(call, &work[LENGTHS]);
    pass_32(call, job->run_rows);
    pass_buffer(call, &work[KEYS + job->side]);
    pass_buffer(call, &work[ORIGINS + job->side]);
}

static kernel_call begin_runs(const sorting *job, int kernel) {
    kernel_call call = {shard_kernel(job->owner, kernel)};
    pass_runs(&call, job);
    return call;
}

static clhist_status run_on_runs(kernel_call *call, const sorting *job) {
    return call_run(call, job->owner->queue, job->groups, job->owner->plan.group);
}

static clhist_status make_keys(shard *self, const rows *piece, sorting *job) {
    const schema *shape = self->task.shape;
    *job = (sorting){.owner = self, .groups = shard_groups_for(self, piece->count)};
    job->runs = job->groups * self->plan.group;
    job->run_rows = round_up(divide_up(piece->count, job->runs), self->plan.width);
    uint64_t key_bytes = piece->count * (shape->sparse ? 8 : 4);
    uint64_t origin_bytes = schema_counts_only(shape) ? 0 : piece->count * 4;
    uint64_t bytes[MAX_WORK_BUFFERS] = {sizeof(sort_progress),
                                        job->runs * 4,
                                        (job->runs + 1) * 4 << self->plan.sizes[DIGIT_BITS],
                                        key_bytes,
                                        key_bytes,
                                        origin_bytes,
                                        origin_bytes};
    for (int w = 0; w < MAX_WORK_BUFFERS; w++)
        TRY(buffer_reserve(self->queue, &self->work[w], bytes[w]));
    TRY(buffer_clear(self->queue, &self->work[PROGRESS], sizeof(sort_progress)));
    kernel_call fill = shard_begin_call(self, piece);
    pass_runs(&fill, job);
    return run_on_runs(&fill, job);
}

static clhist_status scan_starts(const sorting *job, uint64_t row_count) {
    shard *self = job->owner;
    kernel_call scan = {shard_kernel(self, SCAN_ROWS)};
    pass_buffer(&scan, &self->work[STARTS]);
    pass_32(&scan, job->runs);
    return call_run(&scan, self->queue, row_count, self->plan.group);
}

/* Bits that are the same in all keys need no pass, but the first pass also closes the gaps. */
static clhist_status sort_by_bits(sorting *job, uint64_t varying) {
    const device_buffer *work = job->owner->work;
    uint64_t digits = UINT64_C(1) << job->owner->plan.sizes[DIGIT_BITS];
    for (bool is_first = true; is_first || varying; is_first = false) {
        int shift = varying ? __builtin_ctzll(varying) : 0;
        varying &= ~((digits - 1) << shift);
        kernel_call passes[] = {begin_runs(job, COUNT_DIGITS), begin_runs(job, MOVE_KEYS)};
        for (int p = 0; p < 2; p++) {
            pass_buffer(&passes[p], &work[STARTS]);
            pass_32(&passes[p], (uint64_t)shift);
            pass_32(&passes[p], is_first);
        }
        job->side = !job->side;
        pass_buffer(&passes[1], &work[KEYS + job->side]);
        pass_buffer(&passes[1], &work[ORIGINS + job->side]);
        TRY(run_on_runs(&passes[0], job));
        TRY(scan_starts(job, digits));
        TRY(run_on_runs(&passes[1], job));
    }
    return CLHIST_OK;
}

static clhist_status reduce_runs(const sorting *job, const rows *piece) {
    shard *self = job->owner;
    kernel_call reduce = {shard_kernel(self, REDUCE_RUNS)};
    pass_rows(&reduce, piece);
    pass_runs(&reduce, job);
    pass_buffer(&reduce, &self->work[STARTS]);
    pass_buffer(&reduce, &self->state);
    pass_bytes(&reduce, &self->layout, sizeof self->layout);
    return run_on_runs(&reduce, job);
}

static clhist_status launch_dense_sort(shard *self, const rows *piece) {
    uint64_t cells = self->task.shape->cells;
    sorting job;
    TRY(shard_open_state(self, cells));
    TRY(make_keys(self, piece, &job));
    shard_took_rows(self, piece->count);
    TRY(sort_by_bits(&job, (UINT64_C(1) << bit_length(cells - 1)) - 1));
    if (!schema_counts_only(self->task.shape))
        return reduce_runs(&job, piece);
    kernel_call search = begin_runs(&job, FIND_CELLS);
    pass_buffer(&search, &self->state);
    pass_32(&search, cells);
    return call_run(&search, self->queue, divide_up(cells, self->plan.group * CELLS_PER_ITEM),
                    self->plan.group);
}

static clhist_status sort_and_count_cells(shard *self, const rows *piece, sorting *job,
                                          uint32_t *cells) {
    TRY(shard_open_state(self, 0));
    TRY(make_keys(self, piece, job));
    sort_progress progress;
    TRY(buffer_read(self->queue, &self->work[PROGRESS], 0, sizeof progress, &progress));
    TRY(sort_by_bits(job, (uint64_t)(progress.ones[1] & progress.zeros[1]) << 32 |
                              (progress.ones[0] & progress.zeros[0])));
    kernel_call count = begin_runs(job, FIND_CELLS);
    pass_buffer(&count, &self->work[STARTS]);
    TRY(run_on_runs(&count, job));
    TRY(scan_starts(job, 1));
    return buffer_read(self->queue, &self->work[STARTS], job->runs * 4, sizeof *cells, cells);
}

/* The totals and then the cells go to the host, since their number is known only in between. The
 * rows count as taken once their cells have room, so that until then fewer can be tried. */
static clhist_status launch_sparse_sort(shard *self, const rows *piece) {
    sorting job;
    uint32_t cells = 0;
    device_buffer larger = {0};
    clhist_status status = sort_and_count_cells(self, piece, &job, &cells);
    if (status == CLHIST_OK && state_bytes(self, cells) > self->state.bytes)
        status = buffer_reserve(self->queue, &larger, state_bytes(self, cells));
    if (status != CLHIST_OK) {
        self->is_cleared = false;
        return status;
    }
    shard_took_rows(self, piece->count);
    status = shard_collect(self);
    if (larger.memory) {
        buffer_free(self->queue, &self->state);
        self->state = larger;
    }
    TRY(status);
    TRY(shard_open_state(self, cells));
    TRY(reduce_runs(&job, piece));
    return shard_collect(self);
}

/* The buffers are as large as the cells, whose own sorting is still to come. */
static void free_buffers(shard *self) {
    shard_free_work(self);
    buffer_free(self->queue, &self->state);
}

#define SORT_KERNELS "fill_cells", "count_digits", "scan_rows", "move_keys", "reduce_runs"

static const strategy sparse_sort = {
    .files = "strategies/sort.cl",
    .kernels = {SORT_KERNELS, "count_cells"},
    .size_names = {"DIGIT_BITS"},
    .launcher = &(const launcher){launch_sparse_sort, .drained = free_buffers},
};

const strategy sort_strategy = {
    .name = "sort",
    .summary = "a radix sort, then a search or a reduction by key",
    .plan = plan_sort,
    .files = "strategies/sort.cl",
    .kernels = {SORT_KERNELS, "search_ends"},
    .size_names = {"DIGIT_BITS"},
    .launcher = &(const launcher){launch_dense_sort},
};
