#ifndef CLHIST_DEVICE_TALLY_H
#define CLHIST_DEVICE_TALLY_H

#include "backend/device/device.h"
#include "core/quantiles/tally.h"

/* A pass with no more counters than this keeps them in local memory, and is far quicker. */
uint64_t device_local_counters(const device *self);

clhist_status device_tally(void *place, const rows *batch, key_tally *pass);

#endif
