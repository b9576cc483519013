/* Results drawn with characters. */
#include "plot/plot.h"

#include "io/printable.h"
#include "io/write/numbers.h"
#include "plot/colour.h"
#include "plot/labels.h"
#include "plot/raster.h"
#include "plot/steps.h"
#include "plot/terminal.h"

#include <stdlib.h>
#include <string.h>

enum {
    BAR_COLOUR = 0x3C8DD0,
    OTHER_LINES = 7, /* heading, axis, labels, name, key, row totals and the prompt */
    TALLEST_BARS = 24,
    TALLEST_MAP = 40,
    WIDEST_PLOT = 160
};

typedef struct chart {
    terminal screen;
    const plot_style *style;
    char quantity[RESULT_TEXT_SIZE];
    int margin;        /* columns for the labels at the left */
    int width, height; /* of the plot, in characters */
    bool points;       /* in place of bars, whose lengths mean nothing for a statistic */
    tick_list y_ticks;
} chart;

static int smaller(int first, int second) {
    return first < second ? first : second;
}

static const char *glyph(const chart *plot, const char *unicode, const char *ascii) {
    return plot->screen.unicode ? unicode : ascii;
}

static double measure_across(void *state, const tick *mark) {
    (void)state;
    return text_columns(mark->label) + 2;
}

static double measure_upright(void *state, const tick *mark) {
    (void)state;
    return mark->is_text ? 0.999 : 1; /* a category for each line, despite rounding */
}

/* A whole number of characters for each bin where possible, so that equal bins look equal. */
static int even_length(uint64_t bins, int room) {
    if (bins == 0 || bins > (uint64_t)room)
        return (int)raster_even_pixels(bins, (uint32_t)room, (uint32_t)room);
    return room / (int)bins * (int)bins;
}

/* Sets the ticks and the margin from the height, and returns the columns that remain. */
static int fit_margin(chart *plot, const ruler *y) {
    ruler_ticks(y, plot->height, 2.5, measure_upright, NULL, &plot->y_ticks);
    plot->margin = 1;
    for (size_t i = 0; i < plot->y_ticks.count; i++)
        plot->margin = (int)fmax(plot->margin, text_columns(plot->y_ticks.items[i].label));
    plot->margin = smaller(plot->margin, plot->screen.columns - 8);
    return smaller(plot->screen.columns - plot->margin - 3, WIDEST_PLOT);
}

static int place_of(double position, int length) {
    return smaller((int)(position * length + 1e-9), length - 1);
}

/* Row 0 is the lowest. */
static void begin_row(const chart *plot, int row) {
    const char *label = "";
    for (size_t i = 0; i < plot->y_ticks.count && !*label; i++)
        if (place_of(plot->y_ticks.items[i].position, plot->height) == row)
            label = plot->y_ticks.items[i].label;
    int columns = text_columns(label);
    fprintf(plot->screen.stream, "%*s%.*s %s", plot->margin - smaller(columns, plot->margin), "",
            columns > plot->margin ? plot->margin : TICK_LABEL_SIZE, label,
            *label ? glyph(plot, "┤", "+") : glyph(plot, "│", "|"));
}

static void end_row(const chart *plot) {
    terminal_plain(&plot->screen);
    fputc('\n', plot->screen.stream);
}

static void write_x_axis(const chart *plot, const ruler *x) {
    FILE *stream = plot->screen.stream;
    ruler narrow = *x;
    narrow.label_columns = (int)fmax(plot->width / fmax((double)ruler_length(x), 1) - 2, 11);
    tick_list ticks;
    ruler_ticks(&narrow, plot->width, 8, measure_across, NULL, &ticks);
    bool marked[WIDEST_PLOT] = {0};
    char labels[MAX_TERMINAL_COLUMNS + MAX_TICKS * TICK_LABEL_SIZE] = "", *end = labels;
    int used = 0;
    for (const tick *mark = ticks.items; mark < ticks.items + ticks.count; mark++) {
        int length = text_columns(mark->label), column = place_of(mark->position, plot->width);
        int start =
            smaller(plot->margin + 2 + column - length / 2, plot->screen.columns - 1 - length);
        if (length == 0 || start <= used)
            continue;
        marked[column] = true;
        end += sprintf(end, "%*s%s", start - used, "", mark->label);
        used = start + length;
    }
    fprintf(stream, "%*s %s", plot->margin, "", glyph(plot, "└", "+"));
    for (int column = 0; column < plot->width; column++)
        fputs(marked[column] ? glyph(plot, "┬", "+") : glyph(plot, "─", "-"), stream);
    fprintf(stream, "\n%s\n", labels);
    char title[AXIS_TITLE_SIZE];
    terminal_line(&plot->screen, axis_title(&x->cells->shown, x->axis, title), plot->margin + 2,
                  0.45 * plot->width / (plot->screen.columns - plot->margin));
}

