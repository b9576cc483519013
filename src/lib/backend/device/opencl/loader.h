/* The OpenCL loader, opened at run time so that the library also starts where there is none. */
#ifndef CLHIST_OPENCL_LOADER_H
#define CLHIST_OPENCL_LOADER_H

#include "clhist_cl.h"

#define FOR_OPENCL_CALLS(X)                                                                        \
    X(BuildProgram)                                                                                \
    X(CreateBuffer)                                                                                \
    X(CreateCommandQueue)                                                                          \
    X(CreateContext)                                                                               \
    X(CreateKernel)                                                                                \
    X(CreateProgramWithBinary)                                                                     \
    X(CreateProgramWithSource)                                                                     \
    X(EnqueueBarrierWithWaitList)                                                                  \
    X(EnqueueCopyBuffer)                                                                           \
    X(EnqueueFillBuffer)                                                                           \
    X(EnqueueMapBuffer)                                                                            \
    X(EnqueueMarkerWithWaitList)                                                                   \
    X(EnqueueNDRangeKernel)                                                                        \
    X(EnqueueReadBuffer)                                                                           \
    X(EnqueueUnmapMemObject)                                                                       \
    X(EnqueueWriteBuffer)                                                                          \
    X(Finish)                                                                                      \
    X(Flush)                                                                                       \
    X(GetCommandQueueInfo)                                                                         \
    X(GetDeviceIDs)                                                                                \
    X(GetDeviceInfo)                                                                               \
    X(GetKernelWorkGroupInfo)                                                                      \
    X(GetMemObjectInfo)                                                                            \
    X(GetPlatformIDs)                                                                              \
    X(GetPlatformInfo)                                                                             \
    X(GetProgramBuildInfo)                                                                         \
    X(GetProgramInfo)                                                                              \
    X(ReleaseCommandQueue)                                                                         \
    X(ReleaseContext)                                                                              \
    X(ReleaseEvent)                                                                                \
    X(ReleaseKernel)                                                                               \
    X(ReleaseMemObject)                                                                            \
    X(ReleaseProgram)                                                                              \
    X(RetainCommandQueue)                                                                          \
    X(RetainContext)                                                                               \
    X(SetKernelArg)                                                                                \
    X(WaitForEvents)

typedef struct opencl_calls {
#define DECLARE_CALL(name) __typeof__(cl##name) *(name);
    FOR_OPENCL_CALLS(DECLARE_CALL)
#undef DECLARE_CALL
} opencl_calls;

/* Set once by opencl_load(). Tests replace members to inject faults. */
extern opencl_calls cl;

/* CLHIST_ERROR_NO_DEVICE if there is no loader. */
clhist_status opencl_load(void);

/* Sets the message for a failed call. */
void opencl_explain(cl_int code, const char *call);

static inline clhist_status opencl_status(cl_int code, const char *call) {
    if (code == CL_SUCCESS)
        return CLHIST_OK;
    opencl_explain(code, call);
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY
               ? CLHIST_ERROR_MEMORY
               : CLHIST_ERROR_DEVICE;
}

#define CL_CALL(name, ...) opencl_status(cl.name(__VA_ARGS__), "cl" #name)

#endif
