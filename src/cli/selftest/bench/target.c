#include "cli/selftest/bench/target.h"

#include "cli/selftest/bench/sweep.h"

#include <stdio.h>
#include <string.h>

static bool open_context(target *device, target_use use, const cli_options *options) {
    /* Commas separate the targets, so devices that work together are written 0+1. */
    char name[DEVICE_NAME_SIZE];
    snprintf(name, sizeof name, "%s", device->name);
    for (char *plus; !name[strspn(name, "0123456789+,")] && (plus = strchr(name, '+'));)
        *plus = ',';
    clhist_context_options wanted = {.size = sizeof wanted,
                                     .device = name,
                                     .require_opencl = use == USE_OPENCL,
                                     .profile = use == USE_PROFILED,
                                     .threads = (uint32_t)options->threads};
    return library_ok(clhist_context_create(&wanted, &device->contexts[use]), &device->absence);
}

bool target_context(target *device, target_use use, const cli_options *options,
                    clhist_context **context, failure *error) {
    bool automatic = strcmp(device->name, "auto") == 0;
    if (use == USE_OPENCL && !automatic)
        use = USE_PLAIN;
    if (!device->contexts[use] && (device->absent || !open_context(device, use, options))) {
        device->absent = !automatic; /* which can always run on the host */
        *error = device->absence;
        error->status = STATUS_USAGE; /* skipped, not failed */
        return false;
    }
    *context = device->contexts[use];
    return true;
}

bool target_place(target *device, target_use use, bool resident, const cli_options *options,
                  sample_set *samples, placed_samples *placed, failure *error) {
    *placed = (placed_samples){samples, NULL, resident ? &device->resident : NULL};
    if (!target_context(device, use, options, &placed->context, error))
        return false;
    if (!resident || device->resident.copies > 0 ||
        resident_upload(&device->resident, samples, placed->context, error))
        return true;
    resident_release(&device->resident);
    return false;
}

bool target_is_host(const target *device) {
    return strcmp(device->name, "host") == 0;
}

bool target_has_own_methods(target *device, const cli_options *options) {
    clhist_context *context;
    failure unused;
    return strcmp(device->name, "auto") != 0 && !target_is_host(device) &&
           target_context(device, USE_PLAIN, options, &context, &unused) &&
           (strcmp(device->name, "all") != 0 || clhist_context_device_count(context) > 1);
}

void target_close(target *device) {
    resident_release(&device->resident);
    for (target_use use = 0; use < USE_COUNT; use++)
        clhist_context_destroy(device->contexts[use]);
}
