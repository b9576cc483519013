/* See cl/results/write.cl and edges.cl. */
#include "backend/device/shard/output.h"

#include "backend/device/shard/state.h"
#include "core/error.h"
#include "core/util.h"
#include "plan/even_guides.h"

enum {
    LARGEST_GROUP = 256,
    GPU_CELLS_PER_ITEM = 4,
    CPU_CELLS_PER_ITEM = 1 << 14,
    MOST_LIMBS_ON_A_BUDGET = 32 /* a deviation loops over pairs of them */
};

typedef struct writer {
    const char *files, *kernel;
    clhist_status (*test)(void *state, const kernel_set *made); /* gets a `test_setting` */
} writer;

typedef struct test_setting {
    device *owner;
    uint64_t group;
} test_setting;

static kernel_call call_on_cells(const device_buffer *state, const cell_layout *placing,
                                 uint64_t cells, const cell_reading *how, driver_memory *memory,
                                 uint64_t offset) {
    kernel_call write = {0};
    pass_buffer(&write, state);
    pass_bytes(&write, placing, sizeof *placing);
    pass_32(&write, cells);
    pass_bytes(&write, how, sizeof *how);
    pass_memory(&write, memory);
    pass_64(&write, offset / sizeof(uint64_t));
    return write;
}

/* ---- A test of a new program, since no total would show its faults ---- */

enum {
    TEST_CELLS = 2,
    TEST_LIMBS = 3,
    TEST_READINGS = 3
};

/* Each cell is three exact sums, whose last limb is worth 1. */
static const struct {
    state_header header;
    int32_t sums[TEST_CELLS][3][1 + TEST_LIMBS];
} test_state = {.sums = {{{0, 5, -7, 3}, {0, 11, -2000000001, 0}, {0, -1, 77, 9}},
                         {{0, 0, 0, -2}, {0, -3, 123456789, 1}, {0, 1, 0, -40}}}};

static clhist_status read_test_state(const test_setting *setting, const work_queue *queue,
                                     driver_kernel *kernel, device_buffer *buffers,
                                     double found[TEST_READINGS][TEST_CELLS]) {
    static const cell_layout placing = {
        12, {0, 4, 8}, {-2, -2, -2}, {TEST_LIMBS, TEST_LIMBS, TEST_LIMBS}};
    TRY(buffer_copy_of(queue, &buffers[0], &test_state, sizeof test_state));
    TRY(buffer_reserve(queue, &buffers[1], TEST_READINGS * sizeof *found));
    for (uint32_t r = 0; r < TEST_READINGS; r++) {
        cell_reading how = {{HOLDS_EXACT_SUM, HOLDS_EXACT_SUM, HOLDS_EXACT_SUM},
                            READS_NUMBER + r,
                            .which = 1,
                            .is_exact = true};
        kernel_call write = call_on_cells(&buffers[0], &placing, TEST_CELLS, &how,
                                          buffers[1].memory, r * sizeof *found);
        write.kernel = kernel;
        TRY(call_run(&write, queue, 1, setting->group));
    }
    return buffer_read(queue, &buffers[1], 0, TEST_READINGS * sizeof *found, found);
}

/* Another processor's long double may change the last bit. */
static bool host_agrees(double found[TEST_READINGS][TEST_CELLS], int cell) {
    exact_sum sums[3];
    for (int p = 0; p < 3; p++)
        sums[p] = (exact_sum){test_state.sums[cell][p], {-2, TEST_LIMBS}};
    const double right[] = {exact_round(sums[1]), exact_mean(sums[0], sums[1]),
                            exact_deviation(sums[0], sums[1], sums[2])};
    for (int r = 0; r < TEST_READINGS; r++)
        if (!(fabs(found[r][cell] - right[r]) <= 0x1p-52 * fabs(right[r])))
            return false;
    return true;
}

/* The device's own queue may be held up by events that the caller has yet to set. */
static clhist_status test_cell_writer(void *state, const kernel_set *made) {
    const test_setting *setting = state;
    work_queue queue = {&setting->owner->link};
    device_buffer buffers[2] = {0};
    double found[TEST_READINGS][TEST_CELLS];
    TRY(ON_LINK(create_queue, queue.link, &queue.native));
    clhist_status status = read_test_state(setting, &queue, made->kernels[0], buffers, found);
    buffer_free(&queue, &buffers[0]);
    buffer_free(&queue, &buffers[1]);
    ON_QUEUE(release_queue, &queue);
    TRY(status);
    if (host_agrees(found, 0) && host_agrees(found, 1))
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_DEVICE,
                "the kernel that writes results on %s failed a test, so its driver or hardware is "
                "faulty; read them on the host",
                queue.link->traits.info.name);
}

/* ---- Running ---- */

static const writer cell_writer = {"common/rounding.cl results/exact_sums.cl results/write.cl",
                                   "write_cells", test_cell_writer};
static const writer edge_writer = {"common/even_edges.cl results/edges.cl", "write_edges"};

