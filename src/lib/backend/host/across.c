#include "backend/host/across.h"

#include "core/util.h"

static const loose_double *load_weights(const column *source, uint64_t first, size_t count,
                                        double *buffer) {
    if (source->type == CLHIST_F64 && source->stride == sizeof(double))
        return (const loose_double *)column_address(source, first);
    if (source->type == CLHIST_F32 && source->stride == sizeof(float)) {
        const loose_float *narrow = (const loose_float *)column_address(source, first);
        for (size_t i = 0; i < count; i++)
            buffer[i] = narrow[i];
        return buffer;
    }
    scalar values[BLOCK_ROWS];
    column_load(source, first, count, values);
    for (size_t i = 0; i < count; i++)
        buffer[i] = scalar_to_double(values[i], type_widened(source->type));
    return buffer;
}

bool add_rows_across(const worker_job *job, const row_block *block) {
    const schema *shape = job->finder.shape;
    const host_table *table = &job->worker->table;
    const column *firsts = &job->batch->columns[COLUMN_WEIGHT];
    clhist_across across = job->batch->across;
    if (shape->sparse || table->arrays[0].form != SUMS ||
        magnitude(across.stride) > magnitude(firsts->stride))
        return false;
    size_t step = schema_axis_step(shape, across.axis) << table->copy_bits;
    column weights = {.type = firsts->type, .stride = across.stride};
    for (uint32_t r = 0; r < block->count; r++) {
        if (block->cells[r] >= shape->cells << table->copy_bits)
            continue;
        weights.base = column_address(firsts, block->first + r);
        job->code->add_weights(table, block->cells[r], step, &weights, across.count,
                               block->values ? block->values[r] : 1);
    }
    return true;
}

void turn_to_weight(const worker_job *job, uint64_t index, row_block *block) {
    if (index == 0)
        return;
    const schema *shape = job->finder.shape;
    column weights = job->batch->columns[COLUMN_WEIGHT];
    weights.offset += (int64_t)index * job->batch->across.stride;
    block->weights = load_weights(&weights, block->first, block->count, block->weight_buffer);
    uint64_t step = schema_axis_step(shape, job->batch->across.axis);
    if (shape->sparse) {
        for (uint32_t r = 0; r < block->count; r++)
            block->keys[r] += step;
        return;
    }
    uint32_t first_spare = (uint32_t)shape->cells << job->finder.copy_bits;
    uint32_t slots = (uint32_t)step << job->finder.copy_bits;
    for (uint32_t r = 0; r < block->count; r++)
        block->cells[r] += block->cells[r] < first_spare ? slots : 0;
}
