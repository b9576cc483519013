#include "plot/plot.h"

#ifdef HAVE_CAIRO

#include "plot/picture/frame.h"

#include <stdlib.h>
#include <string.h>

enum {
    TYPESET_SIZE = 3 * TICK_LABEL_SIZE + 8,
    FEW_CATEGORIES = 20,
    WRAPPED_COLUMNS = 80
};

static const double tick_length = 0.35, label_offset = 0.65; /* in font sizes */

/* With a real minus sign, infinity sign and powers of ten. */
static const char *typeset(const tick *mark, char out[TYPESET_SIZE]) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const char *label = mark->label;
    if (mark->is_text)
        return label;
    char *end = out;
    const char *power = strchr(label, 'e');
    if (*label == '-') {
        end = stpcpy(end, "−");
        label++;
    }
    if (!power) {
        stpcpy(end, *label == 'i' ? "∞" : label);
        return out;
    }
    if (strncmp(label, "1e", 2) != 0)
        end = stpcpy(mempcpy(end, label, (size_t)(power - label)), "×");
    end = stpcpy(end, "10");
    for (const char *digit = power + 1; *digit; digit++)
        if (*digit != '+')
            end = stpcpy(end, *digit == '-' ? "⁻" : raised[*digit - '0']);
    return out;
}

typedef struct tick_font {
    canvas *sheet;
    text_style style;
} tick_font;

static double label_width(const tick_font *font, const tick *mark) {
    char text[TYPESET_SIZE];
    double width = canvas_text_width(font->sheet, typeset(mark, text), font->style);
    return font->style.room > 0 ? fmin(width, font->style.room) : width;
}

static double widest_label(const tick_font *font, const tick_list *ticks) {
    double widest = 0;
    for (size_t i = 0; i < ticks->count; i++)
        widest = fmax(widest, label_width(font, &ticks->items[i]));
    return widest;
}

static double measure_across(void *state, const tick *mark) {
    const tick_font *font = state;
    return label_width(font, mark) + 0.7 * font->sheet->font_size;
}

static double measure_upright(void *state, const tick *mark) {
    const tick_font *font = state;
    return (mark->is_text ? 1.1 : 1.2) * font->style.size * font->sheet->font_size;
}

static bool names_every_category(tick_font *font, const ruler *along, double length) {
    tick_list ticks;
    ruler_ticks(along, length, 0, measure_across, font, &ticks);
    size_t labelled = 0;
    for (size_t i = 0; i < ticks.count; i++)
        labelled += ticks.items[i].label[0] != '\0';
    return labelled == ruler_length(along);
}

/* Categories with room enough may take two lines. Many are set smaller, and at the bottom they are
 * turned upright if they would not all fit side by side. */
static tick_font choose_font(canvas *sheet, frame_side side, const ruler *along, double length) {
    tick_font font = {sheet, {.size = 1}};
    if (!ruler_has_labels(along))
        return font;
    double unit = sheet->font_size, each = length / fmax((double)ruler_length(along), 1);
    if (side == SIDE_BOTTOM && each >= 7 * unit)
        font.style.room = each - 0.8 * unit;
    else if (side != SIDE_BOTTOM && each >= 2 * unit)
        font.style.room = 10 * unit;
    else if (ruler_length(along) > FEW_CATEGORIES)
        font.style.size = 0.75;
    font.style.upward = side == SIDE_BOTTOM && !names_every_category(&font, along, length);
    return font;
}

/* Labels that stand out from a frame may take a third of the page. */
static int columns_within(const tick_font *font, bool is_level, int most) {
    const canvas *sheet = font->sheet;
    double room = (is_level ? sheet->page.height : sheet->page.width) / 3;
    return (int)fmin(room / (0.55 * font->style.size * sheet->font_size), most);
}

static tick_font choose_ticks(canvas *sheet, box frame, frame_side side, const ruler *along,
                              tick_list *ticks) {
    bool is_level = side == SIDE_BOTTOM;
    double length = is_level ? frame.width : frame.height;
    tick_font font = choose_font(sheet, side, along, length);
    ruler fitted = *along;
    fitted.wrapped_columns = font.style.room > 0 ? WRAPPED_COLUMNS : 0;
    if (font.style.room > 0)
        fitted.label_columns = (int)fmin(canvas_columns(sheet, font.style), WRAPPED_COLUMNS);
    else if (ruler_has_labels(along) && (font.style.upward || !is_level))
        fitted.label_columns = columns_within(&font, is_level, along->label_columns);
    ruler_ticks(&fitted, length, (is_level ? 3.6 : 2.6) * sheet->font_size,
                is_level && !font.style.upward ? measure_across : measure_upright, &font, ticks);
    tick_font unwrapped = {sheet, {font.style.size}};
    font.style = text_style_fitted(font.style, widest_label(&unwrapped, ticks));
    return font;
}

box frame_heading(canvas *sheet, const char *title, const char *note) {
    double unit = sheet->font_size, width = sheet->page.width, top = 0.8 * unit;
    if (title) {
        canvas_text(
            sheet, width / 2, top + 0.8 * unit, title,
            (text_style){.size = 1.3, .anchor = 0.5, .room = width - 2 * unit, .bold = true});
        top += 1.8 * unit;
    }
    if (note) {
        canvas_text(
            sheet, width / 2, top + 0.5 * unit, note,
            (text_style){.size = 0.85, .anchor = 0.5, .room = width - 2 * unit, .faint = true});
        top += 1.2 * unit;
    }
    top += 0.6 * unit;
    return (box){0.8 * unit, top, width - 3 * unit, sheet->page.height - top - 0.8 * unit};
}

