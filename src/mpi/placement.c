#include "mpi/placement.h"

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

bool placement_choose_device(void *state, const char **device, failure *error) {
    world *self = state;
    const char *wanted = *device ? *device : getenv("CLHIST_DEVICE");
    wanted = wanted && *wanted ? wanted : "auto";
    if (self->local_size == 1 || strcmp(wanted, "serial") == 0 || strcmp(wanted, "cpu") == 0 ||
        strcmp(wanted, "all") == 0)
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
