#include "io/write/csv.h"

#include "io/printable.h"
#include "io/write/iso8601.h"
#include "io/write/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Formatting a double takes far longer than the rest of a row, and edges recur. */
enum {
    CACHED_EDGES = 16384
};

typedef struct edge_text {
    uint64_t index;
    size_t length; /* 0 until it is used */
    char text[TIME_TEXT_SIZE];
} edge_text;

typedef struct csv_writer {
    const result_cells *cells;
    char delimiter;
    FILE *stream;
    const series *item; /* that the cells belong to, or NULL */
    bool has_variances, has_ratios, has_ratio_variances;
    edge_text *cache;
    uint64_t resolutions[CLHIST_MAX_RANK]; /* of the time axes */
    char row[(2 * CLHIST_MAX_RANK + 8) * TIME_TEXT_SIZE];
    char *end; /* of what the row holds and the stream does not yet */
} csv_writer;

static void write_name(const char *name, const char *suffix, char delimiter, FILE *stream) {
    /* Some spreadsheets split a CSV at semicolons, and many readers skip a line that starts '#'. */
    bool quoted = strchr(name, delimiter) || strpbrk(name, "\";") || name[0] == '#';
    char first = name[strspn(name, " ")];
    if (quoted)
        fputc('"', stream);
    if (first && strchr("=+-@", first))
        fputc('\'', stream);
    while (*name) {
        char piece[PRINTABLE_PIECE_SIZE];
        name = text_printable_next(name, piece);
        fputs(piece[0] == '"' ? "\"\"" : piece, stream);
    }
    fputs(suffix, stream);
    if (quoted)
        fputc('"', stream);
}

void csv_write_text(const char *text, char delimiter, FILE *stream) {
    write_name(text, "", delimiter, stream);
}

static void write_header(const csv_writer *writer, const char *quantity) {
    const result_cells *cells = writer->cells;
    char delimiter = writer->delimiter;
    FILE *stream = writer->stream;
    for (uint32_t axis = 0; axis < cells->options.rank; axis++) {
        bool has_edges = !cells->distinct && !is_category(&cells->shown.axes[axis]);
        if (has_edges) {
            write_name(cells->shown.names[axis], "_lo", delimiter, stream);
            fputc(delimiter, stream);
        }
        write_name(cells->shown.names[axis], has_edges ? "_hi" : "", delimiter, stream);
        fputc(delimiter, stream);
    }
    fputs(quantity, stream);
    if (writer->has_variances)
        fprintf(stream, "%cvariance", delimiter);
    if (writer->has_ratios)
        fprintf(stream, "%cratio", delimiter);
    if (writer->has_ratio_variances)
        fprintf(stream, "%cratio_variance", delimiter);
    fputc('\n', stream);
}

static size_t format_edge(const csv_writer *writer, uint32_t axis, uint64_t index, char *out) {
    const clhist_axis_options *along = &writer->cells->shown.axes[axis];
    double edge = cells_edge(writer->cells, axis, index);
    if (!is_time(along) || isinf(edge))
        return format_double(out, edge);
    int64_t ticks = along->time.edges[index - (has_flow(along) ? 1 : 0)];
    return along->time.is_duration
               ? format_duration(out, ticks, along->time.tick)
               : format_time(out, ticks, along->time.tick, writer->resolutions[axis]);
}

static void add_edge(csv_writer *writer, uint32_t axis, uint64_t index) {
    edge_text *entry = &writer->cache[(size_t)axis * CACHED_EDGES + index % CACHED_EDGES];
    if (entry->length == 0 || entry->index != index) {
        entry->index = index;
        entry->length = format_edge(writer, axis, index, entry->text);
    }
    memcpy(writer->end, entry->text, sizeof entry->text);
    writer->end += entry->length;
    *writer->end++ = writer->delimiter;
}

static void flush_row(csv_writer *writer) {
    fwrite_unlocked(writer->row, 1, (size_t)(writer->end - writer->row), writer->stream);
    writer->end = writer->row;
}

/* The overflow cell has no label, which is not the same as an empty text. */
static void add_label(csv_writer *writer, const clhist_axis_options *axis, uint64_t cell) {
    char digits[NUMBER_TEXT_SIZE];
    const char *label = category_label(axis, cell, digits);
    if (label && *label && axis->category.labels.type == CLHIST_LABELS_TEXT) {
        flush_row(writer);
        csv_write_text(label, writer->delimiter, writer->stream);
    } else if (label) {
        writer->end = stpcpy(writer->end, *label ? label : "\"\"");
    }
    *writer->end++ = writer->delimiter;
}

