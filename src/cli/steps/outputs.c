#include "cli/steps/outputs.h"

#include "cli/options/per_axis.h"
#include "io/printable.h"
#include "io/saved/json.h"
#include "io/saved/npz.h"
#include "io/write/csv.h"
#include "io/write/file.h"
#include "plot/plot.h"

#include <errno.h>
#include <signal.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <unistd.h>

/* ---- Formats --------------------------------------------------------------------------------- */

/* Each writes to a stream, whose errors the caller checks. */
typedef struct write_request {
    const result_cells *cells;
    plot_style style;
    FILE *stream;
    const char *path;
} write_request;

static bool write_csv(const write_request *request, failure *error) {
    return csv_write(request->cells, ',', request->stream, error);
}

static bool write_tsv(const write_request *request, failure *error) {
    return csv_write(request->cells, '\t', request->stream, error);
}

static bool write_json(const write_request *request, failure *error) {
    bool ok = json_write(request->cells, request->stream, error);
    if (ok && ftello(request->stream) > JSON_MAX_SIZE)
        fprintf(stderr,
                "clhist: warning: show and merge cannot read JSON of over %d MiB; use .npz\n",
                JSON_MAX_MEBIBYTES);
    return ok;
}

static bool write_npz(const write_request *request, failure *error) {
    return npz_write(request->cells, request->stream, request->path, error);
}

static bool write_picture(const write_request *request, failure *error) {
    picture_format format = PICTURE_PNG;
    picture_format_of(request->path, &format);
    return picture_write(request->cells, &request->style, format, request->stream, error);
}

static bool write_chart(const write_request *request, failure *error) {
    return chart_write(request->cells, &request->style, request->stream, error);
}

typedef struct output_format {
    const char *extension;
    cli_format printed_as; /* FORMAT_AUTO if it is for files only */
    bool (*write)(const write_request *request, failure *error);
    /* These may be NULL. Each fails, saying why, if the format cannot be used. */
    bool (*available)(failure *error);
    bool (*check_options)(const clhist_histogram_options *options, failure *error);
} output_format;

static const output_format formats[] = {
    {".csv", FORMAT_CSV, write_csv},
    {".tsv", FORMAT_TSV, write_tsv},
    {".json", FORMAT_JSON, write_json, .check_options = json_check_options},
    {".npz", .write = write_npz, npz_available},
    {".png", .write = write_picture, picture_available},
    {".svg", .write = write_picture, picture_available},
    {".pdf", .write = write_picture, picture_available},
    {NULL, FORMAT_CHART, write_chart}};

static const output_format *format_of_file(const char *path) {
    for (const output_format *format = formats; format->extension; format++)
        if (path_has_extension(path, format->extension))
            return format;
    return NULL;
}

/* NULL if nothing is to be printed. */
static const output_format *format_of_stdout(const cli_options *options) {
    cli_format wanted = options->format;
    if (wanted == FORMAT_AUTO && options->outputs.count > 0)
        return NULL;
    if (wanted == FORMAT_AUTO)
        wanted = isatty(STDOUT_FILENO) ? FORMAT_CHART : FORMAT_CSV;
    const output_format *format = formats;
    while (format->printed_as != wanted)
        format++;
    return format;
}

/* ---- Checks ---------------------------------------------------------------------------------- */

bool outputs_check_files(const cli_options *options, failure *error) {
    for (size_t i = 0; i < options->outputs.count; i++) {
        const char *path = options->outputs.items[i];
        const output_format *format = format_of_file(path);
        if (!format)
            return fail_usage(error,
                              "-o %s: the name must end in .csv, .tsv, .json, .npz, .png, .svg or "
                              ".pdf; for standard output use --format",
                              path);
        if ((format->available && !format->available(error)) || !output_file_check(path, error))
            return false;
    }
    return true;
}

static bool check_format(const output_format *format, const clhist_histogram_options *binning,
                         failure *error) {
    return !format || !format->check_options || format->check_options(binning, error);
}

static bool check_formats(const cli_options *options, const result *shown, failure *error) {
    clhist_histogram_options binning = result_options(shown);
    bool ok = check_format(format_of_stdout(options), &binning, error);
    for (size_t i = 0; ok && i < options->outputs.count; i++)
        ok = check_format(format_of_file(options->outputs.items[i]), &binning, error);
    return ok;
}

/* Asks the library whether the cells can be read this way, on a histogram of one cell. */
static bool check_reading(const result *shown, failure *error) {
    if (!shown->density && !shown->cumulative)
        return true;
    clhist_histogram_options binning = result_options(shown);
    clhist_axis axes[CLHIST_MAX_RANK];
    for (uint32_t i = 0; i < binning.rank; i++)
        axes[i] = binning.axes[i].edges ? (clhist_axis){.bins = 1, .hi = 1} : binning.axes[i];
    binning.axes = axes;
    binning.flow = false;
    binning.method = NULL;
    result empty = {.density = shown->density, .cumulative = shown->cumulative};
    result_cells cells = {0};
    bool ok = library_ok(clhist_histogram_create(NULL, &binning, &empty.histogram), error) &&
              cells_read(&empty, &cells, error);
    cells_free(&cells);
    clhist_histogram_destroy(empty.histogram);
    return ok || fail(error, error->status, "%s: %s",
                      !shown->cumulative ? "--density"
                      : shown->density   ? "--density with --cumulative"
                                         : "--cumulative",
                      error->message);
}

