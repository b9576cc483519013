/* Several series drawn with characters: as a table of bars if their bins fit the window, and
 * otherwise overlaid, each with a symbol of its own. */
#include "io/printable.h"
#include "io/write/numbers.h"
#include "plot/chart/parts.h"
#include "plot/labels.h"
#include "plot/listing.h"
#include "plot/overlay.h"

#include <stdlib.h>
#include <string.h>

enum {
    NO_SERIES = -1,
    SEVERAL_SERIES = -2,
    RATIO_ROWS = 5,
    LEAST_BAR = 4,
    HEADING_SIZE = 4 * RESULT_TEXT_SIZE,
    ENTRY_SIZE = 2 * BIN_LABEL_SIZE
};

/* The named lines of an overlay. Their number among these decides their look. */
typedef struct chart_lines {
    const comparison *compared;
    const overlay *drawn;
    const overlay_line *items[LOOK_COLOURS];
    int count;
} chart_lines;

/* Black would vanish on a dark background, so the terminal's own colour stands in for it. */
static void choose_colour(const chart *plot, int line) {
    if (line < 0 || colour_of_look((size_t)line) == 0)
        terminal_plain(&plot->screen);
    else
        terminal_colour(&plot->screen, colour_of_look((size_t)line), false);
}

/* `by` may be NULL. */
static void write_heading(const chart *plot, const chart_lines *lines, const char *by,
                          const char *remark) {
    char heading[HEADING_SIZE], groups[RESULT_TEXT_SIZE], left_out[64] = "";
    series_heading(lines->compared, groups);
    if ((size_t)lines->count < lines->drawn->count)
        snprintf(left_out, sizeof left_out, " (%d of %zu)", lines->count, lines->drawn->count);
    snprintf(heading, sizeof heading, "%s%s%.200s%s%s%s%s", plot->quantity,
             by || *groups ? " by " : "", by ? by : "", by && *groups ? " and " : "", groups,
             left_out, remark);
    terminal_line(&plot->screen, heading, 0, 0);
}

/* ---- A table --------------------------------------------------------------------------------- */

typedef struct table {
    listing rows; /* of keys */
    ruler x;
    int name_width, entry_widths[LOOK_COLOURS], bar_length;
} table;

static double value_at(const result_cells *cells, uint64_t key) {
    uint64_t cell = cells_find(cells, key);
    return cell < cells->count ? cells_value(cells, cell) : values_are_amounts(cells) ? 0 : NAN;
}

/* Of more categories than fit, those that are largest in all the series together. */
static bool choose_rows(const chart_lines *lines, size_t most, listing *rows, failure *error) {
    result_cells sums = lines->compared->items[0].cells;
    sums.count = sums.shape[0];
    sums.counts = sums.keys = NULL;
    sums.values = calloc(sums.count + 1, sizeof *sums.values);
    if (!sums.values)
        return fail_memory(error);
    for (int line = 0; line < lines->count; line++) {
        const result_cells *cells = &lines->items[line]->source->cells;
        for (uint64_t cell = 0; cell < cells->count; cell++)
            if (!isnan(cells_value(cells, cell)))
                sums.values[cells_key(cells, cell)] += cells_value(cells, cell);
    }
    *rows = listing_of(&sums, most);
    free(sums.values);
    return true;
}

/* The value, and in brackets any ratio. It returns the length. */
static int format_entry(const series *item, uint64_t key, char out[ENTRY_SIZE]) {
    const result_cells *cells = &item->cells;
    uint64_t cell = cells_find(cells, key);
    if (cell == cells->count)
        return snprintf(out, ENTRY_SIZE, "%g", value_at(cells, key));
    int length = format_value(cells, cell, out);
    if (!item->ratios || isnan(item->ratios[cell]))
        return length;
    length += sprintf(out + length, " [%.3g", item->ratios[cell]);
    if (item->ratio_variances)
        length += sprintf(out + length, " +- %.2g", fabs(sqrt(item->ratio_variances[cell])));
    return length + sprintf(out + length, "]");
}

static bool fit_table(const chart *plot, const chart_lines *lines, table *form) {
    int room = plot->screen.columns - 1;
    for (const uint64_t *key = form->rows.cells; key < form->rows.cells + form->rows.count; key++) {
        char text[ENTRY_SIZE];
        ruler_name_bins(&form->x, *key, *key, text);
        form->name_width = (int)fmax(form->name_width, text_columns(text));
        for (int line = 0; line < lines->count; line++)
            form->entry_widths[line] = (int)fmax(
                form->entry_widths[line], format_entry(lines->items[line]->source, *key, text));
    }
    for (int line = 0; line < lines->count; line++)
        room -= form->entry_widths[line] + 4;
    form->bar_length =
        (int)fmin((double)(room - form->name_width) / lines->count, WIDEST_PLOT / 4.0);
    return form->bar_length >= LEAST_BAR;
}

