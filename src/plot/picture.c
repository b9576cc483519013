/* The layout of a result's picture, which follows from its number of axes. */
#include "plot/plot.h"

#ifdef HAVE_CAIRO

#include "io/printable.h"
#include "plot/labels.h"
#include "plot/marks.h"

#include <stdlib.h>
#include <string.h>

enum {
    STEP_COLUMNS = 1200,
    MAX_SLICES = 25,
    MAX_PAIRED_AXES = 8,
    POINTS_FOR_A_LABEL = 14,
    MAX_NAMED_CATEGORIES = 100,
    NOTE_SIZE = 2 * RESULT_TEXT_SIZE
};

typedef struct picture {
    canvas sheet;
    const result_cells *cells;
    const plot_style *style;
    char quantity[RESULT_TEXT_SIZE];
    failure *error;
} picture;

static box begin_page(picture *page, double width, double height, double font_size,
                      const char *remark) {
    char note[NOTE_SIZE] = "";
    if (result_counts_rows(&page->cells->shown))
        totals_describe(&page->cells->totals, false, note);
    if (remark)
        snprintf(note + strlen(note), RESULT_TEXT_SIZE, "%s%s", *note ? "  ·  " : "", remark);
    canvas_open(&page->sheet, width, height, font_size);
    return frame_heading(&page->sheet, page->style->title, note);
}

/* A side of the page grows until each of a moderate number of categories can be named. */
static double page_length(const ruler *along, double usual, double margins) {
    double named = fmin((double)ruler_length(along), MAX_NAMED_CATEGORIES);
    return ruler_has_labels(along) ? fmax(usual, named * POINTS_FOR_A_LABEL + margins) : usual;
}

/* Room for labels that are turned upright. It is a guess, since there is no page to measure on. */
static double page_depth(const ruler *x, double width) {
    int longest = 0;
    for (uint64_t bin = x->first; ruler_has_labels(x) && bin < x->bins && bin < MAX_TICKS; bin++) {
        char label[BIN_LABEL_SIZE];
        ruler_name_bins(x, bin, bin, label);
        longest = (int)fmax(longest, text_columns(label));
    }
    double each = (width - 120) / fmax((double)ruler_length(x), 1);
    return each < fmin(10.0 * (longest + 1), 112) ? 7.0 * longest : 0;
}

static void mark_if_empty(picture *page, box frame) {
    if (cells_are_empty(page->cells))
        canvas_text(&page->sheet, frame_x(frame, 0.5), frame_y(frame, 0.5), "no rows in range",
                    (text_style){.size = 1.15, .anchor = 0.5, .room = frame.width, .faint = true});
}

/* The line is outside a heat map, where it hides none of its cells. */
static void close_frame(canvas *sheet, box frame, const ruler *x, tick_labels x_labels,
                        const ruler *y, bool y_labelled) {
    frame_outline(sheet, (box){frame.x - 0.5, frame.y - 0.5, frame.width + 1, frame.height + 1});
    frame_ticks(sheet, frame, SIDE_BOTTOM, x, x_labels);
    frame_ticks(sheet, frame, SIDE_LEFT, y, y_labelled ? LABELS_ALL : LABELS_NONE);
}

/* The frame stands off from the data where its line would hide a thin bar at either end. */
static box frame_around(box data, const step_list *steps) {
    const double gap = 5;
    for (const step *bar = steps->items; bar < steps->items + steps->count; bar++) {
        bool is_at_end = bar->span.to * data.width < gap || (1 - bar->span.from) * data.width < gap;
        if (is_at_end)
            return (box){data.x - gap, data.y, data.width + 2 * gap, data.height};
    }
    return data;
}

/* Returns the frame, which has its bottom ticks. */
static box draw_steps(canvas *sheet, box data, const step_list *steps, tick_labels x_labels) {
    box frame = frame_around(data, steps);
    marks_steps(sheet, data, frame, steps);
    frame_outline(sheet, frame);
    frame_ticks(sheet, data, SIDE_BOTTOM, &steps->x, x_labels);
    return frame;
}

