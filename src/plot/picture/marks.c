#include "plot/plot.h"

#ifdef HAVE_CAIRO

#include "plot/colour.h"
#include "plot/picture/marks.h"

enum {
    LINE_COLOUR = 0x1F5A96,
    FILL_COLOUR = 0xA9CBEA,
    SHADES = 256
};

static double height_of(box frame, const step_list *steps, double value) {
    return frame_y(frame, scale_position(&steps->y.scale, value));
}

static void trace_steps(canvas *sheet, box frame, const step_list *steps) {
    cairo_t *pen = sheet->pen;
    double base = height_of(frame, steps, 0);
    bool apart = steps->x.categories;
    for (size_t i = 0; i < steps->count; i++) {
        const step *bar = &steps->items[i];
        double from = frame_x(frame, bar->span.from), to = frame_x(frame, bar->span.to);
        double value = bar->high > 0 ? fmax(bar->low, 0) : bar->high;
        double top = isnan(value) ? base : height_of(frame, steps, value);
        if (i == 0 || apart)
            cairo_move_to(pen, from, base);
        cairo_line_to(pen, from, top);
        cairo_line_to(pen, to, top);
        if (i + 1 == steps->count || apart)
            cairo_line_to(pen, to, base);
    }
}

/* Where bins were joined, a band covers all their values, as drawing each of them would. */
static void draw_bands(canvas *sheet, box frame, const step_list *steps) {
    for (const step *bar = steps->items; bar < steps->items + steps->count; bar++) {
        if (!(bar->low < bar->high))
            continue;
        double top = height_of(frame, steps, bar->high);
        cairo_rectangle(sheet->pen, frame_x(frame, bar->span.from) - 0.4, top,
                        (bar->span.to - bar->span.from) * frame.width + 0.8,
                        height_of(frame, steps, bar->low) - top);
    }
    cairo_fill(sheet->pen);
}

static bool has_point(const step_list *steps, const step *bar) {
    return !isnan(bar->high) && !(steps->y.scale.log && bar->high <= 0);
}

/* The part of a bin that one series has. Along numbers they stay near the middle. */
static interval place_in(const series_marks *marks, box frame, const step *bar) {
    double from = frame_x(frame, bar->span.from), to = frame_x(frame, bar->span.to);
    if (marks->places <= 1 || (marks->look == BACKGROUND_LOOK && !marks->steps->x.categories))
        return (interval){from, to};
    double places = (double)marks->places, each = (to - from) / places;
    if (!marks->steps->x.categories)
        each = fmin(0.6 * each, 6);
    from = (from + to - each * places) / 2 + each * (double)marks->place;
    return (interval){from, from + each};
}

static void draw_points(canvas *sheet, box frame, const series_marks *marks, bool points_out) {
    const step_list *steps = marks->steps;
    double radius = fmax(fmin(frame.width / (double)(steps->count + 1) / 3, 3.5), 1);
    radius = marks->look == BACKGROUND_LOOK ? fmin(radius, 2) : radius;
    for (const step *bar = steps->items; bar < steps->items + steps->count; bar++) {
        if (points_out ? isnan(bar->high) : !has_point(steps, bar))
            continue;
        interval place = place_in(marks, frame, bar);
        double x = (place.from + place.to) / 2, y = height_of(frame, steps, bar->high);
        double beyond = (bar->high > steps->y.scale.hi) - (bar->high < steps->y.scale.lo);
        if (points_out && beyond != 0) {
            canvas_line(sheet, x - 4, y + 8 * beyond, x, y + beyond);
            cairo_line_to(sheet->pen, x + 4, y + 8 * beyond);
            cairo_stroke(sheet->pen);
            continue;
        }
        /* The width of the bin, unless the widths of many would run together. */
        if (!points_out && (marks->places <= 1 || steps->x.categories))
            canvas_line(sheet, place.from, y, place.to, y);
        cairo_stroke(sheet->pen);
        look_marker(sheet, marks->look, x, y, radius);
    }
}

