#include "backend/host/locator.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/util.h"

/* In bins. With more error than this, the nearest edge might be the wrong one to compare with. */
static const double MOST_ERROR = 0.45;

enum {
    PLACES_PER_BIN = 16,
    MOST_PLACES = 1 << 22
};

/* ---- Guessing ---- */

/* How many bins the listed edges stray from the line, or some figure above MOST_ERROR. */
static double straying_of(const grid_axis *axis, double first, double scale) {
    double worst = 0;
    for (uint64_t i = 0; i <= axis->bins && worst <= MOST_ERROR; i++) {
        double error = fabs((axis->edges[i] - first) * scale - (double)(int64_t)i);
        if (__builtin_expect(error > worst, 0))
            worst = error;
    }
    return worst;
}

static void choose_guesses(host_locator *locator) {
    const grid_axis *axis = locator->axis;
    double bins = (double)axis->bins;
    double first = axis_is_even(axis) ? axis->even.first : locator->first;
    double step = axis_is_even(axis) ? axis->even.step : (locator->last - first) / bins;
    /* Subnormal steps and scales are rounded too coarsely for the bounds below. */
    if (!(step > 0x1p-900 && step < 0x1p900))
        return;
    double scale = 1 / step;
    double origin = first + step / 2;
    /* The formula's edges, the origin and the position each round a few times, by at most 2^-53 of
     * the largest edge or of the span. */
    double reach = MAX(-first, locator->last) * scale;
    double error = 0x1p-49 * (bins + 1 + reach);
    if (axis->even.rounds_sum)
        error += 0x1.1p-24 * reach + FLT_TRUE_MIN * scale;
    /* So are the span and the step, which the top edge does not follow. */
    if (axis->even.rounds_product)
        error += 0x1.1p-23 * bins + FLT_TRUE_MIN * bins * scale;
    if (!axis_is_even(axis))
        error += straying_of(axis, first, scale);
    if (error > MOST_ERROR)
        return;
    locator->in_float64 = (guess){origin, scale, 0.5 - error};
    locator->has_whole_bins = axis_is_even(axis) && !axis->even.rounds_sum && step == 1 &&
                              reach < 0x1p50 && 2 * first == floor(2 * first);
    if (step < 0x1p-90 || step > 0x1p90 || fabs(origin) > 0x1p120)
        return;
    /* The scale, the difference, the product and the trust round once more each. */
    error += fabs(origin - (float)origin) * scale + 0x1p-22 * (bins + 2);
    if (error <= MOST_ERROR)
        locator->in_float32 = (guess){origin, scale, 0.5 - error};
}

/* ---- Searching ---- */

static clhist_status list_bounds(const grid_axis *axis, double **made) {
    double *bounds = calloc(axis->bins + 2, sizeof *bounds);
    if (!bounds)
        return OUT_OF_MEMORY("an axis's edges");
    for (uint64_t i = 0; i < axis->bins; i++)
        bounds[i] = axis_edge(axis, i);
    /* A closed last bin includes its upper edge, and no value reaches a NaN. */
    double top = axis_edge(axis, axis->bins);
    bounds[axis->bins] = axis->is_open ? top : top < INFINITY ? nextafter(top, INFINITY) : NAN;
    bounds[axis->bins + 1] = NAN;
    *made = bounds;
    return CLHIST_OK;
}

/* Spreads the places over the finite bounds; by bits, over those above zero. */
static void spread_places(search_table *table, uint64_t count, bool is_by_bits) {
    uint64_t begin = 0;
    while (begin < count && table->bounds[begin] <= (is_by_bits ? 0 : -INFINITY))
        begin++;
    while (count > begin && !isfinite(table->bounds[count - 1]))
        count--;
    table->is_by_bits = is_by_bits;
    table->low = begin < count ? table->bounds[begin] : 1;
    table->high = begin < count ? table->bounds[count - 1] : 1;
    table->scale = (table->places - 1) / (table->high - table->low);
    if (!is_by_bits && !isnormal(table->scale)) {
        table->high = table->low;
        table->scale = 0;
    }
    uint64_t span = (scalar){.f64 = table->high}.u64 - (scalar){.f64 = table->low}.u64;
    table->shift = is_by_bits ? MAX(bit_length(span) - bit_length(table->places - 1), 0) : 0;
}

/* Gives the number of bounds that share their place with the one before. */
static uint64_t write_starts(search_table *table, uint64_t count) {
    uint64_t crowded = 0;
    uint32_t next = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint32_t place = place_of_value(table, table->bounds[i], table->is_by_bits);
        crowded += place < next;
        while (next <= place)
            table->starts[next++] = (uint32_t)i;
    }
    while (next <= table->places)
        table->starts[next++] = (uint32_t)count;
    return crowded;
}

static clhist_status make_table(host_locator *locator, uint32_t places) {
    search_table *table = &locator->table;
    if (!table->bounds)
        TRY(list_bounds(locator->axis, &table->bounds));
    uint32_t *starts = realloc(table->starts, (places + 1) * sizeof *starts);
    if (!starts)
        return OUT_OF_MEMORY("an axis's look-up table");
    table->starts = starts;
    table->places = places;
    uint64_t count = locator->axis->bins + (locator->highest < INFINITY);
    spread_places(table, count, false);
    uint64_t crowded = write_starts(table, count);
    if (crowded <= count / 8)
        return CLHIST_OK;
    spread_places(table, count, true);
    if (write_starts(table, count) < crowded)
        return CLHIST_OK;
    spread_places(table, count, false);
    write_starts(table, count);
    return CLHIST_OK;
}

clhist_status locator_prepare(host_locator *locator, const grid_axis *axis, uint64_t row_count) {
    if (!locator->axis) {
        locator->axis = axis;
        locator->first = axis_edge(axis, 0);
        locator->last = axis_edge(axis, axis->bins);
        locator->highest = axis->is_open ? nextafter(locator->last, -INFINITY) : locator->last;
        choose_guesses(locator);
    }
    if (locator->in_float64.trust > 0)
        return CLHIST_OK;
    uint64_t repaid = MIN(2 * PLACES_PER_BIN * axis->bins, row_count);
    uint32_t places = (uint32_t)power_of_two_below(CLAMP(repaid, 2, MOST_PLACES));
    return places > 2 * locator->table.places ? make_table(locator, places) : CLHIST_OK;
}

void locator_free(host_locator *locator) {
    free(locator->table.bounds);
    free(locator->table.starts);
}
