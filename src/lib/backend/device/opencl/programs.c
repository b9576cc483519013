#include "backend/device/opencl/programs.h"

#include <stdlib.h>

#include "core/error.h"

static clhist_status explain_build_failure(const connection *link, cl_program failed) {
    cl_device_id id = opencl_device_of(link)->id;
    size_t size = 0;
    cl.GetProgramBuildInfo(failed, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        cl.GetProgramBuildInfo(failed, id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *line = log ? strstr(log, "error") : NULL;
    while (line && line > log && line[-1] != '\n')
        line--;
    if (!line)
        line = log && *log ? log : "the driver gave no reason; is its cache folder writable?";
    set_message("the kernels did not build for %s: %.*s", link->traits.info.name,
                (int)strcspn(line, "\n"), line);
    free(log);
    return CLHIST_ERROR_DEVICE;
}

static clhist_status build_or_release(const connection *link, cl_program created,
                                      const char *options, driver_program **program) {
    cl_int code = cl.BuildProgram(created, 1, &opencl_device_of(link)->id, options, NULL, NULL);
    clhist_status status = code == CL_BUILD_PROGRAM_FAILURE ? explain_build_failure(link, created)
                                                            : opencl_status(code, "clBuildProgram");
    if (status == CLHIST_OK)
        *program = (driver_program *)created;
    else
        cl.ReleaseProgram(created);
    return status;
}

clhist_status opencl_build(const connection *link, const char *source, const char *options,
                           driver_program **program) {
    cl_int code;
    cl_program created =
        cl.CreateProgramWithSource(opencl_device_of(link)->context, 1, &source, NULL, &code);
    TRY(opencl_status(code, "clCreateProgramWithSource"));
    return build_or_release(link, created, options, program);
}

/* In a caller's context with several devices, the first query fails, and nothing is saved. */
clhist_status opencl_save(const connection *link, driver_program *program, void **binary,
                          size_t *size) {
    cl_program built = (cl_program)program;
    TRY(CL_CALL(GetProgramInfo, built, CL_PROGRAM_BINARY_SIZES, sizeof *size, size, NULL));
    if (*size == 0)
        return FAIL(CLHIST_ERROR_UNSUPPORTED, "%s gives no binaries", link->traits.info.name);
    void *bytes = malloc(*size);
    if (!bytes)
        return OUT_OF_MEMORY("a program's binary");
    clhist_status status =
        CL_CALL(GetProgramInfo, built, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL);
    if (status == CLHIST_OK)
        *binary = bytes;
    else
        free(bytes);
    return status;
}

clhist_status opencl_load_binary(const connection *link, const void *binary, size_t size,
                                 const char *options, driver_program **program) {
    const opencl_device *native = opencl_device_of(link);
    const unsigned char *bytes = binary;
    cl_int code;
    cl_program created =
        cl.CreateProgramWithBinary(native->context, 1, &native->id, &size, &bytes, NULL, &code);
    TRY(opencl_status(code, "clCreateProgramWithBinary"));
    return build_or_release(link, created, options, program);
}

void opencl_release_program(const connection *link, driver_program *program) {
    (void)link;
    cl.ReleaseProgram((cl_program)program);
}

clhist_status opencl_create_kernel(const connection *link, driver_program *program,
                                   const char *name, driver_kernel **kernel, uint64_t *most_group) {
    cl_int code;
    cl_kernel created = cl.CreateKernel((cl_program)program, name, &code);
    TRY(opencl_status(code, "clCreateKernel"));
    size_t most = link->traits.max_group;
    clhist_status status = CLHIST_OK;
    if (link->traits.tuned.kernels_limit_groups)
        status = CL_CALL(GetKernelWorkGroupInfo, created, opencl_device_of(link)->id,
                         CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
    *most_group = most;
    if (status == CLHIST_OK)
        *kernel = (driver_kernel *)created;
    else
        cl.ReleaseKernel(created);
    return status;
}

void opencl_release_kernel(const connection *link, driver_kernel *kernel) {
    (void)link;
    cl.ReleaseKernel((cl_kernel)kernel);
}

clhist_status opencl_launch(const work_queue *queue, driver_kernel *kernel,
                            kernel_arguments *arguments, uint64_t groups, uint64_t group) {
    for (cl_uint a = 0; a < arguments->count; a++)
        TRY(CL_CALL(SetKernelArg, (cl_kernel)kernel, a, arguments->sizes[a], arguments->values[a]));
    size_t local_size = group;
    size_t global_size = groups * group;
    return CL_CALL(EnqueueNDRangeKernel, queue->native, (cl_kernel)kernel, 1, NULL, &global_size,
                   &local_size, 0, NULL, NULL);
}
