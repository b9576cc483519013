#include "cli/describe/table.h"

#include "io/printable.h"
#include "io/write/numbers.h"
#include "plot/terminal.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST_DIGITS = 6,
    FEWEST_DIGITS = 3,
    NARROW_FIGURE = 6, /* columns, for which names and sparklines give way */
    SHORT_NAME = 8,
    LONG_NAME = 40,
    WIDE_SCREEN = 100,
    LEAST_ROOM = 36, /* for what follows the counts */
    INDENT = 4,
    SHOWN_SIZE = 4 * MAX_TERMINAL_COLUMNS
};

static const char *const figure_titles[FIGURE_COUNT] = {"min", "25%", "median", "75%", "max"};

/* The widths include no gaps. */
typedef struct table {
    terminal screen;
    int end, gap;
    int name, type, count, missing, shape, figure;
    int indent; /* of a row's further lines */
    int used;   /* of the current line */
    int owed;   /* spaces, which are written only if something follows */
} table;

static void widen(int *width, const char *text) {
    *width = (int)fmax(*width, text_columns(text));
}

static char *grouped(uint64_t count, char out[NUMBER_TEXT_SIZE]) {
    format_grouped(out, count);
    return out;
}

static void end_line(table *self) {
    fputc('\n', self->screen.stream);
    self->used = self->owed = 0;
}

static void skip_to(table *self, int place) {
    self->owed += place - self->used;
    self->used = place;
}

static void put(table *self, const char *text) {
    fprintf(self->screen.stream, "%*s%s", self->owed, "", text);
    self->owed = 0;
    self->used += text_columns(text);
}

/* After a gap, or on a new line if it does not fit. A negative width aligns it to the left. */
static void put_cell(table *self, const char *text, int width) {
    int own = text_columns(text), room = (int)fmax(abs(width), own), start = self->used + self->gap;
    if (start + room > self->end) {
        end_line(self);
        start = self->indent;
    }
    skip_to(self, width > 0 ? start + room - own : start);
    if (*text)
        put(self, text);
    skip_to(self, start + room);
}

/* As much of a user's text as fits in so many columns, and "..." if that is not all. */
static char *shorten(const char *text, int room, char out[SHOWN_SIZE]) {
    return text_printable_within(out, SHOWN_SIZE, text, room);
}

/* Enough to show two digits of the spread, which for latitudes or epochs is far below the size. */
static int fewest_digits(const column_description *column) {
    double lo = column->figures[0].value, hi = column->figures[FIGURE_COUNT - 1].value;
    if (column->type != DESCRIBED_NUMBER || !(lo < hi) || !isfinite(hi - lo))
        return FEWEST_DIGITS;
    double needed = floor(log10(fmax(-lo, hi))) - floor(log10(hi - lo)) + 2;
    return (int)fmin(fmax(needed, FEWEST_DIGITS), DBL_DECIMAL_DIG);
}

static int most_digits(const column_description *column) {
    return (int)fmax(MOST_DIGITS, fewest_digits(column));
}

static int figures_width(const column_description *column, int digits) {
    int width = 0;
    char text[TIME_TEXT_SIZE];
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        widen(&width, description_figure(column, i, digits, text));
    return width;
}

/* Whether every column that was read has the same number of rows, which is then given. */
static bool count_rows(const description *all, uint64_t *rows) {
    bool is_known = false;
    for (size_t i = 0; i < all->count; i++) {
        if (all->columns[i].type == DESCRIBED_OTHER)
            continue;
        if (is_known && described_rows(&all->columns[i]) != *rows)
            return false;
        *rows = described_rows(&all->columns[i]);
        is_known = true;
    }
    return is_known;
}