static void add_keys(csv_writer *writer) {
    for (series_level level = 0; writer->item && level < LEVEL_COUNT; level++)
        if (writer->item->keys[level].axis)
            add_label(writer, writer->item->keys[level].axis, writer->item->keys[level].cell);
}

/* Adds the columns before the value. False for a cell that has no row. */
static bool add_place(csv_writer *writer, uint64_t cell) {
    const result_cells *cells = writer->cells;
    if (cells->distinct) {
        add_keys(writer);
        writer->end += cells_format_distinct(cells, cell, writer->end);
        *writer->end++ = writer->delimiter;
        return true;
    }
    uint64_t indices[CLHIST_MAX_RANK];
    cells_locate(cells, cell, indices);
    for (uint32_t axis = 0; axis < cells->options.rank; axis++)
        if (indices[axis] < first_used_cell(&cells->shown.axes[axis]))
            return false;
    add_keys(writer);
    for (uint32_t axis = 0; axis < cells->options.rank; axis++) {
        if (is_category(&cells->shown.axes[axis])) {
            add_label(writer, &cells->shown.axes[axis], indices[axis]);
        } else {
            add_edge(writer, axis, indices[axis]);
            add_edge(writer, axis, indices[axis] + 1);
        }
    }
    return true;
}

/* The column is left empty by a series that has no such values. */
static void add_column(csv_writer *writer, const double *values, uint64_t cell) {
    *writer->end++ = writer->delimiter;
    if (values)
        writer->end += format_double(writer->end, values[cell]);
}

static void write_row(csv_writer *writer, uint64_t cell) {
    const result_cells *cells = writer->cells;
    if (!add_place(writer, cell))
        return;
    writer->end += cells_format_value(cells, cell, writer->end);
    if (writer->has_variances)
        add_column(writer, cells->variances, cell);
    if (writer->has_ratios)
        add_column(writer, writer->item->ratios, cell);
    if (writer->has_ratio_variances)
        add_column(writer, writer->item->ratio_variances, cell);
    *writer->end++ = '\n';
    flush_row(writer);
}

/* Spreadsheets and pandas know a time best with its seconds. */
static uint64_t resolution_of(const clhist_axis_options *axis) {
    uint64_t resolution = is_time(axis) ? time_resolution(&axis->time, axis->axis.bins) : 0;
    return resolution == ONE_MINUTE ? CLHIST_SECOND : resolution;
}

static bool write_rows(csv_writer *writer, failure *error) {
    const result_cells *cells = writer->cells;
    writer->end = writer->row;
    writer->cache = calloc((size_t)cells->options.rank * CACHED_EDGES, sizeof *writer->cache);
    if (!writer->cache)
        return fail_memory(error);
    for (uint32_t axis = 0; axis < cells->options.rank; axis++)
        writer->resolutions[axis] = resolution_of(&cells->shown.axes[axis]);
    for (uint64_t cell = 0; cell < cells->count && !ferror_unlocked(writer->stream); cell++)
        write_row(writer, cell);
    free(writer->cache);
    return true;
}

bool csv_write(const result_cells *cells, char delimiter, FILE *stream, failure *error) {
    csv_writer writer = {cells, delimiter, stream, .has_variances = cells->variances};
    write_header(&writer, result_quantity(&cells->shown));
    return write_rows(&writer, error);
}

bool csv_write_comparison(const comparison *compared, char delimiter, FILE *stream,
                          failure *error) {
    const series *first = compared->items, *end = first + compared->count;
    csv_writer writer = {&first->cells, delimiter, stream, .has_ratios = compared->has_ratios};
    const char *quantity = result_quantity(&first->cells.shown);
    for (const series *item = first; item < end; item++) {
        writer.has_variances |= item->cells.variances != NULL;
        writer.has_ratio_variances |= item->ratio_variances != NULL;
        if (strcmp(quantity, result_quantity(&item->cells.shown)) != 0)
            quantity = "value";
    }
    for (series_level level = 0; level < LEVEL_COUNT; level++) {
        if (!compared->level_names[level])
            continue;
        csv_write_text(compared->level_names[level], delimiter, stream);
        fputc(delimiter, stream);
    }
    write_header(&writer, quantity);
    for (size_t i = 0; i < compared->count; i++) {
        writer.item = &first[i];
        writer.cells = &first[i].cells;
        if (!write_rows(&writer, error))
            return false;
    }
    return true;
}
