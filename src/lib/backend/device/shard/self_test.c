/* Row totals show a kernel that loses or repeats counts, but not one that does so to sums. So each
 * new program first fills a small histogram that it also fits, and must agree with serial C. */
#include <math.h>
#include <stdlib.h>

#include "backend/device/shard/state.h"
#include "backend/serial/serial.h"
#include "core/error.h"
#include "core/util.h"
#include "plan/even_guides.h"

enum {
    MOST_BINS = 7,
    AXES_WITH_BINS = 2,
    LARGEST_SAMPLE = 13,
    ODD_ROWS = 37,
    COLUMN_ALIGNMENT = 128
};

/* Everything starts zeroed, and is freed at the end. */
typedef struct trial {
    schema shape;
    guides guides;
    shard part;
    rows batch;
    char *host;
    uint64_t bytes;
    device_buffer input;
    store expected, found;
} trial;

/* ---- A histogram with no more cells than the real one ---- */

static clhist_status shrink_schema(const schema *real, schema *small) {
    clhist_axis axes[CLHIST_MAX_RANK];
    for (uint32_t a = 0; a < real->rank; a++) {
        uint64_t bins = MIN(real->axes[a].bins, a < AXES_WITH_BINS ? MOST_BINS : 1);
        axes[a] = schema_is_distinct(real)
                      ? (clhist_axis){CLHIST_AXIS_DISTINCT}
                      : (clhist_axis){CLHIST_AXIS_REGULAR, bins, -0.5, (double)bins - 0.5};
    }
    clhist_histogram_options options = schema_options(real);
    options.axes = axes;
    return schema_create(&options, small);
}

/* Only what the kernels take as arguments may change. */
static plan shrink_plan(const plan *real, const schema *small) {
    plan shrunk = *real;
    if (!real->by_value)
        shrunk.cell_count = small->cells;
    if (real->slices > 1)
        shrunk.slices = divide_up(shrunk.cell_count, divide_up(real->cell_count, real->slices));
    shrunk.group_rows = MIN(real->group_rows, real->tile_rows);
    return shrunk;
}

/* ---- Small whole numbers, whose sums are exact in any order ---- */

static uint64_t sample_for(const schema *shape, int c, uint64_t row) {
    if (c == COLUMN_MASK || c == COLUMN_ABSENT)
        return c == COLUMN_MASK ? row % 11 != 0 : row % 17 == 0;
    if (c >= COLUMN_WEIGHT || schema_is_distinct(shape))
        return (row + (uint64_t)c) % LARGEST_SAMPLE + 1;
    /* A few rows are outside. */
    return row % 19 == 0 ? MOST_BINS : row / (uint64_t)(c + 1) % shape->axes[c].bins;
}

static void store_sample(char *address, clhist_type type, uint64_t sample) {
    uint64_t bits = type_is_float(type) ? bits_of((double)sample, type == CLHIST_F64) : sample;
    if (type == CLHIST_BF16)
        bits >>= 16;
    else if (type == CLHIST_F16 && sample)
        bits = (bits - (112 << 23)) >> 13;
    memcpy(address, &bits, clhist_type_size(type));
}

/* Packed columns suit every layout but the interleaved one. Gives their bytes. */
static uint64_t lay_out_rows(const schema *shape, const batch_form *form, rows *batch) {
    uint64_t bytes = 0;
    for (int c = 0; c < MAX_COLUMNS; c++) {
        column *each = &batch->columns[c];
        int64_t size = (int64_t)clhist_type_size(form->types[c]);
        if (form->layouts[c] >= LAYOUT_QUOTIENT) {
            uint64_t bins = MAX(shape->axes[c].bins, 1);
            uint64_t run = form->layouts[c] == LAYOUT_QUOTIENT ? divide_up(batch->count, bins) : 1;
            *each = (column){.stride = 1, .type = form->types[c], .divisor = run, .modulus = bins};
            continue;
        }
        *each = form->layouts[c] == LAYOUT_INTERLEAVED
                    ? (column){.offset = c * size, .stride = shape->rank * size}
                    : (column){.offset = (int64_t)bytes, .stride = size};
        each->type = form->types[c];
        bytes += round_up(batch->count * (uint64_t)size, COLUMN_ALIGNMENT);
    }
    return bytes;
}

