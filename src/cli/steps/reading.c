#include "cli/steps/reading.h"

#include "cli/options/arguments.h"
#include "cli/options/remedies.h"
#include "io/read/definitions.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool list_absent_marks(const text_list *typed, typed_names *marks, failure *error) {
    for (size_t i = 0; i < typed->count; i++) {
        span rest = span_of(typed->items[i]);
        for (span item; span_next(&rest, ',', &item);)
            if (!names_add(marks, (typed_name){item.text, item.length}, error))
                return false;
    }
    return true;
}

bool reading_options(reading *self, const cli_options *options, read_options *wanted,
                     failure *error) {
    if (!list_absent_marks(&options->absent_marks, &self->absent_marks, error))
        return false;
    header_choice header = options->header ? HEADER_PRESENT : HEADER_DETECT;
    *wanted = (read_options){.text = {.delimiter = options->delimiter,
                                      .decimal = options->decimal,
                                      .header = options->no_header ? HEADER_ABSENT : header,
                                      .skip_lines = options->skip_lines,
                                      .skip_bad_rows = options->skip_bad_rows,
                                      .encoding = options->encoding},
                             .arrays = {.raw_type = (clhist_type)options->raw_type,
                                        .raw_dims = (uint32_t)options->dims,
                                        .flatten = options->flatten,
                                        .dataset = options->dataset,
                                        .stored_values = options->stored_values},
                             .absent_marks = self->absent_marks,
                             .lists_strays = options->command == COMMAND_DESCRIBE,
                             .threads = (uint32_t)options->threads,
                             .text_columns = options->text_columns.items,
                             .text_column_count = options->text_columns.count,
                             .time_formats = options->time_formats.items,
                             .time_format_count = options->time_formats.count,
                             .definitions = options->definitions.items,
                             .definition_count = options->definitions.count};
    return true;
}

static input_options input_options_of(const path_list *paths, const cli_options *options,
                                      const team *members) {
    file_list files = {(const char *const *)paths->paths, paths->count};
    if (members) {
        files.share_index = members->rank;
        files.share_count = members->size;
    }
    return (input_options){files, .progress = !options->quiet && files.share_index == 0};
}

static query_options query_options_of(const cli_options *options) {
    return (query_options){.columns = options->columns.items,
                           .column_count = options->columns.count,
                           .any_columns = options->command == COMMAND_STATS ||
                                          options->command == COMMAND_DESCRIBE,
                           .any_contents = options->command == COMMAND_DESCRIBE,
                           .weight_column = options->weight_column,
                           .value_column = options->value_column,
                           .cuts = options->cuts.items,
                           .cut_count = options->cuts.count,
                           .counts_distinct = options->unique,
                           .group_column = options->group_column,
                           .variations = options->variations.items,
                           .variation_count = options->variations.count};
}

bool reading_start(reading *self, const cli_options *options, const size_t *default_columns,
                   size_t default_count, failure *error) {
    self->queries = calloc(self->query_count, sizeof(query *));
    if (!self->queries)
        return fail_memory(error);
    for (size_t i = 0; options; options = options->next, i++) {
        query_options wanted = query_options_of(options);
        wanted.default_columns = default_columns;
        wanted.default_count = default_count;
        if (self->expected)
            wanted.expected = self->expected[i];
        if (query_create(&wanted, input_selection(self->in), &self->queries[i], error))
            continue;
        if (self->query_count > 1)
            remedies_add(error); /* some go before the message */
        return options_blame(options, error);
    }
    return input_start(self->in, error);
}

bool reading_open_files(reading *self, const cli_options *options, const team *members,
                        failure *error) {
    for (size_t i = 0; i < options->files.count; i++)
        if (!path_list_add(&self->files, options->files.items[i], error))
            return false;
    input_options files = input_options_of(&self->files, options, members);
    if (!reading_options(self, options, &files.read, error) ||
        !definitions_list_names(&files.read, &self->names, error))
        return false;
    for (const cli_options *each = options; each; each = each->next, self->query_count++) {
        query_options wanted = query_options_of(each);
        if (!roles_list_names(&wanted, &self->names, error))
            return false;
    }
    files.read.text.expected_names = self->names;
    return input_open(&files, &self->in, error);
}

bool reading_open(reading *self, const cli_options *options, const team *members, failure *error) {
    return reading_open_files(self, options, members, error) &&
           reading_start(self, options, NULL, 0, error);
}

void reading_close(reading *self) {
    for (size_t i = 0; self->queries && i < self->query_count; i++)
        query_destroy(self->queries[i]);
    free(self->queries);
    input_close(self->in);
    path_list_free(&self->files);
    free(self->names.memory.data);
    free(self->absent_marks.memory.data);
}

static void print_report(const char *kind, failure *report) {
    remedies_add(report);
    fprintf(stderr, "clhist: %s: %s\n", kind, report->message);
}

void reading_print_skipped(const reading *self) {
    input_report(self->in, print_report);
}

static void keep_greater(void *into, const void *later) {
    size_t *most = into, other = *(const size_t *)later;
    *most = other > *most ? other : *most;
}

bool reading_warn_of_cuts(const reading *self, const cli_options *options, const team *members,
                          failure *error) {
    for (size_t i = 0; options && self->queries; options = options->next, i++) {
        if (options->quiet || options->cuts.count == 0)
            continue;
        size_t reached = query_cuts_reached(self->queries[i]);
        if (members &&
            !members->combine(members->state, &reached, 1, sizeof reached, keep_greater, error))
            return false;
        failure warning;
        if (!team_writes(members) || !query_describe_no_rows(self->queries[i], reached, &warning))
            continue;
        remedies_add(&warning);
        options_blame(options, &warning);
        print_report("warning", &warning);
    }
    return true;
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
    for (; options; options = options->next)
        for (size_t i = 0; i < options->outputs.count; i++)
            if (is_input(&options->files, options->outputs.items[i]))
                return fail_usage(error, "-o %s would replace the input; choose another name",
                                  options->outputs.items[i]);
    return true;
}
