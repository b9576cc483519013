#include "cli/selftest/samples/resident.h"

#include "cli/steps/memory.h"
#include "cli/steps/profile.h"

#include <dlfcn.h>

static struct {
    __typeof__(clGetCommandQueueInfo) *queue_info;
    __typeof__(clCreateBuffer) *create_buffer;
    __typeof__(clEnqueueWriteBuffer) *write_buffer;
    __typeof__(clFinish) *finish;
    __typeof__(clReleaseMemObject) *release_buffer;
} opencl;

static bool find_function(void *loader, const char *name, void *function) {
    return (*(void **)function = dlsym(loader, name)) != NULL;
}

/* The library has it open already, and never closes it. */
static bool open_loader(failure *error) {
    if (opencl.release_buffer)
        return true;
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    if (!loader)
        loader = dlopen("libOpenCL.so", RTLD_NOW);
    return (loader && find_function(loader, "clGetCommandQueueInfo", &opencl.queue_info) &&
            find_function(loader, "clCreateBuffer", &opencl.create_buffer) &&
            find_function(loader, "clEnqueueWriteBuffer", &opencl.write_buffer) &&
            find_function(loader, "clFinish", &opencl.finish) &&
            find_function(loader, "clReleaseMemObject", &opencl.release_buffer)) ||
           fail(error, STATUS_DEVICE, "cannot use the OpenCL loader: %s", dlerror());
}

static bool opencl_ok(cl_int code, const char *call, failure *error) {
    if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY)
        return fail_usage(error, "too large: the device has no room for the samples");
    return code == CL_SUCCESS ||
           fail(error, STATUS_DEVICE, "%s failed with OpenCL error %d", call, code);
}

/* As many of the host's copies as the device's buffers hold. */
static bool count_copies(const sample_set *samples, clhist_context *context, uint64_t *copies,
                         failure *error) {
    clhist_device_info info = {.size = sizeof info};
    uint32_t devices = context ? clhist_context_device_count(context) : 0;
    if (devices != 1)
        return fail_usage(error, "samples on a device need one OpenCL device, not %s",
                          devices   ? "several"
                          : context ? "the host"
                                    : "serial C");
    if (!library_ok(clhist_context_describe_device(context, 0, &info), error))
        return false;
    *copies = samples->copies;
    for (uint32_t block = 0; block < samples->block_count; block++)
        if (*copies > info.max_buffer_bytes / samples->block_bytes[block])
            *copies = info.max_buffer_bytes / samples->block_bytes[block];
    if (*copies == 0 || samples_bytes(samples) > info.memory_bytes)
        return fail_usage(error,
                          "too large: the samples take %.3g GiB, and the device has %.3g GiB in "
                          "buffers of up to %.3g GiB",
                          (double)samples_bytes(samples) / 0x1p30,
                          (double)info.memory_bytes / 0x1p30,
                          (double)info.max_buffer_bytes / 0x1p30);
    return !info.shares_host_memory ||
           memory_check((double)(*copies * samples_bytes(samples)), "the device's samples", error);
}

static bool write_copies(const resident_samples *resident, const sample_set *samples,
                         cl_command_queue queue, uint64_t copies, failure *error) {
    for (uint32_t block = 0; block < samples->block_count; block++)
        if (!opencl_ok(opencl.write_buffer(queue, resident->buffers[block], CL_TRUE, 0,
                                           copies * samples->block_bytes[block],
                                           samples->blocks[block], 0, NULL, NULL),
                       "clEnqueueWriteBuffer", error))
            return false;
    return opencl_ok(opencl.finish(queue), "clFinish", error);
}

static bool reserve(resident_samples *resident, uint32_t block, uint64_t bytes, cl_context owner,
                    failure *error) {
    if (bytes <= resident->capacities[block])
        return true;
    if (resident->buffers[block])
        opencl.release_buffer(resident->buffers[block]);
    cl_int code;
    resident->buffers[block] = opencl.create_buffer(owner, CL_MEM_READ_ONLY, bytes, NULL, &code);
    resident->capacities[block] = code == CL_SUCCESS ? bytes : 0;
    return opencl_ok(code, "clCreateBuffer", error);
}

bool resident_upload(resident_samples *resident, const sample_set *samples, clhist_context *context,
                     failure *error) {
    uint64_t copies;
    cl_command_queue queue;
    cl_context owner;
    if (!count_copies(samples, context, &copies, error) || !open_loader(error) ||
        !library_ok(clhist_cl_context_queue(context, &queue), error) ||
        !opencl_ok(opencl.queue_info(queue, CL_QUEUE_CONTEXT, sizeof owner, &owner, NULL),
                   "clGetCommandQueueInfo", error))
        return false;
    for (uint32_t block = 0; block < samples->block_count; block++)
        if (!reserve(resident, block, copies * samples->block_bytes[block], owner, error))
            return false;
    /* Drivers allocate at the first write, so a second one is timed. */
    if (!write_copies(resident, samples, queue, copies, error))
        return false;
    double mark = seconds_now();
    if (!write_copies(resident, samples, queue, 1, error))
        return false;
    resident->upload_seconds = clock_lap(&mark);
    resident->copies = copies;
    return true;
}

void resident_release(resident_samples *resident) {
    for (uint32_t block = 0; block < MAX_SAMPLE_BLOCKS; block++)
        if (resident->buffers[block])
            opencl.release_buffer(resident->buffers[block]);
    *resident = (resident_samples){0};
}

clhist_cl_column resident_column(const resident_samples *resident, const sample_set *samples,
                                 uint32_t column, uint64_t copy) {
    const sample_column *place = &samples->columns[column];
    uint64_t offset = copy % resident->copies * samples->block_bytes[place->block] + place->offset;
    return (clhist_cl_column){resident->buffers[place->block], offset, place->type, place->stride};
}