static bool draw_one_axis(picture *page) {
    canvas *sheet = &page->sheet;
    step_list steps;
    if (!steps_make(page->cells, STEP_COLUMNS, page->style->log_scale, &steps, page->error))
        return false;
    double width = page_length(&steps.x, 800, 180);
    box area = begin_page(page, width, 500 + page_depth(&steps.x, width), 16, NULL);
    box inside = frame_inside(sheet, area, &steps.y, area.height - 3.5 * sheet->font_size);
    inside.height -= frame_label_depth(sheet, &steps.x, round(inside.width));
    char title[AXIS_TITLE_SIZE];
    box frame = frame_panel(&(panel_grid){inside, 1, 1}, 0);
    frame_label(sheet, area, inside, axis_title(&page->cells->shown, 0, title), page->quantity);
    frame_grid(sheet, frame, SIDE_LEFT, &steps.y);
    frame = draw_steps(sheet, frame, &steps, LABELS_ALL);
    frame_ticks(sheet, frame, SIDE_LEFT, &steps.y, LABELS_ALL);
    mark_if_empty(page, frame);
    free(steps.items);
    return canvas_close(sheet, page->error);
}

/* For a frame of about this size. Bins that must be joined get a point each, to stay visible. */
static bool make_raster(const result_cells *cells, uint32_t width, uint32_t height, raster *pixels,
                        failure *error) {
    uint64_t columns = cells->shape[0] - first_used_cell(&cells->shown.axes[0]);
    uint64_t rows = cells->shape[1] - first_used_cell(&cells->shown.axes[1]);
    raster_size size = {raster_even_pixels(columns, width, PIXELS_PER_POINT * width),
                        raster_even_pixels(rows, height, PIXELS_PER_POINT * height), MAX_SLICES};
    return raster_make(cells, size, pixels, error);
}

static void title_slice(picture *page, box frame, const ruler *depth, uint64_t first) {
    if (first >= depth->bins)
        return;
    uint64_t end = first + raster_layer_bins(page->cells, MAX_SLICES);
    char name[28], bins[BIN_LABEL_SIZE], title[sizeof name + sizeof bins + 2];
    ruler_name_bins(depth, first, (end < depth->bins ? end : depth->bins) - 1, bins);
    snprintf(title, sizeof title, "%s: %s",
             text_printable(name, sizeof name, page->cells->shown.names[2]), bins);
    canvas_text(&page->sheet, frame_x(frame, 0.5), frame.y - 0.75 * page->sheet.font_size, title,
                (text_style){.size = 0.95, .anchor = 0.5, .room = frame.width + 10});
}

/* One heat map, or for three axes one for each slice of the last. */
static bool draw_heat_maps(picture *page) {
    const result_cells *cells = page->cells;
    canvas *sheet = &page->sheet;
    bool sliced = cells->options.rank == 3;
    uint64_t layer_bins = raster_layer_bins(cells, MAX_SLICES);
    size_t slices = (raster_depth(cells) + layer_bins - 1) / layer_bins;
    size_t columns = slices <= 3 ? slices : (size_t)ceil(sqrt((double)slices));
    size_t rows = (slices + columns - 1) / columns;
    double width = columns == 1 ? 800 : 1100, height = rows == 1 ? 600 - 40.0 * columns : 800;
    ruler x = ruler_of_axis(cells, 0), y = ruler_of_axis(cells, 1);
    width = sliced ? width : page_length(&x, width, 320);
    height =
        (sliced ? height : page_length(&y, height, 160)) + page_depth(&x, width / (double)columns);
    raster pixels;
    if (!make_raster(cells, (uint32_t)(width - 200) / columns, (uint32_t)(height - 100) / rows,
                     &pixels, page->error))
        return false;
    ruler colours = ruler_of_values(cells, pixels.span, page->style->log_scale);
    ruler depth = ruler_of_axis(cells, cells->options.rank - 1);

    box area = begin_page(page, width, height, 16,
                          pixels.joined ? "neighbouring bins are averaged" : NULL);
    panel_grid grid = {frame_inside(sheet, area, &pixels.y, area.height / (double)rows - 50), rows,
                       columns, sliced ? 22 : 0, sliced ? 1.2 * sheet->font_size : 0};
    box beside = {grid.area.x, grid.area.y + grid.headroom, grid.area.width,
                  grid.area.height - grid.headroom};
    grid.area.width = marks_colour_bar(sheet, beside, &colours, page->quantity).width;
    grid.area.height -= frame_label_depth(sheet, &x, frame_panel(&grid, 0).width);
    char titles[2][AXIS_TITLE_SIZE];
    frame_label(sheet, area, grid.area, axis_title(&cells->shown, 0, titles[0]),
                axis_title(&cells->shown, 1, titles[1]));
    if (columns > 2)
        sheet->font_size = 14;
    for (uint32_t slice = 0; slice < slices; slice++) {
        box frame = frame_panel(&grid, slice);
        marks_heat(sheet, frame, &pixels, slice, &colours.scale);
        close_frame(sheet, frame, &pixels.x, frame_bottom_labels(&grid, slice, slices), &pixels.y,
                    slice % columns == 0);
        if (sliced)
            title_slice(page, frame, &depth, depth.first + slice * layer_bins);
    }
    mark_if_empty(page, frame_panel(&grid, 0));
    free(pixels.values);
    return canvas_close(sheet, page->error);
}

