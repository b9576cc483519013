#include "engine/spy.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

#include "core/util.h"

spy_state spy;
static opencl_calls driver;

static bool fails(fault_kind kind, const char *name) {
    if (++spy.calls[kind] != spy.failing_call[kind])
        return false;
    spy.failed = name;
    return true;
}

/* ---- Host memory ---- */

#define WRAPPED(type, name, ...)                                                                   \
    type real_##name(__VA_ARGS__) __asm__("__real_" #name) __attribute__((weak));                  \
    type spy_##name(__VA_ARGS__) __asm__("__wrap_" #name)

WRAPPED(void *, malloc, size_t size);
WRAPPED(void *, calloc, size_t count, size_t size);
WRAPPED(void *, realloc, void *block, size_t size);
WRAPPED(void, free, void *block);

static bool grants(const char *name, size_t size) {
    if (size > spy.largest_block)
        spy.largest_block = size;
    return !fails(FAULT_IN_ALLOCATION, name);
}

static void *counted(void *block) {
    spy.live_blocks += block != NULL;
    return block;
}

void *spy_malloc(size_t size) {
    return grants("malloc", size) ? counted(real_malloc(size)) : NULL;
}

void *spy_calloc(size_t count, size_t size) {
    return grants("calloc", count * size) ? counted(real_calloc(count, size)) : NULL;
}

void *spy_realloc(void *block, size_t size) {
    if (!block)
        return spy_malloc(size);
    return grants("realloc", size) ? real_realloc(block, size) : NULL;
}

void spy_free(void *block) {
    spy.live_blocks -= block != NULL;
    real_free(block);
}

/* ---- Threads and disks ---- */

WRAPPED(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
        void *(*run)(void *), void *argument);

int spy_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                       void *argument) {
    if (++spy.threads < spy.first_failing_thread || !spy.first_failing_thread)
        return real_pthread_create(thread, attributes, run, argument);
    spy.failed = "pthread_create";
    return EAGAIN;
}

WRAPPED(int, statvfs, const char *path, struct statvfs *disk);

int spy_statvfs(const char *path, struct statvfs *disk) {
    if (!spy.disks_are_full)
        return real_statvfs(path, disk);
    *disk = (struct statvfs){.f_frsize = 4096, .f_blocks = 1 << 20, .f_bfree = 3, .f_bavail = 3};
    return 0;
}

/* ---- Calls that give a code ---- */

static cl_int acquired(cl_int code, bool gives_object) {
    spy.live_objects += code == CL_SUCCESS && gives_object;
    return code;
}

