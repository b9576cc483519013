#include "cli/steps/suited_bins.h"

#include "io/printable.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    LEAST_ROWS_FOR_ADVICE = 100,
    WIDEST_COMB = 8, /* in whole numbers to a bin; beyond it, one more hardly shows */
    LONGEST_COMB = 64 * WIDEST_COMB,
    MOST_CROWDED_BINS = 4
};

static bool has_fractions(const kept_samples *kept) {
    clhist_type type = kept->column.type;
    if (type != CLHIST_F32 && type != CLHIST_F64)
        return type == CLHIST_F16 || type == CLHIST_BF16;
    int64_t stride = kept->column.stride ? kept->column.stride : (int64_t)clhist_type_size(type);
    for (int64_t row = 0; row < (int64_t)kept->rows; row++) {
        const char *address = (const char *)kept->column.data + row * stride;
        float narrow;
        double value;
        if (type == CLHIST_F32) {
            memcpy(&narrow, address, sizeof narrow);
            value = narrow;
        } else {
            memcpy(&value, address, sizeof value);
        }
        if (fabs(value) < 0x1p52 && value != (double)(int64_t)value)
            return true;
    }
    return false;
}

void suited_survey(const axis_rule *rule, const kept_samples *kept, axis_range *found) {
    if (kept->rows == 0)
        return;
    found->type = common_type(found->type, kept->column.type);
    bool matters = rule->is_round ||
                   (rule->is_default && found->numbers.hi - found->numbers.lo < LONGEST_COMB);
    found->has_fractions = found->has_fractions || !matters || has_fractions(kept);
}

quantile_request suited_request(const axis_rule *rule, const axis_range *range,
                                axis_quantiles *answer) {
    *answer =
        (axis_quantiles){{rule->percentiles[0] / 100, rule->percentiles[1] / 100, 0.25, 0.75}};
    uint64_t for_limits = rule->is_percentile[0] || rule->is_percentile[1] ? 2 : 0;
    return (quantile_request){.type = range->type,
                              .count = rule->is_round ? 4 : for_limits,
                              .fractions = answer->fractions,
                              .found = answer->found};
}

static bool fit_axis(binning *grid, uint32_t index, const axis_range *data,
                     const clhist_quantile *found, failure *error) {
    axis_rule *rule = &grid->rules[index];
    clhist_axis *axis = &grid->axes[index];
    clhist_range range = data->numbers;
    bool is_integer = axis->kind == CLHIST_AXIS_INTEGER;
    if (rule->is_percentile[0] && isfinite(found[0].value))
        axis->lo = is_integer ? floor(found[0].value) : found[0].value;
    if (rule->is_percentile[1] && isfinite(found[1].value))
        axis->hi = is_integer ? ceil(found[1].value) : found[1].value;
    if (axis->lo > axis->hi)
        return fail_usage(error, "--range: for '%s' LO is %g, which is above HI, %g",
                          PRINTABLE(grid->named.names[index]), axis->lo, axis->hi);
    if (rule->is_round) {
        range.lo = isnan(axis->lo) ? range.lo : axis->lo;
        range.hi = isnan(axis->hi) ? range.hi : axis->hi;
        rule->width = clhist_range_suggest_width(&range, found[3].value - found[2].value,
                                                 !data->has_fractions, grid->named.rank);
    }
    return rule->width == 0 || binning_fit_width(grid, index, &data->numbers, error);
}

bool suited_fit(binning *grid, const axis_range *ranges, const axis_quantiles *answers,
                failure *error) {
    for (uint32_t i = 0; i < grid->named.rank; i++)
        if (binning_is_automatic(grid, i) && grid->axes[i].kind != CLHIST_AXIS_TIME &&
            !fit_axis(grid, i, &ranges[i], answers[i].found, error))
            return false;
    return true;
}

clhist_time_range suited_times(const axis_rule *rule, clhist_time_range all,
                               const axis_quantiles *answer) {
    const clhist_quantile *lo = &answer->found[0], *hi = &answer->found[1];
    if (all.count > 0 && rule->is_percentile[0])
        all.earliest = lo->weight > 0 ? lo->upper.i64 : lo->lower.i64;
    if (all.count > 0 && rule->is_percentile[1])
        all.latest = hi->lower.i64 > all.earliest ? hi->lower.i64 : all.earliest;
    return all;
}

static bool draws_a_comb(const clhist_axis *axis, const axis_range *data) {
    double width = (axis->hi - axis->lo) / (double)axis->bins;
    return !data->has_fractions && axis->hi - axis->lo >= 2 && width < WIDEST_COMB &&
           width != floor(width);
}

static bool is_crowded(const clhist_axis *axis, clhist_histogram *made) {
    const double fractions[] = {0.01, 0.99};
    double limits[2];
    return clhist_histogram_estimate_quantiles(made, fractions, 2, limits) == CLHIST_OK &&
           (limits[1] - limits[0]) * (double)axis->bins < (axis->hi - axis->lo) * MOST_CROWDED_BINS;
}

void suited_warn(const binning *grid, const axis_range *ranges, clhist_histogram *made) {
    for (uint32_t i = 0; i < grid->named.rank; i++) {
        const clhist_axis *axis = &grid->axes[i];
        const clhist_range *range = &ranges[i].numbers;
        if (!grid->rules[i].is_default || axis->kind != CLHIST_AXIS_REGULAR ||
            range->count < LEAST_ROWS_FOR_ADVICE || range->lo == range->hi)
            continue;
        if (range->lo == axis->lo && range->hi == axis->hi && is_crowded(axis, made))
            fprintf(stderr,
                    "clhist: warning: outliers of '%s' leave nearly all bins empty; -r 1%%:99%% "
                    "shows the rest\n",
                    PRINTABLE(grid->named.names[i]));
        else if (draws_a_comb(axis, &ranges[i]))
            fprintf(stderr,
                    "clhist: warning: '%s' holds whole numbers, and these bins take unequal shares "
                    "of them, which shows as false spikes; -b auto gives whole widths\n",
                    PRINTABLE(grid->named.names[i]));
    }
}
