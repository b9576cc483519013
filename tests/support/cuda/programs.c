/* The stand-in's compiler and kernels. */
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

#include "backend/device/driver.h"
#include "support/cuda/parts.h"

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* Both are kept for the next load of the same text, since PoCL takes long even from its cache. */
struct CUmod_st {
    cuda_module older;
    char *text;
    cl_program program;
    cuda_function newest;
};

struct CUfunc_st {
    cuda_function older;
    char name[64];
    cl_kernel kernel;
};

typedef struct launch {
    cl_kernel kernel;
    size_t items, group;
    uint32_t count;
    uint16_t sizes[MAX_ARGUMENTS];
    char values[];
} launch;

static cl_device_id pocl;
static cl_context context;
static cl_command_queue queue;

static void start_pocl(void) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    if (queue)
        return;
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint p = 0; p < count; p++) {
        char name[256];
        REAL(clGetPlatformInfo)(platforms[p], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strstr(name, "Portable Computing Language"))
            clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_CPU, 1, &pocl, NULL);
    }
    context = clCreateContext(NULL, 1, &pocl, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, pocl, NULL, NULL);
    if (!queue) {
        fputs("the stand-in for CUDA needs PoCL\n", stderr);
        abort();
    }
}

int cuDeviceGetName(char *name, int size, int handle) {
    BEGIN_IF(false);
    start_pocl();
    return clGetDeviceInfo(pocl, CL_DEVICE_NAME, (size_t)size, name, NULL);
}

/* ---- As NVIDIA's OpenCL ---- */

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void *param_value, size_t *param_value_size_ret) {
    cl_int code = REAL(clGetPlatformInfo)(platform, param_name, param_value_size, param_value,
                                          param_value_size_ret);
    cuda_stand_in.opencl_calls++;
    if (param_name == CL_PLATFORM_NAME && param_value && cuda_stand_in.flaw != CUDA_HAS_NO_OPENCL)
        snprintf(param_value, param_value_size, "NVIDIA CUDA");
    return code;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                      const char *options, void (*pfn_notify)(cl_program, void *),
                      void *user_data) {
    cuda_stand_in.compilations++;
    return CL_SUCCESS;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret) {
    const char *heading = cuda_stand_in.flaw == CUDA_GIVES_MACHINE_CODE ? "\177ELF"
                          : cuda_stand_in.flaw == CUDA_READS_ENVREG     ? ".entry %envreg3"
                                                                        : ".entry";
    size_t size;
    REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    if (param_name == CL_PROGRAM_BINARY_SIZES) {
        *(size_t *)param_value = strlen(heading) + size;
        return CL_SUCCESS;
    }
    char *source = stpcpy(*(char **)param_value, heading);
    return REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, size, source, NULL);
}

/* ---- As CUDA ---- */

int cuModuleLoadDataEx(cuda_module *module, const void *ptx, unsigned count, int *names,
                       void **values) {
    static cuda_module newest;
    BEGIN;
    /* What comes before this reads the registers of a real GPU. */
    const char *text = strstr(ptx, "#line 1\n");
    if (!text || cuda_stand_in.flaw == CUDA_REFUSES_PTX) {
        snprintf(values[0], (size_t)values[1], "ptxas fatal: unknown directive\nand more");
        return INVALID_PTX;
    }
    cuda_module found = newest;
    while (found && strcmp(found->text, text) != 0)
        found = found->older;
    if (!found) {
        cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
        if (REAL(clBuildProgram)(program, 1, &pocl,
                                 "-cl-std=CL1.2 -w -cl-opt-disable -cl-kernel-arg-info", NULL,
                                 NULL))
            return INVALID_PTX;
        found = malloc(sizeof *found);
        *found = (struct CUmod_st){newest, strdup(text), program};
        newest = found;
    }
    cuda_stand_in.live_objects++;
    *module = found;
    return 0;
}

int cuModuleUnload(cuda_module module) {
    LOCKED;
    cuda_stand_in.live_objects--;
    return 0;
}

int cuModuleGetFunction(cuda_function *function, cuda_module module, const char *name) {
    BEGIN;
    cuda_function found = module->newest;
    while (found && strcmp(found->name, name) != 0)
        found = found->older;
    if (!found) {
        found = malloc(sizeof *found);
        *found =
            (struct CUfunc_st){module->newest, "", clCreateKernel(module->program, name, NULL)};
        snprintf(found->name, sizeof found->name, "%s", name);
        module->newest = found;
    }
    *function = found;
    return found->kernel ? 0 : INVALID_VALUE;
}

static void run_launch(void *state) {
    const launch *job = state;
    const char *value = job->values;
    cl_int code = CL_SUCCESS;
    for (cl_uint a = 0; a < job->count; value += job->sizes[a++]) {
        cl_kernel_arg_address_qualifier space;
        void *pointer;
        code |= clGetKernelArgInfo(job->kernel, a, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                                   &space, NULL);
        if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
            memcpy(&pointer, value, sizeof pointer);
            code |= clSetKernelArgSVMPointer(job->kernel, a, pointer);
        } else {
            code |= clSetKernelArg(job->kernel, a, job->sizes[a], value);
        }
    }
    code |= clEnqueueNDRangeKernel(queue, job->kernel, 1, NULL, &job->items, &job->group, 0, NULL,
                                   NULL);
    if (code | clFinish(queue))
        abort();
}

int cuLaunchKernel(cuda_function function, unsigned groups, unsigned lines, unsigned layers,
                   unsigned group, unsigned height, unsigned depth, unsigned local_bytes,
                   cuda_stream stream, void **values, void **extra) {
    BEGIN;
    if (groups == 0)
        return INVALID_VALUE;
    /* CUDA has the arguments' sizes from the PTX. Here they come from beside the values. */
    const kernel_arguments *given = (void *)((char *)values - offsetof(kernel_arguments, values));
    size_t size = sizeof(launch);
    for (uint32_t a = 0; a < given->count; a++)
        size += given->sizes[a];
    launch *job = malloc(size);
    groups -= groups > 1 && cuda_stand_in.flaw == CUDA_LOSES_A_GROUP;
    *job = (launch){function->kernel, (size_t)groups * group, group, given->count};
    char *next = job->values;
    for (uint32_t a = 0; a < given->count; a++)
        next = mempcpy(next, values[a], job->sizes[a] = given->sizes[a]);
    enqueue(stream, run_launch, job, size);
    free(job);
    return 0;
}
