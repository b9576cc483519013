#include "backend/serial/serial.h"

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
    double weights[BLOCK], values[BLOCK];
    scalar whole_values[BLOCK]; /* before any rounding */
    clhist_type value_type;
} block;

static void load_doubles(const column *source, const block *part, double if_unused,
                         double *numbers) {
    scalar values[BLOCK];
    clhist_type wide = type_widened(source->type);
    if (source->type)
        column_load(source, part->first, part->count, values);
    for (uint64_t r = 0; r < part->count; r++)
        numbers[r] = source->type ? scalar_to_double(values[r], wide) : if_unused;
}

static void load_brackets(const column *source, const block *part, bracket *brackets) {
    scalar values[BLOCK];
    clhist_type wide = type_widened(source->type);
    column_load(source, part->first, part->count, values);
    for (uint64_t r = 0; r < part->count; r++)
        brackets[r] = scalar_bracket(values[r], wide);
}

/* Gives a fate to the rows whose flag is zero, or else to those whose flag is not. */
static void apply_flags(const column *flags, bool when_zero, fate given, block *part) {
    if (!flags->type)
        return;
    scalar values[BLOCK];
    column_load(flags, part->first, part->count, values);
    for (uint64_t r = 0; r < part->count; r++)
        if ((values[r].u64 == 0) == when_zero)
            part->fates[r] = MAX(part->fates[r], given);
}

/* The block at `first`, with the rows that the mask rejects marked. */
static void begin_block(const rows *batch, uint64_t first, block *part) {
    part->first = first;
    part->count = MIN(batch->count - first, BLOCK);
    memset(part->fates, IN_RANGE, sizeof part->fates);
    apply_flags(&batch->columns[COLUMN_MASK], true, REJECTED, part);
}

/* How many of the bins' lower edges are at or below each value. The rows are searched side by
 * side, so that their loads overlap and no branch depends on the data. */
static void search_edges(const grid_axis *axis, const bracket *values, uint64_t count,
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
    const grid_axis *axis = &shape->axes[a];
    bracket values[BLOCK];
    uint64_t slots[BLOCK];
    load_brackets(source, part, values);
    search_edges(axis, values, part->count, slots);
    uint64_t bins = axis->bins;
    uint64_t cells = axis_extent(&shape->axes[a]);
    uint64_t skipped = axis->flow ? 0 : 1;
    double top = axis->edges[bins];
    for (uint64_t r = 0; r < part->count; r++) {
        bool is_above = axis->is_open ? values[r].below >= top : values[r].above > top;
        uint64_t slot = is_above ? bins + 1 : slots[r];
        fate found = isnan(values[r].below) ? MISSING : slot - 1 >= bins ? OUTSIDE : IN_RANGE;
        part->fates[r] = MAX(part->fates[r], found);
        part->keys[r] = part->keys[r] * cells + slot - skipped;
    }
}

static void take_first_bin(const grid_axis *axis, block *part) {
    for (uint64_t r = 0; r < part->count; r++)
        part->keys[r] = part->keys[r] * axis_extent(axis) + axis->flow;
}

static void locate_distinct(const column *source, block *part) {
    clhist_type wide = type_widened(source->type);
    scalar values[BLOCK];
    column_load(source, part->first, part->count, values);
    for (uint64_t r = 0; r < part->count; r++) {
        scalar value = values[r];
        if (wide == CLHIST_F64 && isnan(value.f64))
            part->fates[r] = MAX(part->fates[r], MISSING);
        if (wide == CLHIST_F64 && value.f64 == 0)
            value.f64 = 0;
        part->keys[r] = key_of_scalar(value, wide);
    }
}

static clhist_status add_to_sum(store *cells, accumulator *sums, const block *part, uint64_t r) {
    uint64_t cell = part->keys[r];
    double weight = part->weights[r] * (sums->kind == ACCUMULATOR_WW ? part->weights[r] : 1);
    int power = sums->kind == ACCUMULATOR_WVV ? 2 : sums->kind == ACCUMULATOR_WV;
    if (!sums->exact) {
        ((double *)sums->data)[cell] += power ? weight * part->values[r] : weight;
        return CLHIST_OK;
    }
    term product = term_of_product(weight, power ? part->whole_values[r] : (scalar){0},
                                   part->value_type, power);
    TRY(accumulator_cover(sums, cells->capacity, window_with_headroom(product.span)));
    exact_add_term(accumulator_words(sums, cell), sums->span, &product);
    return CLHIST_OK;
}

/* `taken` lists the rows that have a cell, and their keys have been replaced by those cells. */
static clhist_status add_rows(store *cells, accumulator *target, const block *part,
                              const uint16_t *taken, uint64_t count) {
    bool is_count = target->kind == ACCUMULATOR_COUNT;
    for (uint64_t i = 0; is_count && i < count; i++)
        ((uint64_t *)target->data)[part->keys[taken[i]]]++;
    for (uint64_t i = 0; !is_count && i < count; i++) {
        uint64_t r = taken[i];
        if (accumulator_is_sum(target->kind))
            TRY(add_to_sum(cells, target, part, r));
        else
            accumulator_add_extreme(target, part->keys[r], part->values[r]);
    }
    return CLHIST_OK;
}

