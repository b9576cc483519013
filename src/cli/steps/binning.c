#include "cli/steps/binning.h"

#include "cli/options/percentiles.h"
#include "cli/steps/memory.h"
#include "cli/steps/typed_axes.h"
#include "io/printable.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t default_bins(uint32_t rank) {
    if (rank <= 2)
        return 64;
    return rank == 3 ? 16 : 8;
}

static bool read_bins(span text, clhist_axis *axis, axis_rule *rule, failure *error) {
    rule->is_round = span_is(text, "auto");
    if (rule->is_round)
        return true;
    if (span_is(text, "int")) {
        axis->kind = CLHIST_AXIS_INTEGER;
        return true;
    }
    return parse_count("--bins", text, 1, CLHIST_MAX_BINS, &axis->bins, error) ||
           fail_usage(error, "%s, nor the word int or auto", error->message);
}

static bool read_limit(span text, double *limit, axis_rule *rule, int side, failure *error) {
    if (text.length == 0 || span_is(text, "auto"))
        return true;
    rule->is_percentile[side] = text.text[text.length - 1] == '%';
    if (rule->is_percentile[side])
        return parse_percentile("--range", text, &rule->percentiles[side], error);
    if (!parse_real("--range", text, limit, error))
        return false;
    return isfinite(*limit) ||
           fail_usage(error, "--range: a limit must be finite; use auto, --flow or --edges");
}

static bool read_range(span text, clhist_axis *axis, axis_rule *rule, failure *error) {
    if (span_is(text, "auto"))
        return true;
    span rest = text, lo, hi;
    if (!span_next(&rest, ':', &lo) || !span_next(&rest, ':', &hi) || rest.text)
        return fail_usage(error, "--range: '%.*s' is not LO:HI or auto", SPAN_SHOWN(text));
    if (!read_limit(lo, &axis->lo, rule, 0, error) || !read_limit(hi, &axis->hi, rule, 1, error))
        return false;
    bool percentiles_fall = rule->is_percentile[1] && rule->percentiles[0] > rule->percentiles[1];
    return !(axis->lo > axis->hi || percentiles_fall) ||
           fail_usage(error, "--range: in '%.*s' LO is above HI", SPAN_SHOWN(text));
}

static bool read_width(span text, clhist_axis *axis, axis_rule *rule, failure *error) {
    axis->kind = CLHIST_AXIS_REGULAR;
    rule->is_round = false;
    return parse_real("--bin-width", text, &rule->width, error) &&
           ((rule->width > 0 && isfinite(rule->width)) ||
            fail_usage(error, "--bin-width: '%.*s' is not a finite width above zero",
                       SPAN_SHOWN(text)));
}

/* NULL for generated data, and for the axis of the variations. */
static const selected_column *column_of(const binning *grid, uint32_t axis) {
    return grid->asked && axis < grid->end ? query_coordinate(grid->asked, axis) : NULL;
}

static column_content content_of(const binning *grid, uint32_t axis) {
    return column_of(grid, axis) ? column_of(grid, axis)->as.content : COLUMN_NUMBERS;
}

static void make_category_axis(binning *grid, uint32_t axis, clhist_label_type type) {
    grid->axes[axis] = (clhist_axis){.kind = CLHIST_AXIS_CATEGORY};
    grid->described[axis].category = (clhist_category_axis){.labels.type = type, .grows = true};
}

static bool make_variation_axis(binning *grid, failure *error) {
    size_t count = query_variation_count(grid->asked);
    if (!(grid->variations = calloc(count, sizeof *grid->variations)))
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        grid->variations[i] = query_variation(grid->asked, i)->name;
    grid->axes[grid->end] = (clhist_axis){.kind = CLHIST_AXIS_CATEGORY};
    grid->described[grid->end].flow = CLHIST_FLOW_OFF;
    grid->described[grid->end].category.labels =
        (clhist_labels){CLHIST_LABELS_TEXT, count, grid->variations};
    return true;
}

static axis_names shaped_axes(const binning *grid) {
    const axis_names *all = &grid->named;
    return (axis_names){grid->end - grid->first, all->names + grid->first,
                        all->numbers ? all->numbers + grid->first : NULL};
}

