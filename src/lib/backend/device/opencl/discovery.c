#include "backend/device/opencl/discovery.h"

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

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

/* The place of the same card under another driver, or the list's end. Several devices of one
 * driver may share an address, as the parts of a divided card do. */
static uint32_t place_for(const opencl_devices *found, cl_device_id id, uint64_t address,
                          const clhist_device_info *info) {
    uint32_t d = 0;
    while (d < found->list.count && found->ids[d] != id &&
           !(address && found->addresses[d] == address &&
             strcmp(found->list.infos[d].platform, info->platform) != 0))
        d++;
    return d;
}

static int abilities(const clhist_device_info *info) {
    return info->has_fp64 + info->has_atomics64 + info->has_subnormals;
}

/* One broken driver must not hide the others, so a device that cannot be described is left out. */
static void consider(opencl_devices *found, cl_device_id id) {
    device_traits traits;
    const char *flaw;
    if (opencl_describe(id, &traits) != CLHIST_OK || opencl_find_flaw(id, &flaw) != CLHIST_OK)
        return;
    if (flaw) {
        found->flawed = traits.info;
        found->flaw = flaw;
        return;
    }
    uint64_t address = traits.info.kind == CLHIST_DEVICE_GPU ? opencl_card_address(id) : 0;
    uint32_t d = place_for(found, id, address, &traits.info);
    bool is_new = d == found->list.count;
    if (is_new ? d == MAX_DEVICES : abilities(&traits.info) <= abilities(&found->list.infos[d]))
        return;
    found->list.count += is_new;
    found->list.infos[d] = traits.info;
    found->ids[d] = id;
    found->addresses[d] = address;
}

static clhist_status walk_platforms(opencl_devices *found) {
    cl_platform_id platforms[MAX_DEVICES];
    cl_uint platform_count;
    TRY(list_platforms(platforms, &platform_count));
    for (cl_uint p = 0; p < platform_count; p++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint count = 0;
        /* A platform with no device is normal. */
        if (cl.GetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) !=
            CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < MIN(count, MAX_DEVICES); d++)
            consider(found, ids[d]);
    }
    return CLHIST_OK;
}

clhist_status opencl_discover(opencl_devices *found) {
    found->list.count = 0;
    found->flaw = NULL;
    clhist_status status = opencl_load();
    if (status != CLHIST_OK)
        return status == CLHIST_ERROR_NO_DEVICE ? CLHIST_OK : status;
    pthread_mutex_lock(&listing_lock);
    status = walk_platforms(found);
    pthread_mutex_unlock(&listing_lock);
    return status;
}

/* ---- Why a device is missing ---- */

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

void opencl_advise(clhist_device_kind kind) {
    opencl_devices found;
    if (opencl_load() != CLHIST_OK || opencl_discover(&found) != CLHIST_OK)
        return;
    bool lacks_nvidia = kind != CLHIST_DEVICE_CPU && nvidia_driver_is_installed();
    const char *drivers = getenv("OCL_ICD_FILENAMES");
    if (found.flaw && (!kind || found.flawed.kind == kind))
        set_message("%s, of the platform %s, %s; install another OpenCL driver for it",
                    found.flawed.name, found.flawed.platform, found.flaw);
    else if (lacks_nvidia && drivers && *drivers && !strstr(drivers, "nvidia"))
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
