/* Parses a command line and every option's value, without reading input or running anything.
 *
 * Each line of the input is a word. A line whose first byte is above 127 stands for the option of
 * that number, with the rest as its value, so that the fuzzer need not find the options' names. */
#include "cli/options/parse.h"
#include "cli/options/table.h"
#include "cli/selftest/bench/sweep.h"
#include "cli/steps/binning.h"
#include "cli/steps/creation.h"
#include "io/printable.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WORDS = 64,
    MAX_CASES = 1000,
    MAX_MADE_BINS = 1000
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition) {
    if (!condition)
        abort();
}

/* Whatever was typed, a refusal is wrong usage, in a message that is safe to print. */
static bool passes(bool ok, const failure *error) {
    if (ok)
        return true;
    require(error->status == STATUS_USAGE && error->message[0]);
    char shown[sizeof error->message];
    require(strcmp(text_printable_message(shown, sizeof shown, error->message), error->message) ==
            0);
    return false;
}

static char *make_word(const char *line) {
    size_t count = 0;
    while (option_table[count].name)
        count++;
    unsigned first = (unsigned char)line[0];
    if (first < 128 || first - 128 >= count)
        return strdup(line);
    const option_entry *option = &option_table[first - 128];
    char *word;
    require(asprintf(&word, "--%s%s%s", option->name, option->argument ? "=" : "",
                     option->argument ? line + 1 : "") > 0);
    return word;
}

static void make_histogram(binning *grid, const cli_options *options) {
    clhist_range ranges[CLHIST_MAX_RANK];
    for (uint32_t axis = 0; axis < grid->named.rank; axis++)
        ranges[axis] = (clhist_range){.count = 9, .lo = -3, .hi = 40, .positive_lo = 0.5};
    failure error;
    if (!passes(binning_fit(grid, ranges, &error), &error))
        return;
    for (const clhist_axis *axis = grid->axes; axis < grid->axes + grid->named.rank; axis++) {
        require(!isnan(axis->lo) && !isnan(axis->hi));
        if (axis->bins > MAX_MADE_BINS ||
            (axis->kind == CLHIST_AXIS_INTEGER && axis->hi - axis->lo > MAX_MADE_BINS))
            return;
    }
    clhist_histogram_options wanted = binning_options(grid, options);
    wanted.sparse = true;
    wanted.method = NULL;
    result made = {0};
    memcpy(made.names, grid->named.names, grid->named.rank * sizeof *made.names);
    passes(creation_make(options, NULL, &wanted, &made, &error), &error);
    clhist_histogram_destroy(made.histogram);
}

static void read_axes(const cli_options *options, uint32_t rank) {
    static const char *const names[] = {"x", " X", "a=1,b"};
    static const size_t numbers[] = {2, 0, 1};
    axis_names named = {rank, names, numbers};
    uint32_t selected[CLHIST_MAX_RANK], count;
    uint64_t factors[CLHIST_MAX_RANK];
    failure error;
    if (passes(per_axis_select("--project", &options->project, &named, selected, &count, &error),
               &error))
        require(count <= rank);
    passes(per_axis_counts("--rebin", &options->rebin, &named, factors, &error), &error);

    bool needs_input = options->like || options->group_column || options->variations.count > 0;
    for (size_t i = 0; i < options->edges.count; i++)
        needs_input |= strchr(options->edges.items[i], '@') != NULL;
    binning grid = {0};
    if (!needs_input && passes(binning_read(&grid, options, named, &error), &error))
        make_histogram(&grid, options);
    binning_free(&grid);
}

static void walk_sweep(const cli_options *options) {
    static sweep plan;
    failure error;
    if (!passes(sweep_read(options, &plan, &error), &error))
        return;
    bench_case next = {0};
    int count = 0;
    for (; count < MAX_CASES && sweep_next(&plan, &next); count++)
        require(next.value[VARY_DIMS] >= 1 && next.value[VARY_DIMS] <= CLHIST_MAX_RANK &&
                next.value[VARY_ROWS] >= 1 && clhist_type_size((clhist_type)next.value[VARY_TYPE]));
    require(count > 0);
}

static void parse_words(int argc, char **argv, size_t variant) {
    cli_options options;
    failure error;
    uint32_t axes;
    if (passes(options_parse(argc, argv, variant % 2, &options, &error), &error)) {
        if (options.command == COMMAND_BENCH)
            walk_sweep(&options);
        else
            read_axes(&options, 1 + variant % 3);
        if (options.reduced_axes)
            passes(parse_axis_set("--axis", span_of(options.reduced_axes), variant % 33, &axes,
                                  &error),
                   &error);
    }
    options_free(&options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size), *rest = text;
    char *argv[MAX_WORDS] = {"clhist"};
    int argc = 1;
    for (; rest && argc < MAX_WORDS; argc++) {
        argv[argc] = make_word(strsep(&rest, "\n"));
        require(argv[argc] != NULL);
    }
    parse_words(argc, argv, size);
    while (argc > 1)
        free(argv[--argc]);
    free(text);
    return 0;
}
