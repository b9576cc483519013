/* Heat maps on one colour scale: one alone, the slices of a third axis, or series. */
#include "plot/plot.h"

#ifdef HAVE_CAIRO

#include "io/printable.h"
#include "plot/picture/page.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_MAPS = 25,
    MAX_RASTER_POINTS = 1500
};

bool map_raster(const result_cells *cells, double width, double height, raster *pixels,
                failure *error) {
    const double lengths[] = {width, height};
    uint32_t counts[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        uint32_t points = (uint32_t)fmin(fmax(lengths[axis], 8), MAX_RASTER_POINTS);
        uint64_t bins = cells->shape[axis] - first_used_cell(&cells->shown.axes[axis]);
        counts[axis] = raster_even_pixels(bins, points, PIXELS_PER_POINT * points);
    }
    return raster_make(cells, (raster_size){counts[0], counts[1], MAX_MAPS}, pixels, error);
}

void map_frame(canvas *sheet, box frame, const ruler *x, tick_labels x_labels, const ruler *y,
               bool y_labelled) {
    frame_outline(sheet, (box){frame.x - 0.5, frame.y - 0.5, frame.width + 1, frame.height + 1});
    frame_ticks(sheet, frame, SIDE_BOTTOM, x, x_labels);
    frame_ticks(sheet, frame, SIDE_LEFT, y, y_labelled ? LABELS_ALL : LABELS_NONE);
}

typedef struct map_set {
    size_t count, rows, columns;
    raster rasters[MAX_MAPS];            /* one for each map, or one with a layer for each */
    const result_cells *cells[MAX_MAPS]; /* of each raster */
    size_t raster_count;
    char titles[MAX_MAPS][SERIES_NAME_SIZE + 40];
    bool has_titles, share_axes;
    char remark[RESULT_TEXT_SIZE];
} map_set;

static bool make_rasters(picture *page, map_set *maps, double *width, double *height) {
    double count = (double)maps->count;
    size_t columns = (size_t)(count <= 3 ? fmax(count, 1) : ceil(sqrt(count)));
    maps->columns = columns;
    maps->rows = (maps->count + columns - 1) / columns;
    ruler x = ruler_of_axis(maps->cells[0], 0), y = ruler_of_axis(maps->cells[0], 1);
    *width = columns == 1 ? 800 : 1100;
    *height = maps->rows == 1 ? 600 - 40.0 * (double)columns : 800;
    *width = maps->has_titles ? *width : page_length(&x, *width, 320);
    *height = (maps->has_titles ? *height : page_length(&y, *height, 160)) +
              page_depth(&x, *width / (double)columns);
    canvas planned = page->sheet;
    canvas_plan(&planned, *width, *height);
    double across = planned.detail * (planned.page.width - 200) / (double)columns;
    double down = planned.detail * (planned.page.height - 100) / (double)maps->rows;
    for (size_t i = 0; i < maps->raster_count; i++)
        if (!map_raster(maps->cells[i], across, down, &maps->rasters[i], page->error))
            return false;
    return true;
}

static void draw_map(canvas *sheet, const panel_grid *grid, const map_set *maps, size_t index,
                     const scale *colours, text_style title_style) {
    bool is_layer = maps->raster_count == 1;
    const raster *pixels = &maps->rasters[is_layer ? 0 : index];
    box frame = frame_panel(grid, index);
    marks_heat(sheet, frame, pixels, is_layer ? (uint32_t)index : 0, colours);
    map_frame(sheet, frame, &pixels->x,
              maps->share_axes ? frame_bottom_labels(grid, index, maps->count) : LABELS_ALL,
              &pixels->y, !maps->share_axes || index % grid->columns == 0);
    canvas_text(sheet, frame_x(frame, 0.5), frame.y - 0.75 * sheet->font_size, maps->titles[index],
                title_style);
}

static text_style fit_titles(canvas *sheet, const map_set *maps, double room) {
    text_style style = {.size = 0.95, .anchor = 0.5, .room = room};
    double widest = 0;
    for (size_t i = 0; i < maps->count; i++)
        widest = fmax(widest, canvas_text_width(sheet, maps->titles[i], style));
    return text_style_fitted(style, widest);
}

