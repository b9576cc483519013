#include "cli/steps/outputs.h"

#include "cli/steps/slicing.h"
#include "io/write/file.h"

#include <errno.h>
#include <signal.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Output `index` is a file of -o or, after those, standard output. NULL if that gets nothing. */
static const output_format *format_of_output(const cli_options *options, size_t index) {
    if (index < options->outputs.count)
        return format_of_file(options->outputs.items[index]);
    if (options->format)
        return format_named(options->format);
    return index > 0 ? NULL : format_named(isatty(STDOUT_FILENO) ? "chart" : "csv");
}

static const output_format *printed_format(const cli_options *options) {
    return format_of_output(options, options->outputs.count);
}

static bool check_file(const char *path, bool for_summaries, failure *error) {
    const output_format *format = format_of_file(path);
    char known[256];
    if (for_summaries && !(format && format->write_summaries))
        return fail_usage(error, "-o %s: clhist stats writes %s files", path,
                          format_extensions(true, "and", known, sizeof known));
    if (!format)
        return fail_usage(error, "-o %s: the name must end in %s; for standard output use --format",
                          path, format_extensions(false, "or", known, sizeof known));
    return (!format->check || format->check(format, NULL, error)) && output_file_check(path, error);
}

bool outputs_check_files(const cli_options *options, failure *error) {
    bool for_summaries = options->command == COMMAND_STATS || options->percentiles.count > 0;
    if (for_summaries && options->format && !format_named(options->format)->write_summaries)
        return fail_usage(error, "--format %s does not apply to clhist stats", options->format);
    for (size_t i = 0; i < options->outputs.count; i++)
        if (!check_file(options->outputs.items[i], for_summaries, error))
            return false;
    return plot_style_read(options, &(plot_style){0}, error) &&
           shaping_check_options(options, error);
}

static bool check_printing_apart(const cli_options *first, const cli_options *second,
                                 failure *error) {
    const output_format *one = printed_format(first), *other = printed_format(second);
    const output_format *json = format_named("json");
    if (one && other && (one == json || other == json))
        return fail_usage(error, "--format json cannot share standard output with another "
                                 "histogram; give each an -o FILE");
    return true;
}

static bool check_files_apart(const output_request *requests, size_t count, failure *error) {
    size_t total = 0, found = 0;
    for (size_t i = 0; i < count; i++)
        total += requests[i].options->outputs.count;
    char **places = (char **)calloc(total + 1, sizeof *places);
    bool ok = places || fail_memory(error);
    for (size_t i = 0; ok && i < count; i++) {
        const text_list *paths = &requests[i].options->outputs;
        for (size_t j = 0, of_others = found; ok && j < paths->count; j++) {
            const char *place = places[found++] = output_place_of(paths->items[j]);
            for (size_t other = 0; ok && place && other < of_others; other++)
                if (places[other] && strcmp(place, places[other]) == 0)
                    ok = fail_usage(error, "-o %s: two histograms cannot share a file",
                                    paths->items[j]);
        }
    }
    for (size_t i = 0; i < found; i++)
        free(places[i]);
    free((void *)places);
    return ok;
}

bool outputs_check_all(const output_request *requests, size_t count, failure *error) {
    for (size_t i = 0; i < count; i++) {
        if (!outputs_check_files(requests[i].options, error))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (!check_printing_apart(requests[earlier].options, requests[i].options, error))
                return false;
    }
    return check_files_apart(requests, count, error);
}

static bool check_formats(const cli_options *options, const result *shown, failure *error) {
    for (size_t i = 0; i <= options->outputs.count; i++) {
        const output_format *format = format_of_output(options, i);
        if (format && format->check && !format->check(format, shown, error))
            return false;
    }
    return true;
}

static format_needs needs_of(const cli_options *options) {
    format_needs needs = {0};
    for (size_t i = 0; i <= options->outputs.count; i++) {
        const output_format *format = format_of_output(options, i);
        needs.cells |= format && format->kind != FORMAT_SAVED;
        needs.plot |= format && format->kind == FORMAT_PLOT;
        needs.saving |= format && format->kind == FORMAT_SAVED;
    }
    return needs;
}

bool outputs_check(const cli_options *options, const result *made, failure *error) {
    /* The other steps depend on what a slice leaves, and that on the data. */
    if (options->slices.count > 0)
        return slicing_check(&options->slices, made, error);
    shaped_result shaped;
    bool ok = shaping_apply(options, made, &shaped, error) &&
              showing_check(options, (result_list){&shaped.shown, 1}, needs_of(options), error) &&
              check_formats(options, &shaped.shown, error);
    shaping_free(&shaped);
    return ok;
}

