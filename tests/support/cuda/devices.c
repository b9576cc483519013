/* The stand-in's GPUs, contexts and faults. */
#include <pthread.h>

#include "support/cuda/parts.h"

cuda_controls cuda_stand_in;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct CUctx_st { int gpu; } contexts[] = {{0}, {1}};
static _Thread_local cuda_context stack[16];
static _Thread_local int depth;

__attribute__((constructor)) static void tune_for_pocl(void) {
    setenv("CLHIST_TUNE",
           "ptx=0,tile_registers=0,large_local_bytes=0,unoptimised=1,unroll=1,tile_vectors=2,"
           "hash_slots=128,staging_bytes=65536",
           1);
}

int take_lock(void) {
    return pthread_mutex_lock(&lock);
}

void drop_lock(const int *unused) {
    pthread_mutex_unlock(&lock);
}

int begin_call(const char *name, bool needs_context) {
    if (++cuda_stand_in.calls != cuda_stand_in.failing_call)
        return needs_context && depth == 0 ? INVALID_CONTEXT : 0;
    cuda_stand_in.failed = name;
    return UNKNOWN_ERROR;
}

void *new_object(size_t size) {
    cuda_stand_in.live_objects++;
    return calloc(1, size);
}

void delete_object(void *object) {
    cuda_stand_in.live_objects--;
    free(object);
}

int current_gpu(void) {
    return stack[depth]->gpu;
}

int cuInit(unsigned flags) {
    BEGIN_IF(false);
    return 0;
}

int cuGetErrorName(int code, const char **name) {
    *name = code == INVALID_PTX ? "CUDA_ERROR_INVALID_PTX" : "CUDA_ERROR_UNKNOWN";
    return 0;
}

int cuDriverGetVersion(int *version) {
    BEGIN_IF(false);
    *version = 12040;
    return 0;
}

int cuDeviceGetCount(int *count) {
    BEGIN_IF(false);
    *count = 2;
    return 0;
}

int cuDeviceGet(int *handle, int number) {
    BEGIN_IF(false);
    *handle = number;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int handle) {
    static const int values[] = {[CUDA_DEVICE_LARGEST_GROUP] = 16,
                                 [CUDA_DEVICE_LOCAL_BYTES] = 49152,
                                 [CUDA_DEVICE_UNITS] = 2,
                                 [CUDA_DEVICE_HAS_WATCHDOG] = 0};
    BEGIN_IF(false);
    *value = values[attribute];
    return 0;
}

int cuDeviceTotalMem_v2(size_t *bytes, int handle) {
    BEGIN_IF(false);
    *bytes = (size_t)1 << 30;
    return 0;
}

int cuDevicePrimaryCtxRetain(cuda_context *context, int handle) {
    BEGIN_IF(false);
    cuda_stand_in.live_objects++;
    *context = &contexts[handle];
    return 0;
}

int cuDevicePrimaryCtxRelease_v2(int handle) {
    LOCKED;
    cuda_stand_in.live_objects--;
    return 0;
}

int cuCtxGetCurrent(cuda_context *context) {
    BEGIN_IF(false);
    *context = stack[depth];
    return 0;
}

int cuCtxPushCurrent_v2(cuda_context context) {
    BEGIN_IF(false);
    stack[++depth] = context;
    return 0;
}

int cuCtxPopCurrent_v2(cuda_context *context) {
    if (depth == 0)
        abort();
    *context = stack[depth--];
    return 0;
}
