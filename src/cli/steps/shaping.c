#include "cli/steps/shaping.h"

#include "cli/options/per_axis.h"
#include "cli/steps/slicing.h"
#include "io/printable.h"
#include "io/result/cells.h"

#include <math.h>
#include <string.h>

static axis_names names_of(const result *shown) {
    return (axis_names){shown->options.rank, shown->names, shown->numbers};
}

static bool slice(const cli_options *options, shaped_result *shaped, failure *error) {
    const result whole = shaped->shown;
    bool ok = slicing_apply(&options->slices, &whole, &shaped->shown, error);
    shaped->sliced = shaped->shown.histogram;
    return ok;
}

/* K, or K/N for a factor that no float64 holds. */
static bool read_scale(const char *text, double factors[2], failure *error) {
    span rest = span_of(text), item;
    factors[0] = factors[1] = 1;
    for (size_t i = 0; i < 2 && span_next(&rest, '/', &item); i++)
        if (!parse_real("--scale", item, &factors[i], error))
            return false;
    return (span_items(span_of(text), '/') <= 2 && isfinite(factors[0] / factors[1]) &&
            isfinite(factors[1])) ||
           fail_usage(error, "--scale: '%.80s' is not a finite number", text);
}

bool shaping_check_options(const cli_options *options, failure *error) {
    return !options->scale || read_scale(options->scale, (double[2]){0}, error);
}

static bool scale_values(const cli_options *options, shaped_result *shaped, failure *error) {
    result *shown = &shaped->shown, plain = *shown;
    double factors[2];
    if (shown->options.statistic > CLHIST_STATISTIC_SUM)
        return fail_usage(error, "--scale is for counts and sums, not for a %s", shown->statistic);
    char quantity[RESULT_TEXT_SIZE];
    result_set_read_flags(&plain, 0);
    result_describe_quantity(&plain, quantity);
    text_printable(shown->unscaled, sizeof shown->unscaled, quantity);
    return read_scale(options->scale, factors, error) &&
           library_ok(
               clhist_histogram_scale(shown->histogram, factors[0], factors[1], &shaped->scaled),
               error) &&
           result_set_histogram(shown, shaped->scaled, error);
}

/* One factor for all the axes is not meant for groups, if there is another axis to join. */
static void spare_categories(const text_list *given, const result *shown, uint64_t *factors) {
    bool has_bins = false;
    for (size_t i = 0; i < given->count; i++)
        if (strpbrk(given->items[i], ",="))
            return;
    for (uint32_t axis = 0; axis < shown->options.rank; axis++)
        has_bins |= !is_category(&shown->axes[axis]);
    for (uint32_t axis = 0; has_bins && axis < shown->options.rank; axis++)
        factors[axis] = is_category(&shown->axes[axis]) ? 1 : factors[axis];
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
    const clhist_axis *axes = shaped->shown.options.axes;
    uint64_t factors[CLHIST_MAX_RANK];
    for (uint32_t axis = 0; axis < names.rank; axis++)
        factors[axis] = 1;
    if (!per_axis_counts("--rebin", &options->rebin, &names, factors, error))
        return false;
    spare_categories(&options->rebin, &shaped->shown, factors);
    for (uint32_t axis = 0; axis < names.rank; axis++) {
        if (axes[axis].kind == CLHIST_AXIS_CATEGORY && factors[axis] > 1)
            return fail_usage(error,
                              "--rebin: '%s' has categories, which cannot be joined; name the "
                              "axes to rebin, as in --rebin COL=2",
                              PRINTABLE(names.names[axis]));
        if (axes[axis].bins % factors[axis] != 0)
            return fail_usage(error, "--rebin: %llu does not divide the %llu bins of '%s'",
                              (unsigned long long)factors[axis],
                              (unsigned long long)axes[axis].bins, PRINTABLE(names.names[axis]));
    }
    return library_ok(clhist_histogram_rebin(shaped->shown.histogram, factors, &shaped->rebinned),
                      error) &&
           result_set_histogram(&shaped->shown, shaped->rebinned, error);
}

/* Asks the library whether the cells can be read this way, on a histogram of one cell. */
static bool check_reading(const result *shown, failure *error) {
    if (!result_read_flags(shown))
        return true;
    clhist_histogram_options binning = shown->options;
    clhist_axis axes[CLHIST_MAX_RANK];
    for (uint32_t i = 0; i < binning.rank; i++)
        axes[i] = binning.axes[i].kind == CLHIST_AXIS_DISTINCT ? binning.axes[i]
                                                               : (clhist_axis){.bins = 1, .hi = 1};
    binning.axes = axes;
    binning.axis_options = NULL;
    binning.flow = false;
    binning.method = NULL;
    result empty = *shown;
    empty.histogram = NULL;
    result_cells cells = {0};
    bool ok = library_ok(clhist_histogram_create(NULL, &binning, &empty.histogram), error) &&
              result_set_histogram(&empty, empty.histogram, error) &&
              cells_read(&empty, &cells, error);
    cells_free(&cells);
    clhist_histogram_destroy(empty.histogram);
    const char *scaling = shown->density ? "--density" : shown->fraction ? "--fraction" : "";
    if (!ok)
        failure_prefix(error, "%s%s%s: ", scaling, scaling[0] && shown->cumulative ? " with " : "",
                       shown->cumulative ? "--cumulative" : "");
    return ok;
}

bool shaping_apply(const cli_options *options, const result *made, shaped_result *shaped,
                   failure *error) {
    *shaped = (shaped_result){*made};
    if (options->density || options->fraction) {
        shaped->shown.density = options->density;
        shaped->shown.fraction = options->fraction;
    }
    shaped->shown.cumulative |= options->cumulative;
    return result_set_histogram(&shaped->shown, made->histogram, error) &&
           (options->slices.count == 0 || slice(options, shaped, error)) &&
           (!options->scale || scale_values(options, shaped, error)) &&
           (options->project.count == 0 || project(options, shaped, error)) &&
           (options->rebin.count == 0 || rebin(options, shaped, error)) &&
           check_reading(&shaped->shown, error);
}

void shaping_free(shaped_result *shaped) {
    clhist_histogram_destroy(shaped->sliced);
    clhist_histogram_destroy(shaped->scaled);
    clhist_histogram_destroy(shaped->projected);
    clhist_histogram_destroy(shaped->rebinned);
}

static bool has_unit_bins(const result *shown) {
    clhist_histogram_options options = shown->options;
    for (const clhist_axis *axis = options.axes; axis < options.axes + options.rank; axis++)
        for (uint64_t i = 0; axis->edges && i < axis->bins; i++)
            if (axis->edges[i + 1] - axis->edges[i] != 1)
                return false;
    return true;
}

bool shaping_warn(const result *shown) {
    bool misleads = shown->density && shown->cumulative && !has_unit_bins(shown);
    if (misleads)
        fputs("clhist: warning: a running sum of densities is not a distribution function; for "
              "one that ends at 1, give --fraction in place of --density\n",
              stderr);
    return misleads;
}