static void locate_block(const schema *shape, const rows *batch, block *part) {
    memset(part->keys, 0, sizeof part->keys);
    apply_flags(&batch->columns[COLUMN_ABSENT], false, MISSING, part);
    if (!schema_counts_only(shape)) {
        load_doubles(&batch->columns[COLUMN_WEIGHT], part, 1, part->weights);
        load_doubles(&batch->columns[COLUMN_VALUE], part, 0, part->values);
        part->value_type = type_widened(batch->columns[COLUMN_VALUE].type);
        if (shape->statistic)
            column_load(&batch->columns[COLUMN_VALUE], part->first, part->count,
                        part->whole_values);
        for (uint64_t r = 0; r < part->count; r++)
            part->fates[r] = MAX(part->fates[r], isnan(part->values[r]) ? MISSING : IN_RANGE);
    }
    if (schema_is_distinct(shape))
        locate_distinct(&batch->columns[0], part);
    else
        for (uint32_t a = 0; a < shape->rank; a++)
            if (rows_go_across(batch, a))
                take_first_bin(&shape->axes[a], part);
            else
                locate_on_axis(shape, a, &batch->columns[a], part);
}

static clhist_status add_block(store *cells, const schema *shape, block *part) {
    TRY(store_reserve(cells, part->count));
    uint16_t taken[BLOCK];
    uint64_t count = 0;
    fate worst_with_cell = shape->flow ? OUTSIDE : IN_RANGE;
    for (uint64_t r = 0; r < part->count; r++) {
        taken[count] = (uint16_t)r;
        count += part->fates[r] <= worst_with_cell;
    }
    for (uint64_t i = 0; cells->sparse && i < count; i++)
        part->keys[taken[i]] = store_cell_for(cells, part->keys[taken[i]]);
    for (uint32_t p = 0; p < cells->accumulator_count; p++)
        TRY(add_rows(cells, &cells->accumulators[p], part, taken, count));
    return CLHIST_OK;
}

/* The block was located in the first bin of the axis that its weights go across. */
static clhist_status add_block_across(store *cells, const schema *shape, const rows *batch,
                                      block *part) {
    uint64_t first_keys[BLOCK];
    memcpy(first_keys, part->keys, sizeof first_keys);
    uint64_t step = schema_axis_step(shape, batch->across.axis);
    column weights = batch->columns[COLUMN_WEIGHT];
    for (uint64_t j = 0; j < batch->across.count; j++, weights.offset += batch->across.stride) {
        load_doubles(&weights, part, 1, part->weights);
        for (uint64_t r = 0; r < part->count; r++)
            part->keys[r] = first_keys[r] + j * step;
        TRY(add_block(cells, shape, part));
    }
    return CLHIST_OK;
}

static void tally_block(clhist_totals *totals, const block *part) {
    clhist_totals tally = {0};
    for (uint64_t r = 0; r < part->count; r++) {
        tally.outside += part->fates[r] == OUTSIDE;
        tally.missing += part->fates[r] == MISSING;
        tally.rejected += part->fates[r] == REJECTED;
    }
    tally.in_range = part->count - tally.outside - tally.missing - tally.rejected;
    totals_add(totals, &tally);
}

clhist_status serial_fill(store *cells, const schema *shape, const rows *batch) {
    TRY(store_allocate(cells, shape));
    if (schema_is_distinct(shape))
        cells->key_type = type_widened(batch->columns[0].type);
    block part;
    for (uint64_t first = 0; first < batch->count; first += BLOCK) {
        begin_block(batch, first, &part);
        locate_block(shape, batch, &part);
        TRY(batch->across.count ? add_block_across(cells, shape, batch, &part)
                                : add_block(cells, shape, &part));
        tally_block(&cells->totals, &part);
    }
    return CLHIST_OK;
}

void serial_range(clhist_range *range, const rows *batch) {
    clhist_range found = {.lo = INFINITY, .hi = -INFINITY, .positive_lo = INFINITY};
    block part;
    bracket values[BLOCK];
    for (uint64_t first = 0; first < batch->count; first += BLOCK) {
        begin_block(batch, first, &part);
        load_brackets(&batch->columns[0], &part, values);
        for (uint64_t r = 0; r < part.count; r++) {
            bracket value = values[r];
            if (!isfinite(value.below) || part.fates[r] == REJECTED)
                continue;
            found.count++;
            found.lo = MIN(found.lo, value.below);
            found.hi = MAX(found.hi, value.above);
            /* Testing the size first makes the branch predictable. */
            if (fabs(value.below) < found.positive_lo && value.below > 0)
                found.positive_lo = value.below;
        }
    }
    if (isinf(found.positive_lo))
        found.positive_lo = 0;
    clhist_range_merge(range, &found);
}