/* Beside other axes, one of text ignores what is given for all. */
static bool read_typed_axis(binning *grid, uint32_t axis, span bins, axis_words given,
                            failure *error) {
    const char *name = PRINTABLE(grid->named.names[axis]);
    if (content_of(grid, axis) == COLUMN_TEXT) {
        make_category_axis(grid, axis, CLHIST_LABELS_TEXT);
        return shaped_axes(grid).rank > 1 ||
               !(bins.text || given.range.text || given.edges.text || given.width.text) ||
               fail_usage(error,
                          "'%s' holds text, and each has a bin of its own, so %s does not apply",
                          name,
                          bins.text          ? "--bins"
                          : given.width.text ? "--bin-width"
                          : given.range.text ? "--range"
                                             : "--edges");
    }
    clhist_axis_options *described = &grid->described[axis];
    described->axis = grid->axes[axis];
    if (bins.text && !span_is(bins, "auto") &&
        !parse_count("--bins", bins, 1, CLHIST_MAX_BINS, &described->axis.bins, error))
        return fail_usage(error, "%s, and '%s' holds %s", error->message, name,
                          content_name(content_of(grid, axis)));
    bool ok = time_axis_read(&column_of(grid, axis)->as, given, described, &grid->rules[axis],
                             &grid->time_edges[axis], error);
    grid->axes[axis] = described->axis;
    return ok;
}

