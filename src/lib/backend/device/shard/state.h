/* A shard's insides, for the files of this folder and for the strategies that launch on it. */
#ifndef CLHIST_DEVICE_SHARD_STATE_H
#define CLHIST_DEVICE_SHARD_STATE_H

#include "backend/device/program/call.h"
#include "backend/device/shard/shard.h"
#include "plan/sums.h"

enum {
    MAX_WORK_BUFFERS = 6,
    MAX_OWN_NUMBERS = 4
};

/* A buffer that no kernel would read is not made. */
typedef struct device_guides {
    axis_guide as_arguments[MOST_GUIDES_AS_ARGUMENTS];
    device_buffer axes, tables;
} device_guides;

struct shard {
    device *device;
    const work_queue *queue;
    const strategy *forced;

    /* What the kernels were built for. The plan has no strategy until the first fill. */
    problem task;
    plan plan;
    bool is_outgrown; /* the task has changed, so the next launch plans again */
    bool sorts_once;  /* `rows_rarely_repeat` is known of the next launch alone */
    kernel_set program;
    device_guides guides;

    /* The header and the cells, which count as empty until they are cleared. */
    device_buffer state;
    bool is_cleared;
    bool is_list; /* a sparse state has only filled cells, by ascending key */
    uint64_t state_cells;
    uint64_t state_rows;
    uint64_t filled_cells; /* of a sparse state, if its launcher leaves any there */
    window windows[MAX_ACCUMULATORS];
    cell_layout layout;
    uint32_t tickets;
    /* A small dense state has a twin, which the next launch clears for after the next reset.
     * A shard that ends leaves it to the device, for the next shard that begins. */
    device_buffer spare;
    uint64_t spare_bytes, spare_bytes_cleared;
    bool is_roomy; /* counted in the device's `roomy_shards` */

    /* The launcher's own. Another launcher finds both empty, and a reset zeroes the numbers. */
    device_buffer work[MAX_WORK_BUFFERS];
    uint64_t own[MAX_OWN_NUMBERS];

    /* Cells that were taken off the device to make room. */
    store held;
    uint64_t rows_pending, rows_taken;
    clhist_profile times;
};

/* How a strategy's kernels are run. All but the first may be NULL. */
typedef struct launcher {
    /* Takes some or all of the piece's rows, and counts those with shard_took_rows() as soon as a
     * kernel has them. After a failure before that, the cells are as they were. */
    clhist_status (*launch)(shard *self, const rows *piece);
    /* Brings the cells in the state up to date. */
    clhist_status (*settle)(shard *self);
    /* Follows the moving of all cells to the host. */
    void (*drained)(shard *self);
    bool takes_lists; /* it can go on from a list that another launcher made */
} launcher;

/* For a strategy whose one kernel takes FILL_PARAMETERS, and then in the second the slices. */
extern const launcher plain_launcher, sliced_launcher;

/* ---- For launchers ---- */

static inline const tuning *shard_tuning(const shard *self) {
    return &self->task.traits->tuned;
}

static inline driver_kernel *shard_kernel(const shard *self, int index) {
    return self->program.kernels[index];
}

/* A kernel needs some buffer even for an argument that it does not read. */
static inline const device_buffer *shard_tables(const shard *self) {
    return self->guides.tables.memory ? &self->guides.tables : &self->state;
}

/* The type whose keys a sparse state holds, or 0 if those are places in a grid. */
static inline clhist_type shard_key_type(const shard *self) {
    return schema_is_distinct(self->task.shape) ? type_as_loaded(self->task.form.types[0]) : 0;
}

static inline uint64_t state_bytes(const shard *self, uint64_t cells) {
    return sizeof(state_header) + cells * self->layout.words * sizeof(uint32_t);
}

/* Gives the state this many empty cells, unless it is in use already. */
clhist_status shard_open_state(shard *self, uint64_t cells);

/* A call of fill_cells with FILL_PARAMETERS set, and the groups that are worth launching. */
kernel_call shard_begin_call(const shard *self, const rows *piece);
uint64_t shard_groups_for(const shard *self, uint64_t row_count);
void shard_took_rows(shard *self, uint64_t count);

/* Moves the state to `held`. After a failure, it is still all on the device. */
clhist_status shard_collect(shard *self);

void shard_free_work(shard *self);

/* Replaces a sparse state with a list of its cells, which has the same header. */
void shard_adopt_list(shard *self, device_buffer list, uint64_t cells);

/* ---- For this folder ---- */

void shard_init(shard *self, device *owner, const work_queue *queue, const schema *shape);
/* All but the kernels. */
void shard_free_memory(shard *self);
clhist_status shard_settle(shard *self);
/* Exchanges the shard's spare state with the device's. */
void shard_swap_spare(shard *self);

/* Makes the guides' buffers. With `by_value`, it first maps the values. */
clhist_status upload_guides(const work_queue *queue, const problem *task, bool by_value,
                            guides *made, device_guides *uploaded);
void free_guides(const work_queue *queue, device_guides *uploaded);

/* Both widen the windows of exact sums if they must: for weights and values of these magnitudes,
 * and for these rows. */
clhist_status shard_cover_magnitudes(shard *self, bracket weights, bracket values);
clhist_status shard_cover_rows(shard *self, const rows *piece);

/* Runs a new program on known rows, on a queue of its own, and compares with serial C. */
clhist_status self_test(device *owner, const problem *task, const plan *chosen,
                        const kernel_set *program);

#endif