static bool write_format(const output_format *format, const write_request *request,
                         failure *error) {
    if (request->other)
        return request->write_other(format, request, error);
    if (!request->summaries)
        return format->write(format, request, error);
    format->write_summaries(format, request);
    return true;
}

/* A reader that leaves early, as head does, has what it wanted. That must not cost the files. */
static bool print(const output_format *format, write_request request, bool follows,
                  failure *error) {
    struct sigaction earlier;
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &earlier);
    request.stream = stdout;
    request.path = "standard output";
    if (follows)
        putchar('\n');
    bool ok = write_format(format, &request, error);
    if (ok && (fflush(stdout) != 0 || ferror(stdout))) {
        ok = errno == EPIPE || fail_errno(error, "cannot write standard output");
        __fpurge(stdout);
        clearerr(stdout);
    }
    sigaction(SIGPIPE, &earlier, NULL);
    return ok;
}

/* One result or one list of summaries, on its way to the outputs that its options name. */
typedef struct delivery {
    const cli_options *options;
    write_request request;
    result_list made;
    showing ready;
} delivery;

static bool stage_files(const delivery *item, output_file *files, failure *error) {
    write_request request = item->request;
    for (size_t i = 0; i < item->options->outputs.count; i++) {
        request.path = item->options->outputs.items[i];
        if (!output_file_open(&files[i], request.path, error))
            return false;
        request.stream = files[i].stream;
        if (!write_format(format_of_output(item->options, i), &request, error) ||
            !output_file_finish(&files[i], error))
            return false;
    }
    return true;
}

/* The files take their names last, so that any failure leaves the old ones. */
static bool deliver(const delivery *items, size_t count, failure *error) {
    size_t file_count = 0;
    for (size_t i = 0; i < count; i++)
        file_count += items[i].options->outputs.count;
    output_file *files = calloc(file_count + 1, sizeof *files);
    if (!files)
        return fail_memory(error);
    bool ok = true, follows = false;
    for (size_t i = 0, staged = 0; ok && i < count; staged += items[i++].options->outputs.count)
        ok = stage_files(&items[i], files + staged, error);
    for (size_t i = 0; ok && i < count; i++) {
        const output_format *format = printed_format(items[i].options);
        ok = !format || print(format, items[i].request, follows, error);
        follows |= format != NULL;
    }
    ok = ok && output_file_commit(files, file_count, error);
    for (size_t i = 0; i < file_count; i++)
        output_file_release(&files[i]);
    free(files);
    return ok;
}

static bool prepare(delivery *item, failure *error) {
    const cli_options *options = item->options;
    write_request *request = &item->request;
    return plot_style_read(options, &request->style, error) &&
           showing_prepare(options, item->made, needs_of(options), &item->ready, request, error) &&
           check_formats(options, request->shown, error);
}

static bool write_results(delivery *items, size_t count, bool with_totals, failure *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = prepare(&items[i], error);
    ok = ok && deliver(items, count, error);
    for (delivery *item = items; item < items + count; item++) {
        if (ok)
            showing_report(item->options, &item->ready, with_totals && !item->options->quiet,
                           count > 1);
        showing_free(&item->ready);
    }
    return ok;
}

bool outputs_write_all(const output_request *requests, size_t count, failure *error) {
    delivery *items = calloc(count + 1, sizeof *items);
    if (!items)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        items[i] = (delivery){requests[i].options, .made = {requests[i].made, 1}};
    bool ok = outputs_check_all(requests, count, error) && write_results(items, count, true, error);
    free(items);
    return ok;
}

bool outputs_write_several(const cli_options *options, result_list made, failure *error) {
    return outputs_check_files(options, error) &&
           write_results(&(delivery){options, .made = made}, 1, true, error);
}

bool outputs_write(const cli_options *options, const result *made, failure *error) {
    return outputs_write_several(options, (result_list){made, 1}, error);
}

bool outputs_write_one(const cli_options *options, const result *made, const char *path,
                       const char *title, failure *error) {
    cli_options single = *options;
    single.outputs = (text_list){&path, 1};
    single.format = NULL;
    single.title = title ? title : options->title;
    return outputs_check_files(&single, error) &&
           write_results(&(delivery){&single, .made = {made, 1}}, 1, false, error);
}

bool outputs_write_other(const cli_options *options, const void *other, format_writer write,
                         failure *error) {
    delivery item = {options, {.other = other, .write_other = write}};
    return plot_style_read(options, &item.request.style, error) && deliver(&item, 1, error);
}

bool outputs_write_summaries(const cli_options *options, const summary_list *summaries,
                             failure *error) {
    return deliver(&(delivery){options, {.summaries = summaries}}, 1, error);
}
