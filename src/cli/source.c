#include "cli/source.h"

#include <inttypes.h>
#include <stdio.h>

input_options source_options(const cli_options *options) {
    input_header header = options->header ? INPUT_HEADER_PRESENT : INPUT_HEADER_DETECT;
    return (input_options){.paths = options->files.items,
                           .path_count = options->files.count,
                           .columns = options->columns.items,
                           .column_count = options->columns.count,
                           .any_columns = options->command == COMMAND_STATS,
                           .weight_column = options->weight_column,
                           .value_column = options->value_column,
                           .cuts = options->cuts.items,
                           .cut_count = options->cuts.count,
                           .raw_type = (clhist_type)options->raw_type,
                           .raw_dims = (uint32_t)options->dims,
                           .flatten = options->flatten,
                           .dataset = options->dataset,
                           .delimiter = options->delimiter,
                           .decimal = options->decimal,
                           .header = options->no_header ? INPUT_HEADER_ABSENT : header,
                           .skip_lines = options->skip_lines,
                           .skip_bad_rows = options->skip_bad_rows,
                           .threads = (uint32_t)options->threads,
                           .progress = !options->quiet};
}

void source_print_skipped(const input *in) {
    const char *first;
    uint64_t count = input_bad_rows(in, &first);
    if (count > 0)
        fprintf(stderr, "clhist: warning: skipped %" PRIu64 " bad %s %s\n", count,
                count == 1 ? "row:" : "rows; the first:", first);
}
