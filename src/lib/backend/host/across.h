/* Adding the many weights of each row of a block, whose cells were found for the first of them. */
#ifndef CLHIST_BACKEND_HOST_ACROSS_H
#define CLHIST_BACKEND_HOST_ACROSS_H

#include "backend/host/worker.h"

/* Adds each row's weights in one sweep. False, and nothing is done, unless the table is dense, its
 * sums are plain, and a row's weights lie together. */
bool add_rows_across(const worker_job *job, const row_block *block);

/* Gives a block weight number `index` of each row, and its cell or key. Go through them in order.
 */
void turn_to_weight(const worker_job *job, uint64_t index, row_block *block);

#endif
