/* The cores and the memory that this process may use, which a batch system, systemd or a container
 * may set far below the machine's. */
#ifndef CLHIST_SYSTEM_RESOURCES_H
#define CLHIST_SYSTEM_RESOURCES_H

#include <stdbool.h>
#include <stdint.h>

/* Those that this thread may run on, or fewer under a quota of processor time. */
uint32_t usable_cores(void);

/* The most that the process could ever hold, and what it could take now. */
uint64_t memory_limit_bytes(void);
uint64_t memory_free_bytes(void);

/* What `ulimit` still allows to be mapped, whether or not it is touched. */
uint64_t address_space_free_bytes(void);

/* False if this machine has none of the device files through which drivers reach a GPU. */
bool gpu_may_exist(void);

/* The tightest limits of a control group and its ancestors, in version 1 or 2; infinite if none. */
typedef struct cgroup_limits {
    double cores;
    double memory_bytes, memory_free_bytes;
} cgroup_limits;

typedef enum cgroup_subject {
    CGROUP_CORES = 1,
    CGROUP_MEMORY = 2
} cgroup_subject;

/* Reads those of the `subjects`. `root` is put before /proc and /sys, so it is "" except in tests.
 */
cgroup_limits read_cgroup_limits(const char *root, unsigned subjects);

#endif
