/* Which instructions and how many threads the host back end uses. */
#include <stdlib.h>

#include "backend/host/host.h"
#include "backend/host/vector/code.h"
#include "core/error.h"
#include "core/util.h"
#include "system/resources.h"
#include "system/threads.h"

/* A sleeping thread takes about half of this to wake. A new one, whose memory is all untouched,
 * costs several times as much. */
static const double THREAD_SECONDS = 100e-6;
static const double COST_OF_NEW_THREAD = 5;

clhist_status host_settings_init(host_settings *settings, uint32_t most_threads) {
    *settings = (host_settings){most_threads, &baseline_code, THREAD_SECONDS};
    const char *limit = getenv("CLHIST_VECTORS");
    if (!limit || !*limit)
        limit = "avx512";
    bool allows_avx512 = strcmp(limit, "avx512") == 0;
    bool allows_avx2 = allows_avx512 || strcmp(limit, "avx2") == 0;
    REQUIRE(allows_avx2 || strcmp(limit, "baseline") == 0,
            "CLHIST_VECTORS is \"%s\"; choose from baseline, avx2 and avx512", limit);
#ifdef __x86_64__
    if (allows_avx2 && __builtin_cpu_supports("avx2"))
        settings->code = &avx2_code;
    if (allows_avx512 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq"))
        settings->code = &avx512_code;
#endif
    return CLHIST_OK;
}

uint32_t host_threads_for(const host_settings *settings, double seconds) {
    double repaid = seconds / settings->thread_seconds;
    if (repaid < 2)
        return 1;
    uint32_t most = settings->most_threads ? settings->most_threads : usable_cores();
    double with_new_ones = 2 + idle_threads() + repaid / COST_OF_NEW_THREAD;
    return (uint32_t)MIN(MIN(repaid, with_new_ones), most);
}

double host_seconds_per_row(const schema *shape, const rows *batch) {
    double nanoseconds = 0.05 * (double)rows_width(batch);
    for (uint32_t a = 0; a < shape->rank; a++)
        nanoseconds += axis_is_even(&shape->axes[a]) ? 0.2 : 0.8;
    double for_each = shape->sparse || shape->cells > KIB(256) ? 1.5 : 0.5;
    if (schema_sums_exactly(shape) && !schema_counts_only(shape))
        for_each *= 4;
    for_each *= (double)MAX(batch->across.count, 1);
    return 1e-9 * (nanoseconds + for_each * shape->accumulator_count + (shape->sparse ? 6 : 0));
}