static void write_table_heading(const chart *plot, const chart_lines *lines, const table *form) {
    char title[AXIS_TITLE_SIZE], remark[2 * RESULT_TEXT_SIZE] = "", count[NUMBER_TEXT_SIZE];
    format_grouped(count, form->rows.candidates);
    if (form->rows.count < form->rows.candidates)
        sprintf(remark, " (the %zu largest of %s)", form->rows.count, count);
    if (lines->compared->has_ratios)
        sprintf(strchr(remark, 0), " [%s]",
                ratio_title(lines->compared, (char[RESULT_TEXT_SIZE]){0}));
    const char *x_label = plot->style->x_label;
    write_heading(plot, lines, x_label ? x_label : axis_title(&form->x.cells->shown, 0, title),
                  remark);
    int blanks = form->name_width;
    for (int line = 0; line < lines->count; line++) {
        char name[SERIES_NAME_SIZE];
        int room = form->entry_widths[line] + 2 + form->bar_length;
        series_name(lines->items[line]->source, room, name);
        choose_colour(plot, line);
        fprintf(plot->screen.stream, "%*s%s", blanks + 2, "", name);
        blanks = room - text_columns(name);
    }
    end_row(plot);
}

static void write_table_row(chart *plot, const chart_lines *lines, const table *form,
                            uint64_t key) {
    FILE *stream = plot->screen.stream;
    const scale *values = &lines->drawn->y.scale;
    char text[ENTRY_SIZE];
    ruler_name_bins(&form->x, key, key, text);
    fprintf(stream, "%*s%s", form->name_width - text_columns(text), "", text);
    int base = bar_base(values, form->bar_length);
    for (int line = 0; line < lines->count; line++) {
        const series *item = lines->items[line]->source;
        format_entry(item, key, text);
        terminal_plain(&plot->screen);
        fprintf(stream, "  %*s %s", form->entry_widths[line], text, glyph(plot, "│", "|"));
        plot->points = !values_are_amounts(&item->cells);
        double end = bar_end(values, value_at(&item->cells, key), form->bar_length);
        bool is_last = line + 1 == lines->count;
        choose_colour(plot, line);
        for (int at = 0; at < form->bar_length && (!is_last || at < fmax(base, end)); at++)
            fputs(bar_piece(plot, base, end, at, false), stream);
    }
    end_row(plot);
}

static bool write_table(chart *plot, const chart_lines *lines, bool *fits, failure *error) {
    table form = {.x = lines->drawn->x};
    size_t most = (size_t)plot->height + 2;
    form.x.label_columns = plot->screen.columns / 4;
    *fits = (form.x.categories || form.x.bins <= most) && comparison_shares_bins(lines->compared);
    if (*fits && !choose_rows(lines, most, &form.rows, error))
        return false;
    *fits = *fits && fit_table(plot, lines, &form);
    if (*fits)
        write_table_heading(plot, lines, &form);
    for (size_t row = 0; *fits && row < form.rows.count; row++)
        write_table_row(plot, lines, &form, form.rows.cells[row]);
    return true;
}

/* ---- An overlay ------------------------------------------------------------------------------ */

static const char *symbol_of(const chart *plot, int line) {
    static const char *const symbols[LOOK_COLOURS][2] = {
        {"●", "o"}, {"×", "x"}, {"△", "^"}, {"■", "#"}, {"◇", "v"}, {"+", "+"}, {"○", "s"}};
    return line == SEVERAL_SERIES ? "*" : glyph(plot, symbols[line][0], symbols[line][1]);
}

/* Says for each character which series is there. Empty bins of amounts are left blank. */
static void place_symbols(const chart *plot, const step_list *steps, int line, bool hides_zero,
                          signed char grid[TALLEST_BARS][WIDEST_PLOT]) {
    double values[WIDEST_PLOT];
    column_values(steps, plot->width, values);
    for (int column = 0; column < plot->width; column++) {
        double value = values[column];
        if (isnan(value) || (hides_zero && value == 0) || (steps->y.scale.log && value <= 0))
            continue;
        signed char *cell =
            &grid[place_of(scale_position(&steps->y.scale, value), plot->height)][column];
        *cell = (signed char)(*cell == NO_SERIES ? line : SEVERAL_SERIES);
    }
}

static void write_symbols(const chart *plot, const chart_lines *lines, bool are_ratios) {
    signed char grid[TALLEST_BARS][WIDEST_PLOT];
    memset(grid, NO_SERIES, sizeof grid);
    for (int line = 0; line < lines->count; line++) {
        const overlay_line *item = lines->items[line];
        place_symbols(plot, are_ratios ? &item->ratios : &item->steps, line,
                      !are_ratios && values_are_amounts(&item->source->cells), grid);
    }
    int level = place_of(scale_position(&lines->drawn->ratio.scale, 1), plot->height);
    for (int row = plot->height - 1; row >= 0; row--) {
        const char *blank = are_ratios && row == level ? glyph(plot, "┄", "-") : " ";
        begin_row(plot, row);
        for (int column = 0, coloured = NO_SERIES; column < plot->width; column++) {
            int line = (int)grid[row][column];
            if (line != coloured)
                choose_colour(plot, coloured = line);
            fputs(line == NO_SERIES ? blank : symbol_of(plot, line), plot->screen.stream);
        }
        end_row(plot);
    }
}

