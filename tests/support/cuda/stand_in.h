/* A stand-in for libcuda.so.1, for machines with no GPU. Load it with RTLD_GLOBAL before clhist has
 * loaded OpenCL: it also poses as NVIDIA's OpenCL, whose "PTX" is then the kernels' source.
 *
 * It has two GPUs. Their memory is the host's, and PoCL runs their kernels. A stream is as slow as
 * CUDA allows: nothing in it runs until something waits for it, so a missing wait shows. */
#ifndef TESTS_SUPPORT_CUDA_STAND_IN_H
#define TESTS_SUPPORT_CUDA_STAND_IN_H

#include "backend/device/cuda/loader.h"

typedef enum cuda_flaw {
    CUDA_SOUND,
    CUDA_HAS_NO_OPENCL,
    CUDA_GIVES_MACHINE_CODE,
    CUDA_READS_ENVREG,
    CUDA_REFUSES_PTX,
    CUDA_LOSES_A_GROUP,
    CUDA_IS_CAPTURING
} cuda_flaw;

/* The symbol `cuda_stand_in`. */
typedef struct cuda_controls {
    uint64_t allocations, waits;  /* calls that take or free memory, and that hold the host */
    uint64_t bytes, most_bytes;   /* of the GPU's memory; 0 for no limit */
    uint64_t calls, failing_call; /* the value of `calls` that fails; 0 for none */
    uint64_t opencl_calls, compilations;
    int64_t live_objects;
    const char *failed;
    cuda_flaw flaw;
} cuda_controls;

#endif
