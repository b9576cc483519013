/* What a device can do, and the numbers that make it fast. */
#ifndef CLHIST_PLAN_TUNING_H
#define CLHIST_PLAN_TUNING_H

#include "clhist.h"

/* X(name, meaning). $CLHIST_TUNE overrides any of them, as in "unroll=2,fp64=0". */
#define FOR_TUNING(X)                                                                              \
    X(fp64, "kernels may use double")                                                              \
    X(atomics64, "kernels may use 64-bit atomics")                                                 \
    X(subnormals, "kernels may rely on subnormal floats")                                          \
    X(local_bytes, "local memory of a group")                                                      \
    X(large_local_bytes, "more than that, which is used if a self-test passes")                    \
    X(buffer_bytes, "the largest buffer")                                                          \
    X(loop_budget, "loop iterations after which a work-item is stopped; 0 for no limit")           \
    X(watchdog_cost, "the most that a launch may cost, in reads of a float32; 0 for no limit")     \
    X(units, "compute units, each of which runs whole groups")                                     \
    X(unit_local_bytes, "local memory that the groups on a unit share; 0 if it is not known")      \
    X(kernels_limit_groups, "the largest group that the driver gives for a kernel is true")        \
    X(self_test, "each new program is tried against serial C")                                     \
    X(driver_caches, "the driver keeps built programs on disk")                                    \
    X(builds_on_disk, "it builds them in PoCL's cache folder, and aborts if that is full")         \
    X(cpu_like, "a few fast cores: one work-item on each, with explicit vectors")                  \
    X(zero_copy, "kernels read host memory where it is")                                           \
    X(ptx, "inline PTX gives native atomic addition of doubles")                                   \
    X(builtins, "Clang's vector and prefetch builtins work")                                       \
    X(unoptimised, "kernels are built without inlining or optimisation")                           \
    X(compact, "kernels are kept short, for a compiler whose time grows steeply with the code")    \
    X(unvectorised, "Intel's compiler is told not to put work-items in vector lanes")              \
    X(whole_loads, "a 64-bit load that races with an atomic is never torn")                        \
    X(width, "rows in a vector")                                                                   \
    X(unroll, "vectors of float32 that a work-item has in flight")                                 \
    X(group, "work-items in a group")                                                              \
    X(groups_per_unit, "groups that a compute unit runs at once, local memory allowing")           \
    X(guess_bits, "float32 guesses a bin if it leaves at most 2^-guess_bits of values in doubt")   \
    X(table_cells, "the most cells in the look-up table of an irregular axis")                     \
    X(copies, "copies of a small table; 0 lets the planner choose")                                \
    X(counter_bits, "bits of a packed or private counter; 0 lets the planner choose")              \
    X(tile_vectors, "vectors that a work-item holds while a tile is partitioned")                  \
    X(tile_group, "work-items that partition a tile")                                              \
    X(tile_registers, "NVIDIA's limit on their registers, which lets more tiles overlap")          \
    X(bucket_bits, "log2 of the cells in a bucket; 0 lets the planner choose")                     \
    X(digit_bits, "bits that the radix sort takes in a pass")                                      \
    X(sort_tiles, "the most tiles that a group sorts in a pass")                                   \
    X(sort_group, "work-items that sort a tile")                                                   \
    X(sort_keys, "keys that a work-item holds while a tile is sorted")                             \
    X(listed_slots, "a hash table of this size is put in order on the device; 0 for never")        \
    X(hash_slots, "slots of a new hash table")                                                     \
    X(hash_bytes, "the size at which a full hash table is emptied, not grown")                     \
    X(exact_bytes, "exact sums take the type's whole range if that needs no more than this")       \
    X(launch_rows, "the most rows in one launch")                                                  \
    X(staging_bytes, "one pinned upload buffer")

typedef struct tuning {
#define DECLARE_SETTING(name, meaning) uint64_t name;
    FOR_TUNING(DECLARE_SETTING)
#undef DECLARE_SETTING
} tuning;

typedef struct device_traits {
    clhist_device_info info;
    uint64_t max_group, native_floats;
    bool has_watchdog; /* that ends a long launch, as on a GPU with a display */
    tuning tuned;
} device_traits;

/* Fills in `tuned` from the rest. `overrides` may be NULL. */
clhist_status tune_device(device_traits *traits, const char *overrides);

/* The most rows in one launch, given the cost of each in reads of a float32. */
uint64_t rows_within_watchdog(const tuning *tuned, double row_cost);

#endif
