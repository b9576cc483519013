/* Generated samples in a device's memory. The OpenCL loader is opened here, when it is first
 * needed, so that the command starts without one. */
#ifndef CLI_SELFTEST_SAMPLES_RESIDENT_H
#define CLI_SELFTEST_SAMPLES_RESIDENT_H

#include "cli/selftest/samples/samples.h"

#include <clhist_cl.h>

typedef struct resident_samples {
    cl_mem buffers[MAX_SAMPLE_BLOCKS]; /* one for each block */
    uint64_t capacities[MAX_SAMPLE_BLOCKS];
    uint64_t copies;       /* 0 until the upload is complete */
    double upload_seconds; /* of one copy */
} resident_samples;

/* To the context's one device. `resident` is zeroed, or holds earlier samples on that device, whose
 * buffers are reused if they are large enough. Release it after a failure too. */
bool resident_upload(resident_samples *resident, const sample_set *samples, clhist_context *context,
                     failure *error);
void resident_release(resident_samples *resident);

clhist_cl_column resident_column(const resident_samples *resident, const sample_set *samples,
                                 uint32_t column, uint64_t copy);

#endif