static void draw_errors(canvas *sheet, box frame, const series_marks *marks) {
    const step_list *steps = marks->steps;
    const scale *y = &steps->y.scale;
    for (const step *bar = steps->items; bar < steps->items + steps->count; bar++) {
        if (!(bar->error > 0) || !isfinite(bar->high))
            continue;
        interval place = place_in(marks, frame, bar);
        double x = (place.from + place.to) / 2, cap = fmin((place.to - place.from) / 4, 4);
        double ends[] = {bar->high + bar->error, bar->high - bar->error};
        canvas_line(sheet, x, height_of(frame, steps, ends[0]), x,
                    height_of(frame, steps, ends[1]));
        for (const double *end = ends; end < ends + 2; end++)
            if (*end >= y->lo && *end <= y->hi)
                canvas_line(sheet, x - cap, height_of(frame, steps, *end), x + cap,
                            height_of(frame, steps, *end));
    }
    cairo_set_line_width(sheet->pen, steps->count > 150 ? 0.5 : 1);
    cairo_stroke(sheet->pen);
}

static void clip_to(canvas *sheet, box visible) {
    cairo_save(sheet->pen);
    cairo_rectangle(sheet->pen, visible.x, visible.y, visible.width, visible.height);
    cairo_clip(sheet->pen);
}

static void paint_path(canvas *sheet) {
    canvas_colour(sheet, FILL_COLOUR);
    cairo_fill_preserve(sheet->pen);
    canvas_colour(sheet, LINE_COLOUR);
    cairo_stroke(sheet->pen);
}

void marks_steps(canvas *sheet, box frame, box visible, const step_list *steps) {
    const series_marks alone = {steps};
    clip_to(sheet, visible);
    cairo_set_line_width(sheet->pen, steps->count > 300 ? 1 : 1.5);
    if (values_are_amounts(steps->x.cells)) {
        trace_steps(sheet, frame, steps);
        paint_path(sheet);
    } else {
        canvas_colour(sheet, LINE_COLOUR);
        draw_points(sheet, frame, &alone, false);
    }
    draw_bands(sheet, frame, steps);
    canvas_colour(sheet, INK);
    draw_errors(sheet, frame, &alone);
    cairo_restore(sheet->pen);
}

static void draw_bars(canvas *sheet, box frame, const series_marks *marks) {
    const step_list *steps = marks->steps;
    double base = height_of(frame, steps, 0);
    for (const step *bar = steps->items; bar < steps->items + steps->count; bar++) {
        interval place = place_in(marks, frame, bar);
        double gap = fmin(1, (place.to - place.from) / 6);
        if (has_point(steps, bar) && bar->high != 0)
            cairo_rectangle(sheet->pen, place.from + gap, base, place.to - place.from - 2 * gap,
                            height_of(frame, steps, bar->high) - base);
    }
    look_bar(sheet, marks->look);
}

/* Unlike amounts, these have gaps, and do not come down to 0 at their ends. */
static void trace_levels(canvas *sheet, box frame, const step_list *steps) {
    for (const step *bar = steps->items; bar < steps->items + steps->count; bar++) {
        if (!has_point(steps, bar)) {
            cairo_new_sub_path(sheet->pen);
            continue;
        }
        double y = height_of(frame, steps, bar->high);
        cairo_line_to(sheet->pen, frame_x(frame, bar->span.from), y);
        cairo_line_to(sheet->pen, frame_x(frame, bar->span.to), y);
    }
}

