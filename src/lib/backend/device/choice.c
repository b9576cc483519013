#include "backend/device/choice.h"

#include <stdlib.h>

#include "backend/device/cache/costs.h"
#include "backend/device/process.h"
#include "core/error.h"
#include "core/util.h"
#include "system/clock.h"

clhist_status list_devices(device_list *found) {
    bool is_first = !drivers_have_started();
    double start = seconds_now();
    TRY(opencl_driver.list(found));
    if (is_first)
        note_start(seconds_now() - start);
    return CLHIST_OK;
}

void advise_on_missing_device(clhist_device_kind kind) {
    opencl_driver.advise(kind);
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
    TRY(list_devices(&found));
    if (found.count == 0)
        return report_missing(kind);
    /* A long number is part of a name, such as 4090. */
    if (name[strspn(name, "0123456789,")] == '\0' && strcspn(name, ",") <= 2)
        return select_numbers(name, &found, choice);
    const clhist_device_info *infos = found.infos;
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
