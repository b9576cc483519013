#include "cli/steps/showing.h"

#include "io/printable.h"

static bool has_series(const result *shown) {
    return series_rank(shown) < shown->options.rank;
}

/* Whether the values depend on which series are read together. */
static bool mixes_series(const result *shown) {
    return has_series(shown) && result_read_flags(shown);
}

/* Whether the results' own cells do not say it all. */
static bool needs_series(const cli_options *options, result_list shown) {
    return shown.labels || options->ratio || (options->separately && mixes_series(shown.items));
}

bool showing_check(const cli_options *options, result_list shown, format_needs needs,
                   failure *error) {
    const result *first = shown.items;
    if (needs.saving && shown.count > 1)
        return fail_usage(error,
                          "an .npz or .json file holds one result, not %zu; "
                          "clhist merge adds several",
                          shown.count);
    if (needs.saving && options->separately && mixes_series(first))
        return fail_usage(error, "an .npz or .json file cannot keep --separately; save the result "
                                 "without it, and give it to clhist show");
    if (options->ratio && shown.count == 1 && !has_series(first))
        return fail_usage(error, "--ratio needs something to compare: --by, --variations, or "
                                 "several results in clhist show");
    uint32_t rank = series_rank(first), most = options->ratio ? 1 : 2;
    if (rank > most && (options->ratio || (needs.plot && needs_series(options, shown))))
        return fail_usage(error, "%s, not %u; --project or --slice leaves fewer",
                          options->ratio ? "--ratio compares groups or results of one axis"
                                         : "a plot compares groups or results of one or two axes",
                          rank);
    return true;
}

static bool shape_all(const cli_options *options, result_list made, showing *ready,
                      failure *error) {
    result *shown = arena_allocate(&ready->memory, made.count, sizeof *shown, error);
    ready->shaped = arena_allocate(&ready->memory, made.count, sizeof *ready->shaped, error);
    if (!shown || !ready->shaped)
        return false;
    ready->results = (result_list){shown, made.count, made.labels};
    for (size_t i = 0; i < made.count; i++) {
        if (!shaping_apply(options, &made.items[i], &ready->shaped[i], error)) {
            if (made.count > 1)
                failure_prefix(error, "%s: ", PRINTABLE(made.labels[i]));
            return false;
        }
        shown[i] = ready->shaped[i].shown;
    }
    return true;
}

bool showing_prepare(const cli_options *options, result_list made, format_needs needs,
                     showing *ready, write_request *request, failure *error) {
    *ready = (showing){0};
    if (!shape_all(options, made, ready, error) ||
        !showing_check(options, ready->results, needs, error))
        return false;
    const result *first = request->shown = ready->results.items;
    bool is_needed = needs.cells && needs_series(options, ready->results);
    bool is_offered = needs.plot && has_series(first) && series_rank(first) <= 2 &&
                      series_count(first) <= MAX_SERIES;
    comparison_request asked = {first, made.count, made.labels, options->separately,
                                options->ratio};
    if ((is_needed || is_offered) && !comparison_make(&asked, &ready->compared, error))
        return false;
    request->compared = ready->compared.count > 0 ? &ready->compared : NULL;
    if (!needs.cells || (is_needed && request->compared))
        return true;
    request->cells = &ready->cells;
    return cells_read(first, &ready->cells, error);
}

void showing_free(showing *ready) {
    comparison_free(&ready->compared);
    cells_free(&ready->cells);
    for (size_t i = 0; i < ready->results.count; i++)
        shaping_free(&ready->shaped[i]);
    arena_free(&ready->memory);
}

static void print_totals(const result *shown, const char *label, bool names_axes) {
    clhist_totals totals;
    if (!result_counts_rows(shown) ||
        clhist_histogram_totals(shown->histogram, &totals) != CLHIST_OK)
        return;
    if (label)
        fprintf(stderr, "%s: ", PRINTABLE(label));
    for (uint32_t axis = 0; names_axes && !label && axis < shown->options.rank; axis++)
        fprintf(stderr, "%s%s ", PRINTABLE(shown->names[axis]),
                axis + 1 < shown->options.rank ? "," : ":");
    char text[RESULT_TEXT_SIZE];
    totals_describe(&totals, true, text);
    fprintf(stderr, "%s%s%s\n", text, shown->sliced[0] ? "; " : "", shown->sliced);
}

void showing_report(const cli_options *options, const showing *ready, bool with_totals,
                    bool names_axes) {
    const result_list *shown = &ready->results;
    for (size_t i = 0; i < shown->count && !shaping_warn(&shown->items[i]); i++)
        continue;
    if (with_totals && !options->separately && mixes_series(shown->items) &&
        series_count(shown->items) > 1)
        fprintf(stderr, "clhist: note: %s; --separately takes each by itself\n",
                shown->items->cumulative ? "the running sums also go from one group to the next"
                                         : "all the groups share one total");
    for (size_t i = 0; with_totals && i < shown->count; i++)
        print_totals(&shown->items[i], shown->count > 1 ? shown->labels[i] : NULL, names_axes);
}