void marks_series(canvas *sheet, box frame, box visible, series_marks marks, bool points_out) {
    cairo_t *pen = sheet->pen;
    bool is_background = marks.look == BACKGROUND_LOOK;
    clip_to(sheet, visible);
    look_apply(sheet, marks.look);
    cairo_set_line_width(pen, is_background || marks.steps->count > 300 ? 1 : 2);
    if (marks.form == FORM_STEPS) {
        (points_out ? trace_levels : trace_steps)(sheet, frame, marks.steps);
        cairo_stroke(pen);
    }
    cairo_set_dash(pen, NULL, 0, 0);
    cairo_set_line_width(pen, 1.5);
    if (marks.form == FORM_POINTS)
        draw_points(sheet, frame, &marks, points_out);
    /* The bands of other series show through. */
    uint32_t colour = look_colour(marks.look);
    canvas_tint(sheet, colour, 0.45);
    draw_bands(sheet, frame, marks.steps);
    canvas_colour(sheet, colour);
    if (marks.form == FORM_BARS) {
        draw_bars(sheet, frame, &marks);
        canvas_colour(sheet, INK);
    }
    if (!is_background)
        draw_errors(sheet, frame, &marks);
    cairo_restore(pen);
}

void marks_bar(canvas *sheet, box bar) {
    cairo_rectangle(sheet->pen, bar.x, bar.y, bar.width, bar.height);
    cairo_set_line_width(sheet->pen, 1);
    paint_path(sheet);
}

void marks_level(canvas *sheet, box frame, double position) {
    canvas_line(sheet, frame.x, frame_y(frame, position), frame_x(frame, 1),
                frame_y(frame, position));
    canvas_colour(sheet, FAINT_INK);
    cairo_set_line_width(sheet->pen, 1);
    cairo_stroke(sheet->pen);
}

/* Row 0 is at the bottom. NULL if the image could not be made, which its canvas then reports. */
static uint32_t *image_row(cairo_surface_t *image, uint32_t row) {
    unsigned char *data = cairo_image_surface_get_data(image);
    ptrdiff_t from_top = cairo_image_surface_get_height(image) - 1 - (ptrdiff_t)row;
    return data ? (uint32_t *)(data + from_top * cairo_image_surface_get_stride(image)) : NULL;
}

void marks_heat(canvas *sheet, box frame, const raster *pixels, uint32_t layer,
                const scale *colours) {
    uint32_t shades[SHADES];
    for (size_t i = 0; i < SHADES; i++)
        shades[i] = colour_of_position((double)i / (SHADES - 1));
    uint32_t width = pixels->size.width, height = pixels->size.height;
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width, (int)height);
    for (uint32_t row = 0; row < height; row++) {
        uint32_t *out = image_row(image, row);
        const double *values = pixels->values + ((size_t)layer * height + row) * width;
        for (uint32_t i = 0; out && i < width; i++) {
            if (i > 0 && values[i] == values[i - 1])
                out[i] = out[i - 1];
            else if (isnan(values[i]) || (colours->log && values[i] <= 0))
                out[i] = 0xFFFFFF;
            else
                out[i] = shades[lround(scale_position(colours, values[i]) * (SHADES - 1))];
        }
    }
    canvas_image(sheet, image, frame);
}

box marks_colour_bar(canvas *sheet, box area, const ruler *colours, const char *label) {
    double unit = sheet->font_size, right = area.x + area.width + 1.4 * unit;
    double labels = frame_label_width(sheet, colours, area.height) + 2.5 * unit;
    box bar = {round(right - labels - 1.2 * unit), round(area.y), round(1.2 * unit),
               round(area.height)};
    enum {
        WIDTH = 16
    }; /* viewers fade the edges of a stretched image over half a pixel */
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, SHADES);
    for (uint32_t row = 0; row < SHADES; row++) {
        uint32_t *out = image_row(image, row);
        for (size_t i = 0; out && i < WIDTH; i++)
            out[i] = colour_of_position((double)row / (SHADES - 1));
    }
    canvas_image(sheet, image, bar);
    frame_outline(sheet, bar);
    frame_ticks(sheet, bar, SIDE_RIGHT, colours, LABELS_ALL);
    canvas_text(sheet, right - 0.65 * unit, frame_y(bar, 0.5), label,
                (text_style){.size = 1.15, .anchor = 0.5, .room = bar.height, .upward = true});
    area.width = bar.x - 1.4 * unit - area.x;
    return area;
}

#endif
