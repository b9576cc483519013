#ifndef CLHIST_SCHEDULE_SHARE_H
#define CLHIST_SCHEDULE_SHARE_H

#include "schedule/shards.h"

/* Shares rows in host memory among the context's devices, each taking more as it becomes free. A
 * device that cannot do the work sits out, unless none can. */
clhist_status share_fill(shard_set *set, const rows *batch);

#endif
