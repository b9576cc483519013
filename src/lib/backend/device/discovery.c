#include "backend/device/discovery.h"

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/error.h"
#include "core/util.h"

/* Drivers start up in the first calls that list them, and not all do so safely on two threads. */
static pthread_mutex_t listing_lock = PTHREAD_MUTEX_INITIALIZER;

static clhist_status list_platforms(cl_platform_id platforms[MAX_DEVICES], cl_uint *count) {
    cl_uint all = 0;
    /* Some loaders split this list where it lies, which hides drivers from child processes. */
    char *drivers = getenv("OCL_ICD_FILENAMES");
    size_t length = drivers ? strlen(drivers) : 0;
    cl_int code = cl.GetPlatformIDs(MAX_DEVICES, platforms, &all);
    for (size_t i = 0; i < length; i++)
        if (drivers[i] == '\0')
            drivers[i] = ':';
    *count = code == CL_SUCCESS ? MIN(all, MAX_DEVICES) : 0;
    return code == CL_PLATFORM_NOT_FOUND_KHR ? CLHIST_OK : opencl_status(code, "clGetPlatformIDs");
}

static clhist_status list_devices(device_list *found) {
    cl_platform_id platforms[MAX_DEVICES];
    cl_uint platform_count;
    TRY(list_platforms(platforms, &platform_count));
    for (cl_uint p = 0; p < platform_count && found->count < MAX_DEVICES; p++) {
        cl_uint room = MAX_DEVICES - found->count;
        cl_uint count = 0;
        /* A platform with no device is normal, and one broken driver must not hide the others. */
        if (cl.GetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, room, found->ids + found->count,
                            &count) == CL_SUCCESS)
            found->count += MIN(count, room);
    }
    return CLHIST_OK;
}

clhist_status discover_devices(device_list *found) {
    found->count = 0;
    clhist_status status = opencl_load();
    if (status != CLHIST_OK)
        return status == CLHIST_ERROR_NO_DEVICE ? CLHIST_OK : status;
    pthread_mutex_lock(&listing_lock);
    status = list_devices(found);
    pthread_mutex_unlock(&listing_lock);
    return status;
}

#define QUERY(name, value) TRY(CL_CALL(GetDeviceInfo, id, name, sizeof(value), &(value), NULL))

static void copy_trimmed(char *to, size_t size, const char *text) {
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    snprintf(to, size, "%.*s", (int)length, text);
}

static clhist_status describe_in_words(cl_device_id id, clhist_device_info *info) {
    char text[16384];
    cl_platform_id platform;
    QUERY(CL_DEVICE_NAME, text);
    copy_trimmed(info->name, sizeof info->name, text);
    QUERY(CL_DRIVER_VERSION, text);
    copy_trimmed(info->driver, sizeof info->driver, text);
    QUERY(CL_DEVICE_PLATFORM, platform);
    TRY(CL_CALL(GetPlatformInfo, platform, CL_PLATFORM_NAME, sizeof text, text, NULL));
    copy_trimmed(info->platform, sizeof info->platform, text);
    QUERY(CL_DEVICE_EXTENSIONS, text);
    info->has_fp64 = strstr(text, "cl_khr_fp64");
    info->has_atomics64 =
        strstr(text, "cl_khr_int64_base_atomics") && strstr(text, "cl_khr_int64_extended_atomics");
    return CLHIST_OK;
}

clhist_status describe_device(cl_device_id id, device_traits *traits) {
    *traits = (device_traits){.info.size = sizeof traits->info};
    clhist_device_info *info = &traits->info;
    cl_device_type type;
    cl_device_fp_config floats;
    cl_bool is_unified;
    size_t max_group;
    cl_uint native_floats;
    QUERY(CL_DEVICE_TYPE, type);
    QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, info->compute_units);
    QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, info->memory_bytes);
    QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, info->max_buffer_bytes);
    QUERY(CL_DEVICE_LOCAL_MEM_SIZE, info->local_bytes);
    QUERY(CL_DEVICE_SINGLE_FP_CONFIG, floats);
    QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY, is_unified);
    QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, max_group);
    /* A simulator claims every type at once, and is neither. */
    type &= CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU;
    info->kind = type == CL_DEVICE_TYPE_CPU   ? CLHIST_DEVICE_CPU
                 : type == CL_DEVICE_TYPE_GPU ? CLHIST_DEVICE_GPU
                                              : CLHIST_DEVICE_OTHER;
    info->has_subnormals = floats & CL_FP_DENORM;
    info->shares_host_memory = is_unified;
    traits->max_group = max_group;
    QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, native_floats);
    traits->native_floats = native_floats;
    return describe_in_words(id, info);
}

static bool nvidia_driver_is_installed(void) {
    void *driver = dlopen("libnvidia-opencl.so.1", RTLD_LAZY);
    if (driver)
        dlclose(driver);
    return driver;
}

static bool pocl_lists_nothing(void) {
    cl_platform_id platforms[MAX_DEVICES];
    cl_uint platform_count;
    bool is_empty = false;
    pthread_mutex_lock(&listing_lock);
    list_platforms(platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count; p++) {
        char name[256] = "";
        cl_uint count = 0;
        cl.GetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof name, name, NULL);
        cl.GetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 0, NULL, &count);
        is_empty |= count == 0 && strstr(name, "Portable Computing Language");
    }
    pthread_mutex_unlock(&listing_lock);
    return is_empty;
}

bool gpu_driver_will_load(void) {
    return !opencl_is_loaded() && access("/dev/nvidiactl", F_OK) == 0;
}

