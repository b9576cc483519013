#include "backend/device/cuda/programs.h"

#include <stdlib.h>

#include "backend/device/cuda/compiler.h"
#include "core/error.h"
#include "core/util.h"

struct driver_program {
    cuda_module module;
    char *ptx; /* from its build until it is saved */
};

/* PTX does not carry the limit on registers that it was compiled with. */
static uintptr_t most_registers(const char *options) {
    static const char option[] = "-cl-nv-maxrregcount=";
    const char *found = strstr(options, option);
    return found ? strtoul(found + strlen(option), NULL, 10) : 0;
}

static clhist_status load_module(const connection *link, const char *ptx, const char *options,
                                 cuda_module *module) {
    char log[256] = "";
    int names[] = {CUDA_JIT_LOG, CUDA_JIT_LOG_SIZE, CUDA_JIT_MOST_REGISTERS};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA takes numbers in place of pointers */
    void *values[] = {log, (void *)(sizeof log - 1), (void *)most_registers(options)};
    bool was_pushed;
    TRY(timeline_enter(&cuda_gpu_of(link)->line, &was_pushed));
    clhist_status status =
        CUDA_CALL(ModuleLoadDataEx, module, ptx, COUNT_OF(names) - !values[2], names, values);
    timeline_leave(was_pushed);
    if (status != CLHIST_ERROR_DEVICE)
        return status;
    return FAIL(status,
                "%s did not take the PTX from NVIDIA's OpenCL (%s%s%.*s); copy the samples to the "
                "host, and report the driver's version",
                link->traits.info.driver, clhist_last_error(), *log ? ": " : "",
                (int)strcspn(log, "\n"), log);
}

static clhist_status load_ptx(const connection *link, const char *ptx, const char *options,
                              driver_program **program) {
    driver_program *made = calloc(1, sizeof *made);
    clhist_status status =
        made ? load_module(link, ptx, options, &made->module) : OUT_OF_MEMORY("a program");
    if (status == CLHIST_OK)
        *program = made;
    else
        free(made);
    return status;
}

clhist_status cuda_build(const connection *link, const char *source, const char *options,
                         driver_program **program) {
    char *ptx;
    TRY(compile_to_ptx(link->traits.info.name, source, options, &ptx));
    clhist_status status = load_ptx(link, ptx, options, program);
    if (status == CLHIST_OK)
        (*program)->ptx = ptx;
    else
        free(ptx);
    return status;
}

clhist_status cuda_save(const connection *link, driver_program *program, void **binary,
                        size_t *size) {
    if (!program->ptx)
        return FAIL(CLHIST_ERROR_UNSUPPORTED, "%s keeps no PTX", link->traits.info.driver);
    *size = strlen(program->ptx) + 1;
    *binary = program->ptx;
    program->ptx = NULL;
    return CLHIST_OK;
}

clhist_status cuda_load_binary(const connection *link, const void *binary, size_t size,
                               const char *options, driver_program **program) {
    REQUIRE(memchr(binary, '\0', size), "the PTX has no end");
    return load_ptx(link, binary, options, program);
}

void cuda_release_program(const connection *link, driver_program *program) {
    timeline *line = &cuda_gpu_of(link)->line;
    bool was_pushed;
    timeline_finish(line);
    timeline_enter(line, &was_pushed);
    cu.ModuleUnload(program->module);
    timeline_leave(was_pushed);
    free(program->ptx);
    free(program);
}

/* The PTX states each kernel's group, and loading it keeps the registers within that. */
clhist_status cuda_create_kernel(const connection *link, driver_program *program, const char *name,
                                 driver_kernel **kernel, uint64_t *most_group) {
    cuda_function function = NULL;
    bool was_pushed;
    TRY(timeline_enter(&cuda_gpu_of(link)->line, &was_pushed));
    clhist_status status = CUDA_CALL(ModuleGetFunction, &function, program->module, name);
    timeline_leave(was_pushed);
    if (status == CLHIST_OK)
        *kernel = (driver_kernel *)function;
    *most_group = link->traits.max_group;
    return status;
}

/* It belongs to its module. */
void cuda_release_kernel(const connection *link, driver_kernel *kernel) {
    (void)link;
    (void)kernel;
}

clhist_status cuda_launch(const work_queue *queue, driver_kernel *kernel,
                          kernel_arguments *arguments, uint64_t groups, uint64_t group) {
    step launch;
    TRY(step_begin(queue->native, &launch));
    return step_end(&launch,
                    CUDA_CALL(LaunchKernel, (cuda_function)kernel, (unsigned)groups, 1, 1,
                              (unsigned)group, 1, 1, 0, launch.stream, arguments->values, NULL));
}
