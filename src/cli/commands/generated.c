#include "cli/commands/commands.h"

#include "cli/options/table.h"
#include "cli/selftest/measure/measure.h"
#include "cli/selftest/samples/spacing.h"
#include "cli/steps/binning.h"
#include "cli/steps/context.h"
#include "cli/steps/creation.h"
#include "cli/steps/outdir.h"
#include "cli/steps/outputs.h"
#include "cli/steps/profile.h"
#include "io/write/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    DEFAULT_ROWS = 1 << 22,
    MAX_METHODS = 6 /* two by flag, one by name, and three usual ones */
};

static const timing_rule repeats = {.budget = 0.1};

typedef struct chosen_method {
    const char *name;
    bool demanded; /* so it is an error if it does not apply */
} chosen_method;

typedef struct job {
    const cli_options *options;
    FILE *report; /* NULL if there is to be none */
    chosen_method methods[MAX_METHODS];
    uint32_t method_count;
    clhist_context *context;
    binning grid;
    result made;     /* the latest that agreed with serial C */
    failure verdict; /* the worst that any method has earned */
} job;

/* The work in one precision. */
typedef struct pass {
    sample_set samples;
    resident_samples resident;
    placed_samples placed;
    problem task;
    double serial_seconds;
} pass;

#define report(work, ...) ((work)->report ? (void)fprintf((work)->report, __VA_ARGS__) : (void)0)

static void add_method(job *work, const char *name, bool demanded) {
    for (uint32_t i = 0; i < work->method_count; i++)
        if (strcmp(work->methods[i].name, name) == 0) {
            work->methods[i].demanded |= demanded;
            return;
        }
    work->methods[work->method_count++] = (chosen_method){name, demanded};
}

static void choose_methods(job *work) {
    const cli_options *options = work->options;
    bool global = options->gpu_global || options->gpu_both;
    bool local = options->gpu_shared || options->gpu_both;
    bool usual = options->full || !(global || local || options->cpu || options->method);
    bool sparse = options->sparse || options->unique;
    if (global)
        add_method(work, "global", true);
    if (local)
        add_method(work, "local", true);
    if (options->method)
        add_method(work, options->method, true);
    if (usual && work->context && clhist_context_device_count(work->context) > 0) {
        add_method(work, sparse ? "sort" : "global", false);
        add_method(work, sparse ? "hash" : "local", false);
        add_method(work, "auto", true);
    }
}

static bool open_context(job *work, failure *error) {
    const cli_options *options = work->options;
    bool serial_only = options->cpu && !(options->gpu_global || options->gpu_shared ||
                                         options->gpu_both || options->full || options->method);
    if (serial_only && !options->device && !options->device_data && !options->list_data)
        return true;
    return context_for(options, options->device, 0, &work->context, error);
}

static void vary_bin_counts(binning *grid) {
    for (uint32_t axis = 1; axis < grid->named.rank; axis++)
        if (grid->axes[axis].bins != grid->axes[0].bins)
            return; /* --bins has varied them */
    for (uint32_t axis = 1; axis < grid->named.rank; axis++)
        if (grid->axes[axis].kind != CLHIST_AXIS_EDGES)
            grid->axes[axis].bins += axis * (grid->axes[0].bins / 8 + 1);
}

static bool settle_axes(job *work, const clhist_range *ranges, failure *error) {
    const cli_options *options = work->options;
    binning *grid = &work->grid;
    if (options->irregular_edges)
        vary_bin_counts(grid);
    if (!binning_fit(grid, ranges, error))
        return false;
    for (uint32_t axis = 0; options->given_edges && axis < grid->named.rank; axis++)
        if (grid->axes[axis].kind != CLHIST_AXIS_EDGES &&
            !spacing_make_explicit(&grid->axes[axis], options->irregular_edges,
                                   options->seed + axis, &grid->given[axis], error))
            return false;
    return true;
}

static bool read_binning(job *work, failure *error) {
    const cli_options *options = work->options;
    axis_names named = {options->dims ? (uint32_t)options->dims : 1, problem_axis_names()};
    if (!binning_read(&work->grid, options, named, error))
        return false;
    clhist_histogram_options wanted = binning_options(&work->grid, options);
    return creation_check_size(options, &wanted, error); /* before any samples are made for it */
}

