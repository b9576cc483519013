/* The part of a histogram that lives on one device. */
#ifndef CLHIST_DEVICE_SHARD_H
#define CLHIST_DEVICE_SHARD_H

#include "backend/device/device.h"
#include "core/store.h"
#include "plan/plan.h"

typedef struct shard shard;

/* `shape` must outlive the shard. `forced` may be NULL. Destroying NULL does nothing. */
clhist_status shard_create(device *owner, const schema *shape, const strategy *forced,
                           shard **made);
void shard_destroy(shard *self);

/* Plans and builds for batches of these types and layouts, and adds no row. Unless `may_build`,
 * a program that is not yet built gives CLHIST_ERROR_UNSUPPORTED. */
clhist_status shard_prepare(shard *self, const rows *batch, bool may_build);

/* Host memory may be reused when this returns; rows on the device are only enqueued. */
clhist_status shard_fill(shard *self, const rows *batch);
clhist_status shard_wait(shard *self);
void shard_reset(shard *self);

/* Rows that were handed to a kernel since the last reset, whether or not it finished. */
uint64_t shard_rows_taken(const shard *self);
bool shard_is_empty(const shard *self);

/* Checks that every row is accounted for, and moves the cells and totals to `into`. */
clhist_status shard_drain(shard *self, store *into);

/* Makes a hash table a list by ascending key, if the tuning says so and there is room. It waits. */
clhist_status shard_list_cells(shard *self);

/* True if all the shard's cells are on the device, in the order in which they are read. */
bool shard_holds_cells_in_order(const shard *self, uint64_t *cells);

/* Waits, and checks the row totals of the cells on the device. */
clhist_status shard_verify(shard *self);

/* Adds the times and the device's name, and with `is_latest` sets the method and the plan. */
void shard_add_profile(const shard *self, bool is_latest, clhist_profile *profile);

#endif
