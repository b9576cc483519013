/* The planner, with no device: from the traits that drivers report to plans. */
#include <inttypes.h>
#include <stdlib.h>

#include "backend/device/process.h"
#include "backend/device/strategies/table.h"
#include "engine/fixture.h"
#include "plan/spec.h"
#include "support/suite.h"

#define GIB(count) MIB(1024 * (count))
#define ABLE .has_fp64 = true, .has_atomics64 = true, .has_subnormals = true

/* The first three were recorded. The others are typical figures from their makers' documents. */
enum {
    H100,
    POCL,
    INTEL_CPU,
    RADEON,
    ARC,
    MALI,
    DEVICES
};
static const device_traits devices[DEVICES] = {
    {{.kind = CLHIST_DEVICE_GPU,
      .name = "NVIDIA H100 80GB HBM3",
      .platform = "NVIDIA CUDA",
      .compute_units = 132,
      .memory_bytes = GIB(79),
      .max_buffer_bytes = GIB(19),
      .local_bytes = KIB(48),
      ABLE},
     1024,
     1},
    {{.kind = CLHIST_DEVICE_CPU,
      .platform = "Portable Computing Language",
      .compute_units = 2,
      .memory_bytes = GIB(21),
      .max_buffer_bytes = GIB(8),
      .local_bytes = MIB(1),
      .shares_host_memory = true,
      ABLE},
     4096,
     16},
    {{.kind = CLHIST_DEVICE_CPU,
      .platform = "Intel(R) OpenCL",
      .compute_units = 2,
      .memory_bytes = GIB(23),
      .max_buffer_bytes = GIB(11),
      .local_bytes = KIB(256),
      .shares_host_memory = true,
      ABLE},
     8192,
     16},
    {{.kind = CLHIST_DEVICE_GPU,
      .name = "gfx1100",
      .platform = "AMD Accelerated Parallel Processing",
      .compute_units = 48,
      .memory_bytes = GIB(24),
      .max_buffer_bytes = GIB(20),
      .local_bytes = KIB(64),
      ABLE},
     256,
     1,
     true},
    {{.kind = CLHIST_DEVICE_GPU,
      .name = "Intel(R) Arc(TM) A770 Graphics",
      .platform = "Intel(R) OpenCL Graphics",
      .compute_units = 512,
      .memory_bytes = GIB(16),
      .max_buffer_bytes = GIB(4),
      .local_bytes = KIB(64),
      .has_atomics64 = true,
      .has_subnormals = true},
     1024,
     1,
     true},
    {{.kind = CLHIST_DEVICE_GPU,
      .name = "Mali-G610",
      .platform = "ARM Platform",
      .compute_units = 4,
      .memory_bytes = GIB(8),
      .max_buffer_bytes = GIB(2),
      .local_bytes = KIB(32),
      .shares_host_memory = true,
      .has_atomics64 = true,
      .has_subnormals = true},
     1024,
     4,
     true},
};

typedef struct workload {
    uint64_t bins;
    clhist_type type; /* 0 for float32 */
    clhist_histogram_options options;
} workload;

/* `task` points to the other members. */
typedef struct setting {
    device_traits traits;
    schema shape;
    problem task;
} setting;

static void set_up(setting *made, int device, workload work, const char *tune) {
    made->traits = devices[device];
    ASSERT_OK(tune_device(&made->traits, tune));
    const tuning *tuned = &made->traits.tuned;
    work.options.rank = 1;
    work.options.axes = &REGULAR(work.bins, 0, 256);
    ASSERT_OK(schema_create(&work.options, &made->shape));
    made->task = (problem){.shape = &made->shape,
                           .traits = &made->traits,
                           .form.types = {work.type ? work.type : CLHIST_F32},
                           .local_bytes = MAX(tuned->local_bytes, tuned->large_local_bytes),
                           .most_group = tuned->group};
    made->task.form.types[COLUMN_WEIGHT] = work.options.weighted ? CLHIST_F32 : 0;
    made->task.form.types[COLUMN_VALUE] = work.options.statistic ? CLHIST_F32 : 0;
}

static plan plan_for(int device, workload work, const char *tune) {
    setting made;
    plan chosen = {0};
    set_up(&made, device, work, tune);
    CU_ASSERT_FATAL(has_status(plan_choose(&made.task, NULL, &chosen), CLHIST_OK));
    schema_free(&made.shape);
    return chosen;
}

static void each_device_gets_the_strategy_that_suits_it(void) {
    const struct {
        workload work;
        const char *names[DEVICES];
    } cases[] = {
        {{777}, {"local", "private", "private", "local", "local", "local"}},
        {{256, CLHIST_U8}, {"bytes", "bytes", "bytes", "bytes", "bytes", "bytes"}},
        {{25000}, {"local", "private", "private", "packed", "packed", "packed"}},
        {{50000}, {"local", "private", "private", "packed", "packed", "partition"}},
        {{200000}, {"packed", "private", "private", "partition", "partition", "partition"}},
        {{3000000}, {"partition", "private", "private", "partition", "partition", "partition"}},
        {{100, 0, {.weighted = true}}, {"local", "private", "private", "local", "local", "local"}},
        {{1000000, 0, {.weighted = true}},
         {"partition", "private", "private", "partition", "partition", "partition"}},
        {{100000000, 0, {.weighted = true}},
         {"cached", "private", "private", "cached", "cached", "cached"}},
        {{1000000, 0, {.sparse = true}}, {"hash", "hash", "hash", "hash", "hash", "hash"}},
    };
    for (size_t c = 0; c < COUNT_OF(cases); c++)
        for (int d = 0; d < DEVICES; d++) {
            const char *name = plan_for(d, cases[c].work, NULL).strategy->name;
            if (strcmp(name, cases[c].names[d]) != 0)
                printf("\ncase %zu on device %d: %s\n", c, d, name);
            CU_ASSERT_STRING_EQUAL(name, cases[c].names[d]);
        }
    CU_ASSERT(!drivers_have_started());
}

