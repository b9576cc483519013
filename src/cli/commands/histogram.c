#include "cli/commands/commands.h"

#include "cli/selftest/check/compare.h"
#include "cli/steps/binning.h"
#include "cli/steps/context.h"
#include "cli/steps/outputs.h"
#include "cli/steps/profile.h"
#include "cli/steps/suited_bins.h"

typedef struct job {
    const cli_options *options;
    const team *members;
    reading files;
    binning grid;
    axis_range ranges[CLHIST_MAX_RANK], values;
    clhist_context *context;
    result made;
    reference serial;
    double mark; /* when the latest stage ended */
    double read_seconds, range_seconds, check_seconds, write_seconds;
} job;

static bool writes(const job *work) {
    return !work->members || work->members->rank == 0;
}

static const char *name_of(const selected_column *column) {
    return column ? column->name : NULL;
}

static bool open_input(job *work, failure *error) {
    if (!reading_open(&work->files, work->options, work->members, error))
        return false;
    work->read_seconds += clock_lap(&work->mark);

    const query *asked = work->files.asked;
    result *made = &work->made;
    uint32_t rank = (uint32_t)query_coordinate_count(asked);
    for (uint32_t axis = 0; axis < rank; axis++) {
        const selected_column *column = work->grid.columns[axis] = query_coordinate(asked, axis);
        made->names[axis] = column->name;
        made->numbers[axis] = column->position + 1;
    }
    work->grid.weight_name = name_of(query_weights(asked));
    work->grid.value_name = name_of(query_values(asked));
    return binning_read(&work->grid, work->options, (axis_names){rank, made->names, made->numbers},
                        error);
}

static bool open_context(job *work, failure *error) {
    const char *device = work->options->device;
    const team *members = work->members;
    if (members && !members->choose_device(members->state, &device, error))
        return false;
    return context_for(work->options, device, input_estimate_rows(work->files.in), &work->context,
                       error);
}

static bool next_batch(job *work, clhist_batch *batch, failure *error) {
    work->mark = seconds_now();
    bool ok = reading_next(&work->files, batch, error);
    work->read_seconds += clock_lap(&work->mark);
    return ok;
}

static bool create_histogram(const job *work, clhist_context *context,
                             const clhist_histogram_options *wanted, result *made, failure *error) {
    return binning_create(work->options, context, wanted, made, error) &&
           (!writes(work) || outputs_check(work->options, made, error));
}

/* Tries the options on stand-in limits, so that a mistake does not cost a pass over the input. */
static bool rehearse(job *work, failure *error) {
    clhist_histogram_options wanted = binning_options(&work->grid, work->options);
    clhist_axis_options axes[CLHIST_MAX_RANK];
    for (uint32_t i = 0; i < wanted.rank; i++) {
        axes[i] = wanted.axis_options[i];
        if (!binning_is_automatic(&work->grid, i))
            continue;
        if (axes[i].axis.kind == CLHIST_AXIS_INTEGER || axes[i].axis.kind == CLHIST_AXIS_TIME ||
            work->grid.rules[i].is_round || work->grid.rules[i].width > 0)
            return true; /* the data decide its bins */
        axes[i].axis.lo = 1;
        axes[i].axis.hi = 2;
    }
    wanted.axis_options = axes;
    wanted.method = NULL;
    result empty = work->made;
    bool ok = create_histogram(work, NULL, &wanted, &empty, error);
    clhist_histogram_destroy(empty.histogram);
    return ok;
}

static bool update_range(job *work, uint32_t axis, axis_range *extent, failure *error) {
    kept_samples kept;
    if (!query_kept_samples(work->files.asked, axis, &kept, error))
        return false;
    if (work->grid.axes[axis].kind == CLHIST_AXIS_TIME)
        return library_ok(clhist_time_range_update(&extent->times, &kept.column, NULL, kept.rows),
                          error);
    clhist_range *range = &extent->numbers, serial = *range;
    if (!library_ok(clhist_range_update(work->context, range, &kept.column, NULL, kept.rows),
                    error))
        return false;
    suited_survey(&work->grid.rules[axis], &kept, extent);
    work->range_seconds += clock_lap(&work->mark);
    if (!work->options->check)
        return true;
    bool ok =
        library_ok(clhist_range_update(NULL, &serial, &kept.column, NULL, kept.rows), error) &&
        compare_range(range, &serial, work->made.names[axis], error);
    work->check_seconds += clock_lap(&work->mark);
    return ok;
}

static bool scan_ranges(job *work, axis_range *ranges, failure *error) {
    for (clhist_batch batch; next_batch(work, &batch, error);) {
        if (batch.rows == 0)
            return true;
        for (uint32_t axis = 0; axis < work->grid.named.rank; axis++)
            if (binning_is_automatic(&work->grid, axis) &&
                !update_range(work, axis, &ranges[axis], error))
                return false;
    }
    return false;
}

static bool fit_axes(binning *grid, const axis_range *ranges, failure *error) {
    clhist_range numbers[CLHIST_MAX_RANK] = {0};
    for (uint32_t axis = 0; axis < grid->named.rank; axis++) {
        numbers[axis] = ranges[axis].numbers;
        if (!binning_fit_time(grid, axis, &ranges[axis].times, error))
            return false;
    }
    return binning_fit(grid, numbers, error);
}

