#include "cli/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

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

/* What `ulimit` still allows, given the label of the kibibytes in use. */
static double room_under_limit(int resource, const char *label) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    double used = 1024 * read_figure("/proc/self/status", label);
    return (double)limit.rlim_cur - (isfinite(used) ? used : 0);
}

static double free_bytes(void) {
    double machine = 1024 * read_figure("/proc/meminfo", "MemAvailable:");
    double allowed = read_figure("/sys/fs/cgroup/memory.max", "");
    double used = read_figure("/sys/fs/cgroup/memory.stat", "anon ");
    double process =
        fmin(room_under_limit(RLIMIT_AS, "VmSize:"), room_under_limit(RLIMIT_DATA, "VmData:"));
    return fmin(fmin(machine, process), isfinite(used) ? allowed - used : allowed);
}

bool memory_check(double bytes, const char *what, failure *error) {
    if (bytes < 0x1p26)
        return true;
    double room = 0.9 * free_bytes();
    return bytes <= room ||
           fail_usage(error, "too large: %s need %.3g GiB of memory, and %.3g GiB is free", what,
                      bytes / 0x1p30, room / 0x1p30);
}

/* A cell's accumulators, and the values that are read from them. */
static double cell_bytes(const clhist_histogram_options *wanted, bool checked) {
    double bytes = wanted->variance ? 32 : 16;
    if (wanted->statistic == CLHIST_STATISTIC_STD)
        bytes = 80;
    else if (wanted->exact || wanted->statistic == CLHIST_STATISTIC_MEAN)
        bytes *= 2;
    if (checked) /* the reference's sums are exact, and come with their error bounds */
        bytes *= wanted->weighted || wanted->statistic ? 8 : 2.5;
    return bytes + (wanted->sparse ? 80 : 0);
}

bool memory_check_histogram(const clhist_histogram_options *wanted, uint64_t rows, bool checked,
                            failure *error) {
    double cells = 1, edges = 0;
    for (const clhist_axis *axis = wanted->axes; axis < wanted->axes + wanted->rank; axis++) {
        bool integer = axis->kind == CLHIST_AXIS_INTEGER;
        /* fmax() counts one bin where a limit is not known yet. */
        double bins = integer ? fmax(axis->hi - axis->lo + 1, 1) : (double)axis->bins;
        cells *= axis->kind == CLHIST_AXIS_DISTINCT ? INFINITY : bins + 2 * wanted->flow;
        edges += bins + 1;
    }
    if (wanted->sparse)
        cells = fmin(cells, (double)rows);
    return memory_check(
        cells * cell_bytes(wanted, checked) + edges * (checked ? 24 : 8),
        checked ? "the cells, their edges and their check" : "the cells and their edges", error);
}