/* One panel of the triangle: an axis alone on the diagonal, and a pair below it. */
typedef struct projection {
    uint32_t row, column;
    result_cells cells;
    step_list steps;
    raster pixels;
} projection;

static bool project_panel(picture *page, uint32_t points, projection *panel) {
    uint32_t axes[] = {panel->column, panel->row};
    bool alone = panel->row == panel->column;
    return cells_project(page->cells, axes, alone ? 1 : 2, &panel->cells, page->error) &&
           (alone ? steps_make(&panel->cells, PIXELS_PER_POINT * points, page->style->log_scale,
                               &panel->steps, page->error)
                  : make_raster(&panel->cells, points, points, &panel->pixels, page->error));
}

static void draw_projection(picture *page, box area, const panel_grid *grid,
                            const projection *panel, const scale *colours) {
    canvas *sheet = &page->sheet;
    const result *shown = &page->cells->shown;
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
        close_frame(sheet, frame, &panel->pixels.x, x_labels, &panel->pixels.y, leftmost);
    }
    frame_label(sheet, area, frame, lowest ? axis_title(shown, panel->column, titles[0]) : NULL,
                leftmost ? axis_title(shown, panel->row, titles[1]) : NULL);
}

static bool draw_triangle(picture *page, uint32_t axes, uint32_t points, const projection *panels,
                          size_t count) {
    canvas *sheet = &page->sheet;
    extent span = EMPTY_EXTENT;
    bool joined = false;
    for (size_t i = 0; i < count; i++) {
        if (panels[i].row == panels[i].column)
            continue;
        extent_add(&span, panels[i].pixels.span.lo);
        extent_add(&span, panels[i].pixels.span.hi);
        extent_add(&span, panels[i].pixels.span.positive_lo);
        joined |= panels[i].pixels.joined;
    }
    ruler colours = ruler_of_values(page->cells, span, page->style->log_scale);
    char remark[RESULT_TEXT_SIZE];
    snprintf(remark, sizeof remark, "projections on %s %u axes%s",
             axes < page->cells->options.rank ? "the first" : "all", axes,
             joined ? "  ·  neighbouring bins are averaged" : "");
    double side = axes * (points + 20.0);
    box area = begin_page(page, side + 200, side + 110, 15, remark);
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
        ruler x = ruler_of_axis(page->cells, axis);
        depth = fmax(depth, frame_label_depth(sheet, &x, frame_panel(&grid, 0).width));
    }
    grid.area.height -= depth;
    for (size_t i = 0; i < count; i++)
        draw_projection(page, area, &grid, &panels[i], &colours.scale);
    mark_if_empty(page, frame_panel(&grid, axes - 1));
    return canvas_close(sheet, page->error);
}

static bool draw_pairs(picture *page) {
    uint32_t rank = page->cells->options.rank;
    uint32_t axes = rank < MAX_PAIRED_AXES ? rank : MAX_PAIRED_AXES;
    uint32_t points = axes > 5 ? 140 : 170;
    projection *panels = calloc((size_t)axes * axes, sizeof *panels);
    size_t count = 0;
    bool ok = panels || fail_memory(page->error);
    for (uint32_t row = 0; ok && row < axes; row++) {
        for (uint32_t column = 0; ok && column <= row; column++) {
            panels[count] = (projection){row, column};
            ok = project_panel(page, points, &panels[count++]);
        }
    }
    ok = ok && draw_triangle(page, axes, points, panels, count);
    for (size_t i = 0; i < count; i++) {
        free(panels[i].steps.items);
        free(panels[i].pixels.values);
        cells_free(&panels[i].cells);
    }
    free(panels);
    return ok;
}

bool picture_write(const result_cells *cells, const plot_style *style, picture_format format,
                   FILE *stream, failure *error) {
    picture page = {{.format = format, .stream = stream}, cells, style, .error = error};
    result_describe_quantity(&cells->shown, page.quantity);
    uint32_t rank = cells->options.rank;
    return rank == 1 ? draw_one_axis(&page) : rank <= 3 ? draw_heat_maps(&page) : draw_pairs(&page);
}

#else

bool picture_write(const result_cells *cells, const plot_style *style, picture_format format,
                   FILE *stream, failure *error) {
    (void)cells, (void)style, (void)format, (void)stream;
    return picture_available(error);
}

#endif
