#include "core/serial.h"

#include <math.h>

#include "core/error.h"
#include "core/util.h"

enum {
    BLOCK = 256
};

/* In rising precedence. */
typedef enum fate {
    IN_RANGE,
    OUTSIDE,
    MISSING,
    REJECTED
} fate;

typedef struct block {
    uint64_t first, count;
    uint64_t keys[BLOCK];
    fate fates[BLOCK];
} block;

static double load_double(const column *source, uint64_t row) {
    return scalar_to_double(column_load(source, row), type_widened(source->type));
}

/* How many of the bins' lower edges are at or below each value. The rows are searched side by
 * side, so that their loads overlap and no branch depends on the data. */
static void search_edges(const clhist_axis *axis, const bracket *values, uint64_t count,
                         uint64_t *found) {
    for (uint64_t r = 0; r < count; r++)
        found[r] = 0;
    for (uint64_t length = axis->bins; length > 1; length -= length / 2)
        for (uint64_t r = 0; r < count; r++)
            found[r] += length / 2 * (axis->edges[found[r] + length / 2] <= values[r].below);
    for (uint64_t r = 0; r < count; r++)
        found[r] += axis->edges[found[r]] <= values[r].below;
}

static void locate_on_axis(const schema *shape, uint32_t a, const column *source, block *part) {
    const clhist_axis *axis = &shape->axes[a];
    bracket values[BLOCK];
    uint64_t slots[BLOCK];
    for (uint64_t r = 0; r < part->count; r++)
        values[r] =
            scalar_bracket(column_load(source, part->first + r), type_widened(source->type));
    search_edges(axis, values, part->count, slots);
    for (uint64_t r = 0; r < part->count; r++) {
        uint64_t slot = values[r].above > axis->edges[axis->bins] ? axis->bins + 1 : slots[r];
        fate found = isnan(values[r].below)           ? MISSING
                     : slot == 0 || slot > axis->bins ? OUTSIDE
                                                      : IN_RANGE;
        part->fates[r] = MAX(part->fates[r], found);
        part->keys[r] = part->keys[r] * shape->extents[a] + slot - (shape->flow ? 0 : 1);
    }
}

static void locate_distinct(const column *source, block *part) {
    clhist_type wide = type_widened(source->type);
    for (uint64_t r = 0; r < part->count; r++) {
        scalar value = column_load(source, part->first + r);
        if (wide == CLHIST_F64 && isnan(value.f64))
            part->fates[r] = MAX(part->fates[r], MISSING);
        if (wide == CLHIST_F64 && value.f64 == 0)
            value.f64 = 0;
        part->keys[r] = key_of_scalar(value, wide);
    }
}

static fate fate_before_binning(const rows *batch, uint64_t row) {
    const column *columns = batch->columns;
    if (columns[COLUMN_MASK].type && !column_load(&columns[COLUMN_MASK], row).u64)
        return REJECTED;
    if (columns[COLUMN_ABSENT].type && column_load(&columns[COLUMN_ABSENT], row).u64)
        return MISSING;
    if (columns[COLUMN_VALUE].type && isnan(load_double(&columns[COLUMN_VALUE], row)))
        return MISSING;
    return IN_RANGE;
}

static clhist_status add_to_sum(store *cells, plane *sums, uint64_t cell, double weight,
                                double value) {
    double factors[] = {sums->quantity == QUANTITY_WW ? weight * weight : weight, value, value};
    int count = sums->quantity == QUANTITY_WVV ? 3 : sums->quantity == QUANTITY_WV ? 2 : 1;
    if (!sums->exact) {
        ((double *)sums->data)[cell] += count == 1 ? factors[0] : weight * value;
        return CLHIST_OK;
    }
    term product = term_of_product(factors, count);
    TRY(plane_cover(sums, cells->capacity, window_with_headroom(product.span)));
    exact_add_term(plane_words(sums, cell), sums->span, &product);
    return CLHIST_OK;
}

