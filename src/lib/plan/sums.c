#include "plan/sums.h"

#include <float.h>
#include <math.h>

#include "core/util.h"

bool schema_has_sums(const schema *shape) {
    return accumulator_is_sum(shape->accumulators[shape->accumulator_count - 1]);
}

bool device_sums_exactly(const schema *shape, const tuning *tuned) {
    return schema_has_sums(shape) &&
           (schema_sums_exactly(shape) || !tuned->fp64 || !tuned->atomics64);
}

/* The weight of a row that has none is float32 1. */
static int factor_bits(clhist_type type) {
    return !type || type_as_loaded(type) == CLHIST_F32 ? FLT_MANT_DIG : DBL_MANT_DIG;
}

static bool is_wide_integer(clhist_type type) {
    return type_is_wide(type) && !type_is_float(type);
}

uint32_t term_bits(accumulator_kind which, const batch_form *form, bool exact) {
    int weight = factor_bits(form->types[COLUMN_WEIGHT]);
    clhist_type value_type = form->types[COLUMN_VALUE];
    int value = exact && is_wide_integer(value_type) ? 64 : factor_bits(value_type);
    if (which == ACCUMULATOR_W || which == ACCUMULATOR_WW)
        return (uint32_t)(which == ACCUMULATOR_W ? weight : DBL_MANT_DIG);
    int product = !form->types[COLUMN_WEIGHT] ? value : exact ? weight + value : DBL_MANT_DIG;
    return (uint32_t)(which == ACCUMULATOR_WVV ? product + value : product);
}

uint32_t local_accumulator_words(accumulator_kind which, const batch_form *form, bool exact) {
    if (accumulator_is_sum(which))
        return FIXED_LIMBS(term_bits(which, form, exact));
    return which == ACCUMULATOR_COUNT ? 1 : 2;
}

bracket magnitudes_of_type(clhist_type type) {
    if (type_is_float(type))
        return type != CLHIST_F64 ? (bracket){FLT_TRUE_MIN, FLT_MAX}
                                  : (bracket){DBL_TRUE_MIN, DBL_MAX};
    return (bracket){1, ldexp(1, 8 * (int)clhist_type_size(type))};
}

/* Mantissas have their lowest bit at 2^low or above, and end below 2^high. */
typedef struct bit_range {
    int low, high;
} bit_range;

static bit_range bits_of_factor(bracket magnitudes, int bits) {
    int lowest = bits == FLT_MANT_DIG ? FLT_MIN_EXP - bits : DBL_MIN_EXP - bits;
    int low = ilogb(CLAMP(magnitudes.below, DBL_TRUE_MIN, DBL_MAX)) + 1 - bits;
    int top = ilogb(CLAMP(magnitudes.above, DBL_TRUE_MIN, DBL_MAX)) + 1 - bits;
    return (bit_range){MAX(low, lowest), MAX(top, lowest) + bits};
}

window window_for_sums(accumulator_kind which, const batch_form *form, bracket weights,
                       bracket values) {
    bool has_weights = form->types[COLUMN_WEIGHT];
    if (!has_weights)
        weights = (bracket){1, 1};
    int value_factors = which == ACCUMULATOR_WVV ? 2 : which == ACCUMULATOR_WV;
    if (weights.above == 0 || (value_factors && values.above == 0))
        return (window){0, 0};
    bit_range weight = {0, 0};
    if (which == ACCUMULATOR_WW)
        weight = bits_of_factor(
            (bracket){weights.below * weights.below, weights.above * weights.above}, DBL_MANT_DIG);
    else if (has_weights || which == ACCUMULATOR_W)
        weight = bits_of_factor(weights, factor_bits(form->types[COLUMN_WEIGHT]));
    bit_range value = is_wide_integer(form->types[COLUMN_VALUE])
                          ? (bit_range){0, 64}
                          : bits_of_factor(values, factor_bits(form->types[COLUMN_VALUE]));
    return window_of_exponents(weight.low + value_factors * value.low,
                               weight.high + value_factors * value.high);
}

cell_layout lay_out_cell(const schema *shape, bool exact, const window *windows) {
    cell_layout cell = {.words = shape->sparse ? 2 : 0};
    for (uint32_t p = 0; p < shape->accumulator_count; p++) {
        cell.offsets[p] = cell.words;
        if (exact && accumulator_is_sum(shape->accumulators[p])) {
            cell.first_limbs[p] = windows[p].first;
            cell.limbs[p] = windows[p].limbs;
        }
        cell.words += (uint32_t)round_up(1 + (uint64_t)cell.limbs[p], 2);
    }
    return cell;
}
