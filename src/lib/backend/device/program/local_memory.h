/* Finding out how much more local memory a group may use than its driver reports. */
#ifndef CLHIST_DEVICE_LOCAL_MEMORY_H
#define CLHIST_DEVICE_LOCAL_MEMORY_H

#include "backend/device/program/programs.h"

/* The tuning's `large_local_bytes` or less, as far as a test kernel proves them, and at least its
 * `local_bytes`. It builds and waits, on a queue of its own. */
uint64_t prove_local_bytes(program_set *programs);

#endif
