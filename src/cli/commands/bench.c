#include "cli/commands/commands.h"

#include "cli/options/table.h"
#include "cli/selftest/bench/plots.h"
#include "cli/selftest/bench/report.h"
#include "cli/selftest/bench/target.h"
#include "cli/selftest/bench/workload.h"
#include "cli/selftest/measure/measure.h"
#include "io/write/file.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Larger samples leave a device after each case, to make room for the next device's. */
static const uint64_t kept_upload_bytes = UINT64_C(1) << 30;

typedef struct job {
    const cli_options *options;
    sweep plan;
    bench_log log;
    record_list visited; /* the records of this sweep, in its order */
    target targets[MAX_SWEEP_VALUES];
    workload load;
    record_fields fields;
    double serial_seconds; /* of this case, or NaN */
} job;

/* One measurement of the current case. */
typedef struct entry {
    target *device; /* NULL for serial C */
    bool resident;
    const char *method;
    bool profiled;
} entry;

static void name_entry(job *work, const entry *next) {
    workload_describe(&work->load, &work->fields);
    record_set(&work->fields, FIELD_DEVICE, "%s", next->device ? next->device->name : "serial");
    record_set(&work->fields, FIELD_SAMPLES, "%s", place_names[next->resident]);
    record_set(&work->fields, FIELD_METHOD, "%s", next->method);
}

static void run_entry(job *work, const entry *next, target_use use, timing_rule rule,
                      measurement *measured) {
    workload *load = &work->load;
    placed_samples placed = {&load->samples};
    failure reason;
    bool ready = (!next->device ||
                  target_context(next->device, use, work->options, &placed.context, &reason)) &&
                 workload_prepare(load, &reason) &&
                 (!next->device || target_place(next->device, use, next->resident, work->options,
                                                &load->samples, &placed, &reason));
    if (ready)
        measure(&load->task, &placed, next->device ? next->method : NULL, rule, measured);
    else
        measure_nothing(&reason, measured);
    clhist_histogram_destroy(measured->histogram);
    measured->histogram = NULL;
}

static void set_figure(record_fields *fields, field column, double figure) {
    if (isfinite(figure))
        record_set(fields, column, "%.6g", figure);
}

static void set_times(job *work, const entry *next, const measurement *measured) {
    record_fields *fields = &work->fields;
    const timing *times = &measured->times;
    double upload = next->resident ? next->device->resident.upload_seconds : 0;
    record_set(fields, FIELD_DEVICE_USED, "%s", measured->profile.device);
    record_set(fields, FIELD_METHOD_USED, "%s", measured->profile.method);
    record_set(fields, FIELD_TRIALS, "%" PRIu64, times->trials);
    set_figure(fields, FIELD_MEDIAN, times->median);
    set_figure(fields, FIELD_MEAN, times->mean);
    set_figure(fields, FIELD_MIN, times->min);
    set_figure(fields, FIELD_MAX, times->max);
    set_figure(fields, FIELD_STD, times->deviation);
    set_figure(fields, FIELD_TOTAL, upload + times->median + measured->read_seconds);
    set_figure(fields, FIELD_SAMPLE_RATE, (double)work->load.samples.recipe.rows / times->median);
    set_figure(fields, FIELD_BYTE_RATE, workload_bytes(&work->load) / times->median);
    set_figure(fields, FIELD_SPEEDUP, next->device ? work->serial_seconds / times->median : 1);
    if (!work->load.task.view.rank)
        set_figure(fields, FIELD_BUILD, measured->profile.build_seconds);
}

/* A fill from the host overlaps its stages, so only the library can tell them apart. */
static void set_stages(job *work, const entry *next, const measurement *measured) {
    double upload = next->resident ? next->device->resident.upload_seconds : 0;
    double kernel = measured->times.median;
    if (next->device && !next->resident) {
        measurement staged;
        if (work->load.task.view.rank)
            return;
        run_entry(work, next, USE_PROFILED, (timing_rule){.trials = 1}, &staged);
        if (staged.verdict != OUTCOME_OK)
            return;
        upload = staged.profile.upload_seconds;
        kernel = staged.profile.kernel_seconds + staged.range_seconds;
    }
    set_figure(&work->fields, FIELD_UPLOAD, upload);
    set_figure(&work->fields, FIELD_KERNEL, kernel);
    set_figure(&work->fields, FIELD_DOWNLOAD, measured->read_seconds);
}

static void measure_entry(job *work, const entry *next) {
    bool needs_opencl = next->resident || strcmp(next->method, "auto") != 0;
    measurement measured;
    run_entry(work, next, needs_opencl ? USE_OPENCL : USE_PLAIN, work->plan.rule, &measured);
    record_set(&work->fields, FIELD_STATUS, "%s", outcome_names[measured.verdict]);
    if (measured.verdict != OUTCOME_OK) {
        record_set(&work->fields, FIELD_NOTE, "%.*s", FIELD_SIZE - 1, measured.reason.message);
        return;
    }
    set_times(work, next, &measured);
    if (next->profiled)
        set_stages(work, next, &measured);
}