static void lay_out_maps(picture *page, map_set *maps, double width, double height) {
    canvas *sheet = &page->sheet;
    const plot_style *style = page->style;
    const raster *first = maps->rasters;
    extent span = EMPTY_EXTENT;
    bool joined = false;
    for (size_t i = 0; i < maps->raster_count; i++) {
        extent_join(&span, maps->rasters[i].span);
        joined |= maps->rasters[i].joined;
    }
    if (joined)
        stpcpy(stpcpy(strchr(maps->remark, 0), *maps->remark ? "  ·  " : ""),
               "neighbouring bins are averaged");
    ruler colours = ruler_of_values(first->x.cells, span, style->log_scale);
    box area = page_begin(page, width, height, 16, maps->remark);
    double each = area.height / (double)maps->rows - 50, gap = maps->has_titles ? 22 : 0;
    for (size_t i = 0; !maps->share_axes && i < maps->raster_count; i++)
        gap = fmax(gap, 34 + frame_label_width(sheet, &maps->rasters[i].y, each));
    panel_grid grid = {frame_inside(sheet, area, &first->y, each), maps->rows, maps->columns, gap,
                       maps->has_titles ? 1.2 * sheet->font_size : 0};
    box beside = {grid.area.x, grid.area.y + grid.headroom, grid.area.width,
                  grid.area.height - grid.headroom};
    grid.area.width = marks_colour_bar(sheet, beside, &colours, page->quantity).width;
    grid.area.height -= frame_label_depth(sheet, &first->x, frame_panel(&grid, 0).width);
    char titles[2][AXIS_TITLE_SIZE];
    const result *shown = &first->x.cells->shown;
    frame_label(sheet, area, grid.area,
                style->x_label ? style->x_label : axis_title(shown, 0, titles[0]),
                style->y_label ? style->y_label : axis_title(shown, 1, titles[1]));
    if (maps->columns > 2)
        sheet->font_size = 14;
    text_style title_style = fit_titles(sheet, maps, frame_panel(&grid, 0).width + 10);
    for (size_t i = 0; i < maps->count; i++)
        draw_map(sheet, &grid, maps, i, &colours.scale, title_style);
    page_mark_if_empty(page, frame_panel(&grid, 0));
}

static bool draw_maps(picture *page, map_set *maps) {
    double width, height;
    bool ok = make_rasters(page, maps, &width, &height);
    if (ok)
        lay_out_maps(page, maps, width, height);
    for (size_t i = 0; i < maps->raster_count; i++)
        free(maps->rasters[i].values);
    return ok;
}

bool draw_heat_maps(picture *page, const result_cells *cells) {
    uint64_t layer_bins = raster_layer_bins(cells, MAX_MAPS);
    map_set maps = {.count = (raster_depth(cells) + layer_bins - 1) / layer_bins,
                    .cells = {cells},
                    .raster_count = 1,
                    .has_titles = cells->options.rank == 3,
                    .share_axes = true};
    ruler depth = ruler_of_axis(cells, cells->options.rank - 1);
    for (uint64_t i = 0, first = depth.first; maps.has_titles && first < depth.bins; i++) {
        uint64_t end = first + layer_bins < depth.bins ? first + layer_bins : depth.bins;
        char name[28], bins[BIN_LABEL_SIZE];
        ruler_name_bins(&depth, first, end - 1, bins);
        snprintf(maps.titles[i], sizeof maps.titles[i], "%s: %s",
                 text_printable(name, sizeof name, cells->shown.names[2]), bins);
        first = end;
    }
    return draw_maps(page, &maps);
}

/* Long names say what they are, and need the room that their heading would take. */
static void name_maps(const comparison *compared, const series *const *items, map_set *maps) {
    char heading[RESULT_TEXT_SIZE], prefix[28], name[SERIES_NAME_SIZE];
    int columns = maps->count > 9 ? 40 : 60;
    text_printable(prefix, sizeof prefix, series_heading(compared, heading));
    for (size_t i = 0; i < maps->count; i++)
        if (text_columns(series_name(items[i], columns, name)) > 20)
            *prefix = '\0';
    for (size_t i = 0; i < maps->count; i++)
        snprintf(maps->titles[i], sizeof *maps->titles, "%s%s%s", prefix, *prefix ? ": " : "",
                 series_name(items[i], columns, name));
    if (maps->count < compared->count)
        snprintf(maps->remark, sizeof maps->remark, "the %zu largest of %zu", maps->count,
                 compared->count);
}

bool draw_series_maps(picture *page, const comparison *compared) {
    map_set maps = {.has_titles = true, .share_axes = comparison_shares_bins(compared)};
    const series *items[MAX_MAPS] = {0};
    bool chosen[MAX_SERIES];
    series_choose(compared, MAX_MAPS, chosen);
    for (size_t i = 0; i < compared->count; i++) {
        if (!chosen[i])
            continue;
        items[maps.count] = &compared->items[i];
        maps.cells[maps.count++] = &compared->items[i].cells;
    }
    maps.raster_count = maps.count;
    name_maps(compared, items, &maps);
    return draw_maps(page, &maps);
}

#endif
