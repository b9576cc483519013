#include "io/result/result.h"

#include "io/number.h"
#include "io/printable.h"
#include "io/write/numbers.h"

#include <stdio.h>
#include <string.h>

static const char *const axis_numbers[CLHIST_MAX_RANK] = {
    "1",  "2",  "3",  "4",  "5",  "6",  "7",  "8",  "9",  "10", "11", "12", "13", "14", "15", "16",
    "17", "18", "19", "20", "21", "22", "23", "24", "25", "26", "27", "28", "29", "30", "31", "32"};

static void name_statistic(result *shown) {
    char percentile[NUMBER_TEXT_SIZE];
    format_double(percentile, shown->options.percentile);
    const char *name = statistic_name(shown->options.statistic);
    snprintf(shown->statistic, sizeof shown->statistic, name ? "%s" : "p%s",
             name ? name : percentile);
}

bool result_set_histogram(result *shown, clhist_histogram *histogram, failure *error) {
    shown->histogram = histogram;
    shown->options = (clhist_histogram_options){.size = sizeof shown->options};
    if (!library_ok(clhist_histogram_describe(histogram, &shown->options), error))
        return false;
    name_statistic(shown);
    for (uint32_t i = 0; i < shown->options.rank; i++) {
        clhist_axis_options *axis = &shown->axes[i];
        *axis = (clhist_axis_options){.size = sizeof *axis};
        if (!library_ok(clhist_histogram_describe_axis(histogram, i, axis), error))
            return false;
        shown->names[i] = axis->name ? axis->name : axis_numbers[i];
    }
    return true;
}

clhist_histogram_options options_with_names(const clhist_histogram_options *options,
                                            const char *const *names,
                                            clhist_axis_options named[CLHIST_MAX_RANK]) {
    for (uint32_t i = 0; i < options->rank; i++)
        named[i] = (clhist_axis_options){sizeof *named, options->axes[i], names[i]};
    clhist_histogram_options copy = *options;
    copy.axes = NULL;
    copy.axis_options = named;
    return copy;
}

void result_set_read_flags(result *shown, uint32_t flags) {
    shown->density = flags & CLHIST_READ_DENSITY;
    shown->fraction = flags & CLHIST_READ_FRACTION;
    shown->cumulative = flags & CLHIST_READ_CUMULATIVE;
}

uint32_t result_read_flags(const result *shown) {
    return (shown->density ? CLHIST_READ_DENSITY : 0) |
           (shown->fraction ? CLHIST_READ_FRACTION : 0) |
           (shown->cumulative ? CLHIST_READ_CUMULATIVE : 0);
}

const char *result_quantity(const result *shown) {
    clhist_histogram_options options = shown->options;
    if (shown->density || shown->fraction)
        return shown->density ? "density" : "fraction";
    if (options.statistic != CLHIST_STATISTIC_NONE)
        return shown->statistic;
    return options.weighted ? "sum" : "count";
}

void result_describe_quantity(const result *shown, char text[RESULT_TEXT_SIZE]) {
    clhist_histogram_options options = shown->options;
    const char *column = options.statistic ? options.value_name : options.weight_name;
    if (options.weighted && !options.statistic && !column)
        column = "weights";
    if (shown->density || shown->fraction)
        column = NULL;
    if (column && shown->unscaled[0]) {
        snprintf(text, RESULT_TEXT_SIZE, "%sscaled %s", shown->cumulative ? "cumulative " : "",
                 shown->unscaled);
        return;
    }
    char name[RESULT_TEXT_SIZE / 2];
    bool weighted = options.weighted && options.statistic >= CLHIST_STATISTIC_SUM &&
                    options.statistic <= CLHIST_STATISTIC_STD;
    snprintf(text, RESULT_TEXT_SIZE, "%s%s%s%s%s", shown->cumulative ? "cumulative " : "",
             weighted ? "weighted " : "", result_quantity(shown), column ? " of " : "",
             text_printable(name, sizeof name, column ? column : ""));
}

void totals_describe(const clhist_totals *totals, bool complete, char text[RESULT_TEXT_SIZE]) {
    static const char *const names[] = {"in range", "outside", "missing", "rejected"};
    const uint64_t parts[] = {totals->in_range, totals->outside, totals->missing, totals->rejected};
    uint64_t rows = parts[0] + parts[1] + parts[2] + parts[3];
    text += format_grouped(text, rows);
    text += sprintf(text, rows == 1 ? " row" : " rows");
    const char *separator = ": ";
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (!complete && (parts[i] == 0 || rows == totals->in_range))
            continue;
        char count[NUMBER_TEXT_SIZE];
        format_grouped(count, parts[i]);
        text += sprintf(text, "%s%s %s", separator, count, names[i]);
        separator = ", ";
    }
}

bool result_counts_rows(const result *shown) {
    clhist_totals totals;
    clhist_state state = {.size = sizeof state};
    return clhist_histogram_totals(shown->histogram, &totals) != CLHIST_OK || totals.in_range ||
           totals.outside || totals.missing || totals.rejected ||
           clhist_histogram_export(shown->histogram, &state) != CLHIST_OK || !state.is_derived;
}

bool result_project(const result *whole, const uint32_t *axes, uint32_t count, result *projected,
                    failure *error) {
    *projected = *whole;
    projected->histogram = NULL;
    for (uint32_t i = 0; i < count; i++)
        projected->numbers[i] = whole->numbers[axes[i]] ? whole->numbers[axes[i]] : axes[i] + 1;
    clhist_histogram *histogram;
    return library_ok(clhist_histogram_project(whole->histogram, axes, count, &histogram), error) &&
           result_set_histogram(projected, histogram, error);
}

const char *statistic_name(uint32_t statistic) {
    static const char *const names[] = {
        [CLHIST_STATISTIC_NONE] = "none",    [CLHIST_STATISTIC_SUM] = "sum",
        [CLHIST_STATISTIC_MEAN] = "mean",    [CLHIST_STATISTIC_STD] = "std",
        [CLHIST_STATISTIC_MIN] = "min",      [CLHIST_STATISTIC_MAX] = "max",
        [CLHIST_STATISTIC_MEDIAN] = "median"};
    return statistic < sizeof names / sizeof *names ? names[statistic] : NULL;
}

bool statistic_parse(const char *name, clhist_statistic *statistic, double *percentile) {
    for (*statistic = 0; statistic_name(*statistic); ++*statistic)
        if (strcmp(name, statistic_name(*statistic)) == 0)
            return true;
    number value;
    if (name[0] != 'p' || !number_parse(name + 1, strlen(name + 1), &value))
        return false;
    *statistic = CLHIST_STATISTIC_PERCENTILE;
    *percentile = value.real;
    return value.real >= 0 && value.real <= 100;
}
