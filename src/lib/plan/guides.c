#include "plan/guides.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/util.h"
#include "plan/even_guides.h"
#include "plan/form.h"
#include "plan/thresholds.h"

/* Positions in a table are whole numbers that float32 holds with room to spare. */
enum {
    POSITION_BITS = 22
};

typedef struct guided_axis {
    locator locator;
    axis_guide guide;
    thresholds limits;
    bool has_fp64;
    uint32_t table_bits;
} guided_axis;

static inline float float_of(uint64_t bits) {
    uint32_t narrow = (uint32_t)bits;
    float value;
    memcpy(&value, &narrow, sizeof value);
    return value;
}

static inline double double_of(uint64_t bits) {
    return (scalar){.u64 = bits}.f64;
}

static inline bool works_in_float64(locator kind) {
    return kind == LOCATOR_GUESS64 || kind == LOCATOR_MIDWAY;
}

/* Within these scales, flushing subnormals to zero cannot move a position that matters. */
static void set_line(guided_axis *axis, double origin, double scale, double low, double high) {
    bool is_wide = works_in_float64(axis->locator);
    if (!is_wide && !(scale > 0x1p-100 && scale < 0x1p60 && fabs(origin) < FLT_MAX))
        scale = origin = 0;
    if (!isfinite(scale) || !isfinite(origin))
        scale = origin = 0;
    axis->guide.origin = bits_of(origin, is_wide);
    axis->guide.scale = bits_of(scale, is_wide);
    axis->guide.low = bits_of(low, is_wide);
    axis->guide.high = bits_of(high, is_wide);
}

/* Exactly what the kernels compute. It never falls as the key rises. */
SPECIALISED double position_of(const guided_axis *axis, uint64_t key) {
    const axis_guide *guide = &axis->guide;
    if (axis->locator == LOCATOR_BITS_TABLE)
        return (double)((CLAMP(key, guide->low, guide->high) - guide->low) >> guide->shift);
    if (works_in_float64(axis->locator)) {
        double number = double_of_key(key, axis->limits.type);
        if (axis->locator == LOCATOR_MIDWAY)
            number += double_of(bits_of(number, true) & bits_of(INFINITY, true)) * 0x1p-24;
        double position = (number - double_of(guide->origin)) * double_of(guide->scale);
        return CLAMP(position, double_of(guide->low), double_of(guide->high));
    }
    float shifted = float_of_key(key, axis->limits.type, axis->has_fp64) - float_of(guide->origin);
    float position = shifted * float_of(guide->scale);
    return CLAMP(position, float_of(guide->low), float_of(guide->high));
}

/* ---- Guessing ---- */

/* Edge i is about start + i * step. */
typedef struct line {
    double start, step;
} line;

/* The line through the means of `count` edges at each end, which evens out their rounding. */
static line fit_line(const grid_axis *axis, uint64_t count) {
    double low = 0;
    double high = 0;
    for (uint64_t i = 0; i < count; i++) {
        low += axis_edge(axis, i);
        high += axis_edge(axis, axis->bins - i);
    }
    double step = (high - low) / (double)count / (double)(axis->bins + 1 - count);
    return (line){low / (double)count - step * (double)(count - 1) / 2, step};
}

SPECIALISED double find_margin_as(guided_axis axis, locator kind, clhist_type type,
                                  const grid_axis *edges, double tolerance) {
    const thresholds *limits = &axis.limits;
    axis.locator = kind;
    axis.limits.type = type;
    /* The kernels rely on the ends of the type, too, staying near their slots. */
    double margin = MAX((limits->first - 0.5) - position_of(&axis, key_lowest(type)),
                        position_of(&axis, key_highest(type)) - (limits->last + 0.5));
    for (uint32_t slot = limits->first; slot < limits->last && margin <= tolerance; slot++) {
        uint64_t key = threshold_key(limits, slot);
        /* The kernel knows the top edge's slot without a position. */
        bool is_top = kind == LOCATOR_MIDWAY && slot == edges->bins && axis_is_closed(edges) &&
                      double_of_key(key, type) == axis_edge(edges, slot);
        double over = position_of(&axis, key - is_top) - (slot + 0.5);
        double under = (slot + 0.5) - position_of(&axis, key + 1);
        margin = MAX(margin, MAX(over, under));
    }
    return margin;
}

