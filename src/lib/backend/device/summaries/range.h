/* The extent of a column's finite values, found on a device. */
#ifndef CLHIST_DEVICE_RANGE_H
#define CLHIST_DEVICE_RANGE_H

#include "backend/device/device.h"

/* Both take column 0, less the rows that the mask rejects. */
clhist_status device_range(device *self, const rows *batch, clhist_range *range);

/* The smallest and largest magnitude that is finite and not zero; both are 0 if there is none. */
clhist_status device_magnitudes(device *self, const rows *batch, bracket *magnitudes);

#endif
