#include "cli/steps/typed_axes.h"

#include "io/printable.h"
#include "io/read/values/converted.h"

#include <stdio.h>
#include <string.h>

static bool read_ticks(const clhist_time_axis *axis, span text, int64_t *ticks) {
    nanoseconds time;
    text = span_trim(text);
    return (axis->is_duration ? duration_parse : time_parse)(text.text, text.length, &time) &&
           !time_to_ticks(time, (int64_t)axis->tick, ticks);
}

static bool read_limit(const clhist_time_axis *axis, span text, int64_t *limit) {
    *limit = CLHIST_NOT_A_TIME;
    return text.length == 0 || span_is(text, "auto") || read_ticks(axis, text, limit);
}

const char *time_range_example(const clhist_time_axis *axis) {
    return axis->is_duration ? "0:00:00:1:30:00 or PT0S:PT90M" : "2024-05-01:2024-05-08T12:00";
}

/* A time has colons of its own, so each is tried for the one between the limits. */
bool time_limits_read(span text, clhist_time_axis *axis) {
    for (size_t i = 0; i < text.length; i++)
        if (text.text[i] == ':' && read_limit(axis, (span){text.text, i}, &axis->start) &&
            read_limit(axis, (span){text.text + i + 1, text.length - i - 1}, &axis->stop))
            return true;
    return false;
}

static bool read_range(span text, clhist_axis_options *described, failure *error) {
    clhist_time_axis *axis = &described->time;
    if (time_limits_read(text, axis))
        return axis->stop == CLHIST_NOT_A_TIME || axis->start < axis->stop ||
               fail_usage(error, "--range: in '%.*s' LO is not before HI", SPAN_SHOWN(text));
    return fail_usage(error,
                      "--range: '%s' holds %s, and '%.*s' is not a range of those, such as %s; "
                      "COL=LO:HI is for one axis",
                      PRINTABLE(described->name), axis->is_duration ? "durations" : "times",
                      SPAN_SHOWN(text), time_range_example(axis));
}

static bool read_edges(span text, clhist_axis_options *described, int64_t **edges, failure *error) {
    size_t count = 0;
    described->time.edges = *edges = calloc(span_items(text, ','), sizeof **edges);
    if (!*edges)
        return fail_memory(error);
    for (span item; span_next(&text, ',', &item); count++)
        if (!read_ticks(&described->time, item, &(*edges)[count]))
            return fail_usage(
                error, "--edges: '%s' holds %s, and '%.*s' is not one", PRINTABLE(described->name),
                described->time.is_duration ? "durations" : "times", SPAN_SHOWN(item));
    described->axis.bins = count - 1;
    described->time.start = (*edges)[0];
    described->time.stop = (*edges)[count - 1];
    return true;
}

bool time_axis_read(const column_reading *column, axis_words given, clhist_axis_options *described,
                    int64_t **edges, failure *error) {
    described->axis = (clhist_axis){CLHIST_AXIS_TIME, described->axis.bins};
    described->time =
        (clhist_time_axis){(uint64_t)column->tick, column->content == COLUMN_DURATIONS,
                           CLHIST_NOT_A_TIME, CLHIST_NOT_A_TIME};
    if (given.edges.text)
        return read_edges(given.edges, described, edges, error);
    if (given.width.length >= sizeof described->time.step)
        return fail_usage(error, "--bin-width: '%.*s' is not a step of time, such as 15min",
                          SPAN_SHOWN(given.width));
    if (given.width.text)
        snprintf(described->time.step, sizeof described->time.step, "%.*s",
                 SPAN_SHOWN(given.width));
    if (given.range.text && !span_is(given.range, "auto") &&
        !read_range(given.range, described, error))
        return false;
    return time_axis_is_automatic(described) ||
           library_ok(clhist_time_axis_fit(&described->time, &(clhist_time_range){0},
                                           described->axis.bins),
                      error);
}

bool time_axis_is_automatic(const clhist_axis_options *described) {
    return described->axis.kind == CLHIST_AXIS_TIME &&
           (described->time.start == CLHIST_NOT_A_TIME ||
            described->time.stop == CLHIST_NOT_A_TIME);
}

bool axis_check_content(const clhist_axis_options *saved, column_content content, const char *name,
                        failure *error) {
    column_content wanted = COLUMN_NUMBERS;
    clhist_label_type labels = saved->category.labels.type;
    if (saved->axis.kind == CLHIST_AXIS_TIME)
        wanted = saved->time.is_duration ? COLUMN_DURATIONS : COLUMN_TIMES;
    else if (saved->axis.kind == CLHIST_AXIS_CATEGORY && (!labels || labels == CLHIST_LABELS_TEXT))
        wanted = COLUMN_TEXT;
    return wanted == content ||
           fail_usage(error, "--like: '%s' holds %s, and the saved axis is for %s", PRINTABLE(name),
                      content_name(content), content_name(wanted));
}
