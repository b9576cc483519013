/* Pictures of one axis: a result alone, or series overlaid. */
#include "plot/plot.h"

#ifdef HAVE_CAIRO

#include "plot/picture/legend.h"
#include "plot/picture/page.h"

#include <stdlib.h>

enum {
    STEP_COLUMNS = 1200,
    RATIO_GAP = 14
};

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

box draw_steps(canvas *sheet, box data, const step_list *steps, tick_labels x_labels) {
    box frame = frame_around(data, steps);
    marks_steps(sheet, data, frame, steps);
    frame_outline(sheet, frame);
    frame_ticks(sheet, data, SIDE_BOTTOM, &steps->x, x_labels);
    return frame;
}

/* The bins are those of `shown`, and may be named in the label if they are the only ones. */
static void label_axes(picture *page, box area, box frame, const ruler *x, const result *shown,
                       bool names_bins) {
    char x_title[AXIS_TITLE_SIZE], y_title[AXIS_TITLE_SIZE];
    const plot_style *style = page->style;
    const char *across = style->x_label ? style->x_label : axis_title(&x->cells->shown, 0, x_title);
    frame_label(&page->sheet, area, frame, across,
                style->y_label ? style->y_label
                               : value_title(shown, page->quantity, across, names_bins, y_title));
}

bool draw_one_axis(picture *page, const result_cells *cells) {
    canvas *sheet = &page->sheet;
    step_list steps;
    if (!steps_make(cells, STEP_COLUMNS, page->style->log_scale, &steps, page->error))
        return false;
    double width = page_length(&steps.x, 800, 180);
    box area = page_begin(page, width, 500 + page_depth(&steps.x, width), 16, NULL);
    box inside = frame_inside(sheet, area, &steps.y, area.height - 3.5 * sheet->font_size);
    inside.height -= frame_label_depth(sheet, &steps.x, round(inside.width));
    box frame = frame_panel(&(panel_grid){inside, 1, 1}, 0);
    label_axes(page, area, inside, &steps.x, &cells->shown, true);
    frame_grid(sheet, frame, SIDE_LEFT, &steps.y);
    frame = draw_steps(sheet, frame, &steps, LABELS_ALL);
    frame_ticks(sheet, frame, SIDE_LEFT, &steps.y, LABELS_ALL);
    page_mark_if_empty(page, frame);
    free(steps.items);
    return true;
}

static series_marks marks_of(const overlay *drawn, size_t index, bool are_ratios) {
    const overlay_line *line = &drawn->lines[index];
    series_marks marks = {are_ratios ? &line->ratios : &line->steps,
                          line->is_named ? line->look : BACKGROUND_LOOK, form_of(line), 0, 0};
    if (are_ratios)
        marks.form =
            marks.form == FORM_STEPS && !line->source->ratio_variances ? FORM_STEPS : FORM_POINTS;
    /* Bars all need room. Otherwise only what has a name, and something to show, stands aside. */
    for (size_t i = 0; i < drawn->count; i++) {
        const overlay_line *other = &drawn->lines[i];
        bool is_seen = other->is_named && !(are_ratios && other->source->reference == i);
        marks.places += drawn->x.categories || is_seen;
        marks.place += i < index && (drawn->x.categories || is_seen);
    }
    return marks;
}

/* The background goes first, and the first series on top. */
static void draw_lines(canvas *sheet, box data, const overlay *drawn, bool are_ratios,
                       tick_labels x_labels) {
    const ruler *y = are_ratios ? &drawn->ratio : &drawn->y;
    box frame = frame_around(data, &drawn->lines[0].steps);
    frame_grid(sheet, data, SIDE_LEFT, y);
    if (are_ratios)
        marks_level(sheet, frame, scale_position(&y->scale, 1));
    for (int named = 0; named < 2; named++)
        for (size_t i = drawn->count; i-- > 0;)
            if (drawn->lines[i].is_named == named)
                marks_series(sheet, data, frame, marks_of(drawn, i, are_ratios), are_ratios);
    frame_outline(sheet, frame);
    frame_ticks(sheet, data, SIDE_BOTTOM, &drawn->x, x_labels);
    frame_ticks(sheet, frame, SIDE_LEFT, y, LABELS_ALL);
}

static void lay_out_overlay(picture *page, const comparison *compared, const overlay *drawn) {
    canvas *sheet = &page->sheet;
    bool has_ratios = compared->has_ratios;
    double width = page_length(&drawn->x, 800, 180), ratio_share = has_ratios ? 0.28 : 0;
    double height = (has_ratios ? 620 : 490) + page_depth(&drawn->x, width) +
                    legend_guess_height(drawn, width - 130);
    box area = page_begin(page, width, height, 16, NULL);
    double room = area.height - 5 * sheet->font_size;
    box inside = frame_inside(sheet, area, &drawn->y, room * (1 - ratio_share));
    box lower = frame_inside(sheet, area, &drawn->ratio, room * ratio_share);
    inside = has_ratios && lower.x > inside.x ? lower : inside;
    double legend = legend_draw(sheet, inside, compared, drawn);
    inside.y += legend;
    inside.height -= legend + frame_label_depth(sheet, &drawn->x, round(inside.width));
    box upper = lower = frame_panel(&(panel_grid){inside, 1, 1}, 0);
    if (has_ratios) {
        lower.height = round(upper.height * ratio_share);
        lower.y += upper.height - lower.height;
        upper.height -= lower.height + RATIO_GAP;
        char title[RESULT_TEXT_SIZE];
        frame_label(sheet, area, lower, NULL, ratio_title(compared, title));
        draw_lines(sheet, lower, drawn, true, LABELS_ALL);
        if (drawn->count == 1)
            canvas_text(sheet, frame_x(lower, 0.5), frame_y(lower, 0.75), "nothing to compare with",
                        (text_style){.size = 1, .anchor = 0.5, .room = lower.width, .faint = true});
    }
    label_axes(page, area, upper, &drawn->x, &compared->items[0].cells.shown,
               comparison_shares_bins(compared));
    draw_lines(sheet, upper, drawn, false, has_ratios ? LABELS_NONE : LABELS_ALL);
    page_mark_if_empty(page, upper);
}

bool draw_overlay(picture *page, const comparison *compared) {
    overlay drawn;
    overlay_room room = {STEP_COLUMNS, MAX_NAMED_SERIES, page->style->log_scale};
    bool ok = overlay_make(compared, room, &drawn, page->error);
    if (ok)
        lay_out_overlay(page, compared, &drawn);
    overlay_free(&drawn);
    return ok;
}

#endif
