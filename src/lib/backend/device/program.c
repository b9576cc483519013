#include "backend/device/program.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend/device/sources.h"
#include "core/error.h"
#include "core/util.h"

typedef struct program {
    struct program *next;
    cl_program built;
    recipe made_from;
} program;

static clhist_status explain_build_failure(device *self, cl_program failed) {
    size_t size = 0;
    cl.GetProgramBuildInfo(failed, self->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        cl.GetProgramBuildInfo(failed, self->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *line = log ? strstr(log, "error") : NULL;
    while (line && line > log && line[-1] != '\n')
        line--;
    if (!line)
        line = log && *log ? log : "the driver gave no reason; is its cache folder writable?";
    set_message("the kernels did not build for %s: %.*s", self->traits.info.name,
                (int)strcspn(line, "\n"), line);
    free(log);
    return CLHIST_ERROR_DEVICE;
}

/* For studying a program, or for a report to a driver's makers. */
static void save_source(const char *source) {
    static _Atomic unsigned saved;
    const char *folder = secure_getenv("CLHIST_SAVE_KERNELS");
    char path[4096];
    if (!folder || !*folder)
        return;
    snprintf(path, sizeof path, "%s/program-%u.cl", folder, saved++);
    FILE *file = fopen(path, "we");
    if (file) {
        fputs(source, file);
        fclose(file);
    }
}

static clhist_status build(device *self, const recipe *wanted, cl_program *built) {
    char *source;
    TRY(assemble_source(wanted, &source));
    save_source(source);
    cl_int code;
    *built = cl.CreateProgramWithSource(self->context, 1, (const char **)&source, NULL, &code);
    free(source);
    TRY(opencl_status(code, "clCreateProgramWithSource"));
    code = cl.BuildProgram(*built, 1, &self->id, wanted->options, NULL, NULL);
    clhist_status status = code == CL_BUILD_PROGRAM_FAILURE ? explain_build_failure(self, *built)
                                                            : opencl_status(code, "clBuildProgram");
    if (status != CLHIST_OK)
        cl.ReleaseProgram(*built);
    return status;
}

static clhist_status find_or_build(device *self, const recipe *wanted, bool may_build,
                                   cl_program *found) {
    for (const program *each = self->programs; each; each = each->next)
        if (strcmp(each->made_from.files, wanted->files) == 0 &&
            strcmp(each->made_from.preamble, wanted->preamble) == 0) {
            *found = each->built;
            return CLHIST_OK;
        }
    if (!may_build)
        return FAIL(CLHIST_ERROR_UNSUPPORTED, "the work is too small to build a program for");
    program *added = malloc(sizeof *added);
    if (!added)
        return OUT_OF_MEMORY("a program");
    clhist_status status = build(self, wanted, found);
    if (status != CLHIST_OK) {
        free(added);
        return status;
    }
    *added = (program){self->programs, *found, *wanted};
    self->programs = added;
    return CLHIST_OK;
}

clhist_status program_get(device *self, const recipe *wanted, bool may_build, cl_program *found) {
    pthread_mutex_lock(&self->build_lock);
    clhist_status status = find_or_build(self, wanted, may_build, found);
    pthread_mutex_unlock(&self->build_lock);
    return status;
}

void programs_release(program *list) {
    while (list) {
        program *next = list->next;
        cl.ReleaseProgram(list->built);
        free(list);
        list = next;
    }
}

clhist_status kernel_create(cl_program built, const char *name, cl_kernel *kernel) {
    cl_int code;
    *kernel = cl.CreateKernel(built, name, &code);
    return opencl_status(code, "clCreateKernel");
}

/* ---- Local memory past the reported size ---- */

static clhist_status run_self_test(device *self, cl_kernel kernel, scratch *result, uint64_t groups,
                                   uint32_t *words_right) {
    TRY(scratch_reserve(self, result, sizeof *words_right));
    TRY(device_clear(self, result->memory, sizeof *words_right));
    call test = {kernel};
    pass_buffer(&test, result->memory);
    TRY(call_run(&test, self, groups, self->traits.tuned.group));
    return device_read(self, result->memory, 0, sizeof *words_right, words_right);
}

static bool has_local_bytes(device *self, uint64_t bytes) {
    recipe wanted;
    recipe_for_columns(&self->traits, &(batch_form){.types = {CLHIST_U32}}, "self_test.cl",
                       self->traits.tuned.group, 1, &wanted);
    recipe_define(&wanted, "LOCAL_WORDS", bytes / 4);
    cl_program built;
    cl_kernel kernel;
    if (find_or_build(self, &wanted, true, &built) != CLHIST_OK ||
        kernel_create(built, "test_local_memory", &kernel) != CLHIST_OK)
        return false;
    scratch result = {0};
    uint64_t groups = 2 * self->traits.info.compute_units;
    uint32_t words_right = 0;
    clhist_status status = run_self_test(self, kernel, &result, groups, &words_right);
    scratch_free(&result);
    cl.ReleaseKernel(kernel);
    return status == CLHIST_OK && words_right == (uint32_t)(groups * (bytes / 4));
}

uint64_t device_proven_local_bytes(device *self) {
    const tuning *tuned = &self->traits.tuned;
    pthread_mutex_lock(&self->build_lock);
    /* Each try is a quarter smaller, which comes close to the usual sizes of hardware. */
    for (uint64_t bytes = tuned->large_local_bytes; !self->large_local_bytes; bytes -= bytes / 4)
        if (bytes <= tuned->local_bytes || has_local_bytes(self, bytes))
            self->large_local_bytes = MAX(bytes, tuned->local_bytes);
    uint64_t proven = self->large_local_bytes;
    pthread_mutex_unlock(&self->build_lock);
    return proven;
}

/* ---- Calls ---- */

void pass_bytes(call *pending, const void *bytes, size_t size) {
    if (pending->code == CL_SUCCESS)
        pending->code = cl.SetKernelArg(pending->kernel, pending->next++, size, bytes);
}

void pass_32(call *pending, uint64_t value) {
    pass_bytes(pending, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

void pass_64(call *pending, uint64_t value) {
    pass_bytes(pending, &value, sizeof value);
}

void pass_buffer(call *pending, cl_mem buffer) {
    pass_bytes(pending, &buffer, sizeof buffer);
}

/* A launch has at most 2^30 rows, so the kernel can count in 32 bits. */
static void pass_counter(call *pending, const column *counter) {
    uint64_t position = (uint64_t)counter->offset;
    uint64_t period = counter->divisor == 1 ? counter->modulus : counter->divisor;
    uint64_t phase = position % period;
    uint64_t excess = counter->divisor == 1 ? 0 : period - MIN(period, UINT64_C(1) << 31);
    pass_64(pending, position / period << 32 | (phase - MIN(phase, excess)));
    pass_64(pending, period - excess);
}

void pass_rows(call *pending, const rows *batch) {
    cl_mem any_buffer = (cl_mem)batch->columns[1].base;
    for (int c = 0; c < MAX_COLUMNS; c++) {
        const column *source = &batch->columns[c];
        if (column_is_counter(source)) {
            pass_buffer(pending, any_buffer);
            pass_counter(pending, source);
        } else if (source->type) {
            pass_buffer(pending, (cl_mem)source->base);
            pass_64(pending, (uint64_t)source->offset);
            pass_64(pending, (uint64_t)source->stride);
        }
    }
    pass_32(pending, batch->count);
}

clhist_status call_run(const call *pending, device *self, uint64_t groups, uint64_t group) {
    TRY(opencl_status(pending->code, "clSetKernelArg"));
    size_t local_size = group;
    size_t global_size = groups * group;
    return CL_CALL(EnqueueNDRangeKernel, self->queue, pending->kernel, 1, NULL, &global_size,
                   &local_size, 0, NULL, NULL);
}
