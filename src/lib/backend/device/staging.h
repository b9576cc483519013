/* Uploads through a ring of pinned buffers: threads pack one while the last is on its way, and the
 * one before that is in a kernel. Every column arrives packed and aligned. */
#ifndef CLHIST_DEVICE_STAGING_H
#define CLHIST_DEVICE_STAGING_H

#include "backend/device/stream.h"

clhist_status stage_rows(device *self, const rows *batch, consumer *user);

/* Destroying NULL does nothing. */
void staging_destroy(struct staging *ring);

#endif
