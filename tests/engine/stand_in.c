#include "engine/stand_in.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend/device/opencl/loader.h"

stand_in_state stand_in;
static opencl_calls real;
static cl_device_id real_id;
static cl_uint latest_rows;

/* ---- Listing. A listed GPU's address stands for its platform and for its device. ---- */

static const listed_gpu *gpu_of(const void *handle) {
    for (size_t g = 0; g < COUNT_OF(stand_in.gpus); g++)
        if (handle == &stand_in.gpus[g])
            return &stand_in.gpus[g];
    return NULL;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    if (!stand_in.gpus[0].platform)
        return real.GetPlatformIDs(room, platforms, count);
    for (*count = 0; *count < COUNT_OF(stand_in.gpus) && stand_in.gpus[*count].platform; ++*count)
        platforms[*count] = (cl_platform_id)&stand_in.gpus[*count];
    return CL_SUCCESS;
}

static cl_int list_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                       cl_device_id *ids, cl_uint *count) {
    if (!gpu_of(platform))
        return real.GetDeviceIDs(platform, type, room, ids, count);
    if (ids)
        ids[0] = (cl_device_id)platform;
    *count = 1;
    return CL_SUCCESS;
}

static cl_int describe_platform(cl_platform_id platform, cl_platform_info what, size_t size,
                                void *value, size_t *needed) {
    if (!gpu_of(platform))
        return real.GetPlatformInfo(platform, what, size, value, needed);
    snprintf(value, size, "%s", gpu_of(platform)->platform);
    return CL_SUCCESS;
}

static cl_int tell_bus(const listed_gpu *gpu, bool as_rocm, size_t size, void *value) {
    if (!gpu->bus || as_rocm != gpu->tells_as_rocm || size != (as_rocm ? 24 : 16))
        return CL_INVALID_VALUE;
    memset(value, 0, size);
    if (as_rocm) {
        *(cl_uint *)value = 1;
        ((cl_uchar *)value)[21] = (cl_uchar)gpu->bus;
    } else {
        ((cl_uint *)value)[1] = gpu->bus;
    }
    return CL_SUCCESS;
}

static cl_int describe(cl_device_id id, cl_device_info what, size_t size, void *value,
                       size_t *needed) {
    const listed_gpu *gpu = gpu_of(id);
    if (!gpu)
        return real.GetDeviceInfo(id, what, size, value, needed);
    if (gpu->fails_queries)
        return CL_OUT_OF_RESOURCES;
    if (what == 0x410F || what == 0x4037)
        return tell_bus(gpu, what == 0x4037, size, value);
    cl_int code = real.GetDeviceInfo(real_id, what, size, value, needed);
    const char *text = what == CL_DEVICE_NAME               ? gpu->name
                       : what == CL_DRIVER_VERSION          ? gpu->driver
                       : what == CL_DEVICE_OPENCL_C_VERSION ? gpu->language
                       : what == CL_DEVICE_EXTENSIONS       ? gpu->extensions
                                                            : NULL;
    if (text)
        snprintf(value, size, "%s", text);
    else if (what == CL_DEVICE_TYPE)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    else if (what == CL_DEVICE_PLATFORM)
        *(cl_platform_id *)value = (cl_platform_id)id;
    else if (what == CL_DEVICE_AVAILABLE)
        *(cl_bool *)value = !gpu->is_unavailable;
    else if (what == CL_DEVICE_COMPILER_AVAILABLE)
        *(cl_bool *)value = !gpu->has_no_compiler;
    else if (what == CL_DEVICE_MAX_COMPUTE_UNITS && gpu->compute_units)
        *(cl_uint *)value = gpu->compute_units;
    else if (what == CL_DEVICE_LOCAL_MEM_SIZE && gpu->local_bytes)
        *(cl_ulong *)value = MIN(gpu->local_bytes, *(cl_ulong *)value);
    return code;
}

/* ---- Working ---- */

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *ids,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *state, cl_int *code) {
    (void)ids;
    return real.CreateContext(properties, count, &real_id, notify, state, code);
}

static cl_command_queue create_queue(cl_context context, cl_device_id id,
                                     cl_command_queue_properties properties, cl_int *code) {
    (void)id;
    return real.CreateCommandQueue(context, real_id, properties, code);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code) {
    if (flags & CL_MEM_USE_HOST_PTR) {
        if (stand_in.refuses_wraps ||
            (stand_in.wraps_as_intel && !(flags & CL_MEM_HOST_NO_ACCESS))) {
            *code = CL_INVALID_HOST_PTR;
            return NULL;
        }
        stand_in.wraps++;
        stand_in.copied_wraps += stand_in.wraps_as_intel && (size % 64 || (uintptr_t)host % 64);
    }
    return real.CreateBuffer(context, flags, size, host, code);
}