static clhist_status add_row(store *cells, uint64_t key, const rows *batch, uint64_t row) {
    const column *weights = &batch->columns[COLUMN_WEIGHT];
    const column *values = &batch->columns[COLUMN_VALUE];
    double weight = weights->type ? load_double(weights, row) : 1;
    double value = values->type ? load_double(values, row) : 0;
    uint64_t cell = store_cell_for(cells, key);
    for (uint32_t p = 0; p < cells->plane_count; p++) {
        plane *target = &cells->planes[p];
        if (target->quantity == QUANTITY_COUNT)
            ((uint64_t *)target->data)[cell]++;
        else if (quantity_is_sum(target->quantity))
            TRY(add_to_sum(cells, target, cell, weight, value));
        else
            plane_add_extreme(target, cell, value);
    }
    return CLHIST_OK;
}

static clhist_status fill_block(store *cells, const schema *shape, const rows *batch, block *part) {
    for (uint64_t r = 0; r < part->count; r++) {
        part->keys[r] = 0;
        part->fates[r] = fate_before_binning(batch, part->first + r);
    }
    if (schema_is_distinct(shape))
        locate_distinct(&batch->columns[0], part);
    else
        for (uint32_t a = 0; a < shape->rank; a++)
            locate_on_axis(shape, a, &batch->columns[a], part);

    TRY(store_reserve(cells, part->count));
    uint64_t tally[REJECTED + 1] = {0};
    for (uint64_t r = 0; r < part->count; r++) {
        tally[part->fates[r]]++;
        if (part->fates[r] <= (shape->flow ? OUTSIDE : IN_RANGE))
            TRY(add_row(cells, part->keys[r], batch, part->first + r));
    }
    totals_add(&cells->totals,
               &(clhist_totals){tally[IN_RANGE], tally[OUTSIDE], tally[MISSING], tally[REJECTED]});
    return CLHIST_OK;
}

clhist_status serial_fill(store *cells, const schema *shape, const rows *batch) {
    TRY(store_allocate(cells, shape));
    if (schema_is_distinct(shape))
        cells->key_type = type_widened(batch->columns[0].type);
    block part;
    for (part.first = 0; part.first < batch->count; part.first += BLOCK) {
        part.count = MIN(batch->count - part.first, BLOCK);
        TRY(fill_block(cells, shape, batch, &part));
    }
    return CLHIST_OK;
}

void serial_range(clhist_range *range, const rows *batch) {
    const column *source = &batch->columns[0];
    const column *mask = &batch->columns[COLUMN_MASK];
    clhist_range found = {.lo = INFINITY, .hi = -INFINITY, .positive_lo = INFINITY};
    for (uint64_t row = 0; row < batch->count; row++) {
        bracket value = scalar_bracket(column_load(source, row), type_widened(source->type));
        if (!isfinite(value.below) || (mask->type && !column_load(mask, row).u64))
            continue;
        found.count++;
        found.lo = MIN(found.lo, value.below);
        found.hi = MAX(found.hi, value.above);
        found.positive_lo = MIN(found.positive_lo, value.below > 0 ? value.below : INFINITY);
    }
    if (isinf(found.positive_lo))
        found.positive_lo = 0;
    clhist_range_merge(range, &found);
}

void clhist_range_merge(clhist_range *into, const clhist_range *from) {
    if (from->count == 0)
        return;
    if (into->count == 0)
        *into = (clhist_range){.lo = from->lo, .hi = from->hi};
    into->count += from->count;
    /* Adding zero turns -0 into 0, so that the order of the rows cannot show. */
    into->lo = MIN(into->lo, from->lo) + 0.0;
    into->hi = MAX(into->hi, from->hi) + 0.0;
    if (into->positive_lo == 0 || (from->positive_lo > 0 && from->positive_lo < into->positive_lo))
        into->positive_lo = from->positive_lo;
}