/* ---- One axis -------------------------------------------------------------------------------- */

/* The part of a bar that lies in one character. Bars run from `base` to `end`, in characters. */
static const char *bar_piece(const chart *plot, int base, double end, int at, bool upright) {
    static const char *const rising[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const growing[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    if (plot->points)
        return floor(end) == at ? glyph(plot, "•", "o") : " ";
    double covered = at >= base ? end - at : at + 1 - end;
    if (!(covered > 0))
        return " ";
    /* The least amount still shows. */
    bool first = at == base || at == base - 1;
    int eighths = (int)fmax(round(8 * fmin(covered, 1)), first);
    if (!plot->screen.unicode)
        return eighths >= 4 ? "#" : first ? "." : " ";
    if (at >= base || eighths == 0)
        return (upright ? rising : growing)[eighths];
    return eighths >= 6 ? "█" : upright ? "▀" : "▐";
}

/* Bars start on a character's edge, at 0 or else at the end of the scale. */
static int bar_base(const scale *values, int length) {
    return (int)lround(scale_position(values, 0) * length);
}

static double bar_end(const scale *values, double value, int length) {
    double from_zero = scale_position(values, value) - scale_position(values, 0);
    return bar_base(values, length) + from_zero * length;
}

static int format_value(const result_cells *cells, uint64_t cell, char *out) {
    if (cells->counts)
        return (int)format_grouped(out, cells->counts[cell]);
    double value = isnan(cells->values[cell]) ? NAN : cells->values[cell];
    if (!cells->variances)
        return snprintf(out, BIN_LABEL_SIZE, "%.6g", value);
    return snprintf(out, BIN_LABEL_SIZE, "%.6g +- %.4g", value, fabs(sqrt(cells->variances[cell])));
}

/* The cells that get a line. Of more categories than fit, they are the largest, in that order. */
typedef struct listing {
    uint64_t cells[MAX_TERMINAL_ROWS];
    size_t count;
    uint64_t candidates;
} listing;

static bool is_larger(const result_cells *cells, uint64_t cell, uint64_t other) {
    double value = cells_value(cells, cell), rival = cells_value(cells, other);
    return value > rival || (isnan(rival) && !isnan(value));
}

static listing choose_lines(const result_cells *cells, size_t most) {
    listing lines = {0};
    uint64_t first = cells->count > 0 && !cells_is_used(cells, 0);
    lines.candidates = cells->count - first;
    for (uint64_t cell = first; cell < cells->count; cell++) {
        size_t place = lines.count;
        while (lines.candidates > most && place > 0 &&
               is_larger(cells, cell, lines.cells[place - 1]))
            place--;
        if (place == most)
            continue;
        lines.count += lines.count < most;
        memmove(lines.cells + place + 1, lines.cells + place,
                (lines.count - place - 1) * sizeof *lines.cells);
        lines.cells[place] = cell;
    }
    return lines;
}

static void write_listing_heading(const chart *plot, const result_cells *cells,
                                  const listing *lines) {
    char heading[3 * RESULT_TEXT_SIZE], title[AXIS_TITLE_SIZE], count[NUMBER_TEXT_SIZE];
    int length = snprintf(heading, sizeof heading, "%s by %.255s", plot->quantity,
                          axis_title(&cells->shown, 0, title));
    format_grouped(count, lines->candidates);
    if (lines->count < lines->candidates)
        snprintf(heading + length, sizeof heading - (size_t)length, " (the %zu largest of %s)",
                 lines->count, count);
    terminal_line(&plot->screen, heading, 0, 0);
}

/* A line for each cell, with its numbers. False if they do not fit in the window. */
static bool write_listing(chart *plot, const result_cells *cells, const step_list *steps) {
    ruler x = steps->x;
    if (cells->count > (uint64_t)plot->height + 3 && !ruler_has_labels(&x))
        return false;
    x.label_columns = plot->screen.columns * 2 / 5;
    listing lines = choose_lines(cells, (size_t)plot->height + 3);
    char names[MAX_TERMINAL_ROWS][BIN_LABEL_SIZE], value[BIN_LABEL_SIZE];
    int name_width = 0, value_width = 0;
    for (size_t line = 0; line < lines.count; line++) {
        uint64_t cell = lines.cells[line], bin = cells->keys ? cells->keys[cell] : cell;
        ruler_name_bins(&x, bin, bin, names[line]);
        name_width = (int)fmax(name_width, text_columns(names[line]));
        value_width = (int)fmax(value_width, format_value(cells, cell, value));
    }
    int length = smaller(plot->screen.columns - name_width - value_width - 5, WIDEST_PLOT / 2);
    if (length < 8)
        return false;
    write_listing_heading(plot, cells, &lines);
    int base = bar_base(&steps->y.scale, length);
    for (size_t line = 0; line < lines.count; line++) {
        format_value(cells, lines.cells[line], value);
        fprintf(plot->screen.stream, "%*s%s  %*s %s", name_width - text_columns(names[line]), "",
                names[line], value_width, value, glyph(plot, "│", "|"));
        double end = bar_end(&steps->y.scale, cells_value(cells, lines.cells[line]), length);
        terminal_colour(&plot->screen, BAR_COLOUR, false);
        for (int at = 0; at < length && at < (plot->points ? end : fmax(base, end)); at++)
            fputs(bar_piece(plot, base, end, at, false), plot->screen.stream);
        end_row(plot);
    }
    return true;
}

static void write_columns(chart *plot, const step_list *steps) {
    plot->height = smaller(plot->height, TALLEST_BARS);
    int room = fit_margin(plot, &steps->y);
    plot->width = even_length(ruler_length(&steps->x), room);
    double tallest[WIDEST_PLOT];
    bool shared = ruler_length(&steps->x) > (uint64_t)plot->width;
    for (int column = 0; column < WIDEST_PLOT; column++)
        tallest[column] = NAN;
    for (const step *bar = steps->items; bar < steps->items + steps->count; bar++) {
        pixel_run run = pixels_of(bar->span, (uint32_t)plot->width);
        double value = fabs(bar->low) > fabs(bar->high) ? bar->low : bar->high;
        for (uint32_t column = run.first; column < run.end; column++)
            if (isnan(tallest[column]) || fabs(value) > fabs(tallest[column]))
                tallest[column] = value;
    }
    char heading[2 * RESULT_TEXT_SIZE];
    snprintf(heading, sizeof heading, "%s%s", plot->quantity,
             shared ? " (the largest of the bins in each column)" : "");
    terminal_line(&plot->screen, heading, 0, 0);
    int base = bar_base(&steps->y.scale, plot->height);
    for (int row = plot->height - 1; row >= 0; row--) {
        begin_row(plot, row);
        terminal_colour(&plot->screen, BAR_COLOUR, false);
        for (int column = 0; column < plot->width; column++) {
            double end = bar_end(&steps->y.scale, tallest[column], plot->height);
            fputs(bar_piece(plot, base, end, row, true), plot->screen.stream);
        }
        end_row(plot);
    }
    write_x_axis(plot, &steps->x);
}

static bool write_bars(chart *plot, const result_cells *cells, failure *error) {
    step_list steps;
    if (!steps_make(cells, 16 * WIDEST_PLOT, plot->style->log_scale, &steps, error))
        return false;
    plot->points = !values_are_amounts(cells);
    if (!write_listing(plot, cells, &steps))
        write_columns(plot, &steps);
    free(steps.items);
    return true;
}

/* ---- Two axes -------------------------------------------------------------------------------- */

/* One character of a heat map, from the positions of its halves on the colour scale, or NaN. */
static void write_shade(const chart *plot, double upper, double lower) {
    static const char *const blocks[] = {"·", "░", "▒", "▓", "█"};
    static const char ramp[] = ".:-=+*#%@";
    const terminal *screen = &plot->screen;
    if (isnan(upper) || isnan(lower))
        terminal_plain(screen);
    if (isnan(upper) && isnan(lower)) {
        fputc(' ', screen->stream);
    } else if (screen->colour) {
        uint32_t (*colour)(double) =
            screen->true_colour ? colour_of_position : coarse_colour_of_position;
        if (!isnan(upper) && !isnan(lower))
            terminal_colour(screen, colour(lower), true);
        terminal_colour(screen, colour(isnan(upper) ? lower : upper), false);
        fputs(glyph(plot, isnan(upper) ? "▄" : "▀", " "), screen->stream);
    } else if (screen->unicode) {
        fputs(blocks[place_of(upper, sizeof blocks / sizeof *blocks)], screen->stream);
    } else {
        fputc(ramp[place_of(upper, sizeof ramp - 1)], screen->stream);
    }
}

static void write_key(const chart *plot, const scale *colours) {
    char lo[NUMBER_TEXT_SIZE], hi[NUMBER_TEXT_SIZE];
    int used = snprintf(lo, sizeof lo, "%.5g", colours->lo);
    used += snprintf(hi, sizeof hi, "%.5g", colours->hi);
    int length = smaller(plot->screen.columns - used - 3, 27);
    fprintf(plot->screen.stream, "%s ", lo);
    for (int i = 0; i < length; i++)
        write_shade(plot, (i + 0.5) / length, (i + 0.5) / length);
    terminal_plain(&plot->screen);
    fprintf(plot->screen.stream, " %s\n", hi);
}

static double shade_of(const raster *pixels, const scale *colours, int row, int column) {
    double value = pixels->values[(size_t)row * pixels->size.width + (size_t)column];
    return colours->log && value <= 0 ? NAN : scale_position(colours, value);
}

static bool write_heat_map(chart *plot, const result_cells *cells, bool projected, failure *error) {
    int halves = plot->screen.colour && plot->screen.unicode ? 2 : 1;
    int room = smaller(plot->height, TALLEST_MAP) * halves;
    ruler x = ruler_of_axis(cells, 0), y = ruler_of_axis(cells, 1);
    y.label_columns = smaller(y.label_columns, plot->screen.columns / 3);
    if (y.categories && ruler_length(&y) <= (uint64_t)(room / halves))
        plot->height =
            smaller(even_length(ruler_length(&y), room / halves), 3 * (int)ruler_length(&y));
    else
        plot->height = (even_length(ruler_length(&y), room) + halves - 1) / halves;
    room = fit_margin(plot, &y);
    plot->width = even_length(ruler_length(&x), room);
    raster pixels;
    raster_size size = {(uint32_t)plot->width, (uint32_t)(plot->height * halves), 1};
    if (!raster_make(cells, size, &pixels, error))
        return false;
    scale colours = ruler_of_values(cells, pixels.span, plot->style->log_scale).scale;
    char heading[3 * RESULT_TEXT_SIZE], title[AXIS_TITLE_SIZE];
    snprintf(heading, sizeof heading, "%.80s (shade: %s%s%s)", axis_title(&cells->shown, 1, title),
             plot->quantity, projected ? ", other axes combined" : "",
             pixels.joined ? ", bins averaged" : "");
    terminal_line(&plot->screen, heading, 0, 0);
    for (int row = plot->height - 1; row >= 0; row--) {
        begin_row(plot, row);
        for (int column = 0; column < plot->width; column++)
            write_shade(plot, shade_of(&pixels, &colours, (row + 1) * halves - 1, column),
                        shade_of(&pixels, &colours, row * halves, column));
        end_row(plot);
    }
    write_x_axis(plot, &pixels.x);
    write_key(plot, &colours);
    free(pixels.values);
    return true;
}

bool chart_write(const result_cells *cells, const plot_style *style, FILE *stream, failure *error) {
    chart plot = {.screen = terminal_of(stream), .style = style};
    plot.height = plot.screen.rows - OTHER_LINES - (style->title != NULL);
    result_describe_quantity(&cells->shown, plot.quantity);
    if (style->log_scale)
        strncat(plot.quantity, ", log scale", sizeof plot.quantity - strlen(plot.quantity) - 1);
    if (style->title)
        terminal_line(&plot.screen, style->title, 0, 0);
    if (cells_are_empty(cells)) {
        terminal_line(&plot.screen, "no rows in range", 0, 0);
        return true;
    }
    if (cells->options.rank == 1)
        return write_bars(&plot, cells, error);
    if (cells->options.rank == 2)
        return write_heat_map(&plot, cells, false, error);
    result_cells front;
    bool ok = cells_project(cells, (const uint32_t[]){0, 1}, 2, &front, error) &&
              write_heat_map(&plot, &front, true, error);
    cells_free(&front);
    return ok;
}