static cl_program create_from_source(cl_context context, cl_uint count, const char **sources,
                                     const size_t *lengths, cl_int *code) {
    const char *found = stand_in.text ? strstr(sources[0], stand_in.text) : NULL;
    stand_in.source_builds++;
    if (!found)
        return real.CreateProgramWithSource(context, count, sources, lengths, code);
    stand_in.misbuilds++;
    const char *parts[] = {sources[0], stand_in.misbuilt, found + strlen(stand_in.text)};
    const size_t part_lengths[] = {(size_t)(found - sources[0]), strlen(parts[1]),
                                   strlen(parts[2])};
    return real.CreateProgramWithSource(context, 3, parts, part_lengths, code);
}

static cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id *ids,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *codes, cl_int *code) {
    (void)ids;
    *code = CL_INVALID_BINARY;
    return stand_in.refuses_binaries ? NULL
                                     : real.CreateProgramWithBinary(context, count, &real_id, sizes,
                                                                    binaries, codes, code);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                    void (*notify)(cl_program, void *), void *state) {
    (void)ids;
    return real.BuildProgram(program, count, &real_id, options, notify, state);
}

static cl_int tell_of_build(cl_program program, cl_device_id id, cl_program_build_info what,
                            size_t size, void *value, size_t *needed) {
    (void)id;
    return real.GetProgramBuildInfo(program, real_id, what, size, value, needed);
}

static cl_int tell_of_kernel(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info what,
                             size_t size, void *value, size_t *needed) {
    (void)id;
    cl_int code = real.GetKernelWorkGroupInfo(kernel, real_id, what, size, value, needed);
    if (what == CL_KERNEL_WORK_GROUP_SIZE && stand_in.most_kernel_group)
        *(size_t *)value = stand_in.most_kernel_group;
    return code;
}

/* After one column's three arguments comes the number of rows. */
static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    if (index == 3)
        latest_rows = size == sizeof latest_rows ? *(const cl_uint *)value : 0;
    return real.SetKernelArg(kernel, index, size, value);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                     const size_t *items, const size_t *group, cl_uint wait_count,
                     const cl_event *waits, cl_event *done) {
    if (stand_in.most_kernel_group && *group > stand_in.most_kernel_group)
        return CL_INVALID_WORK_GROUP_SIZE;
    if (stand_in.most_rows && latest_rows > stand_in.most_rows)
        return CL_OUT_OF_RESOURCES;
    stand_in.launches++;
    stand_in.most_groups = MAX(stand_in.most_groups, *items / *group);
    return real.EnqueueNDRangeKernel(queue, kernel, rank, offset, items, group, wait_count, waits,
                                     done);
}

void stand_in_begin(stand_in_state given) {
    cl_command_queue queue = queue_of(test_context(AS_SHIPPED));
    cl.GetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof real_id, &real_id, NULL);
    stand_in = given;
    real = cl;
    cl.GetPlatformIDs = list_platforms;
    cl.GetDeviceIDs = list_ids;
    cl.GetPlatformInfo = describe_platform;
    cl.GetDeviceInfo = describe;
    cl.CreateContext = create_context;
    cl.CreateCommandQueue = create_queue;
    cl.CreateBuffer = create_buffer;
    cl.CreateProgramWithSource = create_from_source;
    cl.CreateProgramWithBinary = create_from_binary;
    cl.BuildProgram = build;
    cl.GetProgramBuildInfo = tell_of_build;
    cl.GetKernelWorkGroupInfo = tell_of_kernel;
    cl.SetKernelArg = set_argument;
    cl.EnqueueNDRangeKernel = launch;
}

void stand_in_end(void) {
    cl = real;
}

clhist_context *stand_in_context(test_mode mode, const char *tune) {
    if (!stand_in.gpus[0].platform)
        return tuned_context(mode, tune);
    char before[256];
    const char *name = getenv("CLHIST_TEST_DEVICE");
    snprintf(before, sizeof before, "%s", name ? name : "cpu");
    setenv("CLHIST_TEST_DEVICE", "0", 1);
    clhist_context *context = tuned_context(mode, tune);
    setenv("CLHIST_TEST_DEVICE", before, 1);
    return context;
}
