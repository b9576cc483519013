#include "cli/steps/reading.h"

#include "io/printable.h"
#include "io/result/result.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

input_options reading_options(const cli_options *options) {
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

static bool is_input(const text_list *files, const char *path) {
    struct stat written, read;
    if (stat(path, &written) != 0 || !S_ISREG(written.st_mode))
        return false;
    for (size_t i = 0; i < files->count; i++) {
        const char *file = files->items[i];
        int found = strcmp(file, "-") == 0 ? fstat(STDIN_FILENO, &read) : stat(file, &read);
        if (found == 0 && read.st_dev == written.st_dev && read.st_ino == written.st_ino)
            return true;
    }
    return false;
}

bool reading_check_outputs(const cli_options *options, failure *error) {
    for (size_t i = 0; i < options->outputs.count; i++)
        if (is_input(&options->files, options->outputs.items[i]))
            return fail_usage(error, "-o %s would replace the input; choose another name",
                              options->outputs.items[i]);
    return true;
}

void reading_print_skipped(const input *in) {
    const char *first;
    char path[RESULT_TEXT_SIZE];
    size_t empty = input_empty_files(in, &first);
    if (empty > 0)
        text_printable(path, sizeof path, strcmp(first, "-") == 0 ? "standard input" : first);
    if (empty == 1)
        fprintf(stderr, "clhist: warning: %s is empty\n", path);
    else if (empty > 1)
        fprintf(stderr, "clhist: warning: %zu files are empty; the first is %s\n", empty, path);
    uint64_t count = input_bad_rows(in, &first);
    if (count > 0)
        fprintf(stderr, "clhist: warning: skipped %" PRIu64 " bad %s %s\n", count,
                count == 1 ? "row:" : "rows; the first:", first);
}
