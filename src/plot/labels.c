#include "plot/labels.h"

#include "io/printable.h"
#include "io/write/iso8601.h"
#include "plot/time_ticks.h"

#include <math.h>
#include <string.h>

/* With no midnight among its times, no tick would tell the date. */
static bool lacks_midnight(const clhist_axis_options *axis) {
    if (!is_time(axis) || axis->time.is_duration)
        return false;
    const clhist_time_axis *time = &axis->time;
    uint64_t start = civil_time_of(time->edges[0], time->tick).nanoseconds;
    uint64_t ticks = (uint64_t)time->edges[axis->axis.bins] - (uint64_t)time->edges[0];
    return start > 0 && ticks < (CLHIST_DAY - start) / time->tick;
}

const char *axis_title(const result *shown, uint32_t axis, char title[AXIS_TITLE_SIZE]) {
    const clhist_axis_options *along = &shown->axes[axis];
    const char *words = along->label && *along->label ? along->label : shown->names[axis];
    if (!lacks_midnight(along))
        return words;
    char date[TIME_TEXT_SIZE];
    format_time(date, along->time.edges[0], along->time.tick, CLHIST_DAY);
    snprintf(title, AXIS_TITLE_SIZE, "%.4000s on %s", words, date);
    return title;
}

enum {
    UNIT_SIZE = 32,
    LONGEST_UNIT_IN_PARENTHESES = 8,
    NEARBY = 16 /* labels on either side */
};

/* Of "mass [GeV]" or "mass (g)", but not of "log(x)" or "mass (after cuts)". It may be empty. */
static void find_unit(const char *title, char unit[UNIT_SIZE]) {
    size_t length = strlen(title);
    char last = length > 0 ? title[length - 1] : ' ';
    const char *open = last == ']' || last == ')' ? strrchr(title, last == ']' ? '[' : '(') : NULL;
    unit[0] = '\0';
    if (!open || open == title || open[-1] != ' ')
        return;
    size_t size = (size_t)(title + length - open) - 2;
    if (last == ']' ? size < UNIT_SIZE : size <= LONGEST_UNIT_IN_PARENTHESES && !strchr(open, ' '))
        *(char *)mempcpy(unit, open + 1, size) = '\0';
}

/* 0 unless all the bins have one width, but for rounding. */
static double even_width(const clhist_axis *axis) {
    double width = (axis->edges[axis->bins] - axis->edges[0]) / (double)axis->bins;
    for (uint64_t i = 0; i < axis->bins; i++)
        if (!(fabs(axis->edges[i + 1] - axis->edges[i] - width) < 1e-4 * width))
            return 0;
    return width;
}

/* "hour" for "1h", and "15 min" for "15min". */
static void name_step(const char *step, char *out, size_t capacity) {
    static const char *const units[][2] = {{"s", "second"}, {"min", "minute"}, {"h", "hour"},
                                           {"d", "day"},    {"w", "week"},     {"mo", "month"},
                                           {"y", "year"}};
    int digits = (int)strspn(step, "0123456789");
    snprintf(out, capacity, "%.*s %s", digits, step, step + digits);
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        if (strcmp(step + digits, units[i][0]) != 0)
            continue;
        if (digits == 1 && step[0] == '1')
            snprintf(out, capacity, "%s", units[i][1]);
        else
            snprintf(out, capacity, "%.*s %ss", digits, step, units[i][1]);
    }
}

/* Its own step, or for an axis that has lost that by rebinning, the bins' one width. False if they
 * have none. */
static bool name_time_width(const clhist_axis_options *axis, char out[TICK_LABEL_SIZE]) {
    const clhist_time_axis *time = &axis->time;
    if (time->step[0]) {
        name_step(time->step, out, TICK_LABEL_SIZE);
        return true;
    }
    uint64_t width = (uint64_t)time->edges[1] - (uint64_t)time->edges[0];
    for (uint64_t i = 1; i < axis->axis.bins; i++)
        if ((uint64_t)time->edges[i + 1] - (uint64_t)time->edges[i] != width)
            return false;
    if (width > INT64_MAX)
        return false;
    char duration[TICK_LABEL_SIZE];
    name_duration((int64_t)width, time->tick, duration);
    if (strchr(duration, ' '))
        stpcpy(out, duration);
    else
        name_step(duration, out, TICK_LABEL_SIZE);
    return true;
}

/* Three, or more if those give the width in full, as for 1.125 and 2500. */
static int digits_of_width(double width) {
    double power = floor(log10(width)), sixth = width / pow(10, power - 5);
    if (power >= 3 && power < 7)
        return (int)power + 1;
    return fabs(remainder(sixth, 10)) < 1e-6 ? 5 : 3;
}