static table lay_out(const description *all, bool shows_counts, FILE *stream) {
    table self = {terminal_of(stream),          .name = strlen("column"),
                  .type = strlen("type"),       .count = shows_counts ? strlen("count") : 0,
                  .missing = strlen("missing"), .figure = NARROW_FIGURE};
    for (size_t i = 0; i < all->count; i++) {
        const column_description *column = &all->columns[i];
        char title[TITLE_SIZE], text[SHOWN_SIZE];
        widen(&self.name, shorten(description_title(column, title), LONG_NAME, text));
        widen(&self.type, described_type_name(column->type));
        widen(&self.missing, grouped(column->missing, text));
        if (shows_counts)
            widen(&self.count, grouped(column->count, text));
        if (has_figures(column))
            self.shape = MAX_SHAPE_BINS;
        if (has_figures(column) && !column->tick)
            self.figure = (int)fmax(self.figure, figures_width(column, most_digits(column)));
    }
    bool is_wide = self.screen.columns >= WIDE_SCREEN;
    self.end = self.screen.columns - 1;
    self.gap = is_wide ? 2 : 1;
    self.shape /= is_wide ? 1 : 2;
    int counts = self.type + self.count + self.missing + (2 + shows_counts) * self.gap;
    int spare = self.end - counts - self.shape - (1 + FIGURE_COUNT) * self.gap;
    self.name = (int)fmin(self.name, fmax(SHORT_NAME, spare - FIGURE_COUNT * NARROW_FIGURE));
    int share = (spare - self.name) / FIGURE_COUNT;
    self.figure = (int)fmin(self.figure, share);
    self.figure = self.figure >= NARROW_FIGURE ? self.figure : 0;
    self.indent = self.name + counts + self.gap;
    self.indent = self.end - self.indent >= LEAST_ROOM ? self.indent : INDENT;
    return self;
}

/* A name is needed whole to be typed, so a long one has a line to itself. */
static void put_name_and_counts(table *self, const char *name, const char *type, const char *count,
                                const char *missing) {
    char shown[SHOWN_SIZE];
    put(self, shorten(name, self->end, shown));
    if (self->used > self->name)
        end_line(self);
    skip_to(self, self->name);
    put_cell(self, type, -self->type);
    if (self->count)
        put_cell(self, count, self->count);
    put_cell(self, missing, self->missing);
}

static void put_sparkline(table *self, const column_description *column) {
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const marks[] = {" ", "_", ".", ":", "-", "=", "+", "*", "#"};
    size_t joined = column->shape_bins > (size_t)self->shape ? 2 : 1;
    double heights[MAX_SHAPE_BINS] = {0}, tallest = 1;
    for (size_t i = 0; i < column->shape_bins; i++)
        tallest = fmax(tallest, heights[i / joined] += (double)column->shape[i]);
    char text[MAX_SHAPE_BINS * sizeof "█"] = "", *out = text;
    for (size_t i = 0; i * joined < column->shape_bins; i++)
        out = stpcpy(out,
                     (self->screen.unicode ? blocks : marks)[(int)ceil(8 * heights[i] / tallest)]);
    while (out > text && out[-1] == ' ')
        *--out = '\0';
    put_cell(self, text, -self->shape);
}

/* Each is whole, on the next line if need be. */
static void put_words(table *self, const char *text, int indent) {
    for (const char *word = text; *word; word += strspn(word, " ")) {
        char own[SHOWN_SIZE], shown[SHOWN_SIZE];
        int size = (int)strcspn(word, " ");
        snprintf(own, sizeof own, "%.*s", size, word);
        word += size;
        if (self->used + 1 + text_columns(shorten(own, self->end - indent, shown)) > self->end)
            end_line(self);
        skip_to(self, self->used ? self->used + 1 : indent);
        put(self, shown);
    }
}

static void put_figures_in_words(table *self, const column_description *column) {
    char figures[FIGURE_COUNT][TIME_TEXT_SIZE], phrases[2][4 * TIME_TEXT_SIZE];
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        description_figure(column, i, most_digits(column), figures[i]);
    snprintf(phrases[0], sizeof phrases[0], "%s to %s;", figures[0], figures[4]);
    snprintf(phrases[1], sizeof phrases[1], "quartiles %s, %s, %s", figures[1], figures[2],
             figures[3]);
    skip_to(self, self->used + self->gap - 1);
    for (size_t i = 0; i < 2; i++) {
        int width = text_columns(phrases[i]);
        if (self->used + 1 + width > self->end)
            end_line(self);
        put_words(self, phrases[i], self->indent + width <= self->end ? self->indent : INDENT);
    }
}