void advise_on_missing_device(clhist_device_kind kind) {
    if (opencl_load() != CLHIST_OK)
        return;
    bool lacks_nvidia = kind != CLHIST_DEVICE_CPU && nvidia_driver_is_installed();
    const char *drivers = getenv("OCL_ICD_FILENAMES");
    if (lacks_nvidia && drivers && *drivers && !strstr(drivers, "nvidia"))
        set_message("NVIDIA's OpenCL driver is installed, but OCL_ICD_FILENAMES does not name "
                    "libnvidia-opencl.so.1; add it, and since mpirun can cut that list short, give "
                    "mpirun -x OCL_ICD_FILENAMES=\"$OCL_ICD_FILENAMES\"");
    else if (lacks_nvidia)
        set_message("NVIDIA's OpenCL driver is installed, but no GPU is listed; if nvidia-smi sees "
                    "one, register the driver with: echo libnvidia-opencl.so.1 | sudo tee "
                    "/etc/OpenCL/vendors/nvidia.icd (or in a folder that OCL_ICD_VENDORS names)");
    else if (kind == CLHIST_DEVICE_GPU)
        set_message("no OpenCL platform lists a GPU; install its vendor's OpenCL driver, or use "
                    "the cpu device");
    else if (pocl_lists_nothing())
        set_message("PoCL lists no device, as when it cannot create its cache folder; set "
                    "POCL_CACHE_DIR to a writable one");
    else
        set_message("no OpenCL platform lists a %s; install pocl-opencl-icd, or use the serial "
                    "device",
                    kind == CLHIST_DEVICE_CPU ? "CPU" : "device");
}

static clhist_status report_missing(clhist_device_kind kind) {
    advise_on_missing_device(kind);
    return CLHIST_ERROR_NO_DEVICE;
}

clhist_status check_device_number(const device_list *found, uint32_t number) {
    if (found->count == 0)
        return report_missing(0);
    if (number >= found->count)
        return FAIL(CLHIST_ERROR_NO_DEVICE,
                    "there is no OpenCL device %u; `clhist devices` lists %u, numbered from 0",
                    number, found->count);
    return CLHIST_OK;
}

static clhist_status select_numbers(const char *text, const device_list *found,
                                    device_choice *choice) {
    for (const char *rest = text;; rest++) {
        char *end;
        unsigned long number = strtoul(rest, &end, 10);
        REQUIRE(end != rest, "\"%s\" is not a list of device numbers such as 0,2", text);
        TRY(check_device_number(found, (uint32_t)MIN(number, UINT32_MAX)));
        for (uint32_t d = 0; d < choice->count; d++)
            REQUIRE(choice->numbers[d] != number, "device %lu is named twice", number);
        choice->numbers[choice->count++] = (uint32_t)number;
        rest = end;
        if (!*rest)
            return CLHIST_OK;
    }
}

/* Higher is better. A CPU driver without fp64 is a graphics emulator, and slow. */
static int merit(const clhist_device_info *info) {
    if (info->kind == CLHIST_DEVICE_GPU)
        return 4 + !info->shares_host_memory;
    return info->kind == CLHIST_DEVICE_CPU ? 2 + info->has_fp64 : 1;
}

static int best_match(const clhist_device_info *infos, uint32_t count, clhist_device_kind kind,
                      const char *name) {
    int best = -1;
    for (uint32_t d = 0; d < count; d++) {
        const clhist_device_info *info = &infos[d];
        bool matches = (!kind || info->kind == kind) &&
                       (strcasestr(info->name, name) || strcasestr(info->platform, name));
        if (matches && (best < 0 || merit(info) > merit(&infos[best])))
            best = (int)d;
    }
    return best;
}

/* CPUs come first, since they take small fills soonest. Other platforms' CPUs are the same cores,
 * and a simulator only slows real devices down. */
static void select_all(const clhist_device_info *infos, uint32_t count, device_choice *choice) {
    int cpu = best_match(infos, count, CLHIST_DEVICE_CPU, "");
    for (uint32_t d = 0; cpu >= 0 && d < count; d++)
        if (infos[d].kind == CLHIST_DEVICE_CPU && !strcmp(infos[d].platform, infos[cpu].platform))
            choice->numbers[choice->count++] = d;
    for (uint32_t d = 0; d < count; d++)
        if (infos[d].kind == CLHIST_DEVICE_GPU)
            choice->numbers[choice->count++] = d;
    if (choice->count == 0)
        choice->numbers[choice->count++] = 0;
}

clhist_status select_devices(const char *name, device_choice *choice) {
    choice->count = 0;
    clhist_device_kind kind = strcmp(name, "gpu") == 0   ? CLHIST_DEVICE_GPU
                              : strcmp(name, "cpu") == 0 ? CLHIST_DEVICE_CPU
                                                         : 0;
    device_list found;
    TRY(discover_devices(&found));
    if (found.count == 0)
        return report_missing(kind);
    /* A long number is part of a name, such as 4090. */
    if (name[strspn(name, "0123456789,")] == '\0' && strcspn(name, ",") <= 2)
        return select_numbers(name, &found, choice);
    clhist_device_info infos[MAX_DEVICES];
    for (uint32_t d = 0; d < found.count; d++) {
        device_traits traits;
        TRY(describe_device(found.ids[d], &traits));
        infos[d] = traits.info;
    }
    if (strcmp(name, "all") == 0) {
        select_all(infos, found.count, choice);
        return CLHIST_OK;
    }
    int best = best_match(infos, found.count, kind, kind || !strcmp(name, "auto") ? "" : name);
    if (best < 0 && kind)
        return report_missing(kind);
    if (best < 0)
        return FAIL(CLHIST_ERROR_NO_DEVICE,
                    "no OpenCL device has \"%s\" in its name; `clhist devices` lists them", name);
    choice->numbers[choice->count++] = (uint32_t)best;
    return CLHIST_OK;
}
