#include "cli/selftest/bench/plots.h"

#include "cli/options/arguments.h"
#include "cli/options/table.h"
#include "cli/selftest/measure/measure.h"
#include "cli/steps/outdir.h"
#include "plot/lines.h"
#include "plot/plot.h"
#include "system/resources.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Records are sorted by these. The first so many are the same within a plot, a panel, a series. */
static const field order[] = {FIELD_WORK,         FIELD_DIMS,   FIELD_BINS,    FIELD_WEIGHTING,
                              FIELD_DISTRIBUTION, FIELD_LAYOUT, FIELD_EDGES,   FIELD_AXIS,
                              FIELD_TYPE,         FIELD_DEVICE, FIELD_SAMPLES, FIELD_METHOD,
                              FIELD_ROWS};

enum {
    SAME_PLOT = 6,
    SAME_PANEL_ROW = 8,
    SAME_PANEL = 9,
    SAME_SERIES = 12,
    SAME_POINT = 13,
    LABEL_SIZE = 192,
    NOTE_SIZE = 4 * LABEL_SIZE
};

typedef struct measure_kind {
    const char *prefix, *label;
    field column;
} measure_kind;

/* Room for a plot of every record. */
typedef struct plot_room {
    double *x, *y;
    line_series *series;
    line_panel *panels;
    char (*series_names)[LABEL_SIZE], (*panel_titles)[LABEL_SIZE];
} plot_room;

static int compare_fields(const record *first, const record *second, size_t depth) {
    int difference = 0;
    for (size_t i = 0; i < depth && difference == 0; i++)
        difference = strverscmp(first->text[order[i]], second->text[order[i]]);
    return difference;
}

static int compare_records(const void *first, const void *second) {
    return compare_fields(*(record *const *)first, *(record *const *)second, SAME_POINT);
}

static bool starts(record *const *rows, size_t i, size_t depth) {
    return i == 0 || compare_fields(rows[i - 1], rows[i], depth) != 0;
}

static bool is_forced(const record *row) {
    return !record_is(row, FIELD_METHOD, "auto") && !record_is(row, FIELD_DEVICE, "serial");
}

static const char *name_series(const record *row, char name[LABEL_SIZE]) {
    snprintf(name, LABEL_SIZE, "%s", row->text[FIELD_DEVICE]);
    if (is_forced(row))
        text_append(name, LABEL_SIZE, ", %s", row->text[FIELD_METHOD]);
    if (record_is(row, FIELD_SAMPLES, "device"))
        text_append(name, LABEL_SIZE, ", samples on the device");
    return name;
}

static const char *name_panel(const record *row, char title[LABEL_SIZE]) {
    const char *const *text = row->text;
    if (text[FIELD_AXIS][0])
        snprintf(title, LABEL_SIZE, "%s, axis %s", text[FIELD_TYPE], text[FIELD_AXIS]);
    else
        snprintf(title, LABEL_SIZE, "%s, %s edges", text[FIELD_TYPE], text[FIELD_EDGES]);
    return title;
}

static void add_unusual(const record *row, field column, const char *usual, char *title,
                        char *name) {
    if (!row->text[column][0] || record_is(row, column, usual))
        return;
    text_append(title, LABEL_SIZE, ", %s%s", row->text[column],
                column == FIELD_WEIGHTING ? " weights" : "");
    text_append(name, LABEL_SIZE, "-%s", row->text[column]);
}

static void name_plot(const record *row, const char *prefix, char title[LABEL_SIZE],
                      char name[LABEL_SIZE]) {
    const char *const *text = row->text;
    snprintf(title, LABEL_SIZE, "%s, %s-D", text[FIELD_WORK], text[FIELD_DIMS]);
    snprintf(name, LABEL_SIZE, "%s-%s-%sd", prefix, text[FIELD_WORK], text[FIELD_DIMS]);
    if (text[FIELD_BINS][0]) {
        text_append(title, LABEL_SIZE, ", %s bins an axis", text[FIELD_BINS]);
        text_append(name, LABEL_SIZE, "-%sbins", text[FIELD_BINS]);
    }
    add_unusual(row, FIELD_WEIGHTING, weighting_names[0], title, name);
    add_unusual(row, FIELD_DISTRIBUTION, distribution_names[0], title, name);
    add_unusual(row, FIELD_LAYOUT, layout_names[0], title, name);
    for (char *next = name; *next; next++) /* the file may have been edited */
        if (!isalnum((unsigned char)*next))
            *next = '-';
    text_append(name, LABEL_SIZE, ".png");
}

/* "processor" where the kernel has no name for it, as on ARM. */
static void name_processor(char name[LABEL_SIZE]) {
    snprintf(name, LABEL_SIZE, "processor");
    FILE *facts = fopen("/proc/cpuinfo", "re");
    for (char line[LABEL_SIZE]; facts && fgets(line, sizeof line, facts);)
        if (sscanf(line, "model name : %190[^\n]", name) == 1)
            break;
    if (facts)
        fclose(facts);
}