/* Two groups get a whole tile each, and some rows are left over. */
static clhist_status make_rows(trial *test) {
    rows *batch = &test->batch;
    batch->count = 2 * test->part.plan.tile_rows + ODD_ROWS;
    test->bytes = lay_out_rows(&test->shape, &test->part.task.form, batch);
    const batch_form *form = &test->part.task.form;
    if (form->goes_across)
        batch->across =
            (clhist_across){form->across_axis, test->shape.axes[form->across_axis].bins};
    test->host = calloc(test->bytes + 1, 1);
    if (!test->host)
        return OUT_OF_MEMORY("testing a program");
    for (int c = 0; c < MAX_COLUMNS; c++) {
        column *each = &batch->columns[c];
        each->base = test->host;
        for (uint64_t r = 0; r < batch->count && column_has_memory(each); r++)
            store_sample(test->host + each->offset + (int64_t)r * each->stride, each->type,
                         sample_for(&test->shape, c, r));
    }
    return CLHIST_OK;
}

/* ---- The two fills ---- */

static clhist_status fill_with_kernels(trial *test) {
    shard *part = &test->part;
    problem *task = &part->task;
    TRY(guides_create(&test->shape, task->form.types, shard_tuning(part), &task->guides,
                      &test->guides));
    task->guides = test->guides.summary;
    TRY(upload_guides(part->queue, task, part->plan.by_value, &test->guides, &part->guides));
    bracket magnitudes = {1, LARGEST_SAMPLE};
    if (part->plan.exact_sums)
        TRY(shard_cover_magnitudes(part, magnitudes, magnitudes));
    TRY(buffer_copy_of(part->queue, &test->input, test->host, test->bytes));
    rows uploaded = test->batch;
    rows_move(&uploaded, part->queue->link->driver->memory, test->input.memory);
    while (part->rows_taken < uploaded.count) {
        uint64_t left = uploaded.count - part->rows_taken;
        rows piece = rows_slice(&uploaded, part->rows_taken, MIN(left, part->plan.launch_rows));
        TRY(part->plan.runner->launcher->launch(part, &piece));
    }
    TRY(shard_drain(part, &test->found));
    return store_settle(&test->found);
}

static bool have_same_cells(const store *first, const store *second) {
    if (first->count != second->count ||
        memcmp(&first->totals, &second->totals, sizeof first->totals) != 0)
        return false;
    for (uint64_t i = 0; i < first->count; i++) {
        if (first->sparse && first->keys[i] != second->keys[i])
            return false;
        for (uint32_t p = 0; p < first->accumulator_count; p++) {
            double one = accumulator_value(&first->accumulators[p], i);
            double other = accumulator_value(&second->accumulators[p], i);
            if (one != other && !(isnan(one) && isnan(other)))
                return false;
        }
    }
    return true;
}

static clhist_status run_trial(trial *test) {
    TRY(schema_list_edges(&test->shape));
    TRY(make_rows(test));
    TRY(serial_fill(&test->expected, &test->shape, &test->batch));
    TRY(store_settle(&test->expected));
    TRY(fill_with_kernels(test));
    if (have_same_cells(&test->expected, &test->found))
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_DEVICE,
                "the %s kernels on %s gave wrong cells in a test against serial C, so its driver "
                "or hardware is faulty; use another device",
                test->part.plan.strategy->name, test->part.task.traits->info.name);
}

static clhist_status test_on_queue(device *owner, const work_queue *queue, const problem *task,
                                   const plan *chosen, const kernel_set *program) {
    trial test = {0};
    TRY(shrink_schema(task->shape, &test.shape));
    shard_init(&test.part, owner, queue, &test.shape);
    test.part.task = *task;
    test.part.task.shape = &test.shape;
    test.part.plan = shrink_plan(chosen, &test.shape);
    test.part.program = *program;
    store_init(&test.expected, &test.shape);
    store_init(&test.found, &test.shape);
    clhist_status status = run_trial(&test);
    /* The kernels go on to another queue, and none may still be running on this one. */
    if (status != CLHIST_OK)
        ON_QUEUE(finish, queue);
    store_free(&test.expected);
    store_free(&test.found);
    buffer_free(queue, &test.input);
    shard_free_memory(&test.part);
    free(test.host);
    free(test.guides.tables);
    schema_free(&test.shape);
    return status;
}

/* The device's own queue may be held up by events that the caller has yet to set. */
clhist_status self_test(device *owner, const problem *task, const plan *chosen,
                        const kernel_set *program) {
    work_queue queue = {&owner->link};
    TRY(ON_LINK(create_queue, queue.link, &queue.native));
    clhist_status status = test_on_queue(owner, &queue, task, chosen, program);
    ON_QUEUE(release_queue, &queue);
    return status;
}
