/* A kernel, and its arguments as they are given in order. */
#ifndef CLHIST_DEVICE_CALL_H
#define CLHIST_DEVICE_CALL_H

#include "backend/device/memory/buffer.h"

/* `kernel_call fill = {kernel};` has no arguments yet. */
typedef struct kernel_call {
    driver_kernel *kernel;
    uint32_t count, used_words;
    uint16_t sizes[MAX_ARGUMENTS];
    uint64_t words[MAX_ARGUMENTS + 32]; /* each argument starts a new one; few need several */
} kernel_call;

void pass_bytes(kernel_call *call, const void *bytes, size_t size);
void pass_32(kernel_call *call, uint64_t value);
void pass_64(kernel_call *call, uint64_t value);
void pass_memory(kernel_call *call, const driver_memory *memory);
void pass_buffer(kernel_call *call, const device_buffer *buffer);

/* BATCH_PARAMETERS in cl/common/columns.cl. */
void pass_rows(kernel_call *call, const rows *batch);

clhist_status call_run(kernel_call *call, const work_queue *queue, uint64_t groups, uint64_t group);

#endif
