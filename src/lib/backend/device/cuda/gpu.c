#include "backend/device/cuda/gpu.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/util.h"

enum {
    IDLE_SHARE = 16 /* at most this part of the card waits in the pool */
};

/* As NVIDIA's OpenCL describes the card, so that it is tuned alike. */
static clhist_status describe(int handle, device_traits *traits) {
    *traits = (device_traits){.info = {.size = sizeof traits->info,
                                       .kind = CLHIST_DEVICE_GPU,
                                       .platform = "NVIDIA CUDA",
                                       .has_fp64 = true,
                                       .has_atomics64 = true,
                                       .has_subnormals = true},
                              .native_floats = 1};
    clhist_device_info *info = &traits->info;
    int version, units, local_bytes, largest_group, has_watchdog;
    size_t memory_bytes;
    TRY(CUDA_CALL(DeviceGetName, info->name, sizeof info->name, handle));
    TRY(CUDA_CALL(DriverGetVersion, &version));
    TRY(CUDA_CALL(DeviceTotalMem, &memory_bytes, handle));
    TRY(CUDA_CALL(DeviceGetAttribute, &units, CUDA_DEVICE_UNITS, handle));
    TRY(CUDA_CALL(DeviceGetAttribute, &local_bytes, CUDA_DEVICE_LOCAL_BYTES, handle));
    TRY(CUDA_CALL(DeviceGetAttribute, &largest_group, CUDA_DEVICE_LARGEST_GROUP, handle));
    TRY(CUDA_CALL(DeviceGetAttribute, &has_watchdog, CUDA_DEVICE_HAS_WATCHDOG, handle));
    snprintf(info->driver, sizeof info->driver, "CUDA %d.%d", version / 1000, version % 1000 / 10);
    info->memory_bytes = memory_bytes;
    info->max_buffer_bytes = memory_bytes;
    info->compute_units = (uint32_t)units;
    info->local_bytes = (uint64_t)local_bytes;
    traits->max_group = (uint64_t)largest_group;
    traits->has_watchdog = has_watchdog;
    return CLHIST_OK;
}

clhist_status cuda_connect(connection *link, uint32_t number) {
    int count, handle;
    cuda_context primary;
    TRY(cuda_load());
    TRY(CUDA_CALL(DeviceGetCount, &count));
    if (number >= (uint32_t)count)
        return FAIL(CLHIST_ERROR_NO_DEVICE,
                    "there is no CUDA GPU %d; there are %d, numbered from 0", (int)number, count);
    TRY(CUDA_CALL(DeviceGet, &handle, (int)number));
    TRY(describe(handle, &link->traits));
    TRY(CUDA_CALL(DevicePrimaryCtxRetain, &primary, handle));
    cuda_gpu *gpu = malloc(sizeof *gpu);
    if (!gpu) {
        cu.DevicePrimaryCtxRelease(handle);
        return OUT_OF_MEMORY("a device");
    }
    gpu->number = (int)number;
    gpu->handle = handle;
    link->native = gpu;
    pool_init(&gpu->pool, &gpu->line, link->traits.info.memory_bytes / IDLE_SHARE);
    clhist_status status = timeline_open(&gpu->line, primary);
    if (status != CLHIST_OK)
        cuda_disconnect(link);
    return status;
}

void cuda_disconnect(connection *link) {
    cuda_gpu *gpu = cuda_gpu_of(link);
    pool_free(&gpu->pool);
    timeline_close(&gpu->line);
    cu.DevicePrimaryCtxRelease(gpu->handle);
    free(gpu);
    link->native = NULL;
}

/* ---- The caller's pointers ---- */

typedef struct allocation {
    int gpu;
    cuda_address start;
    size_t bytes;
} allocation;

static clhist_status find_allocation(cuda_address address, allocation *found) {
    unsigned memory_type = 0;
    *found = (allocation){0};
    int questions[] = {CUDA_POINTER_MEMORY_TYPE, CUDA_POINTER_GPU, CUDA_POINTER_RANGE_START,
                       CUDA_POINTER_RANGE_SIZE};
    void *answers[] = {&memory_type, &found->gpu, &found->start, &found->bytes};
    if (CUDA_CALL(PointerGetAttributes, COUNT_OF(questions), questions, answers, address))
        return FAIL(CLHIST_ERROR_ARGUMENT, "is not known to CUDA: %s", clhist_last_error());
    REQUIRE(memory_type == CUDA_MEMORY_ON_DEVICE, "is not in the memory of a CUDA GPU");
    return CLHIST_OK;
}

clhist_status cuda_find_gpu(const void *pointer, int *number) {
    allocation found;
    TRY(find_allocation((uintptr_t)pointer, &found));
    *number = found.gpu;
    return CLHIST_OK;
}

clhist_status cuda_check_extent(const connection *link, const driver_memory *memory, extent bytes) {
    cuda_address first = (uintptr_t)memory + (uint64_t)bytes.begin;
    uint64_t needed = (uint64_t)(bytes.end - bytes.begin);
    allocation found;
    if (needed == 0)
        return CLHIST_OK;
    TRY(find_allocation(first, &found));
    int ours = cuda_gpu_of(link)->number;
    REQUIRE(found.gpu == ours, "is on GPU %d, and the context on GPU %d", found.gpu, ours);
    uint64_t left = found.start + found.bytes - first;
    REQUIRE(needed <= left, "spans %" PRIu64 " bytes, but its allocation ends after %" PRIu64,
            needed, left);
    return CLHIST_OK;
}
