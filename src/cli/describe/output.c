#include "cli/describe/output.h"

#include "cli/describe/picture.h"
#include "cli/describe/table.h"
#include "cli/steps/outputs.h"

#include <string.h>

static bool is_picture(const char *path) {
    return picture_format_of(path, &(picture_format){0});
}

bool description_is_drawn(const cli_options *options) {
    for (size_t i = 0; i < options->outputs.count; i++)
        if (is_picture(options->outputs.items[i]))
            return true;
    return false;
}

bool description_check_outputs(const cli_options *options, failure *error) {
    for (size_t i = 0; i < options->outputs.count; i++) {
        const char *path = options->outputs.items[i];
        const output_format *format = format_of_file(path);
        if (!is_picture(path) && !(format && format->write_summaries))
            return fail_usage(
                error, "-o %s: clhist describe writes .csv, .tsv, .json, .png, .svg and .pdf files",
                path);
    }
    return outputs_check_files(options, error);
}

static bool write_in_format(const output_format *format, const write_request *request,
                            failure *error) {
    const description *all = request->other;
    if (!format->write_summaries)
        return description_draw(all, &request->style, (picture_format)format->variant,
                                request->stream, error);
    if (strcmp(format->name, "chart") == 0)
        description_write_table(all, request->stream);
    else if (strcmp(format->name, "json") == 0)
        description_write_json(all, request->stream);
    else
        description_write_csv(all, (char)format->variant, request->stream);
    return true;
}

bool description_write(const cli_options *options, const description *all, failure *error) {
    return outputs_write_other(options, all, write_in_format, error);
}
