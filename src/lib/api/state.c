/* Exporting and importing raw accumulators. An imported state may come from a damaged file. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "api/histogram.h"
#include "core/sized.h"
#include "core/util.h"

static clhist_accumulator describe_accumulator(const accumulator *cells) {
    return (clhist_accumulator){.name = accumulator_name(cells->kind),
                                .type = cells->kind == ACCUMULATOR_COUNT ? CLHIST_U64
                                        : cells->exact                   ? CLHIST_I32
                                                                         : CLHIST_F64,
                                .width = 1 + (uint32_t)cells->span.limbs,
                                .exponent = 32 * cells->span.first,
                                .data = cells->data};
}

static clhist_status export_keys(clhist_histogram *histogram, clhist_state *found) {
    found->keys = histogram->shards.home.keys;
    found->key_type = histogram->shape.sparse ? CLHIST_U64 : 0;
    if (!schema_is_distinct(&histogram->shape))
        return CLHIST_OK;
    /* An earlier export is still valid if nothing has changed, so its keys must stay put. */
    if (!histogram->exported_keys || histogram->exported_count != found->cells) {
        free(histogram->exported_keys);
        histogram->exported_keys = calloc(found->cells + 1, sizeof(scalar));
        histogram->exported_count = found->cells;
    }
    found->keys = histogram->exported_keys;
    if (!found->keys)
        return OUT_OF_MEMORY("the distinct values");
    return clhist_histogram_read_distinct(histogram, &found->key_type, histogram->exported_keys,
                                          found->cells);
}

clhist_status clhist_histogram_export(clhist_histogram *histogram, clhist_state *state) {
    TRY(histogram_gather(histogram));
    store *host = &histogram->shards.home;
    clhist_state found = {.totals = host->totals,
                          .cells = host->count,
                          .accumulator_count = host->accumulator_count,
                          .is_derived = histogram->derived.is_derived};
    for (uint32_t p = 0; p < host->accumulator_count; p++) {
        accumulator *cells = &host->accumulators[p];
        /* The window then depends on the sums alone, so equal results export equal bytes. */
        if (cells->exact)
            TRY(accumulator_set_window(cells, host->capacity,
                                       accumulator_needed_window(cells, host->count)));
        found.accumulators[p] = describe_accumulator(cells);
    }
    TRY(export_keys(histogram, &found));
    return SIZED_WRITE(state, found);
}

static clhist_status check_exact_sums(const clhist_accumulator *given, uint64_t count,
                                      accumulator *cells) {
    int64_t first = given->exponent / 32;
    REQUIRE(given->width >= 1 && given->exponent % 32 == 0 && first >= -EXACT_LIMB_BOUND &&
                first + given->width <= EXACT_LIMB_BOUND - EXACT_HEADROOM,
            "the exact sums \"%s\" have %u digits from 2^%d, which no sum can have", given->name,
            given->width, given->exponent);
    cells->span = (window){(int32_t)first, (int32_t)given->width - 1};
    for (uint64_t i = 0; i < count; i++)
        REQUIRE((uint32_t)accumulator_words(cells, i)[0] <= EXACT_NAN,
                "cell %" PRIu64 " of \"%s\" has unknown flags", i, given->name);
    return CLHIST_OK;
}

static clhist_status borrow_accumulator(const clhist_state *state, accumulator *cells) {
    clhist_accumulator wanted = describe_accumulator(cells);
    const clhist_accumulator *given = NULL;
    for (uint32_t a = 0; a < state->accumulator_count; a++)
        if (state->accumulators[a].name && strcmp(state->accumulators[a].name, wanted.name) == 0)
            given = &state->accumulators[a];
    REQUIRE(given && (given->data || state->cells == 0), "the accumulator \"%s\" is missing",
            wanted.name);
    REQUIRE(given->type == wanted.type && (cells->exact || given->width == 1),
            "the accumulator \"%s\" must be %s%s", wanted.name, clhist_type_name(wanted.type),
            cells->exact ? "" : ", one to a cell");
    cells->data = (void *)given->data;
    return cells->exact ? check_exact_sums(given, state->cells, cells) : CLHIST_OK;
}

