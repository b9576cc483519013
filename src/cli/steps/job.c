#include "cli/steps/job.h"

#include "cli/selftest/check/compare.h"
#include "cli/steps/creation.h"
#include "cli/steps/memory.h"
#include "cli/steps/outputs.h"
#include "cli/steps/profile.h"
#include "cli/steps/typed_axes.h"

enum {
    BYTES_PER_QUANTILE_CELL = 1024
};

bool job_load(job *self, failure *error) {
    return binning_load(&self->grid, self->options, error);
}

column_reading job_expect(const void *state, size_t axis, uint32_t count, const char *const *names,
                          const size_t *numbers) {
    const job *self = state;
    const cli_options *options = self->options;
    clhist_axis_options saved = {.size = sizeof saved};
    if (options->like)
        return clhist_histogram_describe_axis(self->grid.like.histogram, (uint32_t)axis, &saved) ==
                       CLHIST_OK
                   ? axis_reading(&saved)
                   : (column_reading){0};
    axis_words words[CLHIST_MAX_RANK];
    /* A mistake in them is reported when the axes are read. */
    if (count == 0 ||
        !axis_words_read(options, &(axis_names){count, names, numbers}, words, &(failure){0}))
        return (column_reading){0};
    return axis_words_reading(words[axis - (options->group_column != NULL)]);
}

bool job_plan(job *self, failure *error) {
    result *made = &self->made;
    uint32_t rank = (uint32_t)query_coordinate_count(self->asked);
    for (uint32_t axis = 0; axis < rank; axis++) {
        const selected_column *column = query_coordinate(self->asked, axis);
        made->names[axis] = column->name;
        made->numbers[axis] = column->position + 1;
    }
    if (query_variation_count(self->asked) > 0)
        made->names[rank++] = "variation";
    self->grid.asked = self->asked;
    return binning_read(&self->grid, self->options, (axis_names){rank, made->names, made->numbers},
                        error);
}

bool job_is_automatic(const job *self) {
    for (uint32_t axis = 0; axis < self->grid.named.rank; axis++)
        if (binning_is_automatic(&self->grid, axis))
            return true;
    return false;
}

static bool create_histogram(const job *self, clhist_context *context,
                             const clhist_histogram_options *wanted, result *made, failure *error) {
    return creation_make(self->options, context, wanted, made, error) &&
           (!team_writes(self->shared->members) || outputs_check(self->options, made, error));
}

/* Tries the options on stand-in limits, so that a mistake does not cost a pass over the input. */
bool job_rehearse(job *self, failure *error) {
    clhist_histogram_options wanted = binning_options(&self->grid, self->options);
    clhist_axis_options axes[CLHIST_MAX_RANK];
    for (uint32_t i = 0; i < wanted.rank; i++) {
        axes[i] = wanted.axis_options[i];
        if (!binning_is_automatic(&self->grid, i))
            continue;
        if (axes[i].axis.kind == CLHIST_AXIS_INTEGER || axes[i].axis.kind == CLHIST_AXIS_TIME ||
            self->grid.rules[i].is_round || self->grid.rules[i].width > 0)
            return true; /* the data decide its bins */
        axes[i].axis.lo = 1;
        axes[i].axis.hi = 2;
    }
    wanted.axis_options = axes;
    wanted.method = NULL;
    result empty = self->made;
    bool ok = create_histogram(self, NULL, &wanted, &empty, error);
    clhist_histogram_destroy(empty.histogram);
    return ok;
}

static bool update_range(job *self, uint32_t axis, failure *error) {
    job_setting *shared = self->shared;
    axis_range *extent = &self->ranges[axis];
    double mark = seconds_now();
    kept_samples kept;
    if (!query_kept_samples(self->asked, axis, &kept, error))
        return false;
    if (self->grid.axes[axis].kind == CLHIST_AXIS_TIME) {
        extent->type = CLHIST_I64;
        return library_ok(clhist_time_range_update(&extent->times, &kept.column, NULL, kept.rows),
                          error);
    }
    clhist_range *range = &extent->numbers, serial = *range;
    if (!library_ok(clhist_range_update(shared->context, range, &kept.column, NULL, kept.rows),
                    error))
        return false;
    suited_survey(&self->grid.rules[axis], &kept, extent);
    shared->range_seconds += clock_lap(&mark);
    if (!self->options->check)
        return true;
    bool ok =
        library_ok(clhist_range_update(NULL, &serial, &kept.column, NULL, kept.rows), error) &&
        compare_range(range, &serial, self->made.names[axis], error);
    shared->check_seconds += clock_lap(&mark);
    return ok;
}

bool job_survey(job *self, const block *rows, failure *error) {
    clhist_batch batch;
    if (!job_is_automatic(self))
        return true;
    if (!query_apply(self->asked, rows, &batch, error))
        return false;
    for (uint32_t axis = 0; axis < self->grid.named.rank; axis++)
        if (binning_is_automatic(&self->grid, axis) && !update_range(self, axis, error))
            return false;
    return true;
}

