#include "cli/options/per_axis.h"

#include "io/number.h"
#include "io/printable.h"

#include <string.h>
#include <strings.h>

typedef enum match_rule {
    MATCH_EXACT,
    MATCH_LOOSE,
    MATCH_NUMBER,
    MATCH_RULES
} match_rule;

static size_t axis_number(const axis_names *axes, uint32_t axis) {
    return axes->numbers && axes->numbers[axis] ? axes->numbers[axis] : axis + 1;
}

static bool matches(const axis_names *axes, uint32_t axis, span text, match_rule rule) {
    if (rule == MATCH_EXACT)
        return span_is(text, axes->names[axis]);
    text = span_trim(text);
    span name = span_trim(span_of(axes->names[axis]));
    if (rule == MATCH_LOOSE)
        return name.length == text.length && strncasecmp(name.text, text.text, name.length) == 0;
    number value;
    return number_parse(text.text, text.length, &value) && value.kind == NUMBER_SIGNED &&
           value.whole == axis_number(axes, axis);
}

/* How many axes match by the strictest rule that any does. */
static uint32_t count_matches(const axis_names *axes, span text, uint32_t *found) {
    uint32_t count = 0;
    for (match_rule rule = 0; rule < MATCH_RULES && count == 0; rule++)
        for (uint32_t axis = 0; axis < axes->rank; axis++)
            if (matches(axes, axis, text, rule)) {
                *found = axis;
                count++;
            }
    return count;
}

static bool find_axis(const char *option, const axis_names *axes, span text, uint32_t *found,
                      failure *error) {
    uint32_t count = count_matches(axes, text, found);
    if (count == 1)
        return true;
    char known[1024] = "";
    for (uint32_t axis = 0; axis < axes->rank; axis++)
        text_append(known, sizeof known, "%s'%.60s' (%zu)", axis > 0 ? ", " : "",
                    PRINTABLE(axes->names[axis]), axis_number(axes, axis));
    return fail_usage(error, "%s: '%.*s' is %s; the axes are %s", option, SPAN_SHOWN(text),
                      count == 0 ? "not an axis" : "more than one axis", known);
}

static bool select_axis(const char *option, const axis_names *axes, span text, uint32_t *selected,
                        uint32_t *count, failure *error) {
    uint32_t axis;
    if (!find_axis(option, axes, text, &axis, error))
        return false;
    for (uint32_t i = 0; i < *count; i++)
        if (selected[i] == axis)
            return fail_usage(error, "%s: '%s' is named twice", option,
                              PRINTABLE(axes->names[axis]));
    selected[(*count)++] = axis;
    return true;
}

bool per_axis_select(const char *option, const text_list *list, const axis_names *axes,
                     uint32_t selected[CLHIST_MAX_RANK], uint32_t *count, failure *error) {
    *count = 0;
    for (size_t i = 0; i < list->count; i++) {
        span rest = span_of(list->items[i]);
        uint32_t unused;
        if (count_matches(axes, rest, &unused) > 0) { /* a name may hold commas */
            if (!select_axis(option, axes, rest, selected, count, error))
                return false;
            continue;
        }
        for (span item; span_next(&rest, ',', &item);)
            if (!select_axis(option, axes, item, selected, count, error))
                return false;
    }
    return true;
}

/* The '=' after COL, or NULL. Names and the paths after '@' may both hold one too. */
static const char *find_assignment(const char *text, const axis_names *axes) {
    uint32_t unused;
    const char *last = NULL;
    for (const char *sign = strchr(text, '='); sign; sign = strchr(sign + 1, '='))
        if (count_matches(axes, (span){text, (size_t)(sign - text)}, &unused) > 0)
            last = sign;
    return last || text[0] == '@' ? last : strchr(text, '=');
}

static bool spread(const char *option, span list, uint32_t rank, bool split, span *values,
                   failure *error) {
    size_t count = split ? span_items(list, ',') : 1;
    if (count != 1 && count != rank)
        return fail_usage(error, "%s: '%.*s' has %zu values for %u %s; give one, or one each",
                          option, SPAN_SHOWN(list), count, rank, rank == 1 ? "axis" : "axes");
    for (uint32_t axis = 0; axis < rank; axis++) {
        if (count == 1)
            values[axis] = span_trim(list);
        else
            span_next(&list, ',', &values[axis]);
    }
    return true;
}

bool per_axis_values(const char *option, const text_list *list, const axis_names *axes, bool split,
                     span values[CLHIST_MAX_RANK], failure *error) {
    memset(values, 0, CLHIST_MAX_RANK * sizeof *values);
    for (size_t i = 0; i < list->count; i++)
        if (!find_assignment(list->items[i], axes) &&
            !spread(option, span_of(list->items[i]), axes->rank, split, values, error))
            return false;
    for (size_t i = 0; i < list->count; i++) {
        const char *text = list->items[i];
        const char *sign = find_assignment(text, axes);
        uint32_t axis;
        if (!sign)
            continue;
        if (!find_axis(option, axes, (span){text, (size_t)(sign - text)}, &axis, error))
            return false;
        values[axis] = span_trim(span_of(sign + 1));
    }
    return true;
}

bool per_axis_counts(const char *option, const text_list *list, const axis_names *axes,
                     uint64_t counts[CLHIST_MAX_RANK], failure *error) {
    span values[CLHIST_MAX_RANK];
    if (!per_axis_values(option, list, axes, true, values, error))
        return false;
    for (uint32_t axis = 0; axis < axes->rank; axis++)
        if (values[axis].text &&
            !parse_count(option, values[axis], 1, CLHIST_MAX_BINS, &counts[axis], error))
            return false;
    return true;
}
