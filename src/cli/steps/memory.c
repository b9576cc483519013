#include "cli/steps/memory.h"

#include "system/resources.h"

#include <math.h>

bool memory_check(double bytes, const char *what, failure *error) {
    if (bytes < 0x1p26)
        return true;
    double room = 0.9 * (double)memory_free_bytes();
    return bytes <= room ||
           fail_usage(error, "too large: %s need %.3g GiB of memory, and %.3g GiB is free", what,
                      bytes / 0x1p30, room / 0x1p30);
}

/* A cell's accumulators, and the values that are read from them. */
static double cell_bytes(const clhist_histogram_options *wanted, bool checked) {
    double bytes = wanted->variance ? 32 : 16;
    if (wanted->statistic == CLHIST_STATISTIC_STD)
        bytes = 80;
    else if (wanted->exact || wanted->statistic == CLHIST_STATISTIC_MEAN)
        bytes *= 2;
    if (checked) /* the reference's sums are exact, and come with their error bounds */
        bytes *= wanted->weighted || wanted->statistic ? 8 : 2.5;
    return bytes + (wanted->sparse ? 80 : 0);
}

bool memory_check_histogram(const clhist_histogram_options *wanted, uint64_t rows, bool checked,
                            failure *error) {
    double cells = 1, edges = 0;
    for (const clhist_axis *axis = wanted->axes; axis < wanted->axes + wanted->rank; axis++) {
        bool integer = axis->kind == CLHIST_AXIS_INTEGER;
        /* fmax() counts one bin where a limit is not known yet. */
        double bins = integer ? fmax(axis->hi - axis->lo + 1, 1) : (double)axis->bins;
        cells *= axis->kind == CLHIST_AXIS_DISTINCT ? INFINITY : bins + 2 * wanted->flow;
        edges += bins + 1;
    }
    if (wanted->sparse)
        cells = fmin(cells, (double)rows);
    return memory_check(
        cells * cell_bytes(wanted, checked) + edges * (checked ? 24 : 8),
        checked ? "the cells, their edges and their check" : "the cells and their edges", error);
}
