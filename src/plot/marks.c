#include "plot/plot.h"

#ifdef HAVE_CAIRO

#include "plot/colour.h"
#include "plot/marks.h"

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

static void draw_points(canvas *sheet, box frame, const step_list *steps) {
    double radius = fmax(fmin(frame.width / (double)(steps->count + 1) / 2.5, 3.5), 1);
    for (const step *bar = steps->items; bar < steps->items + steps->count; bar++) {
        if (isnan(bar->high) || (steps->y.scale.log && bar->high <= 0))
            continue;
        double from = frame_x(frame, bar->span.from), to = frame_x(frame, bar->span.to);
        double y = height_of(frame, steps, bar->high);
        canvas_line(sheet, from, y, to, y);
        cairo_stroke(sheet->pen);
        cairo_arc(sheet->pen, (from + to) / 2, y, radius, 0, 2 * M_PI);
        cairo_fill(sheet->pen);
    }
}

static void draw_errors(canvas *sheet, box frame, const step_list *steps) {
    for (const step *bar = steps->items; bar < steps->items + steps->count; bar++) {
        if (!(bar->error > 0) || !isfinite(bar->high))
            continue;
        double x = frame_x(frame, (bar->span.from + bar->span.to) / 2);
        double cap = fmin((bar->span.to - bar->span.from) * frame.width / 4, 4);
        double top = height_of(frame, steps, bar->high + bar->error);
        double bottom = height_of(frame, steps, bar->high - bar->error);
        canvas_line(sheet, x, top, x, bottom);
        canvas_line(sheet, x - cap, top, x + cap, top);
        canvas_line(sheet, x - cap, bottom, x + cap, bottom);
    }
    canvas_colour(sheet, INK);
    cairo_set_line_width(sheet->pen, steps->count > 150 ? 0.5 : 1);
    cairo_stroke(sheet->pen);
}

void marks_steps(canvas *sheet, box frame, box visible, const step_list *steps) {
    cairo_t *pen = sheet->pen;
    cairo_save(pen);
    cairo_rectangle(pen, visible.x, visible.y, visible.width, visible.height);
    cairo_clip(pen);
    cairo_set_line_width(pen, steps->count > 300 ? 1 : 1.5);
    if (values_are_amounts(steps->x.cells)) {
        trace_steps(sheet, frame, steps);
        canvas_colour(sheet, FILL_COLOUR);
        cairo_fill_preserve(pen);
        canvas_colour(sheet, LINE_COLOUR);
        cairo_stroke(pen);
    } else {
        canvas_colour(sheet, LINE_COLOUR);
        draw_points(sheet, frame, steps);
    }
    draw_bands(sheet, frame, steps);
    draw_errors(sheet, frame, steps);
    cairo_restore(pen);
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
