#include "mpi/placement.h"

#include "cli/steps/context.h"
#include "system/resources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEVICES = 256
};

typedef struct candidates {
    uint32_t count;
    unsigned long numbers[MAX_DEVICES];
} candidates;

void placement_limit_cores(const world *self) {
    char cores[16];
    snprintf(cores, sizeof cores, "%u", self->cores);
    /* PoCL starts a thread for each core of the machine. The second name is that before PoCL 4. */
    const char *given = getenv("POCL_MAX_PTHREAD_COUNT");
    setenv("POCL_CPU_MAX_CU_COUNT", given ? given : cores, 0);
    setenv("POCL_MAX_PTHREAD_COUNT", cores, 0);
}

/* A malformed list gives none, and is left for the library to refuse. */
static void list_numbered(const char *device, candidates *found) {
    for (char *end; found->count < MAX_DEVICES; device = end + 1) {
        found->numbers[found->count++] = strtoul(device, &end, 10);
        if (end == device)
            break;
        if (!*end)
            return;
    }
    found->count = 0;
}

static bool list_matching(const char *device, candidates *found, failure *error) {
    bool wants_gpu = strcmp(device, "auto") == 0 || strcmp(device, "gpu") == 0;
    uint32_t count;
    if (!library_ok(clhist_device_count(&count), error))
        return false;
    for (uint32_t i = 0; i < count && i < MAX_DEVICES; i++) {
        clhist_device_info info = {.size = sizeof info};
        if (!library_ok(clhist_device_describe(i, &info), error))
            return false;
        if (wants_gpu ? info.kind == CLHIST_DEVICE_GPU : strcasestr(info.name, device) != NULL)
            found->numbers[found->count++] = i;
    }
    return true;
}

/* Listing the devices starts OpenCL, so it is done only where there may be several to take. */
static bool offers_choice(const char *device) {
    static const char *const single[] = {"host", "serial", "cpu", "all"};
    for (size_t i = 0; i < sizeof single / sizeof *single; i++)
        if (strcmp(device, single[i]) == 0)
            return false;
    return strcmp(device, "auto") != 0 || gpu_may_exist();
}

bool placement_choose_device(void *state, const char **device, failure *error) {
    world *self = state;
    const char *wanted = context_device(*device);
    if (self->local_size == 1 || !offers_choice(wanted))
        return true;
    candidates found = {0};
    if (!wanted[strspn(wanted, "0123456789,")])
        list_numbered(wanted, &found);
    else if (!list_matching(wanted, &found, error))
        return false;
    if (found.count > 1) {
        snprintf(self->device, sizeof self->device, "%lu",
                 found.numbers[(uint32_t)self->local_rank % found.count]);
        *device = self->device;
    }
    return true;
}