/* Tries the options on an empty histogram, for the sake of the messages. */
static bool rehearse(const job *work, const problem *task, failure *error) {
    result empty = {0};
    memcpy(empty.names, problem_axis_names(), sizeof empty.names);
    bool ok = creation_make(work->options, NULL, &task->wanted, &empty, error) &&
              outputs_check(work->options, &empty, error);
    clhist_histogram_destroy(empty.histogram);
    return ok;
}

static bool prepare(job *work, pass *current, clhist_type type, failure *error) {
    const cli_options *options = work->options;
    problem *task = &current->task;
    if (!read_binning(work, error))
        return false;
    sample_recipe recipe = {.type = type,
                            .rank = work->grid.named.rank,
                            .rows = options->rows ? options->rows : DEFAULT_ROWS,
                            .layout = options->list_data ? LAYOUT_COLUMNS : LAYOUT_ROWS,
                            .distribution = options->distribution ? (unsigned)options->distribution
                                                                  : DISTRIBUTION_NORMAL,
                            .weighted = options->weights,
                            .seed = options->seed,
                            .threads = (uint32_t)options->threads};
    current->samples = samples_plan(&recipe);
    current->placed = (placed_samples){&current->samples};
    if (!samples_generate(&current->samples, error) ||
        !library_ok(placed_ranges(&current->placed, task->ranges), error) ||
        !settle_axes(work, task->ranges, error))
        return false;
    task->wanted = binning_options(&work->grid, options);
    task->wanted.method = NULL;
    if (!rehearse(work, task, error))
        return false;
    current->placed.context = work->context;
    if (options->device_data || options->list_data) {
        if (!resident_upload(&current->resident, &current->samples, work->context, error))
            return false;
        current->placed.resident = &current->resident;
    }
    return measure_check_ranges(task, &current->placed, error) &&
           problem_solve(task, &current->samples, error);
}

static void describe_cells(const problem *task, char *text, size_t capacity) {
    clhist_histogram_options made = {.size = sizeof made};
    if (clhist_histogram_describe(task->serial.expected, &made) != CLHIST_OK)
        return;
    if (made.axes[0].kind == CLHIST_AXIS_DISTINCT) {
        text_append(text, capacity, "one for each distinct value");
        return;
    }
    for (uint32_t axis = 0; axis < made.rank; axis++)
        text_append(text, capacity, "%s%" PRIu64, axis > 0 ? " x " : "", made.axes[axis].bins);
    bool given = true;
    for (uint32_t axis = 0; axis < made.rank; axis++)
        given &= made.axes[axis].kind == CLHIST_AXIS_EDGES;
    text_append(text, capacity, "%s%s", given ? ", given edges" : "",
                made.sparse ? ", sparse" : "");
}

static void print_heading(const job *work, const pass *current) {
    const sample_recipe *recipe = &current->samples.recipe;
    char rows[NUMBER_TEXT_SIZE], cells[512] = "", device[256];
    format_grouped(rows, recipe->rows);
    describe_cells(&current->task, cells, sizeof cells);
    context_name(work->context, device, sizeof device);
    const char *place = work->options->list_data ? "device, a buffer an axis" : "device";
    report(work, "Generated data: %s rows of %u float%d, %s%s, seed %" PRIu64 "\n", rows,
           recipe->rank, recipe->type == CLHIST_F32 ? 32 : 64,
           distribution_names[recipe->distribution - 1], recipe->weighted ? ", weighted" : "",
           recipe->seed);
    report(work, "Bins: %s\nDevice: %s; samples on the %s\n\n", cells, device,
           current->placed.resident ? place : "host");
    report(work, "%-18s %12s %12s %9s  %s\n", "method", "time (ms)", "M rows/s", "speed-up",
           "verdict");
}

