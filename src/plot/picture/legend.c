#include "plot/plot.h"

#ifdef HAVE_CAIRO

#include "io/printable.h"
#include "plot/picture/legend.h"
#include "plot/picture/page.h"

#include <string.h>

enum {
    BACKGROUND_INK = 0xC4C4C4,
    NAME_COLUMNS = 60,
    SAMPLE = 34, /* the length of a line in the legend */
    SAMPLE_GAP = 7,
    ENTRY_GAP = 20,
    ROW_HEIGHT = 22
};

static const text_style entry_style = {.size = 0.95};

void look_apply(canvas *sheet, size_t look) {
    static const double dashes[LOOK_DASHES][4] = {
        {0}, {7, 3, 7, 3}, {2, 2.5, 2, 2.5}, {9, 3, 2, 3}};
    size_t dash = look == BACKGROUND_LOOK ? 0 : dash_of_look(look);
    canvas_colour(sheet, look == BACKGROUND_LOOK ? BACKGROUND_INK : colour_of_look(look));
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
    look_apply(sheet, look);
    cairo_save(pen);
    cairo_clip_preserve(pen);
    cairo_paint_with_alpha(pen, opacities[look == BACKGROUND_LOOK ? 0 : dash_of_look(look)]);
    cairo_restore(pen);
    cairo_set_line_width(pen, 1);
    cairo_stroke(pen);
    cairo_restore(pen);
}

series_form form_of(const overlay_line *line) {
    if (!values_are_amounts(&line->source->cells))
        return FORM_POINTS;
    return line->steps.x.categories ? FORM_BARS : FORM_STEPS;
}

typedef struct legend_entry {
    char name[SERIES_NAME_SIZE];
    size_t look;
    series_form form;
} legend_entry;

/* The named series, and then one entry for the rest. */
static size_t list_entries(const overlay *drawn, legend_entry entries[MAX_NAMED_SERIES + 1]) {
    size_t count = 0;
    for (const overlay_line *line = drawn->lines; line < drawn->lines + drawn->count; line++) {
        if (!line->is_named)
            continue;
        entries[count] = (legend_entry){.look = line->look, .form = form_of(line)};
        series_name(line->source, NAME_COLUMNS, entries[count++].name);
    }
    if (count < drawn->count) {
        entries[count] = (legend_entry){.look = BACKGROUND_LOOK, .form = entries[0].form};
        snprintf(entries[count].name, SERIES_NAME_SIZE, "%zu others", drawn->count - count);
        count++;
    }
    return count;
}

double legend_guess_height(const overlay *drawn, double width) {
    legend_entry entries[MAX_NAMED_SERIES + 1];
    size_t count = list_entries(drawn, entries);
    double widest = 0;
    for (size_t i = 0; i < count; i++)
        widest = fmax(widest, SAMPLE + SAMPLE_GAP + ENTRY_GAP + 8 * text_columns(entries[i].name));
    return ROW_HEIGHT * ceil((double)count / fmax(floor(width / widest), 1));
}

static void draw_entry(canvas *sheet, const legend_entry *entry, double x, double y, double room) {
    cairo_save(sheet->pen);
    look_apply(sheet, entry->look);
    cairo_set_line_width(sheet->pen, 2);
    if (entry->form == FORM_BARS) {
        cairo_rectangle(sheet->pen, x + 10, y - 6, SAMPLE - 10, 12);
        look_bar(sheet, entry->look);
    } else {
        canvas_line(sheet, x, y, x + SAMPLE, y);
        cairo_stroke(sheet->pen);
    }
    if (entry->form == FORM_POINTS)
        look_marker(sheet, entry->look, x + SAMPLE / 2.0, y, 4);
    cairo_restore(sheet->pen);
    text_style style = entry_style;
    style.room = room - SAMPLE - SAMPLE_GAP;
    canvas_text(sheet, x + SAMPLE + SAMPLE_GAP, y, entry->name, style);
}

double legend_draw(canvas *sheet, box area, const comparison *compared, const overlay *drawn) {
    legend_entry entries[MAX_NAMED_SERIES + 1];
    size_t count = list_entries(drawn, entries);
    double widths[MAX_NAMED_SERIES + 1], total = 0, widest = 0;
    for (size_t i = 0; i < count; i++) {
        widths[i] = SAMPLE + SAMPLE_GAP + ENTRY_GAP +
                    canvas_text_width(sheet, entries[i].name, entry_style);
        total += widths[i];
        widest = fmax(widest, widths[i]);
    }
    char heading[RESULT_TEXT_SIZE];
    text_style style = {entry_style.size, .room = area.width, .bold = true};
    double indent =
        *series_heading(compared, heading) ? canvas_text_width(sheet, heading, style) + 14 : 0;
    double top = area.y + ROW_HEIGHT / 2.0, room = area.width + ENTRY_GAP;
    canvas_text(sheet, area.x, top, heading, style);
    if (indent > 0 && indent + total > room &&
        (total <= room || indent > room / 5 || indent + widest > room)) {
        top += ROW_HEIGHT;
        indent = 0;
    }
    /* In one row if they fit, and otherwise in even columns. */
    room -= indent;
    size_t columns = total <= room ? count : (size_t)fmax(room / widest, 1);
    double x = 0, y = top;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && i % columns == 0) {
            x = 0;
            y += ROW_HEIGHT;
        }
        draw_entry(sheet, &entries[i], area.x + indent + x, y, room - x - ENTRY_GAP + 1);
        x += total <= room ? widths[i] : widest;
    }
    return y - area.y + ROW_HEIGHT / 2.0 + 8;
}

#endif
