#include "system/resources.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The number in place `position` after `label`, in a file of the kernel's. NaN if there is none,
 * which fmin() passes over. */
static double read_figure(const char *folder, const char *name, const char *label, int position) {
    char line[PATH_MAX + 64];
    snprintf(line, sizeof line, "%s/%s", folder, name);
    FILE *file = fopen(line, "re");
    if (!file)
        return NAN;
    bool is_found = false;
    while (!is_found && fgets(line, sizeof line, file))
        is_found = strncmp(line, label, strlen(label)) == 0;
    fclose(file);
    char *end = line + strlen(label);
    double figure = NAN;
    for (int i = 0; is_found && i <= position; i++) {
        const char *start = end;
        figure = (double)strtoull(start, &end, 10);
        is_found = end > start && *start != '-';
    }
    return is_found ? figure : NAN;
}

/* ---- Control groups ---- */

static void take_memory(cgroup_limits *limits, double allowed, double used) {
    limits->memory_bytes = fmin(limits->memory_bytes, allowed);
    limits->memory_free_bytes = fmin(limits->memory_free_bytes, allowed - fmax(used, 0));
}

static void read_version_2_cpu(const char *folder, cgroup_limits *limits) {
    double quota = read_figure(folder, "cpu.max", "", 0);
    if (quota > 0)
        limits->cores = fmin(limits->cores, quota / read_figure(folder, "cpu.max", "", 1));
}

/* Only anonymous memory counts as used: the kernel gives up cached files when it must. */
static void read_version_2_memory(const char *folder, cgroup_limits *limits) {
    double allowed = read_figure(folder, "memory.max", "", 0);
    if (allowed >= 0)
        take_memory(limits, allowed, read_figure(folder, "memory.stat", "anon ", 0));
}

static void read_version_1_cpu(const char *folder, cgroup_limits *limits) {
    double quota = read_figure(folder, "cpu.cfs_quota_us", "", 0);
    if (quota > 0)
        limits->cores =
            fmin(limits->cores, quota / read_figure(folder, "cpu.cfs_period_us", "", 0));
}

static void read_version_1_memory(const char *folder, cgroup_limits *limits) {
    double allowed = read_figure(folder, "memory.limit_in_bytes", "", 0);
    /* Version 1 writes "no limit" as a number just under 2^63. */
    if (allowed < 0x1p62)
        take_memory(limits, allowed, read_figure(folder, "memory.stat", "total_rss ", 0));
}

static const struct {
    const char *controller; /* as /proc/self/cgroup lists it, and its folder in /sys/fs/cgroup */
    void (*read)(const char *folder, cgroup_limits *limits);
    cgroup_subject subject;
} hierarchies[] = {{"", read_version_2_cpu, CGROUP_CORES},
                   {"", read_version_2_memory, CGROUP_MEMORY},
                   {"cpu", read_version_1_cpu, CGROUP_CORES},
                   {"memory", read_version_1_memory, CGROUP_MEMORY}};

static bool lists_controller(const char *list, const char *controller) {
    char padded_list[256];
    char padded[32];
    snprintf(padded_list, sizeof padded_list, ",%s,", list);
    snprintf(padded, sizeof padded, ",%s,", controller);
    return strstr(padded_list, padded);
}

/* A container may see only the end of its group's path, mounted at the top; going up finds it. */
static void read_ancestors(const char *root, size_t hierarchy, const char *group,
                           cgroup_limits *limits) {
    char folder[PATH_MAX];
    int top = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s", root,
                       hierarchies[hierarchy].controller);
    if (top >= (int)sizeof folder)
        return;
    snprintf(folder + top, sizeof folder - (size_t)top, "%s", strcmp(group, "/") ? group : "");
    for (char *cut = strchr(folder, '\0'); cut; cut = strrchr(folder + top, '/')) {
        *cut = '\0';
        hierarchies[hierarchy].read(folder, limits);
    }
}

cgroup_limits read_cgroup_limits(const char *root, unsigned subjects) {
    cgroup_limits limits = {INFINITY, INFINITY, INFINITY};
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    while (file && fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        for (size_t h = 0; group && h < sizeof hierarchies / sizeof *hierarchies; h++)
            if (subjects & hierarchies[h].subject &&
                lists_controller(controllers, hierarchies[h].controller))
                read_ancestors(root, h, group, &limits);
    }
    if (file)
        fclose(file);
    return limits;
}

/* Each is read at its first use, since that takes as long as binning 10^5 rows. */
static _Atomic double known_cores, known_memory_bytes;

/* ---- Cores and memory ---- */

uint32_t usable_cores(void) {
    cpu_set_t allowed;
    double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : (double)sysconf(_SC_NPROCESSORS_ONLN);
    if (known_cores == 0)
        known_cores = read_cgroup_limits("", CGROUP_CORES).cores;
    return (uint32_t)fmax(fmin(cores, ceil(known_cores)), 1);
}

static uint64_t whole_bytes(double bytes) {
    return (uint64_t)fmax(fmin(bytes, 0x1p63), 0);
}

uint64_t memory_limit_bytes(void) {
    double machine = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (known_memory_bytes == 0)
        known_memory_bytes = read_cgroup_limits("", CGROUP_MEMORY).memory_bytes;
    return whole_bytes(fmin(machine > 0 ? machine : INFINITY, known_memory_bytes));
}

/* `label` marks the kibibytes that are in use. */
static double room_under_limit(int resource, const char *label) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    return (double)limit.rlim_cur - 1024 * fmax(read_figure("/proc/self", "status", label, 0), 0);
}

uint64_t address_space_free_bytes(void) {
    return whole_bytes(
        fmin(room_under_limit(RLIMIT_AS, "VmSize:"), room_under_limit(RLIMIT_DATA, "VmData:")));
}

uint64_t memory_free_bytes(void) {
    double machine = 1024 * read_figure("/proc", "meminfo", "MemAvailable:", 0);
    return whole_bytes(fmin(fmin(machine, read_cgroup_limits("", CGROUP_MEMORY).memory_free_bytes),
                            (double)address_space_free_bytes()));
}

bool gpu_may_exist(void) {
    glob_t found;
    bool exists = glob("/dev/{nvidiactl,kfd,dri/renderD*,dxg,mali*,kgsl-3d*,nvhost-gpu,galcore}",
                       GLOB_BRACE | GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return exists;
}
