#include "cli/options/formats.h"

#include "cli/options/arguments.h"
#include "cli/options/saved.h"
#include "io/write/csv.h"

#include <string.h>
#include <strings.h>

static bool write_csv(const output_format *format, const write_request *request, failure *error) {
    if (!request->cells)
        return csv_write_comparison(request->compared, (char)format->variant, request->stream,
                                    error);
    return csv_write(request->cells, (char)format->variant, request->stream, error);
}

static void write_csv_summaries(const output_format *format, const write_request *request) {
    summaries_write_csv(request->summaries, (char)format->variant, request->stream);
}

static bool write_saved(const output_format *format, const write_request *request, failure *error) {
    clhist_io_format saved = (clhist_io_format)format->variant;
    bool ok = saved_ok(clhist_io_write(request->shown->histogram, result_read_flags(request->shown),
                                       saved, request->stream, request->path),
                       error);
    if (ok && saved == CLHIST_IO_JSON && ftello(request->stream) > CLHIST_IO_MAX_JSON_BYTES)
        fprintf(stderr,
                "clhist: warning: show and merge cannot read JSON of over %d MiB; use .npz\n",
                CLHIST_IO_MAX_JSON_BYTES >> 20);
    return ok;
}

static bool check_saved(const output_format *format, const result *shown, failure *error) {
    return saved_ok(
        clhist_io_check(shown ? shown->histogram : NULL, (clhist_io_format)format->variant), error);
}

static void write_json_summaries(const output_format *format, const write_request *request) {
    (void)format;
    summaries_write_json(request->summaries, request->stream);
}

static bool write_picture(const output_format *format, const write_request *request,
                          failure *error) {
    if (request->compared && (!request->cells || picture_suits_series(request->shown)))
        return picture_compare(request->compared, &request->style, (picture_format)format->variant,
                               request->stream, error);
    return picture_write(request->cells, &request->style, (picture_format)format->variant,
                         request->stream, error);
}

static bool check_picture(const output_format *format, const result *shown, failure *error) {
    (void)format, (void)shown;
    return picture_available(error);
}

static bool write_chart(const output_format *format, const write_request *request, failure *error) {
    (void)format;
    if (request->compared && (!request->cells || chart_suits_series(request->shown)))
        return chart_compare(request->compared, &request->style, request->stream, error);
    return chart_write(request->cells, &request->style, request->stream, error);
}

static void write_aligned_summaries(const output_format *format, const write_request *request) {
    (void)format;
    summaries_write_aligned(request->summaries, request->stream);
}

/* clang-format off */
static const output_format formats[] = {
    /*       files  stdout */
    {"csv",   true,  true,  FORMAT_TABLE, ',',            write_csv,     write_csv_summaries},
    {"tsv",   true,  true,  FORMAT_TABLE, '\t',           write_csv,     write_csv_summaries},
    {"json",  true,  true,  FORMAT_SAVED, CLHIST_IO_JSON, write_saved,   write_json_summaries, check_saved},
    {"npz",   true,  false, FORMAT_SAVED, CLHIST_IO_NPZ,  write_saved,   NULL,                 check_saved},
    {"png",   true,  false, FORMAT_PLOT,  PICTURE_PNG,    write_picture, NULL,                 check_picture},
    {"svg",   true,  false, FORMAT_PLOT,  PICTURE_SVG,    write_picture, NULL,                 check_picture},
    {"pdf",   true,  false, FORMAT_PLOT,  PICTURE_PDF,    write_picture, NULL,                 check_picture},
    {"chart", false, true,  FORMAT_PLOT,  0,              write_chart,   write_aligned_summaries},
    {NULL}};
/* clang-format on */

const output_format *format_named(const char *name) {
    for (const output_format *format = formats; format->name; format++)
        if (strcasecmp(name, format->name) == 0)
            return format;
    return NULL;
}

const output_format *format_of_file(const char *path) {
    const char *dot = strrchr(path, '.');
    const output_format *format = dot ? format_named(dot + 1) : NULL;
    return format && format->is_for_files ? format : NULL;
}

const char *format_choice(uint32_t index) {
    const output_format *format = formats;
    while (format->name && !(format->is_for_stdout && index-- == 0))
        format++;
    return format->name;
}

const char *format_extensions(bool for_summaries, const char *conjunction, char *text,
                              size_t capacity) {
    const char *last = NULL;
    text[0] = '\0';
    for (const output_format *format = formats; format->name; format++) {
        if (!format->is_for_files || (for_summaries && !format->write_summaries))
            continue;
        if (last)
            text_append(text, capacity, "%s.%s", text[0] ? ", " : "", last);
        last = format->name;
    }
    text_append(text, capacity, " %s .%s", conjunction, last ? last : "");
    return text;
}