/* How far a position strays into a neighbouring slot, or some figure above `tolerance`. The cases
 * that come with millions of edges have loops of their own. */
static double find_margin(const guided_axis *axis, const grid_axis *edges, double tolerance) {
    clhist_type type = axis->limits.type;
    if (axis->locator == LOCATOR_MIDWAY)
        return find_margin_as(*axis, LOCATOR_MIDWAY, CLHIST_F32, edges, tolerance);
    if (axis->locator == LOCATOR_GUESS64 && type == CLHIST_F32)
        return find_margin_as(*axis, LOCATOR_GUESS64, CLHIST_F32, edges, tolerance);
    if (axis->locator == LOCATOR_GUESS64 && type == CLHIST_F64)
        return find_margin_as(*axis, LOCATOR_GUESS64, CLHIST_F64, edges, tolerance);
    return find_margin_as(*axis, axis->locator, type, edges, tolerance);
}

/* Succeeds if the margin is within `tolerance`. */
static bool try_guess(guided_axis *axis, const grid_axis *edges, locator kind, double tolerance) {
    const thresholds *limits = &axis->limits;
    if (kind == LOCATOR_GUESS32 ? edges->bins >= 1 << (POSITION_BITS - 1) : !axis->has_fp64)
        return false;
    axis->locator = kind;
    line even = fit_line(edges, kind == LOCATOR_MIDWAY ? edges->bins / 8 + 1 : 1);
    double origin = even.start - even.step / 2;
    set_line(axis, origin, 1 / even.step, 0, (double)edges->bins + 1);
    if (axis->guide.scale == 0)
        return false;
    double margin = find_margin(axis, edges, tolerance);
    set_line(axis, origin, 1 / even.step, limits->first, limits->last);
    axis->guide.top = bits_of(axis_is_closed(edges) ? axis_edge(edges, edges->bins) : NAN, true);
    /* One step down allows for the rounding of the trust itself. */
    axis->guide.trust = bits_of(0.5 - margin, works_in_float64(kind)) - 1;
    return margin <= tolerance;
}

static bool choose_guess(guided_axis *axis, const grid_axis *edges, const tuning *tuned) {
    /* Where a table would be too large for the caches, even a poor guess is better. */
    double poor = edges->bins > tuned->table_cells ? 0.4 : 0x1p-7;
    double good = MIN(good_margin(tuned), poor);
    bool may_be_rounded =
        axis->limits.type == CLHIST_F32 && (!axis_is_even(edges) || edges->even.rounds_sum);
    return try_guess(axis, edges, LOCATOR_GUESS32, good) ||
           (may_be_rounded && (try_guess(axis, edges, LOCATOR_GUESS64, good) ||
                               try_guess(axis, edges, LOCATOR_MIDWAY, good))) ||
           try_guess(axis, edges, LOCATOR_GUESS64, poor) ||
           try_guess(axis, edges, LOCATOR_GUESS32, poor);
}

/* ---- Tables ---- */

static uint32_t position_count(const guided_axis *axis) {
    return UINT32_C(1) << (axis->table_bits + axis->guide.fraction_bits);
}

/* Samples at this position may be on either side. If possible it is one that no sample has. */
static uint32_t edge_position(const guided_axis *axis, uint32_t slot) {
    uint64_t key = threshold_key(&axis->limits, slot);
    uint32_t below = (uint32_t)nearbyint(position_of(axis, key));
    return below + (nearbyint(position_of(axis, key + 1)) > below + 1);
}

/* Both leave a gap at each end, so that samples outside the edges are not in doubt. */

static void spread_values(guided_axis *axis) {
    const thresholds *limits = &axis->limits;
    double lo = INFINITY;
    double hi = -INFINITY;
    for (uint32_t slot = limits->first; slot < limits->last; slot++) {
        double value = double_of_key(threshold_key(limits, slot), limits->type);
        if (fabs(value) < FLT_MAX) {
            lo = MIN(lo, value);
            hi = MAX(hi, value);
        }
    }
    double gap = (hi - lo) / 256;
    axis->locator = LOCATOR_TABLE;
    set_line(axis, lo - gap, position_count(axis) / (258 * gap), 0, position_count(axis) - 1);
}

