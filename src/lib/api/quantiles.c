/* The public calls for exact quantiles. */
#include "api/quantiles.h"

#include <inttypes.h>
#include <stdlib.h>

#include "api/batch.h"
#include "backend/device/summaries/tally.h"
#include "core/quantiles/exchange.h"
#include "core/quantiles/position.h"
#include "core/quantiles/search.h"
#include "core/util.h"
#include "schedule/route.h"

enum {
    LEAST_COUNTERS = 1 << 10,
    USUAL_COUNTERS = 1 << 18,
    MOST_COUNTERS = 1 << 22,
    COUNTERS_PER_QUANTILE = 1 << 11,
    ROWS_PER_COUNTER = 32, /* which keeps them to a sixteenth of the size of float32 rows */
    KEPT_ON_DEVICE = 1 << 16,
    CONVERTED_ROWS = 1 << 18
};

struct clhist_quantiles {
    clhist_context *context;
    rank_search inner;
    bool has_failed;
};

static search_budget choose_budget(clhist_context *context,
                                   const clhist_quantiles_options *wanted) {
    backend chosen = backend_for_summaries(context);
    bool is_serial = chosen.calls == &serial_backend;
    if (wanted->counters)
        return (search_budget){wanted->counters, wanted->counters, is_serial};
    if (is_serial)
        return (search_budget){0, UINT64_MAX, true};
    if (chosen.calls == &device_backend && wanted->groups == 1 && wanted->count <= FEW_WINDOWS)
        return (search_budget){device_local_counters(chosen.place), KEPT_ON_DEVICE};
    uint64_t counters = CLAMP(wanted->groups * wanted->count * COUNTERS_PER_QUANTILE,
                              USUAL_COUNTERS, MOST_COUNTERS);
    if (wanted->expected_rows)
        counters = CLAMP(wanted->expected_rows / ROWS_PER_COUNTER, LEAST_COUNTERS, counters);
    return (search_budget){counters, counters};
}

static clhist_status check_options(const clhist_quantiles_options *wanted) {
    REQUIRE(clhist_type_size(wanted->type), "%d is not a type", (int)wanted->type);
    REQUIRE(wanted->count > 0 && !wanted->fractions != !wanted->ranks,
            "give at least one quantile, in either `fractions` or `ranks`");
    REQUIRE((unsigned)wanted->method <= CLHIST_QUANTILE_NORMAL_UNBIASED,
            "%d is not a method for quantiles", (int)wanted->method);
    if (wanted->count > CLHIST_MAX_QUANTILES / wanted->groups)
        return FAIL(CLHIST_ERROR_TOO_LARGE,
                    "%" PRIu64 " quantiles in each of %" PRIu64
                    " groups are over the limit of 2^28",
                    wanted->count, wanted->groups);
    return wanted->fractions ? check_fractions(wanted->fractions, wanted->count) : CLHIST_OK;
}

clhist_status clhist_quantiles_create(clhist_context *context,
                                      const clhist_quantiles_options *options,
                                      clhist_quantiles **search) {
    REQUIRE_POINTER(search);
    *search = NULL;
    clhist_quantiles_options wanted;
    TRY(SIZED_READ(wanted, options));
    wanted.groups = MAX(wanted.groups, 1);
    TRY(check_options(&wanted));
    clhist_quantiles *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY("the quantiles");
    made->context = context_retain(context);
    clhist_status status = search_begin(&made->inner, &wanted, choose_budget(context, &wanted));
    if (status == CLHIST_OK)
        *search = made;
    else
        clhist_quantiles_destroy(made);
    return status;
}

void clhist_quantiles_destroy(clhist_quantiles *search) {
    if (!search)
        return;
    search_free(&search->inner);
    context_release(search->context);
    free(search);
}

clhist_context *quantiles_context(const clhist_quantiles *search) {
    return search->context;
}

static clhist_status check_search(const clhist_quantiles *search, bool is_done) {
    REQUIRE_POINTER(search);
    if (search->has_failed)
        return FAIL(CLHIST_ERROR_STATE, "this search for quantiles failed earlier; make a new one");
    REQUIRE(search_is_done(&search->inner) == is_done, "the search for quantiles %s",
            is_done ? "needs another pass" : "is done, and takes no more rows");
    return CLHIST_OK;
}

/* ---- Passes ---- */

static clhist_status rows_for_tally(const key_tally *pass, const quantile_rows *given,
                                    rows *batch) {
    clhist_type type = given->samples.type;
    *batch = (rows){.count = given->count,
                    .columns = {[COLUMN_SAMPLE] = given->samples,
                                [COLUMN_GROUP] = given->groups,
                                [COLUMN_MASK] = given->mask,
                                [COLUMN_ABSENT] = given->absent}};
    REQUIRE(type, "the samples have no type");
    TRY(check_columns(batch));
    bool converts = type_is_wide(pass->type) && !rows_are_on_device(batch) &&
                    (pass->type == CLHIST_F64 || !type_is_float(type));
    REQUIRE(type == pass->type || converts, "the samples are %s, but the search is of %s",
            clhist_type_name(type), clhist_type_name(pass->type));
    REQUIRE(!type_is_float(given->groups.type), "the groups must be integers, not %s",
            clhist_type_name(given->groups.type));
    REQUIRE(!given->groups.type || !given->group_run, "give `groups` or `group_run`, not both");
    REQUIRE(given->groups.type || given->group_run || pass->groups == 1,
            "a search with groups needs `groups` or `group_run`");
    REQUIRE(given->group_run <= UINT32_MAX, "`group_run` must be under 2^32");
    REQUIRE(given->group_run <= 1 || given->count <= given->group_run * pass->groups,
            "there are more rows than a run for each group");
    if (given->group_run && pass->groups > 1)
        batch->columns[COLUMN_GROUP] = (column){.type = CLHIST_U32,
                                                .memory = given->samples.memory,
                                                .stride = 1,
                                                .divisor = given->group_run,
                                                .modulus = pass->groups};
    return CLHIST_OK;
}