static void print_row(const job *work, const pass *current, const char *method,
                      const measurement *measured) {
    char label[64] = "";
    double seconds = measured->times.median;
    text_append(label, sizeof label, "%s", method);
    if (measured->verdict != OUTCOME_OK) {
        report(work, "%-18s %12s %12s %9s  %s: %s\n", label, "-", "-", "-",
               outcome_names[measured->verdict], measured->reason.message);
        return;
    }
    if (strcmp(method, "auto") == 0)
        text_append(label, sizeof label, " (%s)", measured->profile.method);
    report(work, "%-18s %12.3f %12.1f %8.2fx  %s\n", label, 1e3 * seconds,
           1e-6 * (double)current->samples.recipe.rows / seconds, current->serial_seconds / seconds,
           outcome_names[OUTCOME_OK]);
}

static bool plot(const job *work, const pass *current, const char *method, failure *error) {
    const sample_recipe *recipe = &current->samples.recipe;
    const char *type = clhist_type_name(recipe->type);
    char name[64], title[128], path[PATH_MAX];
    snprintf(name, sizeof name, "%ud-%s-%s.png", recipe->rank, type, method);
    snprintf(title, sizeof title, "Generated %s data, %s, method %s",
             distribution_names[recipe->distribution - 1], type, method);
    return outdir_path(work->options->outdir, name, path, error) &&
           outputs_write_one(work->options, &work->made, path, work->options->title ? NULL : title,
                             error);
}

static bool run_method(job *work, pass *current, chosen_method method, bool serial,
                       failure *error) {
    measurement measured;
    measure(&current->task, serial ? &(placed_samples){&current->samples} : &current->placed,
            serial ? NULL : method.name, repeats, &measured);
    if (serial)
        current->serial_seconds = measured.times.median;
    print_row(work, current, method.name, &measured);
    if (work->report)
        fflush(work->report);
    if (measured.verdict != OUTCOME_OK) {
        clhist_histogram_destroy(measured.histogram);
        bool matters = method.demanded || measured.verdict != OUTCOME_SKIPPED;
        if (matters && measured.reason.status > work->verdict.status)
            failure_set(&work->verdict, measured.reason.status, "method %s: %s", method.name,
                        measured.reason.message);
        return true;
    }
    if (work->options->profile && (!serial || work->method_count == 0))
        profile_print(&measured.profile);
    clhist_histogram_destroy(work->made.histogram);
    return result_set_histogram(&work->made, measured.histogram, error) &&
           (!work->options->outdir || plot(work, current, method.name, error));
}

static bool run_pass(job *work, clhist_type type, failure *error) {
    pass current = {0};
    bool ok = prepare(work, &current, type, error);
    if (ok)
        print_heading(work, &current);
    ok = ok && run_method(work, &current, (chosen_method){"serial", true}, true, error);
    for (uint32_t i = 0; ok && i < work->method_count; i++)
        ok = run_method(work, &current, work->methods[i], false, error);
    problem_free(&current.task);
    resident_release(&current.resident);
    samples_free(&current.samples);
    binning_free_edges(&work->grid);
    return ok;
}

static bool run_passes(job *work, failure *error) {
    const cli_options *options = work->options;
    choose_methods(work);
    if (work->context)
        context_print_notice(work->context);
    if (!options->all_precisions && !options->full)
        return run_pass(work, options->single_precision ? CLHIST_F32 : CLHIST_F64, error);
    if (!run_pass(work, CLHIST_F32, error))
        return false;
    report(work, "\n");
    return run_pass(work, CLHIST_F64, error);
}

static bool check_outdir(const cli_options *options, failure *error) {
    return !options->outdir || (picture_available(error) && outdir_create(options->outdir, error));
}

static bool finish(const job *work, failure *error) {
    if (work->verdict.status != STATUS_DONE) {
        *error = work->verdict;
        return false;
    }
    bool wanted = work->options->outputs.count > 0 || work->options->format;
    return !wanted || outputs_write(work->options, &work->made, error);
}

bool generated_run(const cli_options *options, failure *error) {
    job work = {.options = options, .report = stdout};
    if (options->format) /* the result takes standard output */
        work.report = options->quiet ? NULL : stderr;
    bool ok = binning_load(&work.grid, options, error) && open_context(&work, error) &&
              check_outdir(options, error) && outputs_check_files(options, error) &&
              run_passes(&work, error) && finish(&work, error);
    clhist_histogram_destroy(work.made.histogram);
    clhist_context_destroy(work.context);
    binning_free(&work.grid);
    return ok;
}
