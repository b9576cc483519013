/* A grid of small plots that have nothing in common but their page. */
#include "plot/plot.h"

#ifdef HAVE_CAIRO

#include "io/write/numbers.h"
#include "plot/listing.h"
#include "plot/picture/page.h"

#include <stdlib.h>

enum {
    PANEL_WIDTH = 320,
    PANEL_HEIGHT = 220,
    PANEL_GAP = 22,
    MOST_LABELS = 8,
    LABEL_COLUMNS = 20
};

static bool draw_bins(picture *page, box area, const result_cells *cells) {
    canvas *sheet = &page->sheet;
    step_list steps;
    if (!steps_make(cells, PIXELS_PER_POINT * PANEL_WIDTH, page->style->log_scale, &steps,
                    page->error))
        return false;
    area.height -= 1.8 * sheet->font_size;
    double left = sheet->font_size +
                  fmax(frame_label_width(sheet, &steps.y, area.height), 2.2 * sheet->font_size);
    box frame = {round(area.x + left), area.y, round(area.width - left - 8), round(area.height)};
    frame_grid(sheet, frame, SIDE_LEFT, &steps.y);
    frame = draw_steps(sheet, frame, &steps, LABELS_ALL);
    frame_ticks(sheet, frame, SIDE_LEFT, &steps.y, LABELS_ALL);
    free(steps.items);
    return true;
}

/* Level bars leave room for their labels. */
static void draw_labels(canvas *sheet, box area, const result_cells *cells) {
    listing lines = listing_of(cells, MOST_LABELS);
    char names[MOST_LABELS][BIN_LABEL_SIZE], values[MOST_LABELS][NUMBER_TEXT_SIZE];
    const text_style style = {.size = 1};
    double left = 0, right = 0, largest = 0;
    for (size_t i = 0; i < lines.count; i++) {
        uint64_t cell = lines.cells[i];
        category_text(cells->shown.axes, cells_key(cells, cell), LABEL_COLUMNS, names[i],
                      sizeof names[i]);
        if (cells->counts)
            format_grouped(values[i], cells->counts[cell]);
        else
            snprintf(values[i], sizeof values[i], "%.4g", cells->values[cell]);
        left = fmax(left, canvas_text_width(sheet, names[i], style));
        right = fmax(right, canvas_text_width(sheet, values[i], style));
        largest = fmax(largest, cells_value(cells, cell));
    }
    left = fmin(left, area.width / 2) + 6;
    double each = area.height / (MOST_LABELS + 1), room = area.width - left - right - 14;
    for (size_t i = 0; i < lines.count; i++) {
        double y = area.y + each * ((double)i + 0.5);
        double length = room * fmax(cells_value(cells, lines.cells[i]) / largest, 0);
        canvas_text(sheet, area.x + left - 6, y, names[i],
                    (text_style){.size = 1, .anchor = 1, .room = left - 5});
        marks_bar(sheet, (box){area.x + left, y - 0.36 * each, length, 0.72 * each});
        canvas_text(sheet, area.x + left + length + 5, y, values[i], style);
    }
    char count[NUMBER_TEXT_SIZE], rest[2 * NUMBER_TEXT_SIZE];
    format_grouped(count, lines.candidates - lines.count);
    snprintf(rest, sizeof rest, "and %s more", count);
    if (lines.candidates > lines.count)
        canvas_text(sheet, area.x + left, area.y + each * (MOST_LABELS + 0.5), rest,
                    (text_style){.size = 1, .faint = true});
}

static bool draw_panel(picture *page, box area, const plot_panel *panel) {
    canvas *sheet = &page->sheet;
    const result_cells *cells = panel->cells;
    char own[AXIS_TITLE_SIZE];
    const char *title = panel->title ? panel->title
                        : cells      ? axis_title(&cells->shown, 0, own)
                                     : "";
    double middle = frame_x(area, 0.5), unit = sheet->font_size;
    canvas_text(sheet, middle, area.y - 2.3 * unit, title,
                (text_style){.size = 1.1, .anchor = 0.5, .room = area.width, .bold = true});
    if (panel->note)
        canvas_text(sheet, middle, area.y - unit, panel->note,
                    (text_style){.size = 0.9, .anchor = 0.5, .room = area.width, .faint = true});
    if (!cells || cells_are_empty(cells))
        canvas_text(sheet, middle, frame_y(area, 0.6), "nothing to plot",
                    (text_style){.size = 1, .anchor = 0.5, .faint = true});
    else if (is_category(cells->shown.axes))
        draw_labels(sheet, area, cells);
    else
        return draw_bins(page, area, cells);
    return true;
}

bool draw_panels(picture *page, const plot_panel *panels, size_t count) {
    size_t shown = count < MAX_PANELS ? count : MAX_PANELS;
    char remark[RESULT_TEXT_SIZE];
    snprintf(remark, sizeof remark, "the first %zu of %zu", shown, count);
    picture_size size = page->style->size;
    double shape = size.width > 0 ? size.width / size.height * PANEL_HEIGHT / PANEL_WIDTH : 1;
    size_t columns = (size_t)fmax(fmin(ceil(sqrt((double)shown * shape)), (double)shown), 1);
    size_t rows = shown > 0 ? (shown + columns - 1) / columns : 1;
    box area = page_begin(page, fmax((double)columns * PANEL_WIDTH, 440),
                          (double)rows * PANEL_HEIGHT + 60, 12, shown < count ? remark : NULL);
    panel_grid grid = {area, rows, columns, PANEL_GAP, 3.1 * page->sheet.font_size};
    for (size_t i = 0; i < shown; i++)
        if (!draw_panel(page, frame_panel(&grid, i), &panels[i]))
            return false;
    return true;
}

#endif