/* ---- Projecting and rebinning ---------------------------------------------------------------- */

/* The result as it is to be shown, and the histograms that were made on the way. */
typedef struct shaped_result {
    result shown;
    clhist_histogram *projected, *rebinned;
} shaped_result;

static axis_names names_of(const result *shown) {
    return (axis_names){result_options(shown).rank, shown->names, shown->numbers};
}

static bool project(const cli_options *options, shaped_result *shaped, failure *error) {
    const result whole = shaped->shown;
    axis_names names = names_of(&whole);
    uint32_t axes[CLHIST_MAX_RANK], count = 0;
    if (!per_axis_select("--project", &options->project, &names, axes, &count, error) ||
        !result_project(&whole, axes, count, &shaped->shown, error))
        return false;
    shaped->projected = shaped->shown.histogram;
    return true;
}

static bool rebin(const cli_options *options, shaped_result *shaped, failure *error) {
    axis_names names = names_of(&shaped->shown);
    const clhist_axis *axes = result_options(&shaped->shown).axes;
    uint64_t factors[CLHIST_MAX_RANK];
    for (uint32_t axis = 0; axis < names.rank; axis++)
        factors[axis] = 1;
    if (!per_axis_counts("--rebin", &options->rebin, &names, factors, error))
        return false;
    for (uint32_t axis = 0; axis < names.rank; axis++)
        if (axes[axis].bins % factors[axis] != 0)
            return fail_usage(error, "--rebin: %llu does not divide the %llu bins of '%s'",
                              (unsigned long long)factors[axis],
                              (unsigned long long)axes[axis].bins, PRINTABLE(names.names[axis]));
    if (!library_ok(clhist_histogram_rebin(shaped->shown.histogram, factors, &shaped->rebinned),
                    error))
        return false;
    shaped->shown.histogram = shaped->rebinned;
    return true;
}

/* Free it afterwards, whether or not this succeeds. */
static bool shape(const cli_options *options, const result *made, shaped_result *shaped,
                  failure *error) {
    *shaped = (shaped_result){*made};
    shaped->shown.density |= options->density;
    shaped->shown.cumulative |= options->cumulative;
    return (options->project.count == 0 || project(options, shaped, error)) &&
           (options->rebin.count == 0 || rebin(options, shaped, error)) &&
           check_reading(&shaped->shown, error) && check_formats(options, &shaped->shown, error);
}

static void free_shaped(shaped_result *shaped) {
    clhist_histogram_destroy(shaped->projected);
    clhist_histogram_destroy(shaped->rebinned);
}

bool outputs_check(const cli_options *options, const result *made, failure *error) {
    shaped_result shaped;
    bool ok = shape(options, made, &shaped, error);
    free_shaped(&shaped);
    return ok;
}

/* ---- Writing --------------------------------------------------------------------------------- */

/* A reader that leaves early, as head does, has what it wanted. That must not cost the files. */
static bool print(const output_format *format, write_request request, failure *error) {
    struct sigaction earlier;
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &earlier);
    request.stream = stdout;
    bool ok = format->write(&request, error);
    if (ok && (fflush(stdout) != 0 || ferror(stdout))) {
        ok = errno == EPIPE || fail_errno(error, "cannot write standard output");
        __fpurge(stdout);
        clearerr(stdout);
    }
    sigaction(SIGPIPE, &earlier, NULL);
    return ok;
}

/* The files take their names last, so that any failure leaves the old ones. */
static bool write_outputs(const cli_options *options, const result_cells *cells, failure *error) {
    size_t count = options->outputs.count;
    output_file *files = calloc(count + 1, sizeof *files);
    if (!files)
        return fail_memory(error);
    write_request request = {cells, {options->title, options->log_scale}};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        request.path = options->outputs.items[i];
        ok = output_file_open(&files[i], request.path, error);
        request.stream = files[i].stream;
        ok = ok && format_of_file(request.path)->write(&request, error) &&
             output_file_finish(&files[i], error);
    }
    const output_format *printed = format_of_stdout(options);
    ok = ok && (!printed || print(printed, request, error)) &&
         output_file_commit(files, count, error);
    for (size_t i = 0; i < count; i++)
        output_file_release(&files[i]);
    free(files);
    return ok;
}

bool outputs_write(const cli_options *options, const result *made, failure *error) {
    shaped_result shaped = {0};
    result_cells cells = {0};
    bool ok = outputs_check_files(options, error) && shape(options, made, &shaped, error) &&
              cells_read(&shaped.shown, &cells, error) && write_outputs(options, &cells, error);
    if (ok && !options->quiet) {
        char totals[RESULT_TEXT_SIZE];
        totals_describe(&cells.totals, true, totals);
        fprintf(stderr, "%s\n", totals);
    }
    cells_free(&cells);
    free_shaped(&shaped);
    return ok;
}

bool outputs_write_one(const cli_options *options, const result *made, const char *path,
                       const char *title, failure *error) {
    cli_options single = *options;
    single.outputs = (text_list){&path, 1};
    single.format = FORMAT_AUTO;
    single.title = title ? title : options->title;
    single.quiet = true;
    return outputs_write(&single, made, error);
}
