#include "cli/commands/commands.h"

#include "cli/options/arguments.h"
#include "cli/options/percentiles.h"
#include "cli/options/saved.h"
#include "cli/steps/outputs.h"

#include <string.h>

/* The saved results, and what each is called. */
typedef struct shelf {
    result *results;
    const char **labels;
    size_t count;
    arena memory;
} shelf;

static bool set_label(shelf *saved, size_t index, span text, failure *error) {
    char *copy = arena_allocate(&saved->memory, text.length + 1, 1, error);
    saved->labels[index] = copy ? memcpy(copy, text.text, text.length) : NULL;
    return copy != NULL;
}

/* The file's name without its folders and extension. */
static span stem_of(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return (span){name, dot && dot > name ? (size_t)(dot - name) : strlen(name)};
}

static bool label_by_files(const text_list *files, shelf *saved, failure *error) {
    for (size_t i = 0; i < files->count; i++)
        if (!set_label(saved, i, stem_of(files->items[i]), error))
            return false;
    for (size_t i = 0; i < files->count; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(saved->labels[earlier], saved->labels[i]) == 0) {
                saved->labels = files->items;
                return true;
            }
    return true;
}

/* With one --label for each result, commas belong to the labels. */
static bool read_labels(const cli_options *options, shelf *saved, failure *error) {
    const text_list *given = &options->labels;
    if (given->count == 0)
        return label_by_files(&options->files, saved, error);
    if (given->count == saved->count) {
        saved->labels = given->items;
        return true;
    }
    size_t count = 0;
    for (size_t i = 0; i < given->count; i++)
        for (span rest = span_of(given->items[i]), item; span_next(&rest, ',', &item); count++)
            if (count < saved->count && !set_label(saved, count, item, error))
                return false;
    return count == saved->count ||
           fail_usage(error, "--label: give one for each result, so %zu, not %zu", saved->count,
                      count);
}

static bool load_all(const cli_options *options, shelf *saved, failure *error) {
    size_t count = options->files.count;
    if (count > MAX_SERIES)
        return fail_usage(error, "show takes at most %d results, not %zu", MAX_SERIES, count);
    saved->results = arena_allocate(&saved->memory, count, sizeof *saved->results, error);
    saved->labels = (const char **)arena_allocate(&saved->memory, count, sizeof(char *), error);
    if (!saved->results || !saved->labels)
        return false;
    saved->count = count;
    bool ok = read_labels(options, saved, error) && outputs_check_files(options, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = saved_load(options->files.items[i], &saved->results[i], error);
    return ok;
}

static bool estimate(const result *shown, const percentile_list *wanted, clhist_quantile *estimates,
                     failure *error) {
    double values[MAX_PERCENTILES];
    if (!library_ok(clhist_histogram_estimate_quantiles(shown->histogram, wanted->fractions,
                                                        wanted->count, values),
                    error))
        return false;
    for (uint32_t i = 0; i < wanted->count; i++)
        estimates[i] = (clhist_quantile){values[i]};
    return true;
}

/* A row for each result, which goes by its label or else by its axis. */
static bool write_estimates(const cli_options *options, result_list made,
                            const percentile_list *wanted, failure *error) {
    showing ready;
    bool ok = showing_prepare(options, made, (format_needs){0}, &ready, &(write_request){0}, error);
    clhist_quantile *estimates =
        ok ? arena_allocate(&ready.memory, made.count * wanted->count, sizeof *estimates, error)
           : NULL;
    ok = estimates != NULL;
    for (size_t i = 0; ok && i < made.count; i++)
        ok = estimate(&ready.results.items[i], wanted, estimates + i * wanted->count, error);
    ok = ok && outputs_write_summaries(
                   options,
                   &(summary_list){.count = made.count,
                                   .names = made.labels ? made.labels : ready.results.items->names,
                                   .percentile_count = wanted->count,
                                   .percentiles = wanted->percentiles,
                                   .quantiles = estimates},
                   error);
    showing_free(&ready);
    return ok;
}

bool show_run(const cli_options *options, failure *error) {
    if (options->files.count == 0)
        return merge_run(options, error);
    percentile_list wanted = {0};
    shelf saved = {0};
    bool ok = (options->percentiles.count == 0 || percentiles_read(options, &wanted, error)) &&
              load_all(options, &saved, error);
    result_list made = {saved.results, saved.count,
                        saved.count > 1 || options->labels.count > 0 ? saved.labels : NULL};
    ok = ok && (wanted.count > 0 ? write_estimates(options, made, &wanted, error)
                                 : outputs_write_several(options, made, error));
    for (size_t i = 0; i < saved.count; i++)
        clhist_histogram_destroy(saved.results[i].histogram);
    arena_free(&saved.memory);
    return ok;
}
