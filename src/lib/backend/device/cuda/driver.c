/* CUDA's table. Its handle for memory is the address on the GPU, so a caller's needs no wrapping.
 */
#include "backend/device/cuda/programs.h"
#include "core/error.h"

/* Enqueues one call of CUDA, whose last argument is the stream, and returns its status. */
#define RETURN_ENQUEUED(queue, name, ...)                                                          \
    step work;                                                                                     \
    TRY(step_begin((queue)->native, &work));                                                       \
    return step_end(&work, CUDA_CALL(name, __VA_ARGS__, work.stream))

static cuda_address address_of(const driver_memory *memory, uint64_t offset) {
    return (uintptr_t)memory + offset;
}

/* ---- Queues and events ---- */

static clhist_status create_queue(const connection *link, void **queue) {
    *queue = &cuda_gpu_of(link)->line;
    return CLHIST_OK;
}

static void release_queue(const work_queue *queue) {
    (void)queue;
}

static clhist_status finish(const work_queue *queue) {
    return timeline_finish(queue->native);
}

static clhist_status record_new_event(cuda_stream stream, driver_event **done) {
    cuda_event event;
    TRY(CUDA_CALL(EventCreate, &event, CUDA_EVENT_UNTIMED));
    clhist_status status = CUDA_CALL(EventRecord, event, stream);
    if (status == CLHIST_OK)
        *done = (driver_event *)event;
    else
        cu.EventDestroy(event);
    return status;
}

static clhist_status mark(const work_queue *queue, driver_event **done) {
    step work;
    TRY(step_begin(queue->native, &work));
    return step_end(&work, record_new_event(work.stream, done));
}

/* Every event lies on the timeline, so later work comes after it already. */
static clhist_status await(const work_queue *queue, uint32_t count, driver_event *const *events) {
    (void)queue;
    (void)count;
    (void)events;
    return CLHIST_OK;
}

static clhist_status wait_for(const connection *link, driver_event *event) {
    (void)link;
    return CUDA_CALL(EventSynchronize, (cuda_event)event);
}

static void release_event(const connection *link, driver_event *event) {
    (void)link;
    cu.EventDestroy((cuda_event)event);
}

/* ---- Moving bytes ---- */

static clhist_status clear(const work_queue *queue, driver_memory *memory, uint64_t bytes) {
    RETURN_ENQUEUED(queue, MemsetD32Async, address_of(memory, 0), 0, bytes / sizeof(uint32_t));
}

static clhist_status copy(const work_queue *queue, driver_memory *from, uint64_t from_offset,
                          driver_memory *to, uint64_t to_offset, uint64_t bytes) {
    RETURN_ENQUEUED(queue, MemcpyDtoDAsync, address_of(to, to_offset),
                    address_of(from, from_offset), bytes);
}

/* Unless the bytes are pinned, CUDA has taken a copy of them when this returns. */
static clhist_status send(const work_queue *queue, cuda_address to, const void *from,
                          uint64_t bytes) {
    RETURN_ENQUEUED(queue, MemcpyHtoDAsync, to, from, bytes);
}

static clhist_status upload(const work_queue *queue, const pinned_memory *from, driver_memory *to,
                            uint64_t bytes) {
    return send(queue, address_of(to, 0), from->host, bytes);
}

static clhist_status write_bytes(const work_queue *queue, driver_memory *to, uint64_t offset,
                                 uint64_t bytes, const void *from) {
    TRY(send(queue, address_of(to, offset), from, bytes));
    return finish(queue);
}

static clhist_status read_bytes(const work_queue *queue, driver_memory *from, uint64_t offset,
                                uint64_t bytes, void *to) {
    step work;
    TRY(step_begin(queue->native, &work));
    step_unlock(&work);
    clhist_status status =
        CUDA_CALL(MemcpyDtoHAsync, to, address_of(from, offset), bytes, work.stream);
    if (status == CLHIST_OK)
        status = CUDA_CALL(StreamSynchronize, work.stream);
    return step_end(&work, status);
}

/* ---- Memory ---- */

static void release_memory(const connection *link, driver_memory *memory) {
    pool_put_back(&cuda_gpu_of(link)->pool, address_of(memory, 0));
}

static clhist_status allocate(const work_queue *queue, uint64_t bytes, const void *contents,
                              driver_memory **memory) {
    memory_pool *pool = &cuda_gpu_of(queue->link)->pool;
    cuda_address address;
    TRY(pool_take(pool, bytes, &address));
    clhist_status status = contents ? send(queue, address, contents, bytes) : CLHIST_OK;
    if (status == CLHIST_OK)
        *memory = (driver_memory *)address; /* NOLINT(performance-no-int-to-ptr) */
    else
        pool_put_back(pool, address);
    return status;
}

static clhist_status wrap(const connection *link, const void *host, uint64_t bytes,
                          driver_memory **memory) {
    (void)host;
    (void)bytes;
    (void)memory;
    return FAIL(CLHIST_ERROR_UNSUPPORTED, "%s reads no host memory", link->traits.info.name);
}

static clhist_status pin(const work_queue *queue, uint64_t bytes, pinned_memory *pinned) {
    void *host = NULL;
    bool was_pushed;
    TRY(timeline_enter(queue->native, &was_pushed));
    clhist_status status = CUDA_CALL(MemAllocHost, &host, bytes);
    timeline_leave(was_pushed);
    if (status == CLHIST_OK)
        *pinned = (pinned_memory){host, host};
    return status;
}

static void unpin(const work_queue *queue, pinned_memory *pinned) {
    bool was_pushed;
    finish(queue);
    timeline_enter(queue->native, &was_pushed);
    cu.MemFreeHost(pinned->host);
    timeline_leave(was_pushed);
}

const device_driver cuda_driver = {
    .name = "CUDA",
    .memory = MEMORY_CUDA,
    .borrows_compiler = true,
    .connect = cuda_connect,
    .disconnect = cuda_disconnect,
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
    .check_extent = cuda_check_extent,
    .pin = pin,
    .unpin = unpin,
    .clear = clear,
    .copy = copy,
    .upload = upload,
    .read = read_bytes,
    .write = write_bytes,
    .build = cuda_build,
    .save = cuda_save,
    .load = cuda_load_binary,
    .release_program = cuda_release_program,
    .create_kernel = cuda_create_kernel,
    .release_kernel = cuda_release_kernel,
    .launch = cuda_launch,
};