/* This machine's processor, which serial C and the host run on, and each device that was used. */
static const char *name_hardware(record *const *rows, size_t count, char note[NOTE_SIZE]) {
    name_processor(note);
    text_append(note, NOTE_SIZE, ", %u %s", usable_cores(), usable_cores() == 1 ? "core" : "cores");
    const char *devices = strchr(note, '\0');
    /* The rows of auto and all come last, and add only what no other has named. */
    for (int choosers = 0; choosers < 2; choosers++)
        for (size_t i = 0; i < count; i++) {
            const char *asked = rows[i]->text[FIELD_DEVICE],
                       *used = rows[i]->text[FIELD_DEVICE_USED];
            bool chooses = strcmp(asked, "auto") == 0 || strcmp(asked, "all") == 0;
            if (chooses == choosers && strcmp(used, "host") != 0 &&
                strncmp(used, "serial", 6) != 0 && !strstr(devices, used))
                text_append(note, NOTE_SIZE, "  ·  %s: %s", chooses ? "device" : asked, used);
        }
    return note;
}

static bool save_plot(record *const *rows, size_t count, const measure_kind *kind,
                      const plot_room *room, const char *folder, failure *error) {
    char title[LABEL_SIZE], name[LABEL_SIZE], note[NOTE_SIZE], path[PATH_MAX];
    line_plot plot = {title, "rows", kind->label, true, true, room->panels};
    plot.note = name_hardware(rows, count, note);
    size_t series_count = 0;
    bool has_points = false;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && plot.columns == 0 && starts(rows, i, SAME_PANEL_ROW))
            plot.columns = plot.panel_count;
        if (starts(rows, i, SAME_PANEL)) {
            room->panels[plot.panel_count] =
                (line_panel){name_panel(rows[i], room->panel_titles[plot.panel_count]),
                             &room->series[series_count]};
            plot.panel_count++;
        }
        if (starts(rows, i, SAME_SERIES)) {
            room->series[series_count] = (line_series){
                name_series(rows[i], room->series_names[series_count]), &room->x[i], &room->y[i]};
            series_count++;
            room->panels[plot.panel_count - 1].series_count++;
        }
        room->x[i] = record_number(rows[i], FIELD_ROWS);
        room->y[i] = record_number(rows[i], kind->column);
        room->series[series_count - 1].count++;
        has_points |= room->y[i] > 0;
    }
    if (plot.columns == 1 && plot.panel_count <= 3)
        plot.columns = 0; /* with one type, the kinds of edges go side by side */
    name_plot(rows[0], kind->prefix, title, name);
    return !has_points ||
           (outdir_path(folder, name, path, error) && line_plot_save(&plot, path, error));
}

static bool save_plots(record *const *rows, size_t count, const char *folder, failure *error) {
    static const measure_kind time = {"time", "median time (s)", FIELD_MEDIAN};
    static const measure_kind speedup = {"speedup", "speed-up over serial C", FIELD_SPEEDUP};
    plot_room room = {calloc(count, sizeof *room.x),
                      calloc(count, sizeof *room.y),
                      calloc(count, sizeof *room.series),
                      calloc(count, sizeof *room.panels),
                      calloc(count, sizeof *room.series_names),
                      calloc(count, sizeof *room.panel_titles)};
    bool ok = (room.x && room.y && room.series && room.panels && room.series_names &&
               room.panel_titles) ||
              fail_memory(error);
    for (size_t first = 0, end = 1; ok && end <= count; end++)
        if (end == count || starts(rows, end, SAME_PLOT)) {
            ok = save_plot(rows + first, end - first, &time, &room, folder, error) &&
                 save_plot(rows + first, end - first, &speedup, &room, folder, error);
            first = end;
        }
    free(room.x);
    free(room.y);
    free(room.series);
    free(room.panels);
    free(room.series_names);
    free(room.panel_titles);
    return ok;
}

bool plots_save(const record_list *records, const record *model, bool every_method,
                const char *folder, failure *error) {
    if (!picture_available(&(failure){0})) {
        fputs("clhist: note: no plots; install libcairo2-dev and build clhist again\n", stderr);
        return true;
    }
    record_list shown = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < records->count; i++) {
        record *row = records->items[i];
        if (record_is(row, FIELD_STATUS, outcome_names[OUTCOME_OK]) &&
            record_is(row, FIELD_SEED, model->text[FIELD_SEED]) &&
            record_is(row, FIELD_THREADS, model->text[FIELD_THREADS]) &&
            (every_method || !is_forced(row)))
            ok = record_list_add(&shown, row, error);
    }
    if (ok && shown.count > 0) {
        qsort(shown.items, shown.count, sizeof *shown.items, compare_records);
        ok = save_plots(shown.items, shown.count, folder, error);
    }
    free(shown.items);
    return ok;
}
