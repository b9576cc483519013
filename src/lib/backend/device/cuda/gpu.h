/* A GPU as CUDA's table holds it, and what the calls of clhist_cuda.h need beyond that table. */
#ifndef CLHIST_CUDA_GPU_H
#define CLHIST_CUDA_GPU_H

#include "backend/device/cuda/pool.h"
#include "backend/device/driver.h"

/* The `native` of a connection. All its queues are the one timeline. */
typedef struct cuda_gpu {
    int number, handle;
    timeline line;
    memory_pool pool;
} cuda_gpu;

static inline cuda_gpu *cuda_gpu_of(const connection *link) {
    return link->native;
}

/* As `connect`, `disconnect` and `check_extent` in the driver's table. */
clhist_status cuda_connect(connection *link, uint32_t number);
void cuda_disconnect(connection *link);
clhist_status cuda_check_extent(const connection *link, const driver_memory *memory, extent bytes);

/* The message goes on from a subject, as that of cuda_check_extent() does. */
clhist_status cuda_find_gpu(const void *pointer, int *number);

#endif
