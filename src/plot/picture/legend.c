#include "plot/plot.h"

#ifdef HAVE_CAIRO

#include "io/printable.h"
#include "plot/picture/legend.h"
#include "plot/picture/look.h"
#include "plot/picture/page.h"

#include <string.h>

enum {
    NAME_COLUMNS = 72,
    LEAST_NAME_COLUMNS = 12,
    SAMPLE = 34, /* the length of a line in the legend */
    SAMPLE_GAP = 7,
    ENTRY_GAP = 20,
    ROW_HEIGHT = 22
};

static const text_style entry_style = {.size = 0.95};

typedef struct legend_entry {
    char name[SERIES_NAME_SIZE];
    size_t look;
    series_form form;
    bool has_marker;
    double width; /* with the gap after it */
} legend_entry;

/* The named series, and then one entry for the rest. */
typedef struct legend {
    legend_entry entries[MAX_NAMED_SERIES + 1];
    size_t count;
    double total_width, widest;
} legend;

static void list_entries(const overlay *drawn, int name_columns, legend *list) {
    const overlay_line *end = drawn->lines + drawn->count;
    bool repeats_colours = false;
    for (const overlay_line *line = drawn->lines; line < end; line++)
        repeats_colours |= line->is_named && dash_of_look(line->look) > 0;
    list->count = 0;
    for (const overlay_line *line = drawn->lines; line < end; line++) {
        if (!line->is_named)
            continue;
        legend_entry *added = &list->entries[list->count++];
        *added = (legend_entry){.look = line->look, .form = form_of(line)};
        /* Points in a panel of ratios have no dashes to go by. */
        added->has_marker =
            added->form == FORM_POINTS || (repeats_colours && line->source->ratio_variances);
        series_name(line->source, name_columns, added->name);
    }
    if (drawn->named < drawn->count) {
        legend_entry *rest = &list->entries[list->count++];
        *rest = list->entries[0];
        rest->look = BACKGROUND_LOOK;
        snprintf(rest->name, SERIES_NAME_SIZE, "%zu others", drawn->count - drawn->named);
    }
}

double legend_guess_height(const overlay *drawn, double width) {
    legend list;
    list_entries(drawn, NAME_COLUMNS, &list);
    double widest = 0;
    for (size_t i = 0; i < list.count; i++)
        widest =
            fmax(widest, SAMPLE + SAMPLE_GAP + ENTRY_GAP + 8 * text_columns(list.entries[i].name));
    return ROW_HEIGHT * ceil((double)list.count / fmax(floor(width / widest), 1));
}

static void measure_entries(canvas *sheet, legend *list) {
    list->total_width = list->widest = 0;
    for (legend_entry *entry = list->entries; entry < list->entries + list->count; entry++) {
        entry->width =
            SAMPLE + SAMPLE_GAP + ENTRY_GAP + canvas_text_width(sheet, entry->name, entry_style);
        list->total_width += entry->width;
        list->widest = fmax(list->widest, entry->width);
    }
}

static void draw_entry(canvas *sheet, const legend_entry *entry, double x, double y, double width) {
    if (entry->form == FORM_BARS) {
        cairo_rectangle(sheet->pen, x + 10, y - 6, SAMPLE - 10, 12);
        look_bar(sheet, entry->look);
    } else {
        look_sample(sheet, entry->look, entry->has_marker, x, y, SAMPLE);
    }
    text_style style = entry_style;
    style.room = fmax(width - SAMPLE - SAMPLE_GAP - ENTRY_GAP / 2.0, SAMPLE_GAP);
    canvas_text(sheet, x + SAMPLE + SAMPLE_GAP, y, entry->name, style);
}

double legend_draw(canvas *sheet, box area, const comparison *compared, const overlay *drawn) {
    /* Names get shorter until the legend leaves half the height to the plot. */
    double most_rows = fmax(floor(area.height / 2 / ROW_HEIGHT) - 1, 1);
    double least_columns = ceil((double)(drawn->named + (drawn->named < drawn->count)) / most_rows);
    double room = area.width + ENTRY_GAP;
    legend list;
    int name_columns = NAME_COLUMNS;
    do {
        list_entries(drawn, name_columns, &list);
        measure_entries(sheet, &list);
        name_columns -= 4;
    } while (list.widest * least_columns > room && name_columns >= LEAST_NAME_COLUMNS);

    char heading[RESULT_TEXT_SIZE];
    text_style style = {entry_style.size, .room = area.width, .bold = true};
    double indent =
        *series_heading(compared, heading) ? canvas_text_width(sheet, heading, style) + 14 : 0;
    double x = 0, y = area.y + ROW_HEIGHT / 2.0;
    canvas_text(sheet, area.x, y, heading, style);
    if (indent > 0 && indent + list.total_width > room &&
        (list.total_width <= room || indent > room / 5 ||
         indent + list.widest * least_columns > room)) {
        y += ROW_HEIGHT;
        indent = 0;
    }
    /* In one row if they fit, and otherwise in even columns. */
    room -= indent;
    bool is_one_row = list.total_width <= room;
    size_t columns = is_one_row ? list.count : (size_t)fmax(room / list.widest, least_columns);
    for (size_t i = 0; i < list.count; i++) {
        if (i > 0 && i % columns == 0) {
            x = 0;
            y += ROW_HEIGHT;
        }
        double width =
            is_one_row ? list.entries[i].width : fmin(list.widest, room / (double)columns);
        draw_entry(sheet, &list.entries[i], area.x + indent + x, y, width);
        x += width;
    }
    return y - area.y + ROW_HEIGHT / 2.0 + 8;
}

#endif
