/* A description for scripts. */
#include "io/describe/description.h"

#include "io/printable.h"
#include "io/write/csv.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *const figure_names[FIGURE_COUNT] = {"min", "p25", "p50", "p75", "max"};

static void write_csv_header(char delimiter, FILE *stream) {
    static const char *const names[] = {"type", "unit", "count", "missing", "unreadable"};
    fputs("column", stream);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        fprintf(stream, "%c%s", delimiter, names[i]);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        fprintf(stream, "%c%s", delimiter, figure_names[i]);
    fprintf(stream, "%cshape%cdistinct", delimiter, delimiter);
    for (size_t i = 1; i <= MAX_COMMONEST; i++)
        fprintf(stream, "%ctop%zu%ctop%zu_count", delimiter, i, delimiter, i);
    fprintf(stream, "%cnotes\n", delimiter);
}

static void write_text_cell(const char *text, char delimiter, FILE *stream) {
    fputc(delimiter, stream);
    if (text)
        csv_write_text(text, delimiter, stream);
}

static void write_count_cell(uint64_t count, bool is_known, char delimiter, FILE *stream) {
    fputc(delimiter, stream);
    if (is_known)
        fprintf(stream, "%" PRIu64, count);
}

static void write_shape(const column_description *column, const char *between, FILE *stream) {
    for (size_t i = 0; i < column->shape_bins; i++)
        fprintf(stream, "%s%" PRIu64, i > 0 ? between : "", column->shape[i]);
}

static void write_notes_cell(const column_description *column, char delimiter, FILE *stream) {
    char text[MAX_NOTES * sizeof(failure){0}.message] = "";
    for (size_t i = 0, used = 0; i < column->note_count; i++, used = strlen(text))
        snprintf(text + used, sizeof text - used, "%s%s", i > 0 ? " | " : "", column->notes[i]);
    write_text_cell(text, delimiter, stream);
}

static void write_csv_row(const column_description *column, char delimiter, FILE *stream) {
    bool was_read = column->type != DESCRIBED_OTHER;
    csv_write_text(column->name, delimiter, stream);
    write_text_cell(described_type_name(column->type), delimiter, stream);
    write_text_cell(column->unit, delimiter, stream);
    write_count_cell(column->count, was_read, delimiter, stream);
    write_count_cell(column->missing, was_read, delimiter, stream);
    write_count_cell(column->unreadable, was_read, delimiter, stream);
    char text[TIME_TEXT_SIZE];
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        fprintf(stream, "%c%s", delimiter,
                has_figures(column) ? description_figure(column, i, 0, text) : "");
    fputc(delimiter, stream);
    write_shape(column, " ", stream);
    write_count_cell(column->distinct, column->distinct > 0, delimiter, stream);
    for (const common_text *each = column->commonest; each < column->commonest + MAX_COMMONEST;
         each++) {
        write_text_cell(each->text, delimiter, stream);
        write_count_cell(each->count, each->text, delimiter, stream);
    }
    write_notes_cell(column, delimiter, stream);
    fputc('\n', stream);
}

void description_write_csv(const description *all, char delimiter, FILE *stream) {
    write_csv_header(delimiter, stream);
    for (size_t i = 0; i < all->count && !ferror(stream); i++)
        write_csv_row(&all->columns[i], delimiter, stream);
}

static void write_json_text(const char *before, const char *text, FILE *stream) {
    fputs(before, stream);
    text_write_json(text, "", stream);
}

/* JSON has no NaN and no infinity, so they become null and a string. */
static void write_json_figures(const column_description *column, FILE *stream) {
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        char text[TIME_TEXT_SIZE];
        double value = column->figures[i].value;
        const char *quote = column->tick || isinf(value) ? "\"" : "";
        fprintf(stream, ", \"%s\": %s%s%s", figure_names[i], quote,
                isnan(value) ? "null" : description_figure(column, i, 0, text), quote);
    }
    fputs(", \"shape\": [", stream);
    write_shape(column, ", ", stream);
    fputc(']', stream);
}

static void write_json_commonest(const column_description *column, FILE *stream) {
    fprintf(stream, ", \"distinct\": %" PRIu64 ", \"commonest\": [", column->distinct);
    for (size_t i = 0; i < commonest_count(column); i++) {
        write_json_text(i > 0 ? ", {\"value\": " : "{\"value\": ", column->commonest[i].text,
                        stream);
        fprintf(stream, ", \"count\": %" PRIu64 "}", column->commonest[i].count);
    }
    fputc(']', stream);
}

static void write_json_column(const column_description *column, FILE *stream) {
    write_json_text("{\"column\": ", column->name, stream);
    write_json_text(", \"type\": ", described_type_name(column->type), stream);
    if (column->unit)
        write_json_text(", \"unit\": ", column->unit, stream);
    if (column->type != DESCRIBED_OTHER)
        fprintf(stream,
                ", \"count\": %" PRIu64 ", \"missing\": %" PRIu64 ", \"unreadable\": %" PRIu64,
                column->count, column->missing, column->unreadable);
    if (has_figures(column))
        write_json_figures(column, stream);
    if (column->distinct > 0)
        write_json_commonest(column, stream);
    fputs(", \"notes\": [", stream);
    for (size_t i = 0; i < column->note_count; i++)
        write_json_text(i > 0 ? ", " : "", column->notes[i], stream);
    fputs("]}", stream);
}

void description_write_json(const description *all, FILE *stream) {
    fputs("{\"columns\": [", stream);
    for (size_t i = 0; i < all->count && !ferror(stream); i++) {
        fputs(i > 0 ? ",\n  " : "\n  ", stream);
        write_json_column(&all->columns[i], stream);
    }
    fputs("\n]}\n", stream);
}