static bool settle_limits(job *work, failure *error) {
    uint32_t rank = work->grid.named.rank;
    bool automatic = false;
    for (uint32_t axis = 0; axis < rank; axis++)
        automatic |= binning_is_automatic(&work->grid, axis);
    if (!automatic)
        return true;
    axis_range *ranges = work->ranges;
    const team *members = work->members;
    quantile_passes passes = {work->options, members, &work->files, work->context};
    input *in = work->files.in;
    input_plan_rewind(in);
    input_name_pass(in, "finding the range");
    bool ok = rehearse(work, error) && scan_ranges(work, ranges, error) &&
              (!members || members->share_ranges(members->state, ranges, rank, error)) &&
              suited_fit(&work->grid, ranges, &passes, error) &&
              fit_axes(&work->grid, ranges, error) && input_rewind(in, error);
    input_name_pass(in, "binning");
    return ok;
}

static bool wants_quantiles(const job *work) {
    return work->options->statistic > CLHIST_STATISTIC_MAX;
}

/* For quantiles, a histogram of maxima first finds the cells and the totals. */
static bool create_for_fill(job *work, failure *error) {
    clhist_histogram_options wanted = binning_options(&work->grid, work->options);
    if (!create_histogram(work, work->context, &wanted, &work->made, error))
        return false;
    if (wants_quantiles(work)) {
        input_plan_rewind(work->files.in);
        clhist_histogram_destroy(work->made.histogram);
        wanted.statistic = CLHIST_STATISTIC_MAX;
        if (!binning_create(work->options, work->context, &wanted, &work->made, error))
            return false;
    }
    return !work->options->check || reference_create(&work->serial, &wanted, error);
}

static bool fill(job *work, failure *error) {
    bool check = work->options->check;
    if (!create_for_fill(work, error))
        return false;
    for (clhist_batch batch; next_batch(work, &batch, error);) {
        if (batch.rows == 0)
            return library_ok(clhist_histogram_wait(work->made.histogram), error);
        work->values.type = common_type(work->values.type, batch.values.type);
        if (!library_ok(clhist_histogram_fill(work->made.histogram, &batch), error))
            return false;
        work->mark = seconds_now();
        if (check && !reference_fill(&work->serial, &batch, error))
            return false;
        work->check_seconds += clock_lap(&work->mark);
    }
    return false;
}

static bool find_quantiles(job *work, failure *error) {
    const team *members = work->members;
    quantile_passes passes = {work->options, members, &work->files, work->context};
    clhist_histogram **histogram = &work->made.histogram;
    return (!members || (members->share_histogram(members->state, histogram, error) &&
                         members->share_ranges(members->state, &work->values, 1, error))) &&
           quantiles_in_cells(&passes, work->values.type, histogram, error) &&
           result_set_histogram(&work->made, *histogram, error);
}

static bool finish(job *work, failure *error) {
    const team *members = work->members;
    clhist_histogram *histogram = work->made.histogram;
    reading_print_skipped(&work->files);
    work->mark = seconds_now();
    if (work->options->check &&
        !compare_histogram(histogram, &work->serial, work->made.names, error))
        return false;
    work->check_seconds += clock_lap(&work->mark);
    if (members && !members->gather(members->state, histogram, error))
        return false;
    if (wants_quantiles(work) && !find_quantiles(work, error))
        return false;
    if (!writes(work))
        return true;
    context_print_notice(work->context);
    work->mark = seconds_now();
    if (!outputs_write(work->options, &work->made, error))
        return false;
    work->write_seconds = clock_lap(&work->mark);
    if (!work->options->quiet)
        suited_warn(&work->grid, work->ranges, work->made.histogram);
    context_print_agreement(work->options, work->context);
    return true;
}

static bool print_profile(job *work, double start, failure *error) {
    clhist_profile profile = {.size = sizeof profile};
    if (!library_ok(clhist_histogram_profile(work->made.histogram, &profile), error))
        return false;
    profile_print(&profile);
    profile_print_seconds("read", work->read_seconds);
    profile_print_seconds("range", work->range_seconds);
    if (work->options->check)
        profile_print_seconds("check", work->check_seconds);
    profile_print_seconds("write", work->write_seconds);
    profile_print_seconds("total", seconds_now() - start);
    return true;
}

bool histogram_run(const cli_options *options, const team *members, failure *error) {
    double start = seconds_now();
    job work = {.options = options, .members = members, .mark = start};
    bool ok = reading_check_outputs(options, error) &&
              (!writes(&work) || outputs_check_files(options, error)) &&
              binning_load(&work.grid, options, error) && open_input(&work, error) &&
              open_context(&work, error) && settle_limits(&work, error) && fill(&work, error) &&
              finish(&work, error) &&
              (!options->profile || !writes(&work) || print_profile(&work, start, error));
    reference_free(&work.serial);
    clhist_histogram_destroy(work.made.histogram);
    clhist_context_destroy(work.context);
    binning_free(&work.grid);
    reading_close(&work.files);
    return ok;
}
