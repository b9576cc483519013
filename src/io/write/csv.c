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
    edge_text *cache;
    uint64_t resolutions[CLHIST_MAX_RANK]; /* of the time axes */
    char row[(2 * CLHIST_MAX_RANK + 2) * TIME_TEXT_SIZE];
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

static void write_header(const result_cells *cells, char delimiter, FILE *stream) {
    for (uint32_t axis = 0; axis < cells->options.rank; axis++) {
        bool has_edges = !cells->distinct && !is_category(&cells->shown.axes[axis]);
        if (has_edges) {
            write_name(cells->shown.names[axis], "_lo", delimiter, stream);
            fputc(delimiter, stream);
        }
        write_name(cells->shown.names[axis], has_edges ? "_hi" : "", delimiter, stream);
        fputc(delimiter, stream);
    }
    fputs(result_quantity(&cells->shown), stream);
    if (cells->variances)
        fprintf(stream, "%cvariance", delimiter);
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

/* Adds the columns before the value. False for a cell that has no row. */
static bool add_place(csv_writer *writer, uint64_t cell) {
    const result_cells *cells = writer->cells;
    if (cells->distinct) {
        writer->end += cells_format_distinct(cells, cell, writer->end);
        *writer->end++ = writer->delimiter;
        return true;
    }
    uint64_t indices[CLHIST_MAX_RANK];
    cells_locate(cells, cell, indices);
    for (uint32_t axis = 0; axis < cells->options.rank; axis++)
        if (indices[axis] < first_used_cell(&cells->shown.axes[axis]))
            return false;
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

static void write_row(csv_writer *writer, uint64_t cell) {
    const result_cells *cells = writer->cells;
    if (!add_place(writer, cell))
        return;
    writer->end += cells_format_value(cells, cell, writer->end);
    if (cells->variances) {
        *writer->end++ = writer->delimiter;
        writer->end += format_double(writer->end, cells->variances[cell]);
    }
    *writer->end++ = '\n';
    flush_row(writer);
}

/* Spreadsheets and pandas know a time best with its seconds. */
static uint64_t resolution_of(const clhist_axis_options *axis) {
    uint64_t resolution = is_time(axis) ? time_resolution(&axis->time, axis->axis.bins) : 0;
    return resolution == ONE_MINUTE ? CLHIST_SECOND : resolution;
}

bool csv_write(const result_cells *cells, char delimiter, FILE *stream, failure *error) {
    csv_writer writer = {cells, delimiter, stream};
    writer.end = writer.row;
    writer.cache = calloc((size_t)cells->options.rank * CACHED_EDGES, sizeof *writer.cache);
    if (!writer.cache)
        return fail_memory(error);
    for (uint32_t axis = 0; axis < cells->options.rank; axis++)
        writer.resolutions[axis] = resolution_of(&cells->shown.axes[axis]);
    write_header(cells, delimiter, stream);
    for (uint64_t cell = 0; cell < cells->count && !ferror_unlocked(stream); cell++)
        write_row(&writer, cell);
    free(writer.cache);
    return true;
}
