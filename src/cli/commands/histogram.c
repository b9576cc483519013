/* The passes over the input, which all the histograms of a command line share. */
#include "cli/commands/commands.h"

#include "cli/steps/context.h"
#include "cli/steps/job.h"
#include "cli/steps/outputs.h"
#include "cli/steps/profile.h"

typedef struct run {
    const cli_options *options;
    job_setting shared;
    reading files;
    size_t count;
    job *jobs;
    output_request *outputs;
    axis_expectation *expected;
    double read_seconds, write_seconds;
} run;

static bool make_jobs(run *work, failure *error) {
    size_t count = 1;
    for (const cli_options *each = work->options->next; each; each = each->next)
        count++;
    work->jobs = calloc(count, sizeof *work->jobs);
    work->outputs = calloc(count, sizeof *work->outputs);
    work->files.expected = work->expected = calloc(count, sizeof *work->expected);
    if (!work->jobs || !work->outputs || !work->expected)
        return fail_memory(error);
    for (const cli_options *each = work->options; each; each = each->next) {
        job *next = &work->jobs[work->count];
        next->options = each;
        next->shared = &work->shared;
        work->expected[work->count] = (axis_expectation){job_expect, next};
        work->outputs[work->count++] = (output_request){each, &next->made};
    }
    return true;
}

static bool each_job(run *work, job_stage *stage, failure *error) {
    for (size_t i = 0; i < work->count; i++)
        if (!stage(&work->jobs[i], error))
            return options_blame(work->jobs[i].options, error);
    return true;
}

static bool any_job(const run *work, bool (*test)(const job *)) {
    for (size_t i = 0; i < work->count; i++)
        if (test(&work->jobs[i]))
            return true;
    return false;
}

static bool read_pass(run *work, bool (*take)(job *, const block *, failure *), failure *error) {
    for (;;) {
        const block *rows;
        double mark = seconds_now();
        if (!input_next(work->files.in, &rows, error))
            return false;
        work->read_seconds += clock_lap(&mark);
        if (rows->rows == 0)
            return true;
        for (size_t i = 0; i < work->count; i++)
            if (!take(&work->jobs[i], rows, error))
                return options_blame(work->jobs[i].options, error);
    }
}

static bool open_input(run *work, failure *error) {
    double mark = seconds_now();
    if (!reading_open(&work->files, work->options, work->shared.members, error))
        return false;
    work->read_seconds += clock_lap(&mark);
    for (size_t i = 0; i < work->count; i++)
        work->jobs[i].asked = work->files.queries[i];
    return each_job(work, job_plan, error);
}

static bool open_context(run *work, failure *error) {
    const char *device = work->options->device;
    if (!team_choose_device(work->shared.members, &device, error))
        return false;
    /* A forced method needs OpenCL, whichever histogram has it. */
    cli_options needs = *work->options;
    for (const cli_options *each = work->options; each && !needs.method; each = each->next)
        needs.method = each->method;
    return context_for(&needs, device, input_estimate_rows(work->files.in), &work->shared.context,
                       error);
}

static bool find_quantiles(run *work, const quantile_request *requests, size_t count,
                           failure *error) {
    quantile_passes passes = {work->options, work->shared.members, &work->files,
                              work->shared.context};
    return quantiles_find(&passes, requests, count, error);
}

static bool find_limit_quantiles(run *work, failure *error) {
    size_t count = 0;
    quantile_request *requests = calloc(work->count * CLHIST_MAX_RANK, sizeof *requests);
    if (!requests)
        return fail_memory(error);
    for (job *each = work->jobs; each < work->jobs + work->count; each++) {
        job_request_limits(each, requests + count);
        count += each->grid.named.rank;
    }
    bool ok = find_quantiles(work, requests, count, error);
    free(requests);
    return ok;
}

static bool settle_limits(run *work, failure *error) {
    if (!any_job(work, job_is_automatic))
        return true;
    input *in = work->files.in;
    input_plan_rewind(in);
    input_name_pass(in, "finding the range");
    bool ok = each_job(work, job_rehearse, error) && read_pass(work, job_survey, error) &&
              each_job(work, job_share_ranges, error) && find_limit_quantiles(work, error) &&
              each_job(work, job_fit, error) && input_rewind(in, error);
    input_name_pass(in, "binning");
    return ok;
}

static bool fill(run *work, failure *error) {
    if (any_job(work, job_wants_quantiles))
        input_plan_rewind(work->files.in);
    if (!each_job(work, job_create, error) || !read_pass(work, job_fill, error))
        return false;
    reading_print_skipped(&work->files);
    return reading_warn_of_cuts(&work->files, work->options, work->shared.members, error) &&
           each_job(work, job_gather, error);
}

static bool find_cell_quantiles(run *work, failure *error) {
    quantile_request *requests = calloc(work->count, sizeof *requests);
    bool ok = requests || fail_memory(error);
    for (size_t i = 0; ok && i < work->count; i++)
        if (job_wants_quantiles(&work->jobs[i]))
            ok = job_request_cells(&work->jobs[i], &requests[i], error) ||
                 options_blame(work->jobs[i].options, error);
    ok = ok && find_quantiles(work, requests, work->count, error) &&
         each_job(work, job_take_quantiles, error);
    free(requests);
    return ok;
}

static bool write_results(run *work, failure *error) {
    context_print_notice(work->shared.context);
    double mark = seconds_now();
    if (!outputs_write_all(work->outputs, work->count, error))
        return false;
    work->write_seconds = clock_lap(&mark);
    for (const job *each = work->jobs; each < work->jobs + work->count; each++)
        if (!work->options->quiet)
            suited_warn(&each->grid, each->ranges, each->made.histogram);
    context_print_agreement(work->options, work->shared.context);
    return true;
}

static bool print_fill_profile(job *each, failure *error) {
    clhist_profile profile = {.size = sizeof profile};
    if (!library_ok(clhist_histogram_profile(each->made.histogram, &profile), error))
        return false;
    profile_print(&profile);
    return true;
}

static bool print_profile(run *work, double start, failure *error) {
    if (!each_job(work, print_fill_profile, error))
        return false;
    profile_print_seconds("read", work->read_seconds);
    profile_print_seconds("range", work->shared.range_seconds);
    if (work->options->check)
        profile_print_seconds("check", work->shared.check_seconds);
    profile_print_seconds("write", work->write_seconds);
    profile_print_seconds("total", seconds_now() - start);
    return true;
}

bool histogram_run(const cli_options *options, const team *members, failure *error) {
    double start = seconds_now();
    run work = {.options = options, .shared.members = members};
    bool writes = team_writes(members);
    bool ok = make_jobs(&work, error) && reading_check_outputs(options, error) &&
              (!writes || outputs_check_all(work.outputs, work.count, error)) &&
              each_job(&work, job_load, error) && open_input(&work, error) &&
              open_context(&work, error) && settle_limits(&work, error) && fill(&work, error) &&
              find_cell_quantiles(&work, error) && (!writes || write_results(&work, error)) &&
              (!writes || !options->profile || print_profile(&work, start, error));
    for (size_t i = 0; i < work.count; i++)
        job_free(&work.jobs[i]);
    free(work.jobs);
    free(work.outputs);
    free(work.expected);
    clhist_context_destroy(work.shared.context);
    reading_close(&work.files);
    return ok;
}
