#include "cli/steps/outputs.h"

#include "cli/options/formats.h"
#include "cli/steps/shaping.h"
#include "io/write/file.h"

#include <errno.h>
#include <signal.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <unistd.h>

/* Output `index` is a file of -o or, after those, standard output. NULL if that gets nothing. */
static const output_format *format_of_output(const cli_options *options, size_t index) {
    if (index < options->outputs.count)
        return format_of_file(options->outputs.items[index]);
    if (options->format)
        return format_named(options->format);
    return index > 0 ? NULL : format_named(isatty(STDOUT_FILENO) ? "chart" : "csv");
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
    return true;
}

static bool check_formats(const cli_options *options, const result *shown, failure *error) {
    for (size_t i = 0; i <= options->outputs.count; i++) {
        const output_format *format = format_of_output(options, i);
        if (format && format->check && !format->check(format, shown, error))
            return false;
    }
    return true;
}

bool outputs_check(const cli_options *options, const result *made, failure *error) {
    shaped_result shaped;
    bool ok = shaping_apply(options, made, &shaped, error) &&
              check_formats(options, &shaped.shown, error);
    shaping_free(&shaped);
    return ok;
}

static bool write_format(const output_format *format, const write_request *request,
                         failure *error) {
    if (!request->summaries)
        return format->write(format, request, error);
    format->write_summaries(format, request);
    return true;
}

/* A reader that leaves early, as head does, has what it wanted. That must not cost the files. */
static bool print(const output_format *format, write_request request, failure *error) {
    struct sigaction earlier;
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &earlier);
    request.stream = stdout;
    request.path = "standard output";
    bool ok = write_format(format, &request, error);
    if (ok && (fflush(stdout) != 0 || ferror(stdout))) {
        ok = errno == EPIPE || fail_errno(error, "cannot write standard output");
        __fpurge(stdout);
        clearerr(stdout);
    }
    sigaction(SIGPIPE, &earlier, NULL);
    return ok;
}

/* The files take their names last, so that any failure leaves the old ones. */
static bool write_outputs(const cli_options *options, write_request request, failure *error) {
    size_t count = options->outputs.count;
    output_file *files = calloc(count + 1, sizeof *files);
    if (!files)
        return fail_memory(error);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        request.path = options->outputs.items[i];
        ok = output_file_open(&files[i], request.path, error);
        request.stream = files[i].stream;
        ok = ok && write_format(format_of_output(options, i), &request, error) &&
             output_file_finish(&files[i], error);
    }
    const output_format *printed = format_of_output(options, count);
    ok = ok && (!printed || print(printed, request, error)) &&
         output_file_commit(files, count, error);
    for (size_t i = 0; i < count; i++)
        output_file_release(&files[i]);
    free(files);
    return ok;
}

static bool needs_cells(const cli_options *options) {
    for (size_t i = 0; i <= options->outputs.count; i++) {
        const output_format *format = format_of_output(options, i);
        if (format && format->needs_cells)
            return true;
    }
    return false;
}

bool outputs_write(const cli_options *options, const result *made, failure *error) {
    shaped_result shaped = {0};
    result_cells cells = {0};
    clhist_totals totals;
    write_request request = {&shaped.shown, &cells, .style = {options->title, options->log_scale}};
    bool ok = outputs_check_files(options, error) && shaping_apply(options, made, &shaped, error) &&
              check_formats(options, &shaped.shown, error) &&
              library_ok(clhist_histogram_totals(shaped.shown.histogram, &totals), error) &&
              (!needs_cells(options) || cells_read(&shaped.shown, &cells, error)) &&
              write_outputs(options, request, error);
    if (ok)
        shaping_warn(&shaped.shown);
    if (ok && !options->quiet && result_counts_rows(&shaped.shown)) {
        char text[RESULT_TEXT_SIZE];
        totals_describe(&totals, true, text);
        fprintf(stderr, "%s\n", text);
    }
    cells_free(&cells);
    shaping_free(&shaped);
    return ok;
}

bool outputs_write_one(const cli_options *options, const result *made, const char *path,
                       const char *title, failure *error) {
    cli_options single = *options;
    single.outputs = (text_list){&path, 1};
    single.format = NULL;
    single.title = title ? title : options->title;
    single.quiet = true;
    return outputs_write(&single, made, error);
}

bool outputs_write_summaries(const cli_options *options, const summary_list *summaries,
                             failure *error) {
    return write_outputs(options, (write_request){.summaries = summaries}, error);
}
