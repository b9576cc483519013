/* Which back end takes which rows. */
#ifndef CLHIST_SCHEDULE_ROUTE_H
#define CLHIST_SCHEDULE_ROUTE_H

#include "schedule/shards.h"

clhist_status route_fill(shard_set *set, const rows *batch);

/* For ranges and reductions. They only read memory, which no upload can beat, so "auto" keeps them
 * on the host. */
backend backend_for_summaries(clhist_context *context);

#endif
