/* Many axes as a triangle of projections. */
#include "plot/plot.h"

#ifdef HAVE_CAIRO

#include "plot/picture/page.h"

#include <stdlib.h>

enum {
    MAX_PAIRED_AXES = 8
};

/* One panel of the triangle: an axis alone on the diagonal, and a pair below it. */
typedef struct projection {
    uint32_t row, column;
    result_cells cells;
    step_list steps;
    raster pixels;
} projection;

static bool project_panel(picture *page, const result_cells *cells, uint32_t points,
                          projection *panel) {
    uint32_t axes[] = {panel->column, panel->row};
    bool alone = panel->row == panel->column;
    return cells_project(cells, axes, alone ? 1 : 2, &panel->cells, page->error) &&
           (alone ? steps_make(&panel->cells, PIXELS_PER_POINT * points, page->style->log_scale,
                               &panel->steps, page->error)
                  : map_raster(&panel->cells, points, points, &panel->pixels, page->error));
}

static void draw_projection(picture *page, box area, const panel_grid *grid,
                            const projection *panel, const scale *colours) {
    canvas *sheet = &page->sheet;
    const result *shown = page->whole;
    char titles[2][AXIS_TITLE_SIZE];
    size_t index = panel->row * grid->columns + panel->column;
    box frame = frame_panel(grid, index);
    tick_labels x_labels = frame_bottom_labels(grid, index, grid->rows * grid->columns);
    bool lowest = panel->row + 1 == grid->rows, leftmost = panel->column == 0 && panel->row > 0;
    if (panel->row == panel->column) {
        frame = draw_steps(sheet, frame, &panel->steps, x_labels);
        frame_ticks(sheet, frame, SIDE_RIGHT, &panel->steps.y, lowest ? LABELS_NONE : LABELS_ALL);
    } else {
        marks_heat(sheet, frame, &panel->pixels, 0, colours);
        map_frame(sheet, frame, &panel->pixels.x, x_labels, &panel->pixels.y, leftmost);
    }
    frame_label(sheet, area, frame, lowest ? axis_title(shown, panel->column, titles[0]) : NULL,
                leftmost ? axis_title(shown, panel->row, titles[1]) : NULL);
}

static void draw_triangle(picture *page, const result_cells *cells, uint32_t axes, uint32_t points,
                          const projection *panels, size_t count) {
    canvas *sheet = &page->sheet;
    extent span = EMPTY_EXTENT;
    bool joined = false;
    for (size_t i = 0; i < count; i++) {
        if (panels[i].row == panels[i].column)
            continue;
        extent_join(&span, panels[i].pixels.span);
        joined |= panels[i].pixels.joined;
    }
    ruler colours = ruler_of_values(cells, span, page->style->log_scale);
    char remark[RESULT_TEXT_SIZE];
    snprintf(remark, sizeof remark, "projections on %s %u axes%s",
             axes < cells->options.rank ? "the first" : "all", axes,
             joined ? "  ·  neighbouring bins are averaged" : "");
    double side = axes * (points + 20.0);
    box area = page_begin(page, side + 200, side + 110, 15, remark);
    panel_grid grid = {area, axes, axes, 20};
    for (size_t i = 0; i < count; i++) {
        box inside = panels[i].row > panels[i].column
                         ? frame_inside(sheet, area, &panels[i].pixels.y, points)
                         : area;
        if (inside.x > grid.area.x)
            grid.area = inside;
    }
    grid.area = marks_colour_bar(sheet, grid.area, &colours, page->quantity);
    double depth = 0;
    for (uint32_t axis = 0; axis < axes; axis++) {
        ruler x = ruler_of_axis(cells, axis);
        depth = fmax(depth, frame_label_depth(sheet, &x, frame_panel(&grid, 0).width));
    }
    grid.area.height -= depth;
    for (size_t i = 0; i < count; i++)
        draw_projection(page, area, &grid, &panels[i], &colours.scale);
    page_mark_if_empty(page, frame_panel(&grid, axes - 1));
}

bool draw_pairs(picture *page, const result_cells *cells) {
    uint32_t rank = cells->options.rank;
    uint32_t axes = rank < MAX_PAIRED_AXES ? rank : MAX_PAIRED_AXES;
    uint32_t points = axes > 5 ? 140 : 170;
    projection *panels = calloc((size_t)axes * axes, sizeof *panels);
    size_t count = 0;
    bool ok = panels || fail_memory(page->error);
    for (uint32_t row = 0; ok && row < axes; row++) {
        for (uint32_t column = 0; ok && column <= row; column++) {
            panels[count] = (projection){row, column};
            ok = project_panel(page, cells, points, &panels[count++]);
        }
    }
    if (ok)
        draw_triangle(page, cells, axes, points, panels, count);
    for (size_t i = 0; i < count; i++) {
        free(panels[i].steps.items);
        free(panels[i].pixels.values);
        cells_free(&panels[i].cells);
    }
    free(panels);
    return ok;
}

#endif
