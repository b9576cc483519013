#include "backend/device/device.h"

#include <inttypes.h>
#include <stdlib.h>

#include "backend/device/discovery.h"
#include "backend/device/program.h"
#include "backend/device/staging.h"
#include "core/error.h"
#include "core/util.h"
#include "system/resources.h"

enum {
    CLEAR_BYTES = 64
};

static clhist_status adopt_queue(device *self, cl_command_queue queue) {
    cl_command_queue_properties properties;
    cl_context context;
    TRY(CL_CALL(GetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                NULL));
    REQUIRE(!(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
            "the queue runs commands out of order, and clhist needs one that keeps them in order");
    TRY(CL_CALL(GetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof self->id, &self->id, NULL));
    TRY(CL_CALL(GetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL));
    TRY(CL_CALL(RetainContext, context));
    self->context = context;
    TRY(CL_CALL(RetainCommandQueue, queue));
    self->queue = queue;
    return CLHIST_OK;
}

static clhist_status create_queue(device *self) {
    cl_int code;
    self->context = cl.CreateContext(NULL, 1, &self->id, NULL, NULL, &code);
    TRY(opencl_status(code, "clCreateContext"));
    self->queue = cl.CreateCommandQueue(self->context, self->id, 0, &code);
    return opencl_status(code, "clCreateCommandQueue");
}

static clhist_status set_up(device *self, cl_command_queue queue) {
    TRY(queue ? adopt_queue(self, queue) : create_queue(self));
    TRY(describe_device(self->id, &self->traits));
    cl_bool is_little_endian;
    TRY(CL_CALL(GetDeviceInfo, self->id, CL_DEVICE_ENDIAN_LITTLE, sizeof is_little_endian,
                &is_little_endian, NULL));
    if (!is_little_endian)
        return FAIL(CLHIST_ERROR_UNSUPPORTED,
                    "%s is big-endian, which the kernels do not allow for", self->traits.info.name);
    return tune_device(&self->traits, getenv("CLHIST_TUNE"));
}

clhist_status device_open(cl_device_id id, cl_command_queue queue,
                          const clhist_context_options *options, device **opened) {
    TRY(opencl_load());
    device *self = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_MEMORY("a device");
    self->id = id;
    self->profile = options->profile;
    self->threads = options->threads ? options->threads : usable_cores();
    pthread_mutex_init(&self->build_lock, NULL);
    pthread_mutex_init(&self->upload_lock, NULL);
    pthread_mutex_init(&self->summary_lock, NULL);
    clhist_status status = set_up(self, queue);
    if (status == CLHIST_OK)
        *opened = self;
    else
        device_close(self);
    return status;
}

void device_close(device *self) {
    /* After fork() the driver's threads are gone, and releasing anything could wait for them. */
    if (opencl_was_forked())
        return;
    staging_destroy(self->staging);
    scratch_free(&self->summaries);
    programs_release(self->programs);
    if (self->queue)
        cl.ReleaseCommandQueue(self->queue);
    if (self->context)
        cl.ReleaseContext(self->context);
    pthread_mutex_destroy(&self->build_lock);
    pthread_mutex_destroy(&self->upload_lock);
    pthread_mutex_destroy(&self->summary_lock);
    free(self);
}

/* Where kernels work in the host's memory, mapping a buffer tells where it lies. */
static clhist_status give_large_pages(device *self, cl_mem buffer, uint64_t bytes) {
    if (!self->traits.tuned.zero_copy || bytes < LARGE_BLOCK_BYTES)
        return CLHIST_OK;
    cl_int code;
    void *block = cl.EnqueueMapBuffer(self->queue, buffer, CL_FALSE, CL_MAP_WRITE_INVALIDATE_REGION,
                                      0, bytes, 0, NULL, NULL, &code);
    TRY(opencl_status(code, "clEnqueueMapBuffer"));
    prefer_large_pages(block, bytes);
    return CL_CALL(EnqueueUnmapMemObject, self->queue, buffer, block, 0, NULL, NULL);
}

/* `contents` may be NULL. */
static clhist_status scratch_replace(device *self, scratch *buffer, uint64_t bytes,
                                     const void *contents) {
    if (bytes > self->traits.tuned.buffer_bytes)
        return FAIL(CLHIST_ERROR_MEMORY,
                    "%.3g GB are needed in one buffer, but %s allows %.3g GB; use fewer bins, a "
                    "sparse histogram or another device",
                    (double)bytes * 1e-9, self->traits.info.name,
                    (double)self->traits.tuned.buffer_bytes * 1e-9);
    scratch_free(buffer);
    cl_int code;
    cl_mem_flags flags = contents ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE;
    buffer->memory = cl.CreateBuffer(self->context, flags, bytes, (void *)contents, &code);
    TRY(opencl_status(code, "clCreateBuffer"));
    buffer->bytes = bytes;
    return CLHIST_OK;
}

clhist_status scratch_reserve(device *self, scratch *buffer, uint64_t bytes) {
    bytes = round_up(MAX(bytes, 1), CLEAR_BYTES);
    if (bytes <= buffer->bytes)
        return CLHIST_OK;
    TRY(scratch_replace(self, buffer, bytes, NULL));
    return give_large_pages(self, buffer->memory, bytes);
}

clhist_status scratch_copy_of(device *self, const void *from, uint64_t bytes, scratch *buffer) {
    return bytes ? scratch_replace(self, buffer, bytes, from) : scratch_reserve(self, buffer, 0);
}

void scratch_free(scratch *buffer) {
    if (buffer->memory)
        cl.ReleaseMemObject(buffer->memory);
    *buffer = (scratch){0};
}

clhist_status device_clear(device *self, cl_mem buffer, uint64_t bytes) {
    static const char zeros[CLEAR_BYTES];
    /* A CPU driver copies the pattern, so a long one is faster; a GPU's has a memset for words. */
    size_t pattern = self->traits.tuned.cores ? CLEAR_BYTES : sizeof(cl_uint);
    return CL_CALL(EnqueueFillBuffer, self->queue, buffer, zeros, pattern, 0,
                   round_up(bytes, CLEAR_BYTES), 0, NULL, NULL);
}

clhist_status device_read(device *self, cl_mem buffer, uint64_t offset, uint64_t bytes, void *to) {
    return CL_CALL(EnqueueReadBuffer, self->queue, buffer, CL_TRUE, offset, bytes, to, 0, NULL,
                   NULL);
}

clhist_status device_write(device *self, cl_mem buffer, uint64_t offset, uint64_t bytes,
                           const void *from) {
    return CL_CALL(EnqueueWriteBuffer, self->queue, buffer, CL_TRUE, offset, bytes, from, 0, NULL,
                   NULL);
}

clhist_status device_await_events(device *self, cl_uint count, const cl_event *events) {
    REQUIRE(count == 0 || events, "`waits` is NULL");
    if (count == 0)
        return CLHIST_OK;
    return CL_CALL(EnqueueBarrierWithWaitList, self->queue, count, events, NULL);
}

clhist_status device_mark(device *self, cl_event *done) {
    if (!done)
        return CLHIST_OK;
    TRY(CL_CALL(EnqueueMarkerWithWaitList, self->queue, 0, NULL, done));
    clhist_status status = CL_CALL(Flush, self->queue);
    if (status != CLHIST_OK) {
        cl.ReleaseEvent(*done);
        *done = NULL;
    }
    return status;
}

clhist_status device_check_extent(device *self, cl_mem buffer, extent bytes) {
    cl_context owner;
    size_t size;
    REQUIRE(cl.GetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof owner, &owner, NULL) == CL_SUCCESS &&
                cl.GetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL) == CL_SUCCESS,
            "is not in an OpenCL buffer");
    REQUIRE(owner == self->context, "is in a buffer of another OpenCL context");
    REQUIRE(bytes.begin >= 0 && (uint64_t)bytes.end <= size,
            "needs bytes %" PRId64 " to %" PRId64 " of a buffer that has %zu", bytes.begin,
            bytes.end, size);
    return CLHIST_OK;
}

clhist_status device_check_rows(device *self, const rows *batch) {
    for (int c = 0; c < MAX_COLUMNS && batch->count; c++) {
        const column *source = &batch->columns[c];
        if (column_has_memory(source) &&
            device_check_extent(self, (cl_mem)source->base, column_extent(source, batch->count)))
            return blame_column(c);
    }
    return CLHIST_OK;
}