static bool visit(job *work, const entry *next, failure *error) {
    name_entry(work, next);
    record *row = bench_log_find(&work->log, &work->fields);
    if (!row) {
        measure_entry(work, next);
        if (!bench_log_add(&work->log, &work->fields, &row, error))
            return false;
    }
    if (!record_list_add(&work->visited, row, error))
        return false;
    if (!work->options->quiet)
        report_latest(&work->visited);
    return output_flush(stdout, "standard output", error);
}

static bool visit_serial(job *work, failure *error) {
    entry serial = {.method = "serial", .profiled = true};
    if (!work->options->sweep.no_serial && !visit(work, &serial, error))
        return false;
    name_entry(work, &serial);
    const record *row = bench_log_find(&work->log, &work->fields);
    work->serial_seconds = row ? record_number(row, FIELD_MEDIAN) : NAN;
    return true;
}

static bool visit_target(job *work, target *device, failure *error) {
    const sweep *plan = &work->plan;
    bool has_methods = !work->load.task.view.rank;
    bool each_method =
        has_methods && (plan->methods_given || target_has_own_methods(device, work->options));
    for (uint32_t place = 0; place < plan->places.count; place++)
        for (uint32_t i = 0; i < (each_method ? plan->methods.count : 1); i++) {
            entry next = {device, plan->places.items[place] == PLACE_DEVICE,
                          method_choice(has_methods ? (uint32_t)plan->methods.items[i] : 0),
                          i == 0};
            bool is_moot = target_is_host(device) && next.resident && plan->places.count > 1;
            if (!is_moot && !visit(work, &next, error))
                return false;
        }
    if (samples_bytes(&work->load.samples) > kept_upload_bytes)
        resident_release(&device->resident);
    return true;
}

static bool visit_cases(job *work, failure *error) {
    const sweep *plan = &work->plan;
    for (bench_case next = {0}; sweep_next(plan, &next);) {
        bool same_samples = workload_select(&work->load, &next, work->options);
        for (uint32_t i = 0; i < plan->device_count && !same_samples; i++)
            work->targets[i].resident.copies = 0;
        if (!visit_serial(work, error))
            return false;
        for (uint32_t i = 0; i < plan->device_count; i++)
            if (!visit_target(work, &work->targets[i], error))
                return false;
    }
    return true;
}

static bool fail_on(const job *work, outcome verdict, exit_status status, failure *error) {
    for (size_t i = 0; i < work->visited.count; i++) {
        const record *row = work->visited.items[i];
        if (!record_is(row, FIELD_STATUS, outcome_names[verdict]))
            continue;
        char name[CASE_NAME_SIZE];
        return fail(error, status, "%s; device %s, method %s, %s samples:\n%s",
                    report_case_name(row, name), row->text[FIELD_DEVICE], row->text[FIELD_METHOD],
                    row->text[FIELD_SAMPLES], row->text[FIELD_NOTE]);
    }
    return true;
}

static bool judge(const job *work, failure *error) {
    if (!fail_on(work, OUTCOME_WRONG, STATUS_DIFFERENCE, error) ||
        !fail_on(work, OUTCOME_FAILED, STATUS_DEVICE, error))
        return false;
    for (uint32_t i = 0; work->plan.devices_given && i < work->plan.device_count; i++)
        if (work->targets[i].absent)
            return fail(error, STATUS_DEVICE, "%s", work->targets[i].absence.message);
    return true;
}

static bool conclude(job *work, failure *error) {
    const char *folder = work->options->outdir;
    bool plotted = !folder || work->visited.count == 0 ||
                   plots_save(&work->log.records, work->visited.items[0], work->plan.methods_given,
                              folder, error);
    if (!work->options->quiet)
        printf("\n");
    report_summary(&work->visited);
    return judge(work, error) && plotted;
}

bool bench_run(const cli_options *options, failure *error) {
    job *work = calloc(1, sizeof *work);
    if (!work)
        return fail_memory(error);
    work->options = options;
    for (uint32_t i = 0; i < MAX_SWEEP_VALUES; i++)
        work->targets[i].name = work->plan.devices[i];
    bool ok = sweep_read(options, &work->plan, error) &&
              (!options->outdir || bench_log_open(&work->log, options->outdir, error)) &&
              visit_cases(work, error) && conclude(work, error);
    for (uint32_t i = 0; i < work->plan.device_count; i++)
        target_close(&work->targets[i]);
    workload_free(&work->load);
    free(work->visited.items);
    bench_log_close(&work->log);
    free(work);
    return ok;
}