static clhist_status copy_keys(const schema *shape, const clhist_state *state, store *cells) {
    bool is_distinct = schema_is_distinct(shape);
    REQUIRE(is_distinct ? type_is_wide(state->key_type) : state->key_type == CLHIST_U64,
            "the keys have the wrong type");
    REQUIRE(state->keys || state->cells == 0, "the keys are missing");
    cells->key_type = is_distinct ? state->key_type : 0;
    cells->keys = calloc(MAX(state->cells, 1), sizeof *cells->keys);
    if (!cells->keys)
        return OUT_OF_MEMORY("the keys of sparse cells");
    for (uint64_t i = 0; i < state->cells; i++) {
        scalar value = ((const scalar *)state->keys)[i];
        if (state->key_type == CLHIST_F64)
            value.f64 += 0.0;
        REQUIRE(state->key_type != CLHIST_F64 || !isnan(value.f64),
                "distinct value %" PRIu64 " is NaN", i);
        cells->keys[i] = key_of_scalar(value, state->key_type);
        REQUIRE(is_distinct || cells->keys[i] < shape->cells, "key %" PRIu64 " is outside the grid",
                i);
    }
    return CLHIST_OK;
}

clhist_status derivation_add(derivation *into, derivation from) {
    into->is_derived |= from.is_derived;
    REQUIRE(!__builtin_add_overflow(into->counted, from.counted, &into->counted) &&
                into->counted < UINT64_C(1) << 62,
            "the counts that were assigned or imported add up to 2^62, or one is negative");
    return CLHIST_OK;
}

clhist_status derivation_add_cells(derivation *into, const store *cells) {
    const accumulator *first = &cells->accumulators[0];
    into->is_derived = true;
    for (uint64_t i = 0; first->kind == ACCUMULATOR_COUNT && i < cells->count; i++)
        TRY(derivation_add(into, (derivation){true, ((const uint64_t *)first->data)[i]}));
    return CLHIST_OK;
}

clhist_status clhist_histogram_import(clhist_histogram *histogram, const clhist_state *state) {
    TRY(histogram_settle_axes(histogram));
    clhist_state given;
    TRY(SIZED_READ(given, state));
    const schema *shape = &histogram->shape;
    if (histogram->shards.home.totals.in_range || histogram->shards.home.totals.outside)
        TRY(schema_check_combinable(shape));
    store cells;
    store_init(&cells, shape);
    cells.sparse = given.key_type != 0;
    cells.count = given.cells;
    cells.totals = given.totals;
    REQUIRE(cells.sparse || (given.cells == shape->cells && !schema_is_distinct(shape)),
            "the state has %" PRIu64 " cells and no keys, but the axes make %" PRIu64, given.cells,
            shape->cells);
    REQUIRE(given.accumulator_count == cells.accumulator_count,
            "the state has %u accumulators, but the histogram keeps %u", given.accumulator_count,
            cells.accumulator_count);
    for (uint32_t p = 0; p < cells.accumulator_count; p++) {
        TRY(borrow_accumulator(&given, &cells.accumulators[p]));
        REQUIRE(!given.cells ||
                    cells.accumulators[p].data != histogram->shards.home.accumulators[p].data,
                "a histogram cannot import its own state; merge it with itself");
    }
    if (schema_is_distinct(shape))
        TRY(shards_drain(&histogram->shards));
    clhist_status status = cells.sparse ? copy_keys(shape, &given, &cells) : CLHIST_OK;
    derivation derived = histogram->derived;
    if (status == CLHIST_OK)
        status = given.is_derived ? derivation_add_cells(&derived, &cells)
                                  : store_check_rows(&cells, shape);
    if (status == CLHIST_OK)
        status = store_add(&histogram->shards.home, shape, &cells, NULL);
    if (status == CLHIST_OK)
        histogram->derived = derived;
    free(cells.keys);
    return status;
}
