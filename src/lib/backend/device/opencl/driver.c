/* OpenCL's table. Its handles are OpenCL's own objects, so a caller's need no wrapping. */
#include <inttypes.h>
#include <stdlib.h>

#include "backend/device/opencl/discovery.h"
#include "backend/device/opencl/programs.h"
#include "core/error.h"
#include "core/util.h"

/* ---- Devices ---- */

static clhist_status list_usable(device_list *list) {
    opencl_devices found;
    TRY(opencl_discover(&found));
    *list = found.list;
    return CLHIST_OK;
}

/* Takes over one reference to the context. */
static clhist_status keep_device(connection *link, cl_device_id id, cl_context context) {
    opencl_device *native = malloc(sizeof *native);
    if (!native) {
        cl.ReleaseContext(context);
        return OUT_OF_MEMORY("a device");
    }
    *native = (opencl_device){id, context};
    link->native = native;
    return CLHIST_OK;
}

static void disconnect(connection *link) {
    cl.ReleaseContext(opencl_device_of(link)->context);
    free(link->native);
    link->native = NULL;
}

static clhist_status connect_to(connection *link, uint32_t number) {
    opencl_devices found;
    TRY(opencl_discover(&found));
    if (number >= found.list.count)
        return FAIL(CLHIST_ERROR_NO_DEVICE, "OpenCL lists no device %u", number);
    TRY(opencl_describe(found.ids[number], &link->traits));
    cl_int code;
    cl_context context = cl.CreateContext(NULL, 1, &found.ids[number], NULL, NULL, &code);
    TRY(opencl_status(code, "clCreateContext"));
    return keep_device(link, found.ids[number], context);
}

#define ASK_QUEUE(name, value)                                                                     \
    TRY(CL_CALL(GetCommandQueueInfo, queue, name, sizeof(value), &(value), NULL))

static clhist_status adopt(connection *link, void *queue) {
    cl_command_queue_properties properties;
    cl_device_id id;
    cl_context context;
    const char *flaw;
    TRY(opencl_load());
    ASK_QUEUE(CL_QUEUE_PROPERTIES, properties);
    REQUIRE(!(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
            "the queue runs commands out of order, and clhist needs one that keeps them in order");
    ASK_QUEUE(CL_QUEUE_DEVICE, id);
    ASK_QUEUE(CL_QUEUE_CONTEXT, context);
    TRY(opencl_describe(id, &link->traits));
    TRY(opencl_find_flaw(id, &flaw));
    if (flaw)
        return FAIL(CLHIST_ERROR_UNSUPPORTED, "%s %s", link->traits.info.name, flaw);
    TRY(CL_CALL(RetainContext, context));
    TRY(keep_device(link, id, context));
    clhist_status status = CL_CALL(RetainCommandQueue, queue);
    if (status != CLHIST_OK)
        disconnect(link);
    return status;
}

/* ---- Queues and events ---- */

static clhist_status create_queue(const connection *link, void **queue) {
    const opencl_device *native = opencl_device_of(link);
    cl_int code;
    *queue = cl.CreateCommandQueue(native->context, native->id, 0, &code);
    return opencl_status(code, "clCreateCommandQueue");
}

static void release_queue(const work_queue *queue) {
    cl.ReleaseCommandQueue(queue->native);
}

static clhist_status finish(const work_queue *queue) {
    return CL_CALL(Finish, queue->native);
}

static clhist_status mark(const work_queue *queue, driver_event **done) {
    cl_event event;
    TRY(CL_CALL(EnqueueMarkerWithWaitList, queue->native, 0, NULL, &event));
    clhist_status status = CL_CALL(Flush, queue->native);
    if (status == CLHIST_OK)
        *done = (driver_event *)event;
    else
        cl.ReleaseEvent(event);
    return status;
}

static clhist_status await(const work_queue *queue, uint32_t count, driver_event *const *events) {
    return CL_CALL(EnqueueBarrierWithWaitList, queue->native, count, (const cl_event *)events,
                   NULL);
}

static clhist_status wait_for(const connection *link, driver_event *event) {
    (void)link;
    return CL_CALL(WaitForEvents, 1, &(cl_event){(cl_event)event});
}

static void release_event(const connection *link, driver_event *event) {
    (void)link;
    cl.ReleaseEvent((cl_event)event);
}

/* ---- Memory ---- */

static clhist_status create_buffer(const connection *link, cl_mem_flags flags, uint64_t bytes,
                                   const void *host, cl_mem *buffer) {
    cl_int code;
    *buffer = cl.CreateBuffer(opencl_device_of(link)->context, flags, bytes, (void *)host, &code);
    return opencl_status(code, "clCreateBuffer");
}

/* Where kernels work in the host's memory, mapping a buffer tells where it lies. */
static clhist_status give_large_pages(const work_queue *queue, cl_mem buffer, uint64_t bytes) {
    cl_int code;
    void *host =
        cl.EnqueueMapBuffer(queue->native, buffer, CL_FALSE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                            bytes, 0, NULL, NULL, &code);
    TRY(opencl_status(code, "clEnqueueMapBuffer"));
    prefer_large_pages(host, bytes);
    return CL_CALL(EnqueueUnmapMemObject, queue->native, buffer, host, 0, NULL, NULL);
}

static clhist_status allocate(const work_queue *queue, uint64_t bytes, const void *contents,
                              driver_memory **memory) {
    cl_mem buffer;
    cl_mem_flags flags = contents ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE;
    TRY(create_buffer(queue->link, flags, bytes, contents, &buffer));
    clhist_status status = CLHIST_OK;
    if (!contents && queue->link->traits.tuned.zero_copy && bytes >= LARGE_BLOCK_BYTES)
        status = give_large_pages(queue, buffer, bytes);
    if (status == CLHIST_OK)
        *memory = (driver_memory *)buffer;
    else
        cl.ReleaseMemObject(buffer);
    return status;
}

/* Intel's GPU driver takes read-only pages only if the host gives up its access. */
static clhist_status wrap(const connection *link, const void *host, uint64_t bytes,
                          driver_memory **memory) {
    cl_mem buffer;
    TRY(create_buffer(link, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_USE_HOST_PTR, bytes,
                      host, &buffer));
    *memory = (driver_memory *)buffer;
    return CLHIST_OK;
}

static void release_memory(const connection *link, driver_memory *memory) {
    (void)link;
    cl.ReleaseMemObject((cl_mem)memory);
}

static clhist_status check_extent(const connection *link, const driver_memory *memory,
                                  extent bytes) {
    cl_mem buffer = (cl_mem)memory;
    cl_context owner;
    size_t size;
    REQUIRE(cl.GetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof owner, &owner, NULL) == CL_SUCCESS &&
                cl.GetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL) == CL_SUCCESS,
            "is not in an OpenCL buffer");
    REQUIRE(owner == opencl_device_of(link)->context, "is in a buffer of another OpenCL context");
    REQUIRE(bytes.begin >= 0 && (uint64_t)bytes.end <= size,
            "needs bytes %" PRId64 " to %" PRId64 " of a buffer that has %zu", bytes.begin,
            bytes.end, size);
    return CLHIST_OK;
}

