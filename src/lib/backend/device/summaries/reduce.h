/* Summaries of an array, made on a device. */
#ifndef CLHIST_DEVICE_REDUCE_H
#define CLHIST_DEVICE_REDUCE_H

#include "backend/device/device.h"
#include "core/reduction.h"

/* The array must not be empty. The summaries are written only on success. */
clhist_status device_reduce(device *self, const reduction *job, clhist_summary *summaries);

#endif
