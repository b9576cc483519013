#include "plan/tuning.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/util.h"

static void tune_for_gpu(tuning *tuned) {
    tuned->cpu_like = false;
    tuned->width = 4;
    tuned->unroll = 4;
    tuned->group = 256;
    tuned->groups_per_unit = 4;
    tuned->guess_bits = 6;
    tuned->tile_group = 256;
    tuned->listed_slots = 1 << 15;
    tuned->hash_slots = 1 << 21;
    tuned->hash_bytes = MIB(2048);
}

static void tune_for_cpu(device_traits *traits) {
    tuning *tuned = &traits->tuned;
    tuned->cpu_like = true;
    tuned->width = MAX(traits->native_floats, 8);
    tuned->unroll = 1;
    tuned->group = 1;
    tuned->groups_per_unit = 1;
    tuned->guess_bits = 8;
    tuned->tile_group = 1;
    tuned->hash_slots = 1 << 16;
    tuned->hash_bytes = MIB(128);
}

/* ---- What each vendor's driver needs ---- */

static void tune_nvidia(device_traits *traits) {
    tuning *tuned = &traits->tuned;
    /* The driver reports 48 KB, but accepts a static array as large as the hardware has. That is
     * undocumented, so a self-test looks for the real size, from this one down. */
    tuned->large_local_bytes = 228000;
    tuned->ptx = tuned->whole_loads = tuned->driver_caches = true;
    /* It gives 256 for kernels that run with 1,024. */
    tuned->kernels_limit_groups = false;
    /* Fewer, larger groups have fewer tables to flush. */
    tuned->group = 1024;
    tuned->groups_per_unit = 2;
    tuned->tile_group = 512;
    tuned->tile_registers = 64;
    tuned->sort_group = 512;
    /* These run fp64 at half speed, so a float64 guess is cheaper than settling many doubts. */
    static const char *const fast_fp64[] = {"P100", "V100", "A100", "A800",
                                            "H100", "H200", "H800", "B200"};
    for (size_t n = 0; n < COUNT_OF(fast_fp64); n++)
        if (strstr(traits->info.name, fast_fp64[n]) && !strstr(traits->info.name, "RTX"))
            tuned->guess_bits = 9;
    /* Integrated parts report unified memory, but the driver still copies. */
    tuned->zero_copy = false;
}

static void tune_pocl(device_traits *traits) {
    tuning *tuned = &traits->tuned;
    /* Its convert_*() and any() work lane by lane, and its prefetch() is empty. */
    tuned->builtins = tuned->whole_loads = tuned->cpu_like;
    tuned->driver_caches = tuned->builds_on_disk = true;
}

static void tune_intel(device_traits *traits) {
    tuning *tuned = &traits->tuned;
    /* On a CPU it would spend minutes on vectorising a group of one. */
    tuned->unvectorised = tuned->cpu_like;
    if (traits->info.kind != CLHIST_DEVICE_GPU)
        return;
    /* It counts execution units, of which at least eight share a group and its local memory. */
    tuned->units /= 8;
    tuned->unit_local_bytes = traits->info.local_bytes;
}

static void tune_rusticl(device_traits *traits) {
    tuning *tuned = &traits->tuned;
    tuned->driver_caches = true;
    if (!tuned->cpu_like)
        return;
    /* llvmpipe calls itself a CPU, but runs work-items in SIMD lanes as a GPU does, and silently
     * stops one after 65,535 iterations over all its loops. */
    tune_for_gpu(tuned);
    tuned->loop_budget = 65535;
    tuned->zero_copy = false;
    /* Unrolled kernels take it up to minutes to build. */
    tuned->compact = true;
    tuned->width = 2;
    tuned->unroll = tuned->tile_vectors = 1;
    tuned->sort_keys = 2;
    tuned->digit_bits = 5;
}

static void tune_oclgrind(device_traits *traits) {
    tuning *tuned = &traits->tuned;
    /* A simulator: small groups keep it quick, and still have races to find. */
    tune_for_gpu(tuned);
    tuned->group = tuned->tile_group = 16;
    /* It miscounts the true lanes of a vector in the form that its optimiser gives them. */
    tuned->unoptimised = true;
    tuned->unroll = tuned->tile_vectors = tuned->groups_per_unit = 2;
    tuned->hash_slots = tuned->listed_slots = 256;
    tuned->digit_bits = 5;
    tuned->sort_keys = 4;
    tuned->table_cells = 256;
    tuned->staging_bytes = KIB(64);
    tuned->exact_bytes = KIB(16);
}

static const struct {
    const char *platform;
    void (*adjust)(device_traits *traits);
} vendors[] = {
    {"NVIDIA", tune_nvidia},         {"Portable Computing Language", tune_pocl},
    {"Intel(R) OpenCL", tune_intel}, {"rusticl", tune_rusticl},
    {"Oclgrind", tune_oclgrind},
};

/* ---- Overrides ---- */

