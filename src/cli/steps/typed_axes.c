#include "cli/steps/typed_axes.h"

#include "cli/options/percentiles.h"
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

/* Takes a percentile off either end of LO:HI, which leaves that limit automatic. */
static bool take_percentiles(span *text, axis_rule *rule, failure *error) {
    const char *first = memchr(text->text, ':', text->length), *end = text->text + text->length;
    if (!first)
        return true;
    const char *last = memrchr(text->text, ':', text->length);
    span limits[] = {{text->text, (size_t)(first - text->text)},
                     {last + 1, (size_t)(end - last - 1)}};
    for (int side = 0; side < 2; side++) {
        span limit = limits[side];
        rule->is_percentile[side] = limit.length > 0 && limit.text[limit.length - 1] == '%';
        if (rule->is_percentile[side] &&
            !parse_percentile("--range", limit, &rule->percentiles[side], error))
            return false;
    }
    if (rule->is_percentile[1] && rule->percentiles[0] > rule->percentiles[1])
        return fail_usage(error, "--range: in '%.*s' LO is not before HI", (int)text->length,
                          text->text);
    const char *start = rule->is_percentile[0] ? first : text->text;
    *text = (span){start, (size_t)((rule->is_percentile[1] ? last + 1 : end) - start)};
    return true;
}

static bool read_range(span text, clhist_axis_options *described, axis_rule *rule, failure *error) {
    clhist_time_axis *axis = &described->time;
    span times = text;
    if (!take_percentiles(&times, rule, error))
        return false;
    if (time_limits_read(times, axis))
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
                    axis_rule *rule, int64_t **edges, failure *error) {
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
        !read_range(given.range, described, rule, error))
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

column_reading axis_reading(const clhist_axis_options *saved) {
    clhist_label_type labels = saved->category.labels.type;
    if (saved->axis.kind == CLHIST_AXIS_TIME)
        return (column_reading){saved->time.is_duration ? COLUMN_DURATIONS : COLUMN_TIMES,
                                .tick = saved->time.tick < MICROSECOND ? 1 : MICROSECOND};
    bool is_text =
        saved->axis.kind == CLHIST_AXIS_CATEGORY && (!labels || labels == CLHIST_LABELS_TEXT);
    return (column_reading){is_text ? COLUMN_TEXT : COLUMN_NUMBERS};
}

bool axis_check_content(const clhist_axis_options *saved, column_content content, const char *name,
                        failure *error) {
    column_content wanted = axis_reading(saved).content;
    return wanted == content ||
           fail_usage(error, "--like: '%s' holds %s, and the saved axis is for %s", PRINTABLE(name),
                      content_name(content), content_name(wanted));
}

bool axis_words_read(const cli_options *options, const axis_names *axes,
                     axis_words words[CLHIST_MAX_RANK], failure *error) {
    span widths[CLHIST_MAX_RANK], ranges[CLHIST_MAX_RANK], edges[CLHIST_MAX_RANK];
    if (!per_axis_values("--bin-width", &options->widths, axes, true, widths, error))
        return false;
    if (!per_axis_values("--range", &options->ranges, axes, true, ranges, error))
        return fail_usage(error, "%s\nA range is LO:HI, or COL=LO:HI for one axis.",
                          error->message);
    if (!per_axis_values("--edges", &options->edges, axes, false, edges, error))
        return false;
    for (uint32_t i = 0; i < axes->rank; i++)
        words[i] = (axis_words){ranges[i], edges[i], widths[i]};
    return true;
}

static bool has_limits_of(axis_words given, bool is_duration) {
    clhist_time_axis axis = {MICROSECOND, is_duration};
    span first;
    if (given.edges.text)
        return span_next(&given.edges, ',', &first) && read_ticks(&axis, first, &axis.start);
    return given.range.text && time_limits_read(given.range, &axis) &&
           (axis.start != CLHIST_NOT_A_TIME || axis.stop != CLHIST_NOT_A_TIME);
}

static bool is_step(span text) {
    clhist_time_axis axis = {1, false, CLHIST_NOT_A_TIME, CLHIST_NOT_A_TIME};
    if (text.length == 0 || text.length >= sizeof axis.step)
        return false;
    memcpy(axis.step, text.text, text.length);
    return clhist_time_axis_fit(&axis, &(clhist_time_range){0}, 1) == CLHIST_OK;
}

column_reading axis_words_reading(axis_words given) {
    if (has_limits_of(given, true))
        return (column_reading){COLUMN_DURATIONS, .tick = MICROSECOND};
    if (has_limits_of(given, false) || is_step(given.width))
        return (column_reading){COLUMN_TIMES, .tick = MICROSECOND};
    return (column_reading){COLUMN_NUMBERS};
}
