/* One result drawn with characters. */
#include "io/printable.h"
#include "io/write/numbers.h"
#include "plot/chart/parts.h"
#include "plot/colour.h"
#include "plot/labels.h"
#include "plot/listing.h"
#include "plot/raster.h"
#include "plot/steps.h"

#include <stdlib.h>

enum {
    BAR_COLOUR = 0x3C8DD0,
    TALLEST_MAP = 40
};

/* ---- One axis -------------------------------------------------------------------------------- */

static void write_listing_heading(const chart *plot, const result_cells *cells,
                                  const listing *lines) {
    char heading[3 * RESULT_TEXT_SIZE], title[AXIS_TITLE_SIZE], count[NUMBER_TEXT_SIZE];
    int length =
        snprintf(heading, sizeof heading, "%s by %.255s", plot->quantity,
                 plot->style->x_label ? plot->style->x_label : axis_title(&cells->shown, 0, title));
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
    listing lines = listing_of(cells, (size_t)plot->height + 3);
    char names[MAX_LISTED][BIN_LABEL_SIZE], value[BIN_LABEL_SIZE];
    int name_width = 0, value_width = 0;
    for (size_t line = 0; line < lines.count; line++) {
        uint64_t cell = lines.cells[line], bin = cells_key(cells, cell);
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
    column_values(steps, plot->width, tallest);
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
    snprintf(heading, sizeof heading, "%.80s (shade: %s%s%s)",
             plot->style->y_label ? plot->style->y_label : axis_title(&cells->shown, 1, title),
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
    char quantity[RESULT_TEXT_SIZE];
    result_describe_quantity(&cells->shown, quantity);
    bool is_renamed = style->y_label && cells->options.rank == 1;
    chart plot = chart_begin(style, is_renamed ? style->y_label : quantity, stream);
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