static uint64_t *find_setting(tuning *tuned, const char *text, size_t length) {
#define MATCH_SETTING(name, meaning)                                                               \
    if (length == strlen(#name) && strncmp(text, #name, length) == 0)                              \
        return &tuned->name;
    FOR_TUNING(MATCH_SETTING)
#undef MATCH_SETTING
    return NULL;
}

static clhist_status apply_overrides(tuning *tuned, const char *text) {
    while (text && *text) {
        size_t length = strcspn(text, "=,");
        uint64_t *setting = find_setting(tuned, text, length);
        REQUIRE(setting, "CLHIST_TUNE names \"%.*s\", which is not a setting", (int)length, text);
        const char *digits = text + length + (text[length] == '=');
        size_t count = strspn(digits, "0123456789");
        REQUIRE(count >= 1 && count <= 15 && (digits[count] == ',' || digits[count] == '\0'),
                "CLHIST_TUNE needs a whole number for %.*s", (int)length, text);
        *setting = strtoull(digits, NULL, 10);
        text = digits + count + (digits[count] == ',');
    }
    return CLHIST_OK;
}

static uint64_t power_of_two_within(uint64_t value, uint64_t lo, uint64_t hi) {
    return power_of_two_below(CLAMP(value, lo, hi));
}

/* An override may take a capability away, but not add one or leave what the kernels assume. */
static void keep_within_limits(device_traits *traits) {
    const clhist_device_info *info = &traits->info;
    tuning *tuned = &traits->tuned;
    tuned->fp64 = tuned->fp64 && info->has_fp64;
    tuned->atomics64 = tuned->atomics64 && info->has_atomics64;
    tuned->subnormals = tuned->subnormals && info->has_subnormals;
    tuned->local_bytes = CLAMP(tuned->local_bytes, KIB(4), info->local_bytes);
    tuned->buffer_bytes = CLAMP(tuned->buffer_bytes, KIB(64), info->max_buffer_bytes);
    tuned->units = CLAMP(tuned->units, 1, MAX(info->compute_units, 1));
    tuned->width = power_of_two_within(tuned->width, 2, 16);
    tuned->unroll = CLAMP(tuned->unroll, 1, 8);
    tuned->group = power_of_two_within(tuned->group, 1, traits->max_group);
    tuned->groups_per_unit = CLAMP(tuned->groups_per_unit, 1, 64);
    tuned->guess_bits = MIN(tuned->guess_bits, 60);
    tuned->table_cells = power_of_two_within(tuned->table_cells, 2, 1 << 20);
    tuned->copies = power_of_two_within(tuned->copies, 0, 32);
    if (tuned->counter_bits)
        tuned->counter_bits = CLAMP(tuned->counter_bits, 8, 32);
    tuned->tile_vectors = CLAMP(tuned->tile_vectors, 1, 16);
    tuned->tile_group = power_of_two_within(tuned->tile_group, 1, traits->max_group);
    tuned->tile_registers = MIN(tuned->tile_registers, 64);
    tuned->bucket_bits = MIN(tuned->bucket_bits, 15);
    tuned->digit_bits = CLAMP(tuned->digit_bits, 1, 11);
    tuned->sort_tiles = CLAMP(tuned->sort_tiles, 1, 16);
    tuned->sort_group = power_of_two_within(tuned->sort_group, 1, 1024);
    tuned->sort_keys = CLAMP(tuned->sort_keys, 1, 32);
    tuned->hash_slots = power_of_two_within(tuned->hash_slots, 16, 1 << 28);
    tuned->launch_rows = power_of_two_within(tuned->launch_rows, 64, 1 << 30);
    tuned->staging_bytes = CLAMP(tuned->staging_bytes, KIB(32), tuned->buffer_bytes);
}

clhist_status tune_device(device_traits *traits, const char *overrides) {
    const clhist_device_info *info = &traits->info;
    tuning *tuned = &traits->tuned;
    *tuned = (tuning){.fp64 = info->has_fp64,
                      .atomics64 = info->has_atomics64,
                      .subnormals = info->has_subnormals,
                      .local_bytes = MIN(info->local_bytes, KIB(256)),
                      .buffer_bytes = info->max_buffer_bytes,
                      .units = info->compute_units,
                      .kernels_limit_groups = true,
                      .self_test = true,
                      .zero_copy = info->shares_host_memory,
                      .table_cells = 1 << 14,
                      .tile_vectors = 4,
                      .digit_bits = 8,
                      .sort_keys = 16,
                      .sort_tiles = 4,
                      .sort_group = 256,
                      .exact_bytes = MIB(16),
                      .launch_rows = 1 << 30,
                      .staging_bytes = MIB(32)};
    /* About a tenth of a second, at 10 GB/s from the host's memory or 80 GB/s from a card's. */
    if (traits->has_watchdog)
        tuned->watchdog_cost = UINT64_C(1) << (info->shares_host_memory ? 28 : 31);
    if (info->kind == CLHIST_DEVICE_CPU)
        tune_for_cpu(traits);
    else
        tune_for_gpu(tuned);
    for (size_t v = 0; v < COUNT_OF(vendors); v++)
        if (strstr(info->platform, vendors[v].platform))
            vendors[v].adjust(traits);
    TRY(apply_overrides(tuned, overrides));
    keep_within_limits(traits);
    return CLHIST_OK;
}

uint64_t rows_within_watchdog(const tuning *tuned, double row_cost) {
    if (!tuned->watchdog_cost)
        return tuned->launch_rows;
    double rows = MAX((double)tuned->watchdog_cost / row_cost, 4096);
    return power_of_two_below((uint64_t)MIN(rows, (double)tuned->launch_rows));
}
