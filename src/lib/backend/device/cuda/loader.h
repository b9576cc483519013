/* NVIDIA's driver library, opened at run time. The little that is used of it is declared here, so
 * that building needs no CUDA toolkit. */
#ifndef CLHIST_CUDA_LOADER_H
#define CLHIST_CUDA_LOADER_H

#include "clhist.h"

typedef struct CUctx_st *cuda_context;
typedef struct CUstream_st *cuda_stream;
typedef struct CUevent_st *cuda_event;
typedef struct CUmod_st *cuda_module;
typedef struct CUfunc_st *cuda_function;
typedef uint64_t cuda_address;

/* Both are default streams, as NULL is. The second is another in each thread. */
#define CUDA_LEGACY_STREAM ((cuda_stream)1)
#define CUDA_PER_THREAD_STREAM ((cuda_stream)2)

enum {
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_NO_DEVICE = 100,

    CUDA_STREAM_NON_BLOCKING = 1,
    CUDA_EVENT_UNTIMED = 2,
    CUDA_CAPTURE_RELAXED = 2,

    CUDA_DEVICE_LARGEST_GROUP = 1,
    CUDA_DEVICE_LOCAL_BYTES = 8,
    CUDA_DEVICE_UNITS = 16,
    CUDA_DEVICE_HAS_WATCHDOG = 17,

    CUDA_POINTER_MEMORY_TYPE = 2,
    CUDA_POINTER_GPU = 9,
    CUDA_POINTER_RANGE_START = 11,
    CUDA_POINTER_RANGE_SIZE = 12,
    CUDA_MEMORY_ON_DEVICE = 2,

    CUDA_JIT_MOST_REGISTERS = 0,
    CUDA_JIT_LOG = 5,
    CUDA_JIT_LOG_SIZE = 6
};

/* X(name, ending of its symbol, parameters). Each returns 0 or an error's code. */
#define FOR_CUDA_CALLS(X)                                                                          \
    X(CtxGetCurrent, , cuda_context *)                                                             \
    X(CtxPopCurrent, _v2, cuda_context *)                                                          \
    X(CtxPushCurrent, _v2, cuda_context)                                                           \
    X(DeviceGet, , int *, int)                                                                     \
    X(DeviceGetAttribute, , int *, int, int)                                                       \
    X(DeviceGetCount, , int *)                                                                     \
    X(DeviceGetName, , char *, int, int)                                                           \
    X(DevicePrimaryCtxRelease, _v2, int)                                                           \
    X(DevicePrimaryCtxRetain, , cuda_context *, int)                                               \
    X(DeviceTotalMem, _v2, size_t *, int)                                                          \
    X(DriverGetVersion, , int *)                                                                   \
    X(EventCreate, , cuda_event *, unsigned)                                                       \
    X(EventDestroy, _v2, cuda_event)                                                               \
    X(EventRecord, , cuda_event, cuda_stream)                                                      \
    X(EventSynchronize, , cuda_event)                                                              \
    X(GetErrorName, , int, const char **)                                                          \
    X(Init, , unsigned)                                                                            \
    X(LaunchKernel, , cuda_function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,   \
      unsigned, cuda_stream, void **, void **)                                                     \
    X(MemAlloc, _v2, cuda_address *, size_t)                                                       \
    X(MemAllocHost, _v2, void **, size_t)                                                          \
    X(MemFree, _v2, cuda_address)                                                                  \
    X(MemFreeHost, , void *)                                                                       \
    X(MemcpyDtoDAsync, _v2, cuda_address, cuda_address, size_t, cuda_stream)                       \
    X(MemcpyDtoHAsync, _v2, void *, cuda_address, size_t, cuda_stream)                             \
    X(MemcpyHtoDAsync, _v2, cuda_address, const void *, size_t, cuda_stream)                       \
    X(MemsetD32Async, , cuda_address, unsigned, size_t, cuda_stream)                               \
    X(ModuleGetFunction, , cuda_function *, cuda_module, const char *)                             \
    X(ModuleLoadDataEx, , cuda_module *, const void *, unsigned, int *, void **)                   \
    X(ModuleUnload, , cuda_module)                                                                 \
    X(PointerGetAttributes, , unsigned, int *, void **, cuda_address)                              \
    X(StreamCreate, , cuda_stream *, unsigned)                                                     \
    X(StreamDestroy, _v2, cuda_stream)                                                             \
    X(StreamGetCtx, , cuda_stream, cuda_context *)                                                 \
    X(StreamIsCapturing, , cuda_stream, int *)                                                     \
    X(StreamSynchronize, , cuda_stream)                                                            \
    X(StreamWaitEvent, , cuda_stream, cuda_event, unsigned)                                        \
    X(ThreadExchangeStreamCaptureMode, , int *)

typedef struct cuda_calls {
#define DECLARE_CALL(name, ending, ...) int (*(name))(__VA_ARGS__);
    FOR_CUDA_CALLS(DECLARE_CALL)
#undef DECLARE_CALL
} cuda_calls;

/* Set once by cuda_load(). */
extern cuda_calls cu;

/* Also starts the driver. CLHIST_ERROR_NO_DEVICE if there is none, or it finds no GPU. */
clhist_status cuda_load(void);

/* Sets the message for a failed call. */
void cuda_explain(int code, const char *call);

static inline clhist_status cuda_status(int code, const char *call) {
    if (code == 0)
        return CLHIST_OK;
    cuda_explain(code, call);
    return code == CUDA_OUT_OF_MEMORY ? CLHIST_ERROR_MEMORY : CLHIST_ERROR_DEVICE;
}

#define CUDA_CALL(name, ...) cuda_status(cu.name(__VA_ARGS__), "cu" #name)

#endif