/* Under the titles, if they fit there. */
static void put_figures(table *self, const column_description *column) {
    int digits = most_digits(column), fewest = fewest_digits(column);
    while (digits >= fewest && figures_width(column, digits) > self->figure)
        digits--;
    char text[TIME_TEXT_SIZE];
    for (size_t i = 0; digits >= fewest && i < FIGURE_COUNT; i++)
        put_cell(self, description_figure(column, i, digits, text), self->figure);
    if (digits < fewest)
        put_figures_in_words(self, column);
}

/* As many as fit on the line; the first is cut short if need be. */
static void put_commonest(table *self, const column_description *column) {
    char count[NUMBER_TEXT_SIZE], text[SHOWN_SIZE], after[2 * NUMBER_TEXT_SIZE];
    if (self->end - self->used < LEAST_ROOM) {
        end_line(self);
        skip_to(self, INDENT - self->gap);
    }
    snprintf(text, sizeof text, "%s distinct:", grouped(column->distinct, count));
    put_cell(self, column->type == DESCRIBED_BOOL ? "" : text, 0);
    self->owed -= column->type == DESCRIBED_BOOL;
    for (size_t i = 0; i < commonest_count(column); i++) {
        bool has_more = i + 1 < column->distinct;
        int room = self->end - self->used - 1 - (has_more ? (int)strlen(" ...") : 0) -
                   snprintf(after, sizeof after, " (%s)%s",
                            grouped(column->commonest[i].count, count), has_more ? "," : "");
        int whole = text_columns(text_printable(text, sizeof text, column->commonest[i].text));
        if (whole > room && room < (i == 0 ? INDENT : 2 * SHORT_NAME))
            break;
        skip_to(self, self->used + 1);
        put(self, shorten(column->commonest[i].text, room, text));
        put(self, after);
        if (!has_more)
            return;
    }
    put(self, " ...");
}

static void put_note(table *self, const char *note) {
    skip_to(self, 2);
    put(self, "!");
    put_words(self, note, INDENT);
    end_line(self);
}

static void put_column(table *self, const column_description *column) {
    char count[NUMBER_TEXT_SIZE], missing[NUMBER_TEXT_SIZE], title[TITLE_SIZE];
    bool was_read = column->type != DESCRIBED_OTHER;
    put_name_and_counts(self, description_title(column, title), described_type_name(column->type),
                        was_read ? grouped(column->count, count) : "",
                        was_read ? grouped(column->missing, missing) : "");
    if (has_figures(column)) {
        put_sparkline(self, column);
        put_figures(self, column);
    } else if (column->distinct > 0) {
        put_commonest(self, column);
    }
    end_line(self);
    for (size_t i = 0; i < column->note_count; i++)
        put_note(self, column->notes[i]);
    if (has_figures(column) && column->distinct > 1) {
        skip_to(self, INDENT - self->gap);
        put_commonest(self, column);
        end_line(self);
    }
}

void description_write_table(const description *all, FILE *stream) {
    uint64_t rows = 0;
    char count[NUMBER_TEXT_SIZE];
    bool is_even = count_rows(all, &rows);
    table self = lay_out(all, !is_even, stream);
    if (is_even)
        fprintf(stream, "%s %s, ", grouped(rows, count), rows == 1 ? "row" : "rows");
    fprintf(stream, "%s %s\n", grouped(all->count, count), all->count == 1 ? "column" : "columns");
    if (all->count == 0)
        return;
    put_name_and_counts(&self, "column", "type", "count", "missing");
    if (self.shape > 0)
        put_cell(&self, "shape", -self.shape);
    for (size_t i = 0; self.shape > 0 && self.figure > 0 && i < FIGURE_COUNT; i++)
        put_cell(&self, figure_titles[i], self.figure);
    end_line(&self);
    for (size_t i = 0; i < all->count && !ferror(stream); i++)
        put_column(&self, &all->columns[i]);
}