double frame_label_width(canvas *sheet, const ruler *y, double length) {
    tick_list ticks;
    tick_font font = choose_ticks(sheet, (box){.height = length}, SIDE_LEFT, y, &ticks);
    return widest_label(&font, &ticks);
}

double frame_label_depth(canvas *sheet, const ruler *x, double length) {
    tick_list ticks;
    tick_font font = choose_ticks(sheet, (box){.width = length}, SIDE_BOTTOM, x, &ticks);
    return font.style.upward ? fmax(widest_label(&font, &ticks) - sheet->font_size, 0) : 0;
}

box frame_inside(canvas *sheet, box area, const ruler *y, double y_length) {
    double left = frame_label_width(sheet, y, y_length) + 2.7 * sheet->font_size;
    return (box){area.x + left, area.y, area.width - left, area.height - 3.5 * sheet->font_size};
}

void frame_label(canvas *sheet, box area, box inside, const char *x_label, const char *y_label) {
    double inset = 0.65 * sheet->font_size;
    if (x_label)
        canvas_text(sheet, frame_x(inside, 0.5), area.y + area.height - inset, x_label,
                    (text_style){.size = 1.15, .anchor = 0.5, .room = inside.width});
    if (y_label)
        canvas_text(
            sheet, area.x + inset, frame_y(inside, 0.5), y_label,
            (text_style){.size = 1.15, .anchor = 0.5, .room = inside.height, .upward = true});
}

box frame_panel(const panel_grid *grid, size_t index) {
    double across = (grid->area.width + grid->gap) / (double)grid->columns;
    double down = (grid->area.height + grid->gap) / (double)grid->rows;
    size_t row = index / grid->columns, column = index % grid->columns;
    /* On whole points, where a frame's lines are sharp. */
    return (box){round(grid->area.x + across * (double)column),
                 round(grid->area.y + down * (double)row + grid->headroom),
                 round(across - grid->gap), round(down - grid->gap - grid->headroom)};
}

static void stroke(canvas *sheet, uint32_t colour) {
    canvas_colour(sheet, colour);
    cairo_set_line_width(sheet->pen, 1);
    cairo_stroke(sheet->pen);
}

static void draw_tick(const tick_font *font, box frame, frame_side side, const tick *mark,
                      tick_labels labels) {
    canvas *sheet = font->sheet;
    double x = frame_x(frame, side == SIDE_BOTTOM ? mark->position : side == SIDE_RIGHT);
    double y = frame_y(frame, side == SIDE_BOTTOM ? 0 : mark->position);
    double right = side == SIDE_BOTTOM ? 0 : side == SIDE_RIGHT ? 1 : -1;
    double down = side == SIDE_BOTTOM;
    double length = sheet->font_size * tick_length * (mark->label[0] ? 1 : 0.5);
    canvas_line(sheet, x, y, x + right * length, y + down * length);
    stroke(sheet, INK);
    if (labels == LABELS_NONE || !mark->label[0])
        return;
    char text[TYPESET_SIZE];
    text_style style = font->style;
    style.anchor = style.upward ? 1 : 0.5;
    if (style.upward) {
        canvas_text(sheet, x, y + sheet->font_size * label_offset, mark->label, style);
        return;
    }
    double half = label_width(font, mark) / 2;
    if (labels == LABELS_WITHIN && x + half > frame_x(frame, 1) + 1)
        return;
    x = fmin(x + right * (sheet->font_size * label_offset + half), sheet->page.width - half - 2);
    canvas_text(sheet, fmax(x, half + 2), y + down * sheet->font_size * (label_offset + 0.45),
                typeset(mark, text), style);
}

void frame_ticks(canvas *sheet, box frame, frame_side side, const ruler *along,
                 tick_labels labels) {
    tick_list ticks;
    tick_font font = choose_ticks(sheet, frame, side, along, &ticks);
    for (size_t i = 0; i < ticks.count; i++)
        draw_tick(&font, frame, side, &ticks.items[i], labels);
}

tick_labels frame_bottom_labels(const panel_grid *grid, size_t index, size_t count) {
    if (index + grid->columns < count)
        return LABELS_NONE;
    return (index + 1) % grid->columns == 0 ? LABELS_ALL : LABELS_WITHIN;
}

void frame_grid(canvas *sheet, box frame, frame_side side, const ruler *along) {
    tick_list ticks;
    choose_ticks(sheet, frame, side, along, &ticks);
    for (const tick *mark = ticks.items; mark < ticks.items + ticks.count; mark++) {
        double x = frame_x(frame, mark->position), y = frame_y(frame, mark->position);
        if (mark->label[0] && side == SIDE_BOTTOM)
            canvas_line(sheet, x, frame.y, x, frame.y + frame.height);
        else if (mark->label[0])
            canvas_line(sheet, frame.x, y, frame.x + frame.width, y);
    }
    stroke(sheet, GRID_INK);
}

void frame_outline(canvas *sheet, box frame) {
    cairo_rectangle(sheet->pen, frame.x, frame.y, frame.width, frame.height);
    stroke(sheet, INK);
}

#endif
