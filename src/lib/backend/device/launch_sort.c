/* Launching the radix sort, and what follows it. See cl/sort.cl. */
#include "backend/device/shard_state.h"
#include "core/error.h"
#include "core/util.h"

enum {
    MAKE_KEYS,
    COUNT_DIGITS,
    SCAN_ROWS,
    MOVE_KEYS,
    REDUCE_RUNS,
    FIND_CELLS
};
enum {
    PROGRESS,
    LENGTHS,
    STARTS,
    KEYS,
    ORIGINS = KEYS + 2
};

/* Searching a cell takes two loops of up to 31 steps. */
enum {
    CELLS_PER_ITEM = 256
};

typedef struct sorting {
    shard *owner;
    uint64_t groups, runs, run_rows;
    int side; /* which of the two buffers holds the keys */
} sorting;

static void pass_runs(call *pending, const sorting *job) {
    const scratch *work = job->owner->work;
    pass_buffer(pending, work[PROGRESS].memory);
    pass_buffer(pending, work[LENGTHS].memory);
    pass_32(pending, job->run_rows);
    pass_buffer(pending, work[KEYS + job->side].memory);
    pass_buffer(pending, work[ORIGINS + job->side].memory);
}

static call begin_runs(const sorting *job, int kernel) {
    call pending = {job->owner->kernels[kernel]};
    pass_runs(&pending, job);
    return pending;
}

static clhist_status run_on_runs(const call *pending, const sorting *job) {
    return call_run(pending, job->owner->device, job->groups, job->owner->plan.group);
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
                                        (job->runs + 1) * 4 << self->plan.digit_bits,
                                        key_bytes,
                                        key_bytes,
                                        origin_bytes,
                                        origin_bytes};
    for (int w = 0; w < MAX_WORK_BUFFERS; w++)
        TRY(scratch_reserve(self->device, &self->work[w], bytes[w]));
    TRY(device_clear(self->device, self->work[PROGRESS].memory, sizeof(sort_progress)));
    call fill = shard_begin_call(self, piece);
    pass_runs(&fill, job);
    return run_on_runs(&fill, job);
}

static clhist_status scan_starts(const sorting *job, uint64_t row_count) {
    shard *self = job->owner;
    call scan = {self->kernels[SCAN_ROWS]};
    pass_buffer(&scan, self->work[STARTS].memory);
    pass_32(&scan, job->runs);
    return call_run(&scan, self->device, row_count, self->plan.group);
}

/* Bits that are the same in all keys need no pass, but the first pass also closes the gaps. */
static clhist_status sort_by_bits(sorting *job, uint64_t varying) {
    const scratch *work = job->owner->work;
    uint64_t digits = UINT64_C(1) << job->owner->plan.digit_bits;
    for (bool is_first = true; is_first || varying; is_first = false) {
        int shift = varying ? __builtin_ctzll(varying) : 0;
        varying &= ~((digits - 1) << shift);
        call passes[] = {begin_runs(job, COUNT_DIGITS), begin_runs(job, MOVE_KEYS)};
        for (int p = 0; p < 2; p++) {
            pass_buffer(&passes[p], work[STARTS].memory);
            pass_32(&passes[p], (uint64_t)shift);
            pass_32(&passes[p], is_first);
        }
        job->side = !job->side;
        pass_buffer(&passes[1], work[KEYS + job->side].memory);
        pass_buffer(&passes[1], work[ORIGINS + job->side].memory);
        TRY(run_on_runs(&passes[0], job));
        TRY(scan_starts(job, digits));
        TRY(run_on_runs(&passes[1], job));
    }
    return CLHIST_OK;
}

static clhist_status reduce_runs(const sorting *job, const rows *piece) {
    shard *self = job->owner;
    call reduce = {self->kernels[REDUCE_RUNS]};
    pass_rows(&reduce, piece);
    pass_runs(&reduce, job);
    pass_buffer(&reduce, self->work[STARTS].memory);
    pass_buffer(&reduce, self->state.memory);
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
    call search = begin_runs(&job, FIND_CELLS);
    pass_buffer(&search, self->state.memory);
    pass_32(&search, cells);
    return call_run(&search, self->device, divide_up(cells, self->plan.group * CELLS_PER_ITEM),
                    self->plan.group);
}

static clhist_status sort_and_count_cells(shard *self, const rows *piece, sorting *job,
                                          uint32_t *cells) {
    TRY(shard_open_state(self, 0));
    TRY(make_keys(self, piece, job));
    sort_progress progress;
    TRY(device_read(self->device, self->work[PROGRESS].memory, 0, sizeof progress, &progress));
    TRY(sort_by_bits(job, (uint64_t)(progress.ones[1] & progress.zeros[1]) << 32 |
                              (progress.ones[0] & progress.zeros[0])));
    call count = begin_runs(job, FIND_CELLS);
    pass_buffer(&count, self->work[STARTS].memory);
    TRY(run_on_runs(&count, job));
    TRY(scan_starts(job, 1));
    return device_read(self->device, self->work[STARTS].memory, job->runs * 4, sizeof *cells,
                       cells);
}

/* The totals and then the cells go to the host, since their number is known only in between. The
 * rows count as taken once their cells have room, so that until then fewer can be tried. */
static clhist_status launch_sparse_sort(shard *self, const rows *piece) {
    sorting job;
    uint32_t cells = 0;
    scratch larger = {0};
    clhist_status status = sort_and_count_cells(self, piece, &job, &cells);
    if (status == CLHIST_OK && state_bytes(self, cells) > self->state.bytes)
        status = scratch_reserve(self->device, &larger, state_bytes(self, cells));
    if (status != CLHIST_OK) {
        self->is_cleared = false;
        return status;
    }
    shard_took_rows(self, piece->count);
    status = shard_collect(self);
    if (larger.memory) {
        scratch_free(&self->state);
        self->state = larger;
    }
    TRY(status);
    TRY(shard_open_state(self, cells));
    TRY(reduce_runs(&job, piece));
    return shard_collect(self);
}

#define SORT_KERNELS "fill_cells", "count_digits", "scan_rows", "move_keys", "reduce_runs"
const launcher sort_launcher = {launch_dense_sort, NULL, {SORT_KERNELS, "search_ends"}};
const launcher sparse_sort_launcher = {launch_sparse_sort, NULL, {SORT_KERNELS, "count_cells"}};