/* It returns the number of lines, and writes them unless it `only_counts`. */
static int write_legend(const chart *plot, const chart_lines *lines, bool only_counts) {
    int rows = 1, used = 0, room = plot->screen.columns - 1;
    for (int line = 0; line < lines->count + (lines->count > 1); line++) {
        char name[SERIES_NAME_SIZE] = "several";
        int which = line < lines->count ? line : SEVERAL_SERIES;
        if (which >= 0)
            series_name(lines->items[line]->source, room / 2 - 4, name);
        int length = text_columns(name) + 2;
        bool wraps = used > 0 && used + 2 + length > room;
        const char *before = wraps ? "\n" : used > 0 ? "  " : "";
        rows += wraps;
        used = wraps || used == 0 ? length : used + 2 + length;
        if (only_counts)
            continue;
        choose_colour(plot, which);
        fprintf(plot->screen.stream, "%s%s", before, symbol_of(plot, which));
        terminal_plain(&plot->screen);
        fprintf(plot->screen.stream, " %s", name);
    }
    if (!only_counts)
        end_row(plot);
    return rows;
}

static void write_overlay(chart *plot, const chart_lines *lines) {
    const overlay *drawn = lines->drawn;
    bool has_ratios = lines->compared->has_ratios;
    chart lower = *plot;
    lower.height = plot->height >= 24 ? 2 * RATIO_ROWS - 1 : RATIO_ROWS;
    plot->height += 1 - write_legend(plot, lines, true) - (has_ratios ? lower.height + 1 : 0);
    plot->height = (int)fmax(smaller(plot->height, TALLEST_BARS), 3);
    int room = fit_margin(plot, &drawn->y);
    if (has_ratios)
        room = smaller(room, fit_margin(&lower, &drawn->ratio));
    plot->margin = lower.margin = (int)fmax(plot->margin, lower.margin);
    uint64_t bins = ruler_length(&drawn->x);
    plot->width = lower.width =
        comparison_shares_bins(lines->compared) ? even_length(bins, room) : room;
    write_heading(plot, lines, NULL,
                  bins > (uint64_t)plot->width ? " (the largest of the bins in each column)" : "");
    write_symbols(plot, lines, false);
    if (has_ratios) {
        char title[RESULT_TEXT_SIZE];
        terminal_line(&plot->screen, ratio_title(lines->compared, title), 0, 0);
        write_symbols(&lower, lines, true);
    }
    write_x_axis(plot, &drawn->x);
    write_legend(plot, lines, false);
}

/* What cannot share a plot gets a chart each, under its name. */
static bool write_apart(const comparison *compared, const plot_style *style, FILE *stream,
                        failure *error) {
    chart plot = chart_begin(style, "", stream);
    bool chosen[MAX_SERIES];
    series_choose(compared, LOOK_COLOURS, chosen);
    char name[SERIES_NAME_SIZE];
    if (compared->count > LOOK_COLOURS)
        fprintf(stream, "the %d largest of %zu\n", LOOK_COLOURS, compared->count);
    for (size_t i = 0, written = 0; i < compared->count; i++) {
        if (!chosen[i])
            continue;
        plot_style own = *style;
        own.title = series_name(&compared->items[i], plot.screen.columns - 1, name);
        fputs(written++ > 0 ? "\n" : "", stream);
        if (!chart_write(&compared->items[i].cells, &own, stream, error))
            return false;
    }
    return true;
}

bool chart_compare(const comparison *compared, const plot_style *style, FILE *stream,
                   failure *error) {
    const result_cells *first = &compared->items[0].cells;
    if (first->distinct || first->options.rank > 1)
        return write_apart(compared, style, stream, error);
    char quantity[RESULT_TEXT_SIZE];
    series_describe_quantity(compared, quantity);
    chart plot = chart_begin(style, style->y_label ? style->y_label : quantity, stream);
    if (series_are_empty(compared)) {
        terminal_line(&plot.screen, "no rows in range", 0, 0);
        return true;
    }
    overlay drawn;
    chart_lines lines = {compared, &drawn};
    bool is_table = false;
    bool ok = overlay_make(
        compared, (overlay_room){16 * WIDEST_PLOT, LOOK_COLOURS, style->log_scale}, &drawn, error);
    for (size_t i = 0; ok && i < drawn.count; i++)
        if (drawn.lines[i].is_named)
            lines.items[lines.count++] = &drawn.lines[i];
    ok = ok && write_table(&plot, &lines, &is_table, error);
    if (ok && !is_table)
        write_overlay(&plot, &lines);
    overlay_free(&drawn);
    return ok;
}

bool chart_suits_series(const result *shown) {
    return series_count(shown) <= LOOK_COLOURS || shown->options.rank > 2;
}
