#include "cli/describe/picture.h"

#include "cli/options/arguments.h"
#include "io/write/numbers.h"

#include <stdlib.h>

enum {
    NOTE_SIZE = 128
};

/* What a panel points to. */
typedef struct panel_contents {
    result_cells cells;
    char title[TITLE_SIZE], note[NOTE_SIZE];
} panel_contents;

static void note_rows(char note[NOTE_SIZE], uint64_t rows, const char *what) {
    char count[NUMBER_TEXT_SIZE];
    format_grouped(count, rows);
    if (rows > 0)
        text_append(note, NOTE_SIZE, ", %s %s", count, what);
}

static bool make_panel(const column_description *column, panel_contents *contents,
                       plot_panel *panel, failure *error) {
    text_append(contents->note, NOTE_SIZE, "%s", described_type_name(column->type));
    note_rows(contents->note, column->missing, "missing");
    note_rows(contents->note, column->unreadable, "unreadable");
    *panel = (plot_panel){column->drawn ? &contents->cells : NULL,
                          description_title(column, contents->title), contents->note};
    result shown = {0};
    return !column->drawn || (result_set_histogram(&shown, column->drawn, error) &&
                              cells_read(&shown, &contents->cells, error));
}

bool description_draw(const description *all, const plot_style *style, picture_format format,
                      FILE *stream, failure *error) {
    size_t count = all->count < MAX_PANELS ? all->count : MAX_PANELS;
    panel_contents *contents = calloc(count + 1, sizeof *contents);
    if (!contents)
        return fail_memory(error);
    plot_panel panels[MAX_PANELS] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = make_panel(&all->columns[i], &contents[i], &panels[i], error);
    ok = ok && panels_write(panels, all->count, style, format, stream, error);
    for (size_t i = 0; i < count; i++)
        cells_free(&contents[i].cells);
    free(contents);
    return ok;
}
