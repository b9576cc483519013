#include "cli/commands/commands.h"

#include "cli/options/arguments.h"
#include "cli/options/percentiles.h"
#include "cli/selftest/check/compare.h"
#include "cli/steps/axis_range.h"
#include "cli/steps/context.h"
#include "cli/steps/memory.h"
#include "cli/steps/outputs.h"
#include "cli/steps/profile.h"
#include "cli/steps/quantiles.h"
#include "io/printable.h"
#include "io/read/whole_array.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct job {
    const cli_options *options;
    const team *members;
    reading files;
    whole_array *whole;
    clhist_context *context;
    const char **names;
    clhist_summary *summaries;
    summary_reference *serial; /* only with --check */
    summary_list list;
    axis_range *columns;
    percentile_list wanted;
    clhist_quantile *quantiles;
    double reduce_seconds, check_seconds;
} job;

static bool make_room(job *work, double count, failure *error) {
    bool check = work->options->check;
    if (!memory_check(count *
                          (double)(sizeof *work->summaries + (check ? sizeof *work->serial : 0)),
                      "the summaries", error))
        return false;
    if (count >= 0x1p53)
        return fail_memory(error);
    work->list.count = (uint64_t)count;
    work->list.rows = work->summaries = calloc(work->list.count + 1, sizeof *work->summaries);
    work->serial = check ? calloc(work->list.count + 1, sizeof *work->serial) : NULL;
    return (work->summaries && (work->serial || !check)) || fail_memory(error);
}

/* `serial` is NULL without --check, and is added to. */
static bool reduce(job *work, const clhist_array *array, uint32_t axes, clhist_summary *summaries,
                   summary_reference *serial, uint64_t count, failure *error) {
    double mark = seconds_now();
    if (!library_ok(clhist_reduce(work->context, array, axes, summaries, count), error))
        return false;
    work->reduce_seconds += clock_lap(&mark);
    if (serial)
        summary_reference_add_array(serial, array, axes);
    work->check_seconds += clock_lap(&mark);
    return true;
}

static bool add_column(job *work, size_t column, failure *error) {
    kept_samples kept;
    if (!query_kept_samples(work->files.queries[0], column, &kept, error))
        return false;
    clhist_array array = {kept.column.data, kept.column.type, 1, &kept.rows,
                          kept.column.stride ? &kept.column.stride : NULL};
    clhist_summary found = {0};
    summary_reference *serial = work->serial ? &work->serial[column] : NULL;
    if (kept.rows > 0 && !reduce(work, &array, CLHIST_ALL_AXES, &found, serial, 1, error))
        return false;
    if (kept.rows > 0)
        work->columns[column].type = common_type(work->columns[column].type, kept.column.type);
    found.missing += kept.absent;
    clhist_summary_merge(&work->summaries[column], &found);
    if (serial)
        serial->missing += kept.absent;
    return true;
}

static bool add_batches(job *work, failure *error) {
    for (const block *rows; input_next(work->files.in, &rows, error);) {
        clhist_batch batch;
        if (rows->rows == 0)
            return true;
        if (!query_apply(work->files.queries[0], rows, &batch, error))
            return false;
        for (size_t column = 0; column < work->list.count; column++)
            if (!add_column(work, column, error))
                return false;
    }
    return false;
}

/* Columns that began empty were summarised in case they held numbers. */
static void drop_spoilt_columns(job *work) {
    name_list dropped = {0};
    size_t kept = 0;
    for (size_t column = 0; column < work->list.count; column++) {
        if (work->columns[column].is_spoilt) {
            name_list_add(&dropped, work->names[column]);
            continue;
        }
        work->names[kept] = work->names[column];
        for (size_t i = 0, each = work->wanted.count; i < each; i++)
            work->quantiles[kept * each + i] = work->quantiles[column * each + i];
        work->summaries[kept++] = work->summaries[column];
    }
    work->list.count = kept;
    char shown[sizeof dropped.text];
    if (dropped.count > 0 && team_writes(work->members))
        fprintf(stderr, "clhist: note: left out for having text below empty cells: %s\n",
                text_printable(shown, sizeof shown, name_list_text(&dropped)));
}

/* Checks this process's summaries, and makes them those of the whole team. */
static bool settle_columns(job *work, failure *error) {
    for (size_t column = 0; column < work->list.count; column++) {
        const selected_column *source = query_coordinate(work->files.queries[0], column);
        clhist_summary *summary = &work->summaries[column];
        work->names[column] = source->name;
        if (summary->count == 0) /* it may never have been reduced */
            summary->min = summary->max = summary->mean = summary->std = NAN;
        if (work->serial && !compare_summary(summary, &work->serial[column], source->name, error))
            return false;
        work->columns[column].summary = *summary;
        work->columns[column].is_spoilt = source->is_spoilt;
    }
    if (!axis_range_share(work->members, work->columns, work->list.count, error))
        return false;
    for (size_t column = 0; column < work->list.count; column++)
        work->summaries[column] = work->columns[column].summary;
    return true;
}