static bool read_log_bins(binning *grid, const cli_options *options, failure *error) {
    uint32_t selected[CLHIST_MAX_RANK], count;
    axis_names shaped = shaped_axes(grid);
    if (!per_axis_select("--log-bins", &options->log_bins, &shaped, selected, &count, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        selected[i] += grid->first;
        clhist_axis *axis = &grid->axes[selected[i]];
        const char *name = PRINTABLE(grid->named.names[selected[i]]);
        if (axis->kind == CLHIST_AXIS_EDGES)
            continue;
        if (content_of(grid, selected[i]) != COLUMN_NUMBERS)
            return fail_usage(error, "--log-bins: '%s' holds %s, not numbers", name,
                              content_name(content_of(grid, selected[i])));
        if (axis->kind == CLHIST_AXIS_INTEGER)
            return fail_usage(error, "'%s' cannot have both --bins int and --log-bins", name);
        if (grid->rules[selected[i]].is_round || grid->rules[selected[i]].width > 0)
            return fail_usage(error, "'%s' cannot have both %s and --log-bins", name,
                              grid->rules[selected[i]].is_round ? "--bins auto" : "--bin-width");
        if (axis->lo <= 0 || axis->hi <= 0)
            return fail_usage(error, "--log-bins: the --range of '%s' must be above zero", name);
        axis->kind = CLHIST_AXIS_LOG;
    }
    return true;
}

static bool read_axis(binning *grid, uint32_t index, span bins, axis_words given, failure *error) {
    clhist_axis *axis = &grid->axes[index];
    *axis = (clhist_axis){.bins = default_bins(shaped_axes(grid).rank), .lo = NAN, .hi = NAN};
    if (content_of(grid, index) != COLUMN_NUMBERS)
        return read_typed_axis(grid, index, bins, given, error);
    axis_rule *rule = &grid->rules[index];
    edge_list *listed = &grid->given[index];
    *rule = (axis_rule){.is_default = !bins.text && !given.width.text};
    if ((bins.text && !read_bins(bins, axis, rule, error)) ||
        (given.width.text && !read_width(given.width, axis, rule, error)) ||
        (given.range.text && !read_range(given.range, axis, rule, error)) ||
        (given.edges.text && !edges_read(given.edges, listed, error)))
        return false;
    if (given.edges.text) {
        *axis = (clhist_axis){CLHIST_AXIS_EDGES, listed->count - 1, .edges = listed->edges};
        *rule = (axis_rule){0};
    }
    return grid->asked || !(rule->is_round || rule->is_percentile[0] || rule->is_percentile[1]) ||
           fail_usage(error, "--bins auto and percentile limits need a file to read");
}

/* For a failure to read an axis, whose column the user may take for one of times. */
static bool advise_on_times(const binning *grid, uint32_t axis, axis_words given, failure *error) {
    const selected_column *column = column_of(grid, axis);
    if (!column || column->is_defined || column->as.tick ||
        axis_words_reading(given).content != COLUMN_TIMES)
        return false;
    if (column->as.content == COLUMN_TEXT)
        return fail_usage(error, "%s; if it holds times, give --time-format iso or their format",
                          error->message);
    return fail_because(error, STATUS_USAGE, CAUSE_MAY_BE_TIMES, column->name,
                        "%s, and '%s' holds numbers, not times", error->message, column->name);
}

static bool read_axes(binning *grid, const cli_options *options, failure *error) {
    axis_names shaped = shaped_axes(grid);
    span bins[CLHIST_MAX_RANK];
    axis_words words[CLHIST_MAX_RANK];
    if (!per_axis_values("--bins", &options->bins, &shaped, true, bins, error) ||
        !axis_words_read(options, &shaped, words, error))
        return false;
    for (uint32_t i = 0; i < shaped.rank; i++)
        if (!read_axis(grid, grid->first + i, bins[i], words[i], error))
            return advise_on_times(grid, grid->first + i, words[i], error);
    bool ok = read_log_bins(grid, options, error);
    for (uint32_t i = 0; ok && i < grid->end; i++)
        if (grid->rules[i].width > 0 && !binning_is_automatic(grid, i))
            ok = binning_fit_width(grid, i, &(clhist_range){0}, error);
    return ok;
}

/* Columns may be named otherwise than the saved axes, but must not have traded places. */
static bool check_saved_order(const binning *grid, const cli_options *options, failure *error) {
    const char *const *saved = grid->like.names, *const *names = grid->named.names;
    for (uint32_t axis = 0; axis < grid->named.rank; axis++)
        for (uint32_t other = 0; other < grid->named.rank; other++)
            if (strcmp(names[axis], saved[axis]) != 0 && strcmp(names[axis], saved[other]) == 0)
                return fail_usage(error,
                                  "--like: '%s' is axis %u in %s, but axis %u here; give --columns "
                                  "in the saved order",
                                  PRINTABLE(names[axis]), other + 1, options->like, axis + 1);
    return true;
}

static bool copy_saved_axes(binning *grid, const cli_options *options, failure *error) {
    clhist_histogram_options saved = grid->like.options;
    if (saved.rank != grid->named.rank)
        return fail_usage(error, "--like: %s has %u %s, not %u; %s", options->like, saved.rank,
                          saved.rank == 1 ? "axis" : "axes", grid->named.rank,
                          options->command == COMMAND_FILE ? "choose the columns with --columns"
                                                           : "change --dims");
    memcpy(grid->axes, saved.axes, grid->end * sizeof *saved.axes);
    if (!check_saved_order(grid, options, error))
        return false;
    for (uint32_t i = 0; i < grid->end; i++) {
        clhist_axis_options *described = &grid->described[i];
        if (!library_ok(clhist_histogram_describe_axis(grid->like.histogram, i, described),
                        error) ||
            !axis_check_content(described, content_of(grid, i), grid->named.names[i], error))
            return false;
        described->name = grid->named.names[i];
        described->label = grid->labels[i];
        if (options->flow)
            described->flow = CLHIST_FLOW_DEFAULT;
    }
    return true;
}

bool binning_load(binning *grid, const cli_options *options, failure *error) {
    return !options->like || saved_load(options->like, &grid->like, error);
}

static bool make_distinct_axis(binning *grid, failure *error) {
    uint32_t axis = grid->first, count = shaped_axes(grid).rank;
    grid->axes[axis] = (clhist_axis){.kind = CLHIST_AXIS_DISTINCT};
    if (grid->named.rank > count || content_of(grid, axis) != COLUMN_NUMBERS)
        make_category_axis(grid, axis, query_label_type(grid->asked, axis));
    return count == 1 ||
           fail_usage(error,
                      "--unique takes one column, not %u; --sparse --bins int counts combinations "
                      "of whole numbers",
                      count);
}

bool binning_read(binning *grid, const cli_options *options, axis_names named, failure *error) {
    grid->named = named;
    grid->first = options->group_column != NULL;
    grid->end = named.rank - (options->variations.count > 0);
    for (uint32_t i = 0; i < named.rank; i++) {
        const char *unit = column_of(grid, i) ? column_of(grid, i)->unit : NULL;
        if (unit && asprintf(&grid->labels[i], "%s (%s)", named.names[i], unit) < 0) {
            grid->labels[i] = NULL;
            return fail_memory(error);
        }
        grid->described[i] = (clhist_axis_options){
            .size = sizeof(clhist_axis_options), .name = named.names[i], .label = grid->labels[i]};
    }
    if (grid->end < named.rank && !make_variation_axis(grid, error))
        return false;
    if (options->like)
        return copy_saved_axes(grid, options, error);
    if (options->group_column)
        make_category_axis(grid, 0, query_label_type(grid->asked, 0));
    return options->unique ? make_distinct_axis(grid, error) : read_axes(grid, options, error);
}

bool binning_is_automatic(const binning *grid, uint32_t axis) {
    return isnan(grid->axes[axis].lo) || isnan(grid->axes[axis].hi) || grid->rules[axis].is_round ||
           time_axis_is_automatic(&grid->described[axis]);
}

bool binning_fit(binning *grid, const clhist_range *ranges, failure *error) {
    for (uint32_t i = 0; i < grid->named.rank; i++)
        if (binning_is_automatic(grid, i) && grid->axes[i].kind != CLHIST_AXIS_TIME &&
            !library_ok(clhist_axis_fit(&grid->axes[i], &ranges[i]), error))
            return fail(error, error->status, "'%s': %s; set both limits with --range",
                        PRINTABLE(grid->named.names[i]), error->message);
    return true;
}

bool binning_fit_width(binning *grid, uint32_t axis, const clhist_range *range, failure *error) {
    clhist_axis *fitted = &grid->axes[axis];
    edge_list *listed = &grid->given[axis];
    double width = grid->rules[axis].width;
    grid->rules[axis].is_round = false;
    if (clhist_axis_fit_width(fitted, range, width, NULL, 0) != CLHIST_OK)
        return fail_usage(error, "--bin-width: '%s': %s", PRINTABLE(grid->named.names[axis]),
                          clhist_last_error());
    listed->count = fitted->bins + 1;
    if (!memory_check((double)listed->count * sizeof *listed->edges, "the edges", error))
        return false;
    listed->edges = calloc(listed->count, sizeof *listed->edges);
    return listed->edges ? library_ok(clhist_axis_fit_width(fitted, range, width, listed->edges,
                                                            listed->count),
                                      error)
                         : fail_memory(error);
}

bool binning_fit_time(binning *grid, uint32_t axis, const clhist_time_range *range,
                      failure *error) {
    clhist_axis_options *described = &grid->described[axis];
    return !time_axis_is_automatic(described) ||
           library_ok(clhist_time_axis_fit(&described->time, range, described->axis.bins), error) ||
           fail(error, error->status, "'%s': %s; %s", PRINTABLE(described->name), error->message,
                described->time.step[0] ? "see --bin-width" : "set both limits with --range");
}

static const char *name_of(const selected_column *column) {
    return column ? column->name : NULL;
}

clhist_histogram_options binning_options(binning *grid, const cli_options *options) {
    bool has_columns = grid->asked != NULL;
    const char *generated_weights = options->weights ? "weight" : NULL;
    for (uint32_t i = 0; i < grid->named.rank; i++)
        grid->described[i].axis = grid->axes[i];
    bool weighted = options->weight_column || options->weights || grid->variations;
    return (clhist_histogram_options){
        .size = sizeof(clhist_histogram_options),
        .rank = grid->named.rank,
        .axes = has_columns ? NULL : grid->axes,
        .axis_options = has_columns ? grid->described : NULL,
        .statistic = (clhist_statistic)options->statistic,
        .percentile = options->percentile,
        .weighted = weighted,
        .variance = options->variance,
        .exact = options->exact,
        .flow = options->flow || (options->like && grid->like.options.flow),
        .sparse = options->sparse || options->unique || grid->axes[0].kind == CLHIST_AXIS_DISTINCT,
        .method = options->method,
        .weight_name = has_columns ? name_of(query_weights(grid->asked)) : generated_weights,
        .value_name = has_columns ? name_of(query_values(grid->asked)) : NULL};
}

void binning_free_edges(binning *grid) {
    for (uint32_t i = 0; i < CLHIST_MAX_RANK; i++) {
        free(grid->given[i].edges);
        free(grid->time_edges[i]);
        free(grid->labels[i]);
        grid->given[i] = (edge_list){0};
        grid->time_edges[i] = NULL;
        grid->labels[i] = NULL;
    }
}

void binning_free(binning *grid) {
    binning_free_edges(grid);
    free(grid->variations);
    clhist_histogram_destroy(grid->like.histogram);
}
