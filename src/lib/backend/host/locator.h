/* How the host finds a value's bin on one axis.
 *
 * Where the edges lie near a line, arithmetic gives a position. One that is far enough from every
 * edge is the answer; otherwise the nearest edge is worked out or read, and compared. Any other
 * edges are searched, from a place that a small table gives. */
#ifndef CLHIST_BACKEND_HOST_LOCATOR_H
#define CLHIST_BACKEND_HOST_LOCATOR_H

#include "core/axes/axis.h"
#include "core/types.h"

/* A value's bin is -1 below the edges, and `bins` above them. */
#define NO_BIN INT32_MIN /* of a NaN */

/* (x - origin) * scale is within `trust` of a whole number only if that number is x's bin. A guess
 * with no trust is not to be used. */
typedef struct guess {
    double origin, scale, trust;
} guess;

/* Values are sorted into places: evenly from `low` to `high`, or by their leading bits. */
typedef struct search_table {
    double *bounds;   /* the least value of each bin and of the overflow, then a NaN */
    uint32_t *starts; /* for each place and one more, the bounds that lie in earlier places */
    uint32_t places;
    bool is_by_bits;
    double low, high, scale;
    int shift;
} search_table;

typedef struct host_locator {
    const grid_axis *axis;
    double first, last; /* edges */
    double highest;     /* the greatest value that is not above the bins */
    guess in_float32, in_float64;
    bool has_whole_bins; /* one whole number in each, or in the last two */
    search_table table;  /* if there is no guess in float64 */
} host_locator;

/* It never falls as the value rises. NaN gets place 0. */
static inline uint32_t place_of_value(const search_table *table, double value, bool is_by_bits) {
    value = value > table->low ? value : table->low;
    value = value < table->high ? value : table->high;
    if (is_by_bits)
        return (uint32_t)(((scalar){.f64 = value}.u64 - (scalar){.f64 = table->low}.u64) >>
                          table->shift);
    return (uint32_t)(int32_t)((value - table->low) * table->scale);
}

/* Sets up a zeroed locator, or improves one, as far as this many rows repay. An even axis takes no
 * time in proportion to its bins. After a failure it is as it was. */
clhist_status locator_prepare(host_locator *locator, const grid_axis *axis, uint64_t row_count);
void locator_free(host_locator *locator);

#endif