/* Runs a kernel, whose arguments are set, on this many cells. */
static clhist_status run_writer(device *self, const writer *kind, kernel_call *call,
                                uint64_t cells) {
    const tuning *tuned = &self->link.traits.tuned;
    test_setting setting = {self};
    kernel_request request = {.may_build = true, .test = kind->test, .state = &setting};
    kernel_set program = {.smaller_group = MIN(tuned->group, LARGEST_GROUP)};
    uint64_t group;
    do {
        setting.group = group = program.smaller_group;
        spec_for_results(&self->link.traits, kind->files, (const char *[]){kind->kernel, NULL},
                         group, &request.spec);
        TRY(kernels_create(&self->programs, &request, &program));
    } while (program.smaller_group);
    uint64_t per_item = tuned->cpu_like ? CPU_CELLS_PER_ITEM : GPU_CELLS_PER_ITEM;
    call->kernel = program.kernels[0];
    clhist_status status = call_run(call, &self->queue, divide_up(cells, group * per_item), group);
    kernels_release(&self->link, &program);
    return status;
}

/* ---- Cells ---- */

static bool divides(const schema *shape) {
    return shape->statistic == CLHIST_STATISTIC_MEAN || shape->statistic == CLHIST_STATISTIC_STD;
}

static bool can_write_values(const shard *self) {
    const schema *shape = self->task.shape;
    const tuning *tuned = shard_tuning(self);
    if (shape->statistic == CLHIST_STATISTIC_STD)
        return !tuned->loop_budget || self->layout.words <= MOST_LIMBS_ON_A_BUDGET;
    return !divides(shape) || schema_sums_exactly(shape) || tuned->fp64;
}

bool shard_can_write(const shard *self, cell_output what) {
    const schema *shape = self->task.shape;
    switch (what) {
    case OUTPUT_COUNTS:
        return schema_counts_only(shape);
    case OUTPUT_VALUES:
        return can_write_values(self);
    case OUTPUT_VARIANCES:
        return !shape->statistic && (!shape->weighted || shape->variance);
    default:
        return shape->sparse && schema_is_distinct(shape) == (what == OUTPUT_DISTINCT);
    }
}

static uint32_t holding_of(const shard *self, accumulator_kind kind) {
    if (accumulator_is_sum(kind))
        return self->plan.exact_sums ? HOLDS_EXACT_SUM : HOLDS_DOUBLE;
    return kind == ACCUMULATOR_COUNT ? HOLDS_COUNT
           : kind == ACCUMULATOR_MIN ? HOLDS_MINIMUM
                                     : HOLDS_MAXIMUM;
}

static cell_reading reading_for(const shard *self, cell_output what) {
    const schema *shape = self->task.shape;
    cell_reading how = {.reads = READS_NUMBER,
                        .is_exact = schema_sums_exactly(shape),
                        .expected_rows = self->state_rows};
    for (uint32_t p = 0; p < shape->accumulator_count; p++)
        how.holds[p] = holding_of(self, shape->accumulators[p]);
    if (what == OUTPUT_COUNTS || what == OUTPUT_KEYS) {
        how.reads = READS_WORD;
        how.which = what == OUTPUT_COUNTS ? self->layout.offsets[0] : 0;
    } else if (what == OUTPUT_DISTINCT) {
        how.reads = READS_DISTINCT;
        how.which = self->task.form.types[0];
    } else if (what == OUTPUT_VARIANCES) {
        how.which = shape->weighted;
    } else if (divides(shape)) {
        how.reads = shape->statistic == CLHIST_STATISTIC_MEAN ? READS_MEAN : READS_DEVIATION;
    }
    return how;
}

clhist_status shard_write_cells(shard *self, cell_output what, driver_memory *memory,
                                uint64_t offset) {
    TRY(shard_settle(self));
    if (self->state_cells == 0)
        return CLHIST_OK;
    cell_reading how = reading_for(self, what);
    kernel_call write =
        call_on_cells(&self->state, &self->layout, self->state_cells, &how, memory, offset);
    return run_writer(self->device, &cell_writer, &write, self->state_cells);
}

/* ---- Edges ---- */

bool device_can_write_edges(const device *self, const grid_axis *axis, clhist_type type) {
    const device_traits *traits = &self->link.traits;
    return device_formula(axis, &traits->tuned) != EDGES_LISTED &&
           (type == CLHIST_F64 || axis->even.rounds_sum || traits->tuned.subnormals);
}

clhist_status device_write_edges(device *self, const grid_axis *axis, clhist_type type,
                                 driver_memory *memory, uint64_t offset) {
    kernel_call write = {0};
    pass_bytes(&write, &axis->even.first, sizeof(double));
    pass_bytes(&write, &axis->even.step, sizeof(double));
    pass_bytes(&write, &axis->even.last, sizeof(double));
    pass_32(&write, device_formula(axis, &self->link.traits.tuned));
    pass_32(&write, axis->bins);
    pass_32(&write, type == CLHIST_F32);
    pass_memory(&write, memory);
    pass_64(&write, offset / clhist_type_size(type));
    return run_writer(self, &edge_writer, &write, axis->bins + 1);
}
