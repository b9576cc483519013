#include "cli/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The number after `label` in a file of the kernel's, or infinity if there is none. */
static double read_figure(const char *path, const char *label) {
    FILE *file = fopen(path, "re");
    double figure = INFINITY;
    size_t length = strlen(label);
    for (char line[256]; file && isinf(figure) && fgets(line, sizeof line, file);) {
        if (strncmp(line, label, length) != 0)
            continue;
        char *end;
        double value = strtod(line + length, &end);
        if (end > line + length)
            figure = value;
    }
    if (file)
        fclose(file);
    return figure;
}

static double free_bytes(void) {
    double machine = 1024 * read_figure("/proc/meminfo", "MemAvailable:");
    double allowed = read_figure("/sys/fs/cgroup/memory.max", "");
    double used = read_figure("/sys/fs/cgroup/memory.stat", "anon ");
    return fmin(machine, isfinite(used) ? allowed - used : allowed);
}

bool memory_check(double bytes, const char *what, failure *error) {
    if (bytes < 0x1p26)
        return true;
    double room = 0.9 * free_bytes();
    return bytes <= room ||
           fail_usage(error, "too large: %s need %.3g GiB of memory, and %.3g GiB is free", what,
                      bytes / 0x1p30, room / 0x1p30);
}
