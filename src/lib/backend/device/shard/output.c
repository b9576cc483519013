/* See cl/results/write.cl. */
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

/* Runs a kernel, whose arguments are set, on this many cells. */
static clhist_status run_writer(device *self, const char *name, kernel_call *call, uint64_t cells) {
    const tuning *tuned = &self->link.traits.tuned;
    kernel_request request = {.may_build = true};
    kernel_set program = {.smaller_group = MIN(tuned->group, LARGEST_GROUP)};
    uint64_t group;
    do {
        group = program.smaller_group;
        spec_for_results(
            &self->link.traits,
            "common/rounding.cl common/even_edges.cl results/exact_sums.cl results/write.cl",
            (const char *[]){name, NULL}, group, &request.spec);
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
    kernel_call write = {0};
    pass_buffer(&write, &self->state);
    pass_bytes(&write, &self->layout, sizeof self->layout);
    pass_32(&write, self->state_cells);
    pass_bytes(&write, &how, sizeof how);
    pass_memory(&write, memory);
    pass_64(&write, offset / sizeof(uint64_t));
    return run_writer(self->device, "write_cells", &write, self->state_cells);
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
    return run_writer(self, "write_edges", &write, axis->bins + 1);
}