static bool keeps_limits(const problem *task, const plan *chosen) {
    const tuning *tuned = &task->traits->tuned;
    program_spec spec;
    spec_for_fill(task, chosen, &spec);
    bool fits = strlen(spec.preamble) + 1 < sizeof spec.preamble &&
                strlen(spec.files) + 1 < sizeof spec.files;
    for (int k = 0; k < MAX_KERNELS; k++)
        fits &= spec.kernels[k].group >= 1 && spec.kernels[k].group <= task->most_group;
    double launch_cost = (double)chosen->launch_rows * chosen->cost;
    return fits && chosen->local_bytes <= task->local_bytes && chosen->groups >= 1 &&
           chosen->group_rows >= 1 && chosen->launch_rows >= ROW_ALIGNMENT &&
           chosen->launch_rows <= GIB(1) &&
           (!tuned->watchdog_cost || launch_cost <= (double)tuned->watchdog_cost) &&
           (chosen->exact_sums || tuned->fp64 || !task->shape->weighted);
}

static void check_every_strategy(problem task, int device) {
    plan chosen;
    CU_ASSERT(has_status(plan_choose(&task, NULL, &chosen), CLHIST_OK));
    double least = chosen.cost;
    for (uint32_t s = 0; strategy_at(s); s++) {
        if (plan_choose(&task, strategy_at(s), &chosen) != CLHIST_OK)
            continue;
        bool is_right = keeps_limits(&task, &chosen) && chosen.cost >= least;
        if (!is_right)
            printf("\n%s on device %d, %" PRIu64 " cells\n", chosen.strategy->name, device,
                   task.shape->cells);
        CU_ASSERT(is_right);
    }
}

static void every_plan_is_within_its_devices_limits(void) {
    const workload kinds[] = {{0},
                              {.options = {.weighted = true, .variance = true}},
                              {.options = {.weighted = true, .statistic = CLHIST_STATISTIC_STD}},
                              {.options = {.statistic = CLHIST_STATISTIC_MIN}},
                              {.options = {.sparse = true, .weighted = true}}};
    uint64_t random = test_seed();
    for (int trial = 0; trial < 3000; trial++) {
        int device = trial % DEVICES;
        workload work = {1 + random_below(&random, UINT64_C(1) << random_below(&random, 25)),
                         (clhist_type)(1 + random_below(&random, CLHIST_BOOL)),
                         kinds[random_below(&random, COUNT_OF(kinds))].options};
        setting made;
        set_up(&made, device, work, NULL);
        made.task.guides.entry_count = (uint32_t)random_below(&random, 2) * 3000;
        /* A driver may grant neither the larger local memory nor the whole group. */
        if (random_below(&random, 2))
            made.task.local_bytes = made.traits.tuned.local_bytes;
        made.task.most_group = MAX(made.task.most_group >> random_below(&random, 3), 1);
        check_every_strategy(made.task, device);
        schema_free(&made.shape);
    }
}

static void groups_are_as_many_as_run_at_once(void) {
    CU_ASSERT_EQUAL(plan_for(H100, (workload){777}, NULL).groups, 2 * 132);
    CU_ASSERT_EQUAL(plan_for(H100, (workload){50000}, NULL).groups, 132);
    CU_ASSERT_EQUAL(plan_for(POCL, (workload){777}, NULL).groups, 2);
    CU_ASSERT_EQUAL(plan_for(RADEON, (workload){777}, NULL).groups, 4 * 48);
    CU_ASSERT_EQUAL(plan_for(ARC, (workload){777}, NULL).groups, 4 * 64);
    CU_ASSERT_EQUAL(plan_for(ARC, (workload){16000}, NULL).groups, 64);
}

static void only_a_watchdog_shortens_launches(void) {
    const workload slow = {100000000, 0, {.weighted = true}};
    CU_ASSERT_EQUAL(plan_for(H100, slow, NULL).launch_rows, GIB(1));
    CU_ASSERT_EQUAL(plan_for(POCL, slow, NULL).launch_rows, GIB(1));
    CU_ASSERT_EQUAL(plan_for(RADEON, slow, NULL).launch_rows, MIB(128));
    CU_ASSERT_EQUAL(plan_for(MALI, slow, NULL).launch_rows, MIB(16));
}

static void without_64_bit_atomics_sparse_cells_are_sorted(void) {
    workload work = {1000, 0, {.sparse = true}};
    CU_ASSERT_STRING_EQUAL(plan_for(MALI, work, "atomics64=0").strategy->name, "sort");
    setting made;
    plan chosen;
    work.options.statistic = CLHIST_STATISTIC_MAX;
    set_up(&made, MALI, work, "atomics64=0");
    ASSERT_FAILS(plan_choose(&made.task, NULL, &chosen), CLHIST_ERROR_UNSUPPORTED,
                 "64-bit atomics");
    schema_free(&made.shape);
}

SUITE("plan", TEST(each_device_gets_the_strategy_that_suits_it),
      TEST(every_plan_is_within_its_devices_limits), TEST(groups_are_as_many_as_run_at_once),
      TEST(only_a_watchdog_shortens_launches), TEST(without_64_bit_atomics_sparse_cells_are_sorted))