bool job_share_ranges(job *self, failure *error) {
    return axis_range_share(self->shared->members, self->ranges, self->grid.named.rank, error);
}

void job_request_limits(job *self, quantile_request *requests) {
    for (uint32_t axis = 0; axis < self->grid.named.rank; axis++) {
        requests[axis] =
            suited_request(&self->grid.rules[axis], &self->ranges[axis], &self->quantiles[axis]);
        requests[axis].asked = self->asked;
        requests[axis].coordinate = axis;
    }
}

bool job_fit(job *self, failure *error) {
    binning *grid = &self->grid;
    clhist_range numbers[CLHIST_MAX_RANK] = {0};
    if (!suited_fit(grid, self->ranges, self->quantiles, error))
        return false;
    for (uint32_t axis = 0; axis < grid->named.rank; axis++) {
        numbers[axis] = self->ranges[axis].numbers;
        clhist_time_range times =
            suited_times(&grid->rules[axis], self->ranges[axis].times, &self->quantiles[axis]);
        if (!binning_fit_time(grid, axis, &times, error))
            return false;
    }
    return binning_fit(grid, numbers, error);
}

bool job_wants_quantiles(const job *self) {
    return self->options->statistic > CLHIST_STATISTIC_MAX;
}

bool job_create(job *self, failure *error) {
    const cli_options *options = self->options;
    job_setting *shared = self->shared;
    clhist_histogram_options wanted = binning_options(&self->grid, options);
    if (!create_histogram(self, shared->context, &wanted, &self->made, error))
        return false;
    /* Cells take memory only as they are filled, so what is free says nothing of earlier ones. */
    shared->bytes += memory_of_histogram(&wanted, 0, options->check);
    if (!memory_check(shared->bytes, "the histograms together", error))
        return false;
    if (job_wants_quantiles(self)) {
        clhist_histogram_destroy(self->made.histogram);
        wanted.statistic = CLHIST_STATISTIC_MAX;
        if (!creation_make(options, shared->context, &wanted, &self->made, error))
            return false;
    }
    return !options->check || reference_create(&self->serial, &wanted, error);
}

bool job_fill(job *self, const block *rows, failure *error) {
    clhist_batch batch;
    if (!query_apply(self->asked, rows, &batch, error) ||
        !library_ok(clhist_histogram_fill(self->made.histogram, &batch), error))
        return false;
    self->values.type = common_type(self->values.type, batch.values.type);
    if (!self->options->check)
        return true;
    double mark = seconds_now();
    bool ok = reference_fill(&self->serial, &batch, error);
    self->shared->check_seconds += clock_lap(&mark);
    return ok;
}

bool job_gather(job *self, failure *error) {
    const team *members = self->shared->members;
    clhist_histogram *histogram = self->made.histogram;
    if (!library_ok(clhist_histogram_wait(histogram), error))
        return false;
    double mark = seconds_now();
    if (self->options->check &&
        !compare_histogram(histogram, &self->serial, self->made.names, error))
        return false;
    self->shared->check_seconds += clock_lap(&mark);
    return !members || members->gather(members->state, histogram, error);
}

bool job_request_cells(job *self, quantile_request *request, failure *error) {
    const team *members = self->shared->members;
    clhist_histogram **histogram = &self->made.histogram;
    uint64_t cells;
    if ((members && !(members->share_histogram(members->state, histogram, error) &&
                      axis_range_share(members, &self->values, 1, error))) ||
        !library_ok(clhist_histogram_cells(*histogram, &cells), error))
        return false;
    self->shared->bytes += (double)cells * BYTES_PER_QUANTILE_CELL;
    if (!memory_check(self->shared->bytes, "the percentiles of the bins", error))
        return false;
    bool is_median = self->options->statistic == CLHIST_STATISTIC_MEDIAN;
    self->fraction = is_median ? 0.5 : self->options->percentile / 100;
    self->in_cells = calloc(cells + 1, sizeof *self->in_cells);
    *request = (quantile_request){.asked = self->asked,
                                  .type = self->values.type,
                                  .count = 1,
                                  .fractions = &self->fraction,
                                  .found = self->in_cells,
                                  .grid = *histogram};
    return self->in_cells || fail_memory(error);
}

bool job_take_quantiles(job *self, failure *error) {
    if (!job_wants_quantiles(self))
        return true;
    clhist_histogram *maxima = self->made.histogram, *quantiles;
    uint64_t cells;
    if (!library_ok(clhist_histogram_cells(maxima, &cells), error) ||
        !library_ok(clhist_histogram_of_quantiles(
                        maxima, (clhist_statistic)self->options->statistic,
                        self->options->percentile, self->in_cells, cells, &quantiles),
                    error))
        return false;
    clhist_histogram_destroy(maxima);
    return result_set_histogram(&self->made, quantiles, error);
}

void job_free(job *self) {
    free(self->in_cells);
    reference_free(&self->serial);
    clhist_histogram_destroy(self->made.histogram);
    binning_free(&self->grid);
}