static void spread_keys(guided_axis *axis) {
    const thresholds *limits = &axis->limits;
    uint64_t lo = threshold_key(limits, limits->first);
    uint64_t hi = threshold_key(limits, MAX(limits->last, limits->first + 1) - 1);
    uint64_t gap = (hi - lo) / 256 + 2;
    uint64_t top = type_is_wide(limits->type) ? UINT64_MAX : UINT32_MAX;
    axis_guide *guide = &axis->guide;
    axis->locator = LOCATOR_BITS_TABLE;
    guide->low = lo - MIN(gap, lo);
    guide->high = hi + MIN(gap, top - hi);
    int excess = bit_length(guide->high - guide->low) - bit_length(position_count(axis) - 1);
    guide->shift = (uint32_t)MAX(excess, 0);
}

static uint64_t count_crowded_edges(const guided_axis *axis) {
    uint64_t crowded = 0;
    uint32_t previous = UINT32_MAX;
    for (uint32_t slot = axis->limits.first; slot < axis->limits.last; slot++) {
        uint32_t place = edge_position(axis, slot) >> axis->guide.fraction_bits;
        crowded += place == previous;
        previous = place;
    }
    return crowded;
}

/* Takes the smallest table in which no entry has two edges, or else the largest allowed. */
static void choose_table(guided_axis *axis, uint64_t bins, uint64_t room) {
    int least = MIN(bit_length(bins) + 1, POSITION_BITS);
    int most = CLAMP(bit_length(room) - 1, least, POSITION_BITS);
    for (int bits = least; bits <= most; bits++) {
        axis->table_bits = (uint32_t)bits;
        axis->guide.fraction_bits = (uint32_t)MIN(POSITION_BITS - bits, 30 - bit_length(bins + 1));
        guided_axis by_keys = *axis;
        spread_values(axis);
        spread_keys(&by_keys);
        uint64_t crowded = count_crowded_edges(axis);
        uint64_t crowded_keys = count_crowded_edges(&by_keys);
        if (crowded_keys < crowded)
            *axis = by_keys;
        if (MIN(crowded, crowded_keys) == 0)
            return;
    }
}

static void write_entries(const guided_axis *axis, uint32_t *entries) {
    uint32_t bits = axis->guide.fraction_bits;
    uint32_t slot = axis->limits.first;
    for (uint32_t place = 0; place <= UINT32_C(1) << axis->table_bits; place++) {
        uint32_t first = slot;
        uint32_t edge = UINT32_C(1) << bits;
        for (; slot < axis->limits.last && edge_position(axis, slot) >> bits == place; slot++)
            edge = edge_position(axis, slot) - (place << bits);
        entries[place] = (slot - first > 1 ? ENTRY_IS_CROWDED : 0) | first << (bits + 1) | edge;
    }
}

/* ---- All axes ---- */

static void impose_locator(guided_axis *axis, const grid_axis *edges, locator kind) {
    if (kind < LOCATOR_TABLE) {
        try_guess(axis, edges, kind, 0.5);
        return;
    }
    choose_table(axis, edges->bins, 0);
    if (kind == LOCATOR_TABLE)
        spread_values(axis);
    else
        spread_keys(axis);
}

static uint64_t key_words(const grid_axis *axis, clhist_type type) {
    return round_up((axis->bins + 2) * (type_is_wide(type) ? 2 : 1), 2);
}

/* The keys are written first, and moved up once the look-up tables' size is known. */
static clhist_status prepend_entries(const schema *shape, guided_axis *axes, guides *made) {
    uint64_t entry_words = round_up(made->summary.entry_count, 2);
    if (entry_words == 0)
        return CLHIST_OK;
    uint32_t *tables = realloc(made->tables, (entry_words + made->table_words) * sizeof *tables);
    if (!tables)
        return OUT_OF_MEMORY("the look-up tables");
    memmove(tables + entry_words, tables, made->table_words * sizeof *tables);
    made->tables = tables;
    made->table_words += entry_words;
    for (uint32_t a = 0; a < shape->rank; a++) {
        if (made->summary.formulas[a] != EDGES_LISTED)
            continue;
        made->axes[a].last_keys += entry_words;
        axes[a].limits.last_keys = tables + made->axes[a].last_keys;
        if (axes[a].locator >= LOCATOR_TABLE)
            write_entries(&axes[a], tables + axes[a].guide.entries);
    }
    return CLHIST_OK;
}

