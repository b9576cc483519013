#include "backend/device/program/call.h"

#include "core/error.h"
#include "core/util.h"

/* Arguments that do not fit are counted, and refused when the call is run. */
static bool fits(const kernel_call *call) {
    return call->count <= MAX_ARGUMENTS && call->used_words <= COUNT_OF(call->words);
}

void pass_bytes(kernel_call *call, const void *bytes, size_t size) {
    uint32_t first_word = call->used_words;
    call->used_words += (uint32_t)divide_up(size, sizeof *call->words);
    call->count++;
    if (!fits(call))
        return;
    call->sizes[call->count - 1] = (uint16_t)size;
    memcpy(call->words + first_word, bytes, size);
}

void pass_32(kernel_call *call, uint64_t value) {
    pass_bytes(call, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

void pass_64(kernel_call *call, uint64_t value) {
    pass_bytes(call, &value, sizeof value);
}

void pass_memory(kernel_call *call, const driver_memory *memory) {
    pass_bytes(call, &memory, sizeof memory);
}

void pass_buffer(kernel_call *call, const device_buffer *buffer) {
    pass_memory(call, buffer->memory);
}

/* A launch has at most 2^30 rows, so the kernel can count in 32 bits. */
static void pass_counter(kernel_call *call, const column *counter) {
    uint64_t position = (uint64_t)counter->offset;
    uint64_t period = counter->divisor == 1 ? counter->modulus : counter->divisor;
    uint64_t phase = position % period;
    uint64_t excess = counter->divisor == 1 ? 0 : period - MIN(period, UINT64_C(1) << 31);
    pass_64(call, position / period << 32 | (phase - MIN(phase, excess)));
    pass_64(call, period - excess);
}

void pass_rows(kernel_call *call, const rows *batch) {
    const driver_memory *any_memory = batch->columns[column_is_counter(batch->columns)].base;
    for (int c = 0; c < MAX_COLUMNS; c++) {
        const column *source = &batch->columns[c];
        if (column_is_counter(source)) {
            pass_memory(call, any_memory);
            pass_counter(call, source);
        } else if (source->type) {
            pass_memory(call, source->base);
            pass_64(call, (uint64_t)source->offset);
            pass_64(call, (uint64_t)source->stride);
        }
    }
    pass_32(call, batch->count);
}

clhist_status call_run(kernel_call *call, const work_queue *queue, uint64_t groups,
                       uint64_t group) {
    if (!fits(call))
        return FAIL(CLHIST_ERROR_UNSUPPORTED, "a kernel has too many arguments");
    kernel_arguments arguments;
    arguments.count = call->count;
    uint64_t *next = call->words;
    for (uint32_t a = 0; a < call->count; a++) {
        arguments.values[a] = next;
        arguments.sizes[a] = call->sizes[a];
        next += divide_up(call->sizes[a], sizeof *next);
    }
    return ON_QUEUE(launch, queue, call->kernel, &arguments, groups, group);
}