#define CALL(name, gives_object, parameters, ...)                                                  \
    static cl_int spy_##name parameters {                                                          \
        if (fails(FAULT_IN_OPENCL, "cl" #name))                                                    \
            return spy.code;                                                                       \
        return acquired(driver.name(__VA_ARGS__), gives_object);                                   \
    }
#define ENQUEUE(name, parameters, ...)                                                             \
    CALL(name, done != NULL, parameters, queue, __VA_ARGS__, wait_count, waits, done)
#define EVENTS cl_uint wait_count, const cl_event *waits, cl_event *done
#define QUEUED(...) (cl_command_queue queue, __VA_ARGS__, EVENTS)
#define QUERY(name, type)                                                                          \
    CALL(name, false, (type object, cl_uint what, size_t size, void *value, size_t *needed),       \
         object, what, size, value, needed)

QUERY(GetCommandQueueInfo, cl_command_queue)
QUERY(GetDeviceInfo, cl_device_id)
QUERY(GetMemObjectInfo, cl_mem)
QUERY(GetPlatformInfo, cl_platform_id)
QUERY(GetProgramInfo, cl_program)
CALL(GetKernelWorkGroupInfo, false,
     (cl_kernel kernel, cl_device_id id, cl_uint what, size_t size, void *value, size_t *needed),
     kernel, id, what, size, value, needed)
CALL(GetPlatformIDs, false, (cl_uint room, cl_platform_id *ids, cl_uint *count), room, ids, count)
CALL(GetDeviceIDs, false,
     (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids,
      cl_uint *count),
     platform, type, room, ids, count)
CALL(Finish, false, (cl_command_queue queue), queue)
CALL(Flush, false, (cl_command_queue queue), queue)
CALL(RetainCommandQueue, true, (cl_command_queue queue), queue)
CALL(RetainContext, true, (cl_context context), context)
CALL(SetKernelArg, false, (cl_kernel kernel, cl_uint index, size_t size, const void *value), kernel,
     index, size, value)
CALL(WaitForEvents, false, (cl_uint count, const cl_event *events), count, events)
CALL(EnqueueBarrierWithWaitList, done != NULL, (cl_command_queue queue, EVENTS), queue, wait_count,
     waits, done)
CALL(EnqueueMarkerWithWaitList, done != NULL, (cl_command_queue queue, EVENTS), queue, wait_count,
     waits, done)
ENQUEUE(EnqueueCopyBuffer, QUEUED(cl_mem from, cl_mem to, size_t source, size_t start, size_t size),
        from, to, source, start, size)
ENQUEUE(EnqueueFillBuffer,
        QUEUED(cl_mem to, const void *pattern, size_t length, size_t start, size_t size), to,
        pattern, length, start, size)
ENQUEUE(EnqueueReadBuffer, QUEUED(cl_mem from, cl_bool blocks, size_t start, size_t size, void *to),
        from, blocks, start, size, to)
ENQUEUE(EnqueueWriteBuffer,
        QUEUED(cl_mem to, cl_bool blocks, size_t start, size_t size, const void *from), to, blocks,
        start, size, from)

static cl_int spy_EnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                                       const size_t *offset, const size_t *items,
                                       const size_t *group, EVENTS) {
    if (fails(FAULT_IN_OPENCL, "clEnqueueNDRangeKernel"))
        return spy.code;
    if (++spy.launches == spy.lost_launch)
        return CL_SUCCESS;
    return acquired(driver.EnqueueNDRangeKernel(queue, kernel, rank, offset, items, group,
                                                wait_count, waits, done),
                    done);
}

/* ---- Calls that give an object ---- */

static void *refuse(cl_int *code, cl_int reason) {
    if (code)
        *code = reason;
    return NULL;
}

static void *created(void *object) {
    spy.live_objects += object != NULL;
    return object;
}

#define CREATE_OR_FAIL(name, ...)                                                                  \
    (fails(FAULT_IN_OPENCL, "cl" #name) ? refuse(code, spy.code)                                   \
                                        : created(driver.name(__VA_ARGS__, code)))

static cl_context spy_CreateContext(const cl_context_properties *properties, cl_uint count,
                                    const cl_device_id *ids,
                                    void (*notify)(const char *, const void *, size_t, void *),
                                    void *state, cl_int *code) {
    return CREATE_OR_FAIL(CreateContext, properties, count, ids, notify, state);
}

static cl_command_queue spy_CreateCommandQueue(cl_context context, cl_device_id id,
                                               cl_command_queue_properties properties,
                                               cl_int *code) {
    return CREATE_OR_FAIL(CreateCommandQueue, context, id, properties);
}

static cl_mem spy_CreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                               cl_int *code) {
    if (spy.buffer_limit && size > spy.buffer_limit)
        return refuse(code, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    spy.buffers++;
    if (size > spy.largest_buffer)
        spy.largest_buffer = size;
    cl_mem buffer = CREATE_OR_FAIL(CreateBuffer, context, flags, size, host);
    spy.live_buffer_bytes += buffer ? (int64_t)size : 0;
    return buffer;
}

static cl_kernel spy_CreateKernel(cl_program program, const char *name, cl_int *code) {
    spy.kernels++;
    return CREATE_OR_FAIL(CreateKernel, program, name);
}

static void *spy_EnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                  cl_map_flags flags, size_t start, size_t size, EVENTS,
                                  cl_int *code) {
    return CREATE_OR_FAIL(EnqueueMapBuffer, queue, buffer, blocks, flags, start, size, wait_count,
                          waits, done);
}