/* Even axes are finished here, and the others get room for their keys. */
static void apply_formulas(const schema *shape, const clhist_type *types, const tuning *tuned,
                           const guide_summary *imposed, guides *made) {
    guide_summary *summary = &made->summary;
    for (uint32_t a = 0; a < shape->rank; a++) {
        const grid_axis *axis = &shape->axes[a];
        clhist_type type = type_as_loaded(types[a]);
        if (imposed) {
            summary->formulas[a] = imposed->formulas[a];
            summary->locators[a] = imposed->locators[a];
        } else if (device_formula(axis, tuned) != EDGES_LISTED &&
                   choose_even_guess(axis, type, tuned, &summary->locators[a])) {
            summary->formulas[a] = device_formula(axis, tuned);
        }
        if (summary->formulas[a] != EDGES_LISTED) {
            made->axes[a] = even_guide(axis, type, summary->locators[a], summary->formulas[a]);
            continue;
        }
        made->axes[a].last_keys = made->table_words;
        made->table_words += key_words(axis, type);
    }
}

clhist_status guides_create(const schema *shape, const clhist_type *types, const tuning *tuned,
                            const guide_summary *imposed, guides *made) {
    *made = (guides){0};
    if (!schema_is_distinct(shape))
        apply_formulas(shape, types, tuned, imposed, made);
    if (made->table_words == 0)
        return CLHIST_OK;
    guided_axis axes[CLHIST_MAX_RANK] = {0};
    made->tables = calloc(made->table_words + 1, sizeof *made->tables);
    if (!made->tables)
        return OUT_OF_MEMORY("the edges' keys");
    prefer_large_pages(made->tables, made->table_words * sizeof *made->tables);
    uint64_t local_bytes = MAX(tuned->local_bytes, tuned->large_local_bytes);
    uint64_t room = MIN(tuned->table_cells, local_bytes / 10) / MAX(shape->rank, 1);
    for (uint32_t a = 0; a < shape->rank; a++) {
        if (made->summary.formulas[a] != EDGES_LISTED)
            continue;
        guided_axis *axis = &axes[a];
        axis->guide = made->axes[a];
        uint64_t bins = shape->axes[a].bins;
        axis->has_fp64 = tuned->fp64;
        axis->guide.bins = (uint32_t)bins;
        axis->limits = thresholds_write(&shape->axes[a], type_as_loaded(types[a]),
                                        made->tables + axis->guide.last_keys);
        if (imposed)
            impose_locator(axis, &shape->axes[a], imposed->locators[a]);
        else if (!choose_guess(axis, &shape->axes[a], tuned))
            choose_table(axis, bins, room);
        if (axis->locator >= LOCATOR_TABLE) {
            axis->guide.entries = made->summary.entry_count;
            made->summary.entry_count += (UINT32_C(1) << axis->table_bits) + 1;
            made->summary.search_steps += (uint32_t)bit_length(bins) + 1;
        }
        made->summary.locators[a] = axis->locator;
        made->axes[a] = axis->guide;
    }
    return prepend_entries(shape, axes, made);
}

clhist_status guides_map_values(const schema *shape, clhist_type type, guides *made) {
    uint32_t values = UINT32_C(1) << 8 * clhist_type_size(type);
    free(made->tables);
    made->tables = calloc(key_words(&shape->axes[0], type), sizeof *made->tables);
    uint32_t *cells = made->tables ? calloc(values, sizeof *cells) : NULL;
    if (!cells)
        return OUT_OF_MEMORY("the cells of the values");
    thresholds limits = thresholds_write(&shape->axes[0], type, made->tables);
    uint64_t lowest = key_lowest(type);
    uint32_t slot = limits.first;
    for (uint64_t key = lowest; key < lowest + values; key++) {
        while (key > threshold_key(&limits, slot))
            slot++;
        bool is_outside = slot == 0 || slot > shape->axes[0].bins;
        uint32_t cell = shape->flow ? slot : is_outside ? VALUE_HAS_NO_CELL : slot - 1;
        cells[key % values] = cell | (is_outside ? VALUE_IS_OUTSIDE : 0);
    }
    free(made->tables);
    made->tables = cells;
    made->table_words = values;
    return CLHIST_OK;
}