const char *value_title(const result *shown, const char *quantity, const char *x_title,
                        bool names_bins, char title[AXIS_TITLE_SIZE]) {
    const clhist_axis_options *axis = shown->axes;
    clhist_axis_kind kind = axis->axis.kind;
    if (shown->cumulative || shown->options.statistic > CLHIST_STATISTIC_SUM ||
        kind == CLHIST_AXIS_CATEGORY || kind == CLHIST_AXIS_DISTINCT)
        return quantity;
    char unit[UNIT_SIZE] = "s", step[TICK_LABEL_SIZE];
    if (!is_time(axis))
        find_unit(x_title, unit);
    double width = names_bins && !is_time(axis) ? even_width(&axis->axis) : 0;
    if (shown->density && *unit) {
        snprintf(title, AXIS_TITLE_SIZE, strpbrk(unit, "/ ") ? "%s [1/(%s)]" : "%s [1/%s]",
                 quantity, unit);
    } else if (!shown->density && names_bins && is_time(axis) && name_time_width(axis, step)) {
        snprintf(title, AXIS_TITLE_SIZE, "%s per %s", quantity, step);
    } else if (!shown->density && width > 0 && (*unit || kind != CLHIST_AXIS_INTEGER)) {
        snprintf(title, AXIS_TITLE_SIZE, *unit ? "%s per %.*g %s" : "%s per bin of %.*g%s",
                 quantity, digits_of_width(width), width, unit);
    } else {
        return quantity;
    }
    return title;
}

typedef struct text_size {
    int columns;
    size_t bytes;
} text_size;

static bool fits(text_size size, text_size room) {
    return size.columns <= room.columns && size.bytes <= room.bytes;
}

/* Adds the next character to a size, or takes it off if `sign` is -1, and returns the rest. */
static const char *count_next(const char *text, int sign, text_size *size) {
    char piece[PRINTABLE_PIECE_SIZE];
    text = text_printable_next(text, piece);
    size->columns += sign * text_columns(piece);
    size->bytes += (size_t)sign * strlen(piece);
    return text;
}

static char *copy_printable(char *out, const char *text, const char *end) {
    *out = '\0';
    for (; text < end; out += strlen(out))
        text = text_printable_next(text, out);
    return out;
}

/* What a text keeps if it loses its middle. Both are its start if it fits whole. */
typedef struct kept_ends {
    const char *head_end, *tail;
} kept_ends;

static kept_ends find_ends(const char *text, text_size room) {
    kept_ends kept = {text, text};
    text_size rest = {0}, head = {0}, half = {(room.columns - 3) / 2, (room.bytes - 3) / 2};
    for (const char *next = text; *next;)
        next = count_next(next, 1, &rest);
    if (fits(rest, room))
        return kept;
    for (const char *next = text; fits(head, half); next = count_next(next, 1, &head))
        kept.head_end = next;
    while (!fits(rest, half))
        kept.tail = count_next(kept.tail, -1, &rest);
    return kept;
}

static void write_ends(const char *text, kept_ends kept, char *out) {
    if (kept.tail > text)
        out = stpcpy(copy_printable(out, text, kept.head_end), "...");
    copy_printable(out, kept.tail, strchr(text, '\0'));
}

/* The first place where it differs from any label nearby that has the same ends, or NULL. */
static const char *find_hidden_difference(const clhist_axis_options *axis, uint64_t cell,
                                          const char *label, kept_ends kept) {
    const char *first = NULL;
    size_t tail = strlen(kept.tail);
    for (uint64_t other = cell > NEARBY ? cell - NEARBY : 0; other <= cell + NEARBY; other++) {
        char digits[NUMBER_TEXT_SIZE];
        const char *rival = other == cell ? NULL : category_label(axis, other, digits);
        if (!rival || strlen(rival) < tail || strcmp(strchr(rival, '\0') - tail, kept.tail) != 0)
            continue;
        const char *place = label;
        while (*place && *place == *rival++)
            place++;
        if (*place && place >= kept.head_end && (!first || place < first))
            first = place;
    }
    return first;
}

/* The start of a word, or else of a character, at most `reach` bytes before the place. */
static const char *lead_up_to(const char *place, const char *text, int reach) {
    const char *start = place - text > reach ? place - reach : text;
    size_t word = strcspn(start, " /_-");
    start += start + word < place ? word + 1 : 0;
    while (start > text && (*start & 0xC0) == 0x80)
        start--;
    return start;
}

void category_text_to_wrap(const clhist_axis_options *axis, uint64_t cell, int columns, int most,
                           char *out, size_t capacity) {
    char digits[NUMBER_TEXT_SIZE];
    const char *label = category_label(axis, cell, digits);
    label = !label ? "(other)" : *label ? label : "\"\"";
    /* Each piece is written whole before the next, so the last needs room beyond the text. */
    text_size room = {columns < 5 ? 5 : columns, capacity - PRINTABLE_PIECE_SIZE};
    kept_ends kept = find_ends(label, room);
    const char *difference =
        kept.tail > label && columns >= 8 ? find_hidden_difference(axis, cell, label, kept) : NULL;
    room.columns = most > room.columns ? most : room.columns;
    if (difference) {
        label = lead_up_to(difference, label, (columns - 6) / 4);
        room = (text_size){room.columns - 3, room.bytes - 3};
        out = stpcpy(out, "...");
    }
    write_ends(label, find_ends(label, room), out);
}

void category_text(const clhist_axis_options *axis, uint64_t cell, int columns, char *out,
                   size_t capacity) {
    category_text_to_wrap(axis, cell, columns, columns, out, capacity);
}