/* ---- Programs, which can be kept because even a cached build takes long ---- */

typedef struct kept_program {
    cl_context context;
    char *source;
    cl_program program;
    bool is_built;
} kept_program;

static kept_program kept[64];
static size_t kept_count;

static kept_program *find_kept(cl_program program) {
    for (size_t k = 0; k < kept_count; k++)
        if (kept[k].program == program)
            return &kept[k];
    return NULL;
}

static cl_program reuse_program(cl_context context, const char *source, cl_int *code) {
    *code = CL_SUCCESS;
    for (size_t k = 0; k < kept_count; k++)
        if (kept[k].context == context && strcmp(kept[k].source, source) == 0)
            return kept[k].program;
    cl_program program = driver.CreateProgramWithSource(context, 1, &source, NULL, code);
    if (program && kept_count < COUNT_OF(kept))
        kept[kept_count++] = (kept_program){context, strdup(source), program};
    return program;
}

static cl_program spy_CreateProgramWithSource(cl_context context, cl_uint count,
                                              const char **sources, const size_t *lengths,
                                              cl_int *code) {
    if (!spy.reuses_programs)
        return CREATE_OR_FAIL(CreateProgramWithSource, context, count, sources, lengths);
    if (fails(FAULT_IN_OPENCL, "clCreateProgramWithSource"))
        return refuse(code, spy.code);
    return created(reuse_program(context, sources[0], code));
}

static cl_program spy_CreateProgramWithBinary(cl_context context, cl_uint count,
                                              const cl_device_id *ids, const size_t *sizes,
                                              const unsigned char **binaries, cl_int *codes,
                                              cl_int *code) {
    return CREATE_OR_FAIL(CreateProgramWithBinary, context, count, ids, sizes, binaries, codes);
}

static cl_int spy_BuildProgram(cl_program program, cl_uint count, const cl_device_id *ids,
                               const char *options, void (*notify)(cl_program, void *),
                               void *state) {
    if (fails(FAULT_IN_OPENCL, "clBuildProgram"))
        return spy.code;
    spy.builds++;
    kept_program *known = find_kept(program);
    if (known && known->is_built)
        return CL_SUCCESS;
    cl_int code = driver.BuildProgram(program, count, ids, options, notify, state);
    if (known)
        known->is_built = code == CL_SUCCESS;
    return code;
}

/* ---- Giving back, which never fails: nobody could do anything about it ---- */

static cl_int spy_ReleaseProgram(cl_program program) {
    spy.live_objects--;
    return find_kept(program) ? CL_SUCCESS : driver.ReleaseProgram(program);
}

static cl_int spy_EnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *mapped,
                                        EVENTS) {
    spy.live_objects--;
    return driver.EnqueueUnmapMemObject(queue, buffer, mapped, wait_count, waits, done);
}

#define RELEASE(name, type)                                                                        \
    static cl_int spy_##name(type object) {                                                        \
        spy.live_objects--;                                                                        \
        return driver.name(object);                                                                \
    }

RELEASE(ReleaseCommandQueue, cl_command_queue)
RELEASE(ReleaseContext, cl_context)
RELEASE(ReleaseEvent, cl_event)
RELEASE(ReleaseKernel, cl_kernel)

static cl_int spy_ReleaseMemObject(cl_mem buffer) {
    size_t size = 0;
    driver.GetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    spy.live_buffer_bytes -= (int64_t)size;
    spy.live_objects--;
    return driver.ReleaseMemObject(buffer);
}

/* It is called only to explain another failure. */
#define spy_GetProgramBuildInfo driver.GetProgramBuildInfo

void spy_on_opencl(void) {
    if (driver.Finish || opencl_load() != CLHIST_OK)
        return;
    driver = cl;
#define INTERPOSE(name) cl.name = spy_##name;
    FOR_OPENCL_CALLS(INTERPOSE)
#undef INTERPOSE
}