static bool find_percentiles(job *work, failure *error) {
    size_t count = work->list.count, each = work->wanted.count;
    work->list.percentile_count = work->wanted.count;
    work->list.percentiles = work->wanted.percentiles;
    work->list.quantiles = work->quantiles = calloc(count * each + 1, sizeof *work->quantiles);
    quantile_request *requests = calloc(count + 1, sizeof *requests);
    bool ok = (requests && work->quantiles) || fail_memory(error);
    for (size_t column = 0; ok && column < count; column++) {
        const axis_range *seen = &work->columns[column];
        clhist_type type = axis_range_quantile_type(seen);
        requests[column] = (quantile_request){work->files.queries[0],
                                              column,
                                              type,
                                              seen->is_spoilt ? 0 : each,
                                              work->wanted.fractions,
                                              work->quantiles + column * each};
    }
    quantile_passes passes = {work->options, work->members, &work->files, work->context};
    ok = ok && quantiles_find(&passes, requests, count, error);
    free(requests);
    return ok;
}

static bool summarise_columns(job *work, failure *error) {
    const cli_options *options = work->options;
    const team *members = work->members;
    const char *device = options->device;
    if (!percentiles_read(options, &work->wanted, error) ||
        !reading_open(&work->files, options, members, error))
        return false;
    size_t count = query_coordinate_count(work->files.queries[0]);
    work->list.names = work->names = calloc(count, sizeof *work->names);
    work->columns = calloc(count, sizeof *work->columns);
    if (!work->names || !work->columns)
        return fail_memory(error);
    if (work->wanted.count > 0)
        input_plan_rewind(work->files.in);
    if (!make_room(work, (double)count, error) || !team_choose_device(members, &device, error) ||
        !context_for(options, device, input_estimate_rows(work->files.in), &work->context, error) ||
        !add_batches(work, error))
        return false;
    reading_print_skipped(&work->files);
    if (!reading_warn_of_cuts(&work->files, options, members, error) ||
        !settle_columns(work, error) || !find_percentiles(work, error))
        return false;
    drop_spoilt_columns(work);
    return true;
}

static bool summarise_array(job *work, failure *error) {
    const cli_options *options = work->options;
    if (options->files.count != 1)
        return fail_usage(error, "--axis takes one file at a time");
    read_options wanted;
    summary_list *list = &work->list;
    clhist_array array;
    uint32_t axes;
    if (!reading_options(&work->files, options, &wanted, error) ||
        !whole_array_open(options->files.items[0], &wanted, &work->whole, &array, error) ||
        !parse_axis_set("--axis", span_of(options->reduced_axes), array.rank, &axes, error))
        return false;
    double count = 1;
    uint64_t elements = 1;
    for (uint32_t axis = 0; axis < array.rank; axis++) {
        elements *= array.shape[axis];
        if (axes >> axis & 1)
            continue;
        list->kept_axes[list->kept_count] = axis;
        list->kept_lengths[list->kept_count++] = array.shape[axis];
        count *= (double)array.shape[axis];
    }
    return make_room(work, count, error) &&
           context_for(options, options->device, elements, &work->context, error) &&
           reduce(work, &array, axes, work->summaries, work->serial, list->count, error) &&
           whole_array_check(work->whole, error) &&
           (!work->serial || compare_summaries(work->summaries, work->serial, list->count, error));
}

static void report(const job *work, double start) {
    context_print_notice(work->context);
    context_print_agreement(work->options, work->context);
    if (!work->options->profile)
        return;
    char name[256];
    context_name(work->context, name, sizeof name);
    profile_print_text("device", name);
    profile_print_seconds("reduce", work->reduce_seconds);
    if (work->options->check)
        profile_print_seconds("check", work->check_seconds);
    profile_print_seconds("total", seconds_now() - start);
}

bool stats_run(const cli_options *options, const team *members, failure *error) {
    double start = seconds_now();
    job work = {.options = options, .members = members};
    bool ok =
        reading_check_outputs(options, error) &&
        (!team_writes(members) || outputs_check_files(options, error)) &&
        (options->reduced_axes ? summarise_array(&work, error) : summarise_columns(&work, error)) &&
        (!team_writes(members) || outputs_write_summaries(options, &work.list, error));
    if (ok && team_writes(members))
        report(&work, start);
    else if (!ok && failure_has_cause(error, CAUSE_ARRAY_IS_NO_TABLE))
        failure_add_cause(error, CAUSE_MAY_MEAN_WHOLE_ARRAY, NULL);
    free(work.summaries);
    free(work.serial);
    free(work.names);
    free(work.columns);
    free(work.quantiles);
    clhist_context_destroy(work.context);
    whole_array_close(work.whole);
    reading_close(&work.files);
    return ok;
}
