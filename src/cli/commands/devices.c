#include "cli/commands/commands.h"

#include "cli/selftest/devices.h"

#include <inttypes.h>
#include <stdio.h>

static const char *kind_name(clhist_device_kind kind) {
    if (kind == CLHIST_DEVICE_CPU)
        return "cpu";
    return kind == CLHIST_DEVICE_GPU ? "gpu" : "other";
}

static const char *yes_or_no(bool answer) {
    return answer ? "yes" : "no";
}

static void print_device(uint32_t index, const clhist_device_info *info) {
    printf("%" PRIu32 ": %s (%s)\n", index, info->name, kind_name(info->kind));
    printf("   platform        %s\n", info->platform);
    printf("   driver          %s\n", info->driver);
    printf("   compute units   %" PRIu32 "\n", info->compute_units);
    printf("   memory          %.1f GiB%s; largest buffer %.1f GiB\n",
           (double)info->memory_bytes / 0x1p30,
           info->shares_host_memory ? ", shared with the host" : "",
           (double)info->max_buffer_bytes / 0x1p30);
    printf("   local memory    %" PRIu64 " KiB\n", info->local_bytes >> 10);
    printf("   fp64            %s\n", yes_or_no(info->has_fp64));
    printf("   64-bit atomics  %s\n", yes_or_no(info->has_atomics64));
    printf("   subnormals      %s\n", yes_or_no(info->has_subnormals));
}

static bool list_devices(failure *error) {
    uint32_t count;
    bool has_gpu = false, has_cpu = false;
    if (!library_ok(clhist_device_count(&count), error))
        return false;
    for (uint32_t index = 0; index < count; index++) {
        clhist_device_info info = {.size = sizeof info};
        if (!library_ok(clhist_device_describe(index, &info), error))
            return false;
        print_device(index, &info);
        has_gpu |= info.kind == CLHIST_DEVICE_GPU;
        has_cpu |= info.kind == CLHIST_DEVICE_CPU;
    }
    printf("host: compiled C on all cores, which needs no OpenCL\n");
    printf("serial: plain C on one core, which needs no OpenCL\n");
    printf("\nMethods, for --method:\n");
    for (uint32_t index = 0; clhist_method_name(index); index++)
        printf("   %-10s %s\n", clhist_method_name(index), clhist_method_summary(index));
    if (!has_gpu)
        printf("\nNo gpu: %s\n", clhist_device_advice(CLHIST_DEVICE_GPU));
    if (!has_cpu)
        printf("\nNo cpu: %s\n", clhist_device_advice(CLHIST_DEVICE_CPU));
    return true;
}

bool devices_run(const cli_options *options, failure *error) {
    return options->check ? check_devices(options, error) : list_devices(error);
}