static clhist_status pin(const work_queue *queue, uint64_t bytes, pinned_memory *pinned) {
    cl_mem buffer;
    cl_int code;
    TRY(create_buffer(queue->link, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &buffer));
    char *host = cl.EnqueueMapBuffer(queue->native, buffer, CL_TRUE, CL_MAP_WRITE, 0, bytes, 0,
                                     NULL, NULL, &code);
    if (code == CL_SUCCESS)
        *pinned = (pinned_memory){host, buffer};
    else
        cl.ReleaseMemObject(buffer);
    return opencl_status(code, "clEnqueueMapBuffer");
}

static void unpin(const work_queue *queue, pinned_memory *pinned) {
    cl.EnqueueUnmapMemObject(queue->native, pinned->native, pinned->host, 0, NULL, NULL);
    cl.Finish(queue->native);
    cl.ReleaseMemObject(pinned->native);
}

/* ---- Moving bytes ---- */

static clhist_status clear(const work_queue *queue, driver_memory *memory, uint64_t bytes) {
    static const char zeros[64];
    /* A CPU driver copies the pattern, so a long one is faster; a GPU's has a memset for words. */
    size_t pattern = queue->link->traits.tuned.cpu_like ? sizeof zeros : sizeof(cl_uint);
    return CL_CALL(EnqueueFillBuffer, queue->native, (cl_mem)memory, zeros, pattern, 0, bytes, 0,
                   NULL, NULL);
}

static clhist_status copy(const work_queue *queue, driver_memory *from, uint64_t from_offset,
                          driver_memory *to, uint64_t to_offset, uint64_t bytes) {
    return CL_CALL(EnqueueCopyBuffer, queue->native, (cl_mem)from, (cl_mem)to, from_offset,
                   to_offset, bytes, 0, NULL, NULL);
}

static clhist_status upload(const work_queue *queue, const pinned_memory *from, driver_memory *to,
                            uint64_t bytes) {
    return CL_CALL(EnqueueWriteBuffer, queue->native, (cl_mem)to, CL_FALSE, 0, bytes, from->host, 0,
                   NULL, NULL);
}

static clhist_status read_bytes(const work_queue *queue, driver_memory *from, uint64_t offset,
                                uint64_t bytes, void *to) {
    return CL_CALL(EnqueueReadBuffer, queue->native, (cl_mem)from, CL_TRUE, offset, bytes, to, 0,
                   NULL, NULL);
}

static clhist_status write_bytes(const work_queue *queue, driver_memory *to, uint64_t offset,
                                 uint64_t bytes, const void *from) {
    return CL_CALL(EnqueueWriteBuffer, queue->native, (cl_mem)to, CL_TRUE, offset, bytes, from, 0,
                   NULL, NULL);
}

const device_driver opencl_driver = {
    .name = "OpenCL",
    .memory = MEMORY_OPENCL,
    .list = list_usable,
    .advise = opencl_advise,
    .connect = connect_to,
    .adopt = adopt,
    .disconnect = disconnect,
    .create_queue = create_queue,
    .release_queue = release_queue,
    .finish = finish,
    .mark = mark,
    .await = await,
    .wait = wait_for,
    .release_event = release_event,
    .allocate = allocate,
    .wrap = wrap,
    .release_memory = release_memory,
    .check_extent = check_extent,
    .pin = pin,
    .unpin = unpin,
    .clear = clear,
    .copy = copy,
    .upload = upload,
    .read = read_bytes,
    .write = write_bytes,
    .build = opencl_build,
    .save = opencl_save,
    .load = opencl_load_binary,
    .release_program = opencl_release_program,
    .create_kernel = opencl_create_kernel,
    .release_kernel = opencl_release_kernel,
    .launch = opencl_launch,
};
