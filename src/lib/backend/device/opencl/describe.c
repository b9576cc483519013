/* What OpenCL tells of one device. */
#include "backend/device/opencl/discovery.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/error.h"

#define QUERY(name, value) TRY(CL_CALL(GetDeviceInfo, id, name, sizeof(value), &(value), NULL))

static void copy_trimmed(char *to, size_t size, const char *text) {
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    snprintf(to, size, "%.*s", (int)length, text);
}

static clhist_status describe_in_words(cl_device_id id, device_traits *traits) {
    clhist_device_info *info = &traits->info;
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
    /* Only NVIDIA's driver tells, so any other GPU is taken to have one. */
    cl_bool has_watchdog = info->kind == CLHIST_DEVICE_GPU;
    if (strstr(text, "cl_nv_device_attribute_query"))
        QUERY(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, has_watchdog);
    traits->has_watchdog = has_watchdog;
    return CLHIST_OK;
}

clhist_status opencl_describe(cl_device_id id, device_traits *traits) {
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
    return describe_in_words(id, traits);
}

clhist_status opencl_find_flaw(cl_device_id id, const char **flaw) {
    static const char prefix[] = "OpenCL C ";
    cl_bool is_available, has_compiler, is_little_endian;
    char language[256] = "";
    QUERY(CL_DEVICE_AVAILABLE, is_available);
    QUERY(CL_DEVICE_COMPILER_AVAILABLE, has_compiler);
    QUERY(CL_DEVICE_ENDIAN_LITTLE, is_little_endian);
    QUERY(CL_DEVICE_OPENCL_C_VERSION, language);
    const char *version = language + strlen(prefix);
    bool is_old = strncmp(version, "1.0", 3) == 0 || strncmp(version, "1.1", 3) == 0;
    *flaw = !is_available       ? "is not available"
            : !has_compiler     ? "has no compiler"
            : is_old            ? "has a compiler older than OpenCL C 1.2"
            : !is_little_endian ? "is big-endian, which the kernels do not allow for"
                                : NULL;
    return CLHIST_OK;
}

uint64_t opencl_card_address(cl_device_id id) {
    /* Older headers lack cl_khr_pci_bus_info, and ROCm has long had only a query of its own. */
    enum {
        PCI_BUS_INFO = 0x410F,
        TOPOLOGY_AMD = 0x4037,
        TOPOLOGY_IS_PCI = 1
    };
    struct {
        cl_uint domain, bus, device, function;
    } pci;
    struct {
        cl_uint type;
        cl_uchar unused[17], bus, device, function;
    } amd;
    if (cl.GetDeviceInfo(id, PCI_BUS_INFO, sizeof pci, &pci, NULL) == CL_SUCCESS)
        return 1 + ((uint64_t)pci.domain << 24 | pci.bus << 16 | pci.device << 8 | pci.function);
    if (cl.GetDeviceInfo(id, TOPOLOGY_AMD, sizeof amd, &amd, NULL) == CL_SUCCESS &&
        amd.type == TOPOLOGY_IS_PCI)
        return 1 + (uint64_t)(amd.bus << 16 | amd.device << 8 | amd.function);
    return 0;
}
