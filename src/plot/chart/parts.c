#include "plot/chart/parts.h"

#include "io/printable.h"
#include "io/write/numbers.h"
#include "plot/labels.h"
#include "plot/raster.h"

#include <string.h>

enum {
    OTHER_LINES = 7 /* heading, axis, labels, name, key, row totals and the prompt */
};

chart chart_begin(const plot_style *style, const char *quantity, FILE *stream) {
    chart plot = {.screen = terminal_of(stream), .style = style};
    plot.height = plot.screen.rows - OTHER_LINES - (style->title != NULL);
    snprintf(plot.quantity, sizeof plot.quantity, "%s%s", quantity,
             style->log_scale ? ", log scale" : "");
    if (style->title)
        terminal_line(&plot.screen, style->title, 0, 0);
    return plot;
}

static double measure_across(void *state, const tick *mark) {
    (void)state;
    return text_columns(mark->label) + 2;
}

static double measure_upright(void *state, const tick *mark) {
    (void)state;
    return mark->is_text ? 0.999 : 1; /* a category for each line, despite rounding */
}

int even_length(uint64_t bins, int room) {
    if (bins == 0 || bins > (uint64_t)room)
        return (int)raster_even_pixels(bins, (uint32_t)room, (uint32_t)room);
    return room / (int)bins * (int)bins;
}

int fit_margin(chart *plot, const ruler *y) {
    ruler_ticks(y, plot->height, 2.5, measure_upright, NULL, &plot->y_ticks);
    plot->margin = 1;
    for (size_t i = 0; i < plot->y_ticks.count; i++)
        plot->margin = (int)fmax(plot->margin, text_columns(plot->y_ticks.items[i].label));
    plot->margin = smaller(plot->margin, plot->screen.columns - 8);
    return smaller(plot->screen.columns - plot->margin - 3, WIDEST_PLOT);
}

int place_of(double position, int length) {
    return smaller((int)(position * length + 1e-9), length - 1);
}

void begin_row(const chart *plot, int row) {
    const char *label = "";
    for (size_t i = 0; i < plot->y_ticks.count && !*label; i++)
        if (place_of(plot->y_ticks.items[i].position, plot->height) == row)
            label = plot->y_ticks.items[i].label;
    int columns = text_columns(label);
    fprintf(plot->screen.stream, "%*s%.*s %s", plot->margin - smaller(columns, plot->margin), "",
            columns > plot->margin ? plot->margin : TICK_LABEL_SIZE, label,
            *label ? glyph(plot, "┤", "+") : glyph(plot, "│", "|"));
}

void end_row(const chart *plot) {
    terminal_plain(&plot->screen);
    fputc('\n', plot->screen.stream);
}

void write_x_axis(const chart *plot, const ruler *x) {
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
    terminal_line(&plot->screen,
                  plot->style->x_label ? plot->style->x_label
                                       : axis_title(&x->cells->shown, x->axis, title),
                  plot->margin + 2, 0.45 * plot->width / (plot->screen.columns - plot->margin));
}

void column_values(const step_list *steps, int width, double values[WIDEST_PLOT]) {
    for (int column = 0; column < WIDEST_PLOT; column++)
        values[column] = NAN;
    for (const step *bar = steps->items; bar < steps->items + steps->count; bar++) {
        pixel_run run = pixels_of(bar->span, (uint32_t)width);
        double value = fabs(bar->low) > fabs(bar->high) ? bar->low : bar->high;
        for (uint32_t column = run.first; column < run.end; column++)
            if (isnan(values[column]) || fabs(value) > fabs(values[column]))
                values[column] = value;
    }
}

const char *bar_piece(const chart *plot, int base, double end, int at, bool upright) {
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

int bar_base(const scale *values, int length) {
    return (int)lround(scale_position(values, 0) * length);
}

double bar_end(const scale *values, double value, int length) {
    double from_zero = scale_position(values, value) - scale_position(values, 0);
    return bar_base(values, length) + from_zero * length;
}

int format_value(const result_cells *cells, uint64_t cell, char *out) {
    if (cells->counts)
        return (int)format_grouped(out, cells->counts[cell]);
    double value = isnan(cells->values[cell]) ? NAN : cells->values[cell];
    if (!cells->variances)
        return snprintf(out, BIN_LABEL_SIZE, "%.6g", value);
    return snprintf(out, BIN_LABEL_SIZE, "%.6g +- %.4g", value, fabs(sqrt(cells->variances[cell])));
}
