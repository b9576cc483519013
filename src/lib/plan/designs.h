/* For each strategy: when it applies, its sizes, and its cost. See `struct strategy`. */
#ifndef CLHIST_PLAN_DESIGNS_H
#define CLHIST_PLAN_DESIGNS_H

#include "plan/plan.h"

const char *design_global(const problem *task, plan *design);
const char *design_cached(const problem *task, plan *design);
const char *design_local(const problem *task, plan *design);
const char *design_packed(const problem *task, plan *design);
const char *design_bytes(const problem *task, plan *design);
const char *design_partition(const problem *task, plan *design);
const char *design_private(const problem *task, plan *design);
const char *design_sort(const problem *task, plan *design);
const char *design_hash(const problem *task, plan *design);

/* The bytes that all the private tables of one histogram may take. */
uint64_t private_table_room(const device_traits *traits);

#endif
