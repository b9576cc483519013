/* The page of a picture, and the choice of its layout. */
#include "plot/plot.h"

#ifdef HAVE_CAIRO

#include "io/printable.h"
#include "plot/picture/page.h"

enum {
    POINTS_FOR_A_LABEL = 14,
    MAX_NAMED_CATEGORIES = 100,
    MAX_GROUPED_BARS = 400
};

box page_begin(picture *page, double width, double height, double font_size, const char *remark) {
    char rows[RESULT_TEXT_SIZE] = "", note[4 * RESULT_TEXT_SIZE] = "";
    const result *whole = page->style->hides_totals ? NULL : page->whole;
    clhist_totals totals;
    if (whole && result_counts_rows(whole) &&
        clhist_histogram_totals(whole->histogram, &totals) == CLHIST_OK)
        totals_describe(&totals, false, rows);
    const char *parts[] = {rows, whole ? whole->sliced : "", remark ? remark : ""};
    for (size_t i = 0, length = 0; i < sizeof parts / sizeof *parts; i++)
        if (*parts[i])
            length += (size_t)snprintf(note + length, RESULT_TEXT_SIZE + 8, "%s%s",
                                       length ? "  ·  " : "", parts[i]);
    canvas_open(&page->sheet, width, height, font_size);
    return frame_heading(&page->sheet, page->style->title, *note ? note : NULL);
}

double page_length(const ruler *along, double usual, double margins) {
    double named = fmin((double)ruler_length(along), MAX_NAMED_CATEGORIES);
    return ruler_has_labels(along) ? fmax(usual, named * POINTS_FOR_A_LABEL + margins) : usual;
}

double page_depth(const ruler *x, double width) {
    int longest = 0;
    for (uint64_t bin = x->first; ruler_has_labels(x) && bin < x->bins && bin < MAX_TICKS; bin++) {
        char label[BIN_LABEL_SIZE];
        ruler_name_bins(x, bin, bin, label);
        longest = (int)fmax(longest, text_columns(label));
    }
    double each = (width - 120) / fmax((double)ruler_length(x), 1);
    return each < fmin(10.0 * (longest + 1), 112) ? 7.0 * longest : 0;
}

void page_mark_if_empty(picture *page, box frame) {
    if (page->is_empty)
        canvas_text(&page->sheet, frame_x(frame, 0.5), frame_y(frame, 0.5), "no rows in range",
                    (text_style){.size = 1.15, .anchor = 0.5, .room = frame.width, .faint = true});
}

static bool page_end(picture *page, bool is_drawn) {
    failure later;
    return page->sheet.pen && canvas_close(&page->sheet, is_drawn ? page->error : &later) &&
           is_drawn;
}

static picture page_for(const plot_style *style, picture_format format, FILE *stream,
                        failure *error) {
    return (picture){{.format = format, .stream = stream, .style = style}, style, .error = error};
}

static bool draw_whole(picture *page, const result_cells *cells) {
    uint32_t rank = cells->options.rank;
    return (rank == 1 ? draw_one_axis : rank <= 3 ? draw_heat_maps : draw_pairs)(page, cells);
}

/* With no rows there are no groups, but the axes lie as they would with some. */
static bool draw_without_groups(picture *page, const result_cells *cells) {
    uint32_t first = (uint32_t)(series_first_axis(&cells->shown) - cells->shown.axes);
    result_cells rest;
    bool ok = cells_project(cells, (const uint32_t[]){first, first + 1}, series_rank(&cells->shown),
                            &rest, page->error) &&
              draw_whole(page, &rest);
    cells_free(&rest);
    return ok;
}

bool picture_write(const result_cells *cells, const plot_style *style, picture_format format,
                   FILE *stream, failure *error) {
    picture page = page_for(style, format, stream, error);
    page.whole = &cells->shown;
    page.is_empty = cells_are_empty(cells);
    result_describe_quantity(&cells->shown, page.quantity);
    bool lacks_groups = series_count(&cells->shown) == 0 && series_rank(&cells->shown) <= 2;
    return page_end(&page, (lacks_groups ? draw_without_groups : draw_whole)(&page, cells));
}

/* Distinct values have no bins in common, so each result gets a panel. */
static bool draw_apart(picture *page, const comparison *compared) {
    plot_panel panels[MAX_PANELS];
    for (size_t i = 0; i < compared->count && i < MAX_PANELS; i++) {
        const result_cells *cells = &compared->items[i].cells;
        panels[i] = (plot_panel){cells, compared->result_axis.category.labels.strings[i],
                                 cells->shown.names[0]};
    }
    return draw_panels(page, panels, compared->count);
}

bool picture_compare(const comparison *compared, const plot_style *style, picture_format format,
                     FILE *stream, failure *error) {
    picture page = page_for(style, format, stream, error);
    page.whole = compared->whole;
    page.is_empty = series_are_empty(compared);
    series_describe_quantity(compared, page.quantity);
    const result_cells *first = &compared->items[0].cells;
    return page_end(&page, first->distinct            ? draw_apart(&page, compared)
                           : first->options.rank == 1 ? draw_overlay(&page, compared)
                                                      : draw_series_maps(&page, compared));
}

bool picture_suits_series(const result *shown) {
    uint64_t count = series_count(shown);
    const clhist_axis_options *x = series_first_axis(shown);
    return series_rank(shown) > 1 || !is_category(x) ||
           (count <= MAX_NAMED_SERIES && count * x->axis.bins <= MAX_GROUPED_BARS);
}

bool panels_write(const plot_panel *panels, size_t count, const plot_style *style,
                  picture_format format, FILE *stream, failure *error) {
    picture page = page_for(style, format, stream, error);
    return page_end(&page, draw_panels(&page, panels, count));
}

#else

bool picture_write(const result_cells *cells, const plot_style *style, picture_format format,
                   FILE *stream, failure *error) {
    (void)cells, (void)style, (void)format, (void)stream;
    return picture_available(error);
}

bool picture_compare(const comparison *compared, const plot_style *style, picture_format format,
                     FILE *stream, failure *error) {
    (void)compared;
    return picture_write(NULL, style, format, stream, error);
}

bool picture_suits_series(const result *shown) {
    (void)shown;
    return false;
}

bool panels_write(const plot_panel *panels, size_t count, const plot_style *style,
                  picture_format format, FILE *stream, failure *error) {
    (void)panels, (void)count;
    return picture_write(NULL, style, format, stream, error);
}

#endif
