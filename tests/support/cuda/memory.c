/* The stand-in's memory. New memory holds rubbish. */
#include "support/cuda/parts.h"

typedef struct block {
    struct block *next;
    char *start;
    size_t bytes;
    int gpu; /* -1 for pinned memory on the host */
} block;

typedef struct transfer {
    void *to;
    const void *from; /* NULL to clear */
    size_t bytes;
    void *copy;
} transfer;

static block *blocks;

static void *pointer_to(cuda_address address) {
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static block **place_of(const void *pointer) {
    block **place = &blocks;
    while (*place && (uintptr_t)pointer - (uintptr_t)(*place)->start >= (*place)->bytes)
        place = &(*place)->next;
    return place;
}

static int add_block(void **pointer, size_t bytes, int gpu) {
    if (cuda_stand_in.most_bytes && cuda_stand_in.bytes + bytes > cuda_stand_in.most_bytes)
        return CUDA_OUT_OF_MEMORY;
    if (bytes == 0 || posix_memalign(pointer, 256, bytes) != 0)
        return INVALID_VALUE;
    block *added = new_object(sizeof *added);
    *added = (block){blocks, memset(*pointer, 0xa5, bytes), bytes, gpu};
    blocks = added;
    cuda_stand_in.bytes += bytes;
    cuda_stand_in.allocations++;
    return 0;
}

int cuMemAlloc_v2(cuda_address *address, size_t bytes) {
    BEGIN;
    void *pointer = NULL;
    int code = add_block(&pointer, bytes, current_gpu());
    *address = (uintptr_t)pointer;
    return code;
}

int cuMemAllocHost_v2(void **pointer, size_t bytes) {
    BEGIN;
    return add_block(pointer, bytes, -1);
}

int cuMemFreeHost(void *pointer) {
    LOCKED;
    run_all_streams();
    block **place = place_of(pointer);
    block *freed = *place;
    if (!freed || freed->start != pointer)
        abort();
    *place = freed->next;
    cuda_stand_in.bytes -= freed->bytes;
    cuda_stand_in.allocations++;
    free(freed->start);
    delete_object(freed);
    return 0;
}

int cuMemFree_v2(cuda_address address) {
    return cuMemFreeHost(pointer_to(address));
}

int cuPointerGetAttributes(unsigned count, int *questions, void **answers, cuda_address address) {
    BEGIN_IF(false);
    const block *found = *place_of(pointer_to(address));
    for (unsigned q = 0; q < count && found; q++)
        if (questions[q] == CUDA_POINTER_MEMORY_TYPE)
            *(unsigned *)answers[q] = found->gpu < 0 ? 1 : CUDA_MEMORY_ON_DEVICE;
        else if (questions[q] == CUDA_POINTER_GPU)
            *(int *)answers[q] = found->gpu;
        else if (questions[q] == CUDA_POINTER_RANGE_START)
            *(cuda_address *)answers[q] = (uintptr_t)found->start;
        else
            *(size_t *)answers[q] = found->bytes;
    return 0;
}

static void run_transfer(void *state) {
    const transfer *job = state;
    if (job->from)
        memcpy(job->to, job->from, job->bytes);
    else
        memset(job->to, 0, job->bytes);
    free(job->copy);
}

static int enqueue_transfer(cuda_stream stream, transfer job) {
    enqueue(stream, run_transfer, &job, sizeof job);
    return 0;
}

int cuMemsetD32Async(cuda_address to, unsigned word, size_t count, cuda_stream stream) {
    BEGIN;
    return enqueue_transfer(stream, (transfer){pointer_to(to), NULL, 4 * count});
}

int cuMemcpyDtoDAsync_v2(cuda_address to, cuda_address from, size_t bytes, cuda_stream stream) {
    BEGIN;
    return enqueue_transfer(stream, (transfer){pointer_to(to), pointer_to(from), bytes});
}

int cuMemcpyDtoHAsync_v2(void *to, cuda_address from, size_t bytes, cuda_stream stream) {
    BEGIN;
    enqueue_transfer(stream, (transfer){to, pointer_to(from), bytes});
    /* CUDA ends a copy to memory that is not pinned before it returns. */
    cuda_stand_in.failing_call += cuda_stand_in.failing_call > cuda_stand_in.calls;
    return cuStreamSynchronize(stream);
}

int cuMemcpyHtoDAsync_v2(cuda_address to, const void *from, size_t bytes, cuda_stream stream) {
    BEGIN;
    void *copy = *place_of(from) ? NULL : memcpy(malloc(bytes), from, bytes);
    return enqueue_transfer(stream, (transfer){pointer_to(to), copy ? copy : from, bytes, copy});
}
