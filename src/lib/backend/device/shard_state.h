/* A shard's insides, for the files that launch kernels on it and read it back. */
#ifndef CLHIST_DEVICE_SHARD_STATE_H
#define CLHIST_DEVICE_SHARD_STATE_H

#include "backend/device/program.h"
#include "backend/device/shard.h"
#include "plan/sums.h"

enum {
    MAX_KERNELS = 7,
    MAX_WORK_BUFFERS = 7
};

struct shard {
    device *device;
    const strategy *method;

    /* What the kernels were built for. The plan has no strategy until the first fill. */
    problem task;
    plan plan;
    cl_kernel kernels[MAX_KERNELS]; /* in the order of the launcher's names */
    scratch guides, tables;

    /* The header and the cells, which count as empty until they are cleared. */
    scratch state;
    bool is_cleared;
    uint64_t state_cells;
    uint64_t state_rows;
    window windows[MAX_ACCUMULATORS];
    cell_layout layout;
    uint32_t tickets;
    /* A small dense state has a twin, which the next launch clears for after the next reset. */
    scratch spare;
    uint64_t spare_bytes, spare_bytes_cleared;

    /* Belongs to the plan's launcher. */
    scratch work[MAX_WORK_BUFFERS];
    uint64_t tables_in_use, unfolded_rows;
    uint64_t slot_count;

    /* Cells that were taken off the device to make room. */
    store held;
    uint64_t rows_pending, rows_taken;
    clhist_profile times;
};

/* How a family's kernels are run. */
typedef struct launcher {
    /* Takes some or all of the piece's rows, and counts those with shard_took_rows() as soon as a
     * kernel has them. After a failure before that, the cells are as they were. */
    clhist_status (*launch)(shard *self, const rows *piece);
    /* Brings the cells in the state up to date. May be NULL. */
    clhist_status (*settle)(shard *self);
    const char *kernels[MAX_KERNELS];
} launcher;

extern const launcher direct_launcher, partition_launcher, private_launcher, sort_launcher,
    sparse_sort_launcher, hash_launcher;

clhist_status shard_settle(shard *self);
void shard_free_work(shard *self);
void shard_took_rows(shard *self, uint64_t count);

static inline uint64_t state_bytes(const shard *self, uint64_t cells) {
    return sizeof(state_header) + cells * self->layout.words * sizeof(uint32_t);
}

/* Gives the state this many empty cells, unless it is in use already. */
clhist_status shard_open_state(shard *self, uint64_t cells);

/* A call of fill_cells with FILL_PARAMETERS set, and the groups that are worth launching. */
call shard_begin_call(const shard *self, const rows *piece);
uint64_t shard_groups_for(const shard *self, uint64_t row_count);

/* Moves the state to `held`. After a failure, it is still all on the device. */
clhist_status shard_collect(shard *self);

#endif
