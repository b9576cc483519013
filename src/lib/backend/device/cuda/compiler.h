/* From OpenCL C to PTX that CUDA can launch. NVIDIA's OpenCL does the compiling: what it calls a
 * program's binary is PTX. NVIDIA documents none of this. */
#ifndef CLHIST_CUDA_COMPILER_H
#define CLHIST_CUDA_COMPILER_H

#include "clhist.h"

/* For the GPUs that have this name. The text is for the caller to free. */
clhist_status compile_to_ptx(const char *gpu_name, const char *source, const char *options,
                             char **ptx);

/* The OpenCL context takes half a second to open and half a gigabyte of the card. So it stays for
 * the builds that follow at once, and then closes by itself. This closes it now. */
void compiler_close(void);

#endif
