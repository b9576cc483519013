/* What opening a device and building a program cost, as earlier processes measured and noted it.
 * Foreseeing them reads two small files, and starts no driver. */
#ifndef CLHIST_DEVICE_CACHE_COSTS_H
#define CLHIST_DEVICE_CACHE_COSTS_H

#include "backend/device/cache/files.h"
#include "backend/device/driver.h"
#include "core/schema.h"

/* A job is what nearly decides a program, and can be told with no device. */
cache_key job_of_fill(const schema *shape, const rows *batch);
cache_key job_of_range(const rows *batch);
cache_key job_of_reduction(clhist_type type);

typedef struct device_costs {
    double open_seconds;  /* with the start of the drivers, unless this process has started them */
    double build_seconds; /* of the job's program, from a cache if it is likely to be in one */
} device_costs;

/* For the device of that kind that was opened last. With no note, they are on the high side. */
device_costs foresee_costs(clhist_device_kind kind, cache_key job);

/* The device, its driver and that driver's version. */
cache_key key_of_device(const connection *link);

void note_start(double seconds);
void note_opening(const connection *link, double seconds);
void note_build(const connection *link, cache_key job, bool was_cached, double seconds);

#endif
