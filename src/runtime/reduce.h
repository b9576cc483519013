#ifndef CLHIST_RUNTIME_REDUCE_H
#define CLHIST_RUNTIME_REDUCE_H

#include "core/reduction.h"
#include "runtime/device.h"

/* The array must not be empty. The summaries are written only on success. */
clhist_status device_reduce(device *self, const reduction *job, clhist_summary *summaries);

#endif