static bool is_left_out(const rows *part, uint64_t row) {
    const column *mask = &part->columns[COLUMN_MASK], *absent = &part->columns[COLUMN_ABSENT];
    return (mask->type && !*column_address(mask, row)) ||
           (absent->type && *column_address(absent, row));
}

/* Rounding to a double keeps the order, so a quantile of those is the true one, rounded. */
static clhist_status convert_samples(rows *part, clhist_type to, scalar *values) {
    column *samples = &part->columns[COLUMN_SAMPLE];
    clhist_type from = type_widened(samples->type);
    column_load(samples, 0, part->count, values);
    for (uint64_t r = 0; from != to && r < part->count; r++)
        if (to == CLHIST_F64)
            values[r].f64 = scalar_to_double(values[r], from);
        else
            REQUIRE(values[r].i64 >= 0 || is_left_out(part, r), "a sample does not fit in %s",
                    clhist_type_name(to));
    *samples = make_column(MEMORY_HOST, values, 0, to, 0);
    return CLHIST_OK;
}

static clhist_status tally_converted(backend chosen, const rows *batch, key_tally *pass) {
    scalar *values = malloc(MIN(batch->count, CONVERTED_ROWS) * sizeof *values);
    clhist_status status = values ? CLHIST_OK : OUT_OF_MEMORY("converted samples");
    for (uint64_t first = 0; first < batch->count && status == CLHIST_OK; first += CONVERTED_ROWS) {
        rows part = rows_slice(batch, first, MIN(batch->count - first, CONVERTED_ROWS));
        status = convert_samples(&part, pass->type, values);
        if (status == CLHIST_OK)
            status = chosen.calls->tally(chosen.place, &part, pass);
    }
    free(values);
    return status;
}

clhist_status quantiles_add_rows(clhist_quantiles *search, const quantile_rows *given) {
    TRY(check_search(search, false));
    key_tally *pass = &search->inner.pass;
    rows batch;
    TRY(rows_for_tally(pass, given, &batch));
    backend chosen = backend_for_summaries(search->context);
    if (rows_are_on_device(&batch)) {
        device *only;
        TRY(context_only_device(search->context, &only));
        TRY(device_check_rows(only, &batch));
    }
    if (batch.count == 0)
        return CLHIST_OK;
    clhist_status status = given->samples.type == pass->type
                               ? chosen.calls->tally(chosen.place, &batch, pass)
                               : tally_converted(chosen, &batch, pass);
    search->has_failed = status != CLHIST_OK;
    return status;
}

clhist_status clhist_quantiles_add(clhist_quantiles *search, const clhist_quantiles_batch *batch) {
    clhist_quantiles_batch given;
    TRY(SIZED_READ(given, batch));
    return quantiles_add_rows(search, QUANTILE_ROWS(given, column_of_host));
}

clhist_status clhist_quantiles_end_pass(clhist_quantiles *search, bool *is_done) {
    REQUIRE_POINTER(is_done);
    *is_done = false;
    TRY(check_search(search, false));
    search->has_failed = true;
    TRY(search_end_pass(&search->inner));
    search->has_failed = false;
    *is_done = search_is_done(&search->inner);
    return CLHIST_OK;
}

clhist_status clhist_quantiles_find(clhist_quantiles *search, const clhist_quantiles_batch *batch) {
    for (bool is_done = false; !is_done;) {
        TRY(clhist_quantiles_add(search, batch));
        TRY(clhist_quantiles_end_pass(search, &is_done));
    }
    return CLHIST_OK;
}

clhist_status clhist_quantiles_export_pass(clhist_quantiles *search, void *buffer,
                                           uint64_t capacity, uint64_t *size) {
    TRY(check_search(search, false));
    REQUIRE_POINTER(size);
    *size = tally_write(&search->inner.pass, NULL);
    if (!buffer)
        return CLHIST_OK;
    REQUIRE(capacity >= *size, "the buffer holds %" PRIu64 " bytes, but there are %" PRIu64,
            capacity, *size);
    tally_write(&search->inner.pass, buffer);
    return CLHIST_OK;
}

clhist_status clhist_quantiles_import_pass(clhist_quantiles *search, const void *bytes,
                                           uint64_t size, bool replaces) {
    TRY(check_search(search, false));
    REQUIRE_POINTER(bytes);
    return tally_read(&search->inner.pass, bytes, size, replaces);
}

clhist_status clhist_quantiles_read(const clhist_quantiles *search, clhist_quantile *quantiles,
                                    uint64_t capacity) {
    TRY(check_search(search, true));
    REQUIRE_POINTER(quantiles);
    const clhist_quantiles_options *wanted = &search->inner.wanted;
    REQUIRE(capacity >= wanted->groups * wanted->count,
            "the output holds %" PRIu64 " quantiles, but there are %" PRIu64, capacity,
            wanted->groups * wanted->count);
    for (uint32_t group = 0; group < wanted->groups; group++)
        for (uint64_t which = 0; which < wanted->count; which++)
            *quantiles++ = search_result(&search->inner, group, which);
    return CLHIST_OK;
}
