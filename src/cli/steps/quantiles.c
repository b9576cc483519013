#include "cli/steps/quantiles.h"

#include <stdlib.h>

enum {
    /* They are the same for every process of a team, whatever its device. */
    ALL_COUNTERS = 1 << 22,
    LEAST_COUNTERS = 1 << 12
};

/* A search, and with --check its twin in serial C. Each is NULL once it is done. */
typedef struct search_pair {
    clhist_quantiles *searches[2];
    clhist_quantile *found[2];
    uint64_t count;
} search_pair;

typedef struct job {
    const quantile_passes *passes;
    const quantile_request *requests;
    search_pair *pairs;
    size_t count;
    size_t asking; /* the requests that ask for something */
} job;

static bool is_open(const search_pair *pair) {
    return pair->searches[0] || pair->searches[1];
}

static bool open_pair(const job *work, const quantile_request *request, search_pair *pair,
                      failure *error) {
    if (request->count == 0)
        return true;
    uint64_t groups = 1, share = ALL_COUNTERS / work->asking;
    if (request->grid && !library_ok(clhist_histogram_cells(request->grid, &groups), error))
        return false;
    clhist_quantiles_options wanted = {
        sizeof wanted,    request->type ? request->type : CLHIST_F64,
        request->count,   request->fractions,
        .groups = groups, .counters = share > LEAST_COUNTERS ? share : LEAST_COUNTERS};
    *pair = (search_pair){.found = {request->found}, .count = request->count * groups};
    if (pair->count == 0)
        return true;
    if (!library_ok(clhist_quantiles_create(work->passes->context, &wanted, pair->searches), error))
        return false;
    if (!work->passes->options->check)
        return true;
    wanted.counters = 0;
    pair->found[1] = calloc(pair->count, sizeof *pair->found[1]);
    return pair->found[1]
               ? library_ok(clhist_quantiles_create(NULL, &wanted, &pair->searches[1]), error)
               : fail_memory(error);
}

static void close_pair(search_pair *pair) {
    clhist_quantiles_destroy(pair->searches[0]);
    clhist_quantiles_destroy(pair->searches[1]);
    free(pair->found[1]);
}

static bool add_to_pair(const search_pair *pair, clhist_quantiles_batch rows, failure *error) {
    for (int i = 0; i < 2 && rows.rows > 0; i++)
        if (pair->searches[i] && !library_ok(clhist_quantiles_add(pair->searches[i], &rows), error))
            return false;
    return true;
}

static bool add_to_cells(const quantile_request *request, const search_pair *pair,
                         const clhist_batch *batch, failure *error) {
    int64_t *cells = malloc(batch->rows * sizeof *cells);
    if (!cells)
        return fail_memory(error);
    clhist_quantiles_batch rows = {sizeof rows, batch->rows,   batch->values,
                                   batch->mask, batch->absent, {cells, CLHIST_I64}};
    bool ok = library_ok(clhist_histogram_locate_cells(request->grid, batch, cells), error) &&
              add_to_pair(pair, rows, error);
    free(cells);
    return ok;
}

static bool add_column(const quantile_request *request, const search_pair *pair, failure *error) {
    kept_samples kept;
    return query_kept_samples(request->asked, request->coordinate, &kept, error) &&
           add_to_pair(
               pair,
               (clhist_quantiles_batch){sizeof(clhist_quantiles_batch), kept.rows, kept.column},
               error);
}

static bool add_block(const job *work, const block *rows, failure *error) {
    const query *applied = NULL;
    clhist_batch batch = {0};
    for (size_t i = 0; i < work->count; i++) {
        const quantile_request *request = &work->requests[i];
        const search_pair *pair = &work->pairs[i];
        if (!is_open(pair))
            continue;
        if (request->asked != applied && !query_apply(request->asked, rows, &batch, error))
            return false;
        applied = request->asked;
        if (!(request->grid ? add_to_cells(request, pair, &batch, error)
                            : add_column(request, pair, error)))
            return false;
    }
    return true;
}

static bool add_all_rows(const job *work, bool is_first_pass, failure *error) {
    const quantile_passes *passes = work->passes;
    input *in = passes->files->in;
    input_name_pass(in, "finding percentiles");
    if (!input_rewind(in, error))
        return false;
    for (const block *rows; input_next(in, &rows, error);) {
        if (rows->rows == 0)
            return true;
        if (!add_block(work, rows, error) ||
            (passes->after_block && !passes->after_block(passes->state, is_first_pass, error)))
            return false;
    }
    return false;
}

static bool end_pass(const team *members, search_pair *pair, int which, failure *error) {
    clhist_quantiles *search = pair->searches[which];
    bool is_done = false;
    if (!search)
        return true;
    if ((members && !members->share_search(members->state, search, error)) ||
        !library_ok(clhist_quantiles_end_pass(search, &is_done), error))
        return false;
    if (!is_done)
        return true;
    bool ok = library_ok(clhist_quantiles_read(search, pair->found[which], pair->count), error);
    clhist_quantiles_destroy(search);
    pair->searches[which] = NULL;
    return ok;
}

static bool check_pair(const search_pair *pair, failure *error) {
    for (uint64_t i = 0; pair->found[1] && i < pair->count; i++) {
        clhist_quantile ours = pair->found[0][i], serial = pair->found[1][i];
        if (ours.count != serial.count || ours.lower.u64 != serial.lower.u64 ||
            ours.upper.u64 != serial.upper.u64)
            return fail(error, STATUS_DIFFERENCE,
                        "a percentile is %.17g, but sorting in serial C gives %.17g", ours.value,
                        serial.value);
    }
    return true;
}

static bool has_open_search(const job *work) {
    for (size_t i = 0; i < work->count; i++)
        if (is_open(&work->pairs[i]))
            return true;
    return false;
}

static bool run_passes(const job *work, failure *error) {
    bool ok = true;
    for (bool is_first = true; ok && has_open_search(work); is_first = false) {
        ok = add_all_rows(work, is_first, error);
        for (size_t i = 0; ok && i < 2 * work->count; i++)
            ok = end_pass(work->passes->members, &work->pairs[i / 2], (int)(i % 2), error);
    }
    for (size_t i = 0; ok && i < work->count; i++)
        ok = check_pair(&work->pairs[i], error);
    return ok;
}

bool quantiles_find(const quantile_passes *passes, const quantile_request *requests, size_t count,
                    failure *error) {
    job work = {passes, requests, calloc(count + 1, sizeof *work.pairs), count};
    if (!work.pairs)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        work.asking += requests[i].count > 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = open_pair(&work, &requests[i], &work.pairs[i], error);
    ok = ok && run_passes(&work, error);
    for (size_t i = 0; i < count; i++)
        close_pair(&work.pairs[i]);
    free(work.pairs);
    return ok;
}
