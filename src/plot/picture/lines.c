#include "plot/lines.h"

#include "plot/plot.h"

#ifdef HAVE_CAIRO

#include "io/write/file.h"
#include "plot/picture/frame.h"
#include "plot/picture/look.h"

#include <string.h>

enum {
    MAX_NAMES = 64, /* in the legend; series of further names are not drawn */
    MAX_PANELS_A_SIDE = 24,
    PANEL_WIDTH = 330,
    PANEL_HEIGHT = 260,
    LEGEND_LINE = 22,
    LEGEND_SAMPLE = 36
};

typedef struct line_page {
    canvas sheet;
    ruler x, y;
    const char *names[MAX_NAMES];
    size_t name_count;
} line_page;

static bool can_show(double value, bool log) {
    return isfinite(value) && (!log || value > 0);
}

static size_t find_name(const line_page *page, const char *name) {
    size_t index = 0;
    while (index < page->name_count && strcmp(page->names[index], name) != 0)
        index++;
    return index;
}

static void survey(const line_plot *plot, line_page *page) {
    extent x = EMPTY_EXTENT, y = EMPTY_EXTENT;
    for (const line_panel *panel = plot->panels; panel < plot->panels + plot->panel_count;
         panel++) {
        for (size_t s = 0; s < panel->series_count; s++) {
            const line_series *line = &panel->series[s];
            if (find_name(page, line->name) == page->name_count && page->name_count < MAX_NAMES)
                page->names[page->name_count++] = line->name;
            for (size_t i = 0; i < line->count; i++) {
                if (can_show(line->x[i], plot->log_x) && can_show(line->y[i], plot->log_y)) {
                    extent_add(&x, line->x[i]);
                    extent_add(&y, line->y[i]);
                }
            }
        }
    }
    page->x.scale = scale_over(x, plot->log_x);
    page->y.scale = scale_over(y, plot->log_y);
    scale_pad(&page->x.scale, 0.06, 0.06);
    scale_pad(&page->y.scale, 0.06, 0.06);
}

static void draw_series(line_page *page, box frame, const line_series *line, size_t look) {
    canvas *sheet = &page->sheet;
    cairo_save(sheet->pen);
    look_apply(sheet, look);
    cairo_set_line_width(sheet->pen, 2);
    for (int markers = 0; markers < 2; markers++) {
        for (size_t i = 0; i < line->count; i++) {
            if (!can_show(line->x[i], page->x.scale.log) ||
                !can_show(line->y[i], page->y.scale.log))
                continue;
            double x = frame_x(frame, scale_position(&page->x.scale, line->x[i]));
            double y = frame_y(frame, scale_position(&page->y.scale, line->y[i]));
            if (markers)
                look_marker(sheet, look, x, y, 4);
            else
                cairo_line_to(sheet->pen, x, y);
        }
        cairo_stroke(sheet->pen);
    }
    cairo_restore(sheet->pen);
}

static void draw_legend(line_page *page, box area) {
    canvas *sheet = &page->sheet;
    for (size_t look = 0; look < page->name_count; look++) {
        double y = area.y + LEGEND_LINE * ((double)look + 0.5);
        look_sample(sheet, look, true, area.x, y, LEGEND_SAMPLE);
        canvas_text(sheet, area.x + LEGEND_SAMPLE + 8, y, page->names[look],
                    (text_style){.size = 0.95, .room = area.width - LEGEND_SAMPLE - 8});
    }
}

static void draw_panel(line_page *page, box frame, const line_panel *panel) {
    canvas *sheet = &page->sheet;
    frame_grid(sheet, frame, SIDE_BOTTOM, &page->x);
    frame_grid(sheet, frame, SIDE_LEFT, &page->y);
    for (size_t s = 0; s < panel->series_count; s++)
        if (find_name(page, panel->series[s].name) < page->name_count)
            draw_series(page, frame, &panel->series[s], find_name(page, panel->series[s].name));
    frame_outline(sheet, frame);
    if (panel->title)
        canvas_text(sheet, frame_x(frame, 0.5), frame.y - 0.8 * sheet->font_size, panel->title,
                    (text_style){.size = 1, .anchor = 0.5, .room = frame.width});
}

static bool draw_plot(const line_plot *plot, line_page *page, failure *error) {
    canvas *sheet = &page->sheet;
    size_t columns = plot->columns ? plot->columns : plot->panel_count ? plot->panel_count : 1;
    size_t rows = plot->panel_count ? (plot->panel_count + columns - 1) / columns : 1;
    if (rows > MAX_PANELS_A_SIDE || columns > MAX_PANELS_A_SIDE)
        return fail_usage(error, "%zu by %zu panels are too many for one plot", rows, columns);
    survey(plot, page);
    double legend = 0;
    for (size_t i = 0; i < page->name_count; i++)
        legend = fmax(legend, LEGEND_SAMPLE + 12 + 8 * (double)strnlen(page->names[i], 48));
    double width = fmax(PANEL_WIDTH * (double)columns, 520);
    double height =
        fmax(fmax(PANEL_HEIGHT * (double)rows, 360), LEGEND_LINE * ((double)page->name_count + 1));
    canvas_open(sheet, width + legend + 130, height + 100, 15);
    box area = frame_heading(sheet, plot->title, plot->note);
    panel_grid grid = {frame_inside(sheet, area, &page->y, height / (double)rows - 40), rows,
                       columns, 20, 1.4 * sheet->font_size};
    grid.area.width -= legend;
    frame_label(sheet, area, grid.area, plot->x_label, plot->y_label);
    draw_legend(page, (box){frame_x(grid.area, 1) + 20, area.y + grid.headroom, legend, 0});
    for (size_t i = 0; i < plot->panel_count; i++) {
        box frame = frame_panel(&grid, i);
        draw_panel(page, frame, &plot->panels[i]);
        frame_ticks(sheet, frame, SIDE_BOTTOM, &page->x,
                    frame_bottom_labels(&grid, i, plot->panel_count));
        frame_ticks(sheet, frame, SIDE_LEFT, &page->y, i % columns == 0 ? LABELS_ALL : LABELS_NONE);
    }
    return canvas_close(sheet, error);
}

bool line_plot_save(const line_plot *plot, const char *path, failure *error) {
    line_page page = {.sheet.style = &(plot_style){0}};
    if (!picture_format_of(path, &page.sheet.format))
        return fail_usage(error, "%s is not a .png, .svg or .pdf file", path);
    output_file file;
    bool ok = output_file_open(&file, path, error);
    page.sheet.stream = file.stream;
    ok = ok && draw_plot(plot, &page, error) && output_file_finish(&file, error) &&
         output_file_commit(&file, 1, error);
    output_file_release(&file);
    return ok;
}

#else

bool line_plot_save(const line_plot *plot, const char *path, failure *error) {
    (void)plot, (void)path;
    return picture_available(error);
}

#endif
