#include "plot/labels.h"

#include "io/printable.h"
#include "io/write/iso8601.h"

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

static void shorten(const char *text, text_size room, char *out) {
    const char *end = text + strlen(text), *head_end = text, *tail = text;
    text_size rest = {0}, head = {0};
    for (const char *next = text; next < end;)
        next = count_next(next, 1, &rest);
    if (!fits(rest, room)) {
        text_size half = {(room.columns - 3) / 2, (room.bytes - 3) / 2};
        for (const char *next = text; fits(head, half); next = count_next(next, 1, &head))
            head_end = next;
        while (!fits(rest, half))
            tail = count_next(tail, -1, &rest);
        out = stpcpy(copy_printable(out, text, head_end), "...");
    }
    copy_printable(out, tail, end);
}

void category_text(const clhist_axis_options *axis, uint64_t cell, int columns, char *out,
                   size_t capacity) {
    char digits[NUMBER_TEXT_SIZE];
    const char *label = category_label(axis, cell, digits);
    /* Each piece is written whole before the next, so the last needs room beyond the text. */
    text_size room = {columns < 5 ? 5 : columns, capacity - PRINTABLE_PIECE_SIZE};
    shorten(!label ? "(other)" : *label ? label : "\"\"", room, out);
}
