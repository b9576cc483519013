#include "plot/plot.h"

#ifdef HAVE_CAIRO

#include "plot/picture/look.h"

enum {
    BACKGROUND_INK = 0xC4C4C4
};

uint32_t look_colour(size_t look) {
    return look == BACKGROUND_LOOK ? BACKGROUND_INK : colour_of_look(look);
}

void look_apply(canvas *sheet, size_t look) {
    static const double dashes[LOOK_DASHES][4] = {
        {0}, {7, 3, 7, 3}, {2, 2.5, 2, 2.5}, {9, 3, 2, 3}};
    size_t dash = look == BACKGROUND_LOOK ? 0 : dash_of_look(look);
    canvas_colour(sheet, look_colour(look));
    cairo_set_dash(sheet->pen, dashes[dash], dash ? 4 : 0, 0);
}

void look_marker(canvas *sheet, size_t look, double x, double y, double radius) {
    static const struct {
        int corners;
        double turn, size;
    } shapes[] = {{24, 0, 1}, {4, 0.125, 1.25}, {3, 0.75, 1.4}, {4, 0, 1.3}, {3, 0.25, 1.4}};
    size_t shape = look % (sizeof shapes / sizeof *shapes);
    radius *= shapes[shape].size;
    for (int i = 0; i < shapes[shape].corners; i++) {
        double angle = 2 * M_PI * (shapes[shape].turn + (double)i / shapes[shape].corners);
        cairo_line_to(sheet->pen, x + radius * cos(angle), y + radius * sin(angle));
    }
    cairo_fill(sheet->pen);
}

/* Where lines would have dashes, bars get paler. */
void look_bar(canvas *sheet, size_t look) {
    static const double opacities[LOOK_DASHES] = {0.85, 0.35, 0.12, 0};
    cairo_t *pen = sheet->pen;
    cairo_save(pen);
    canvas_tint(sheet, look_colour(look),
                opacities[look == BACKGROUND_LOOK ? 0 : dash_of_look(look)]);
    cairo_fill_preserve(pen);
    look_apply(sheet, look);
    cairo_set_line_width(pen, 1);
    cairo_stroke(pen);
    cairo_restore(pen);
}

series_form form_of(const overlay_line *line) {
    if (!values_are_amounts(&line->source->cells))
        return FORM_POINTS;
    return line->steps.x.categories ? FORM_BARS : FORM_STEPS;
}

void look_sample(canvas *sheet, size_t look, bool has_marker, double x, double y, double length) {
    cairo_save(sheet->pen);
    look_apply(sheet, look);
    cairo_set_line_width(sheet->pen, 2);
    canvas_line(sheet, x, y, x + length, y);
    cairo_stroke(sheet->pen);
    if (has_marker)
        look_marker(sheet, look, x + length / 2, y, 4);
    cairo_restore(sheet->pen);
}

#endif
