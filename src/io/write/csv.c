#include "io/write/csv.h"

#include "io/printable.h"
#include "io/write/numbers.h"

#include <stdlib.h>
#include <string.h>

/* Formatting a double takes far longer than the rest of a row, and edges recur. */
enum {
    CACHED_EDGES = 16384
};

typedef struct edge_text {
    uint64_t index;
    size_t length; /* 0 until it is used */
    char text[NUMBER_TEXT_SIZE];
} edge_text;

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
        if (!cells->distinct) {
            write_name(cells->shown.names[axis], "_lo", delimiter, stream);
            fputc(delimiter, stream);
        }
        write_name(cells->shown.names[axis], cells->distinct ? "" : "_hi", delimiter, stream);
        fputc(delimiter, stream);
    }
    fputs(result_quantity(&cells->shown), stream);
    if (cells->variances)
        fprintf(stream, "%cvariance", delimiter);
    fputc('\n', stream);
}

static size_t format_edge(const result_cells *cells, uint32_t axis, uint64_t index,
                          edge_text *cache, char *out) {
    edge_text *entry = &cache[(size_t)axis * CACHED_EDGES + index % CACHED_EDGES];
    if (entry->length == 0 || entry->index != index) {
        entry->index = index;
        entry->length = format_double(entry->text, cells_edge(cells, axis, index));
    }
    memcpy(out, entry->text, NUMBER_TEXT_SIZE);
    return entry->length;
}

/* Writes the columns before the value, and returns their end. */
static char *format_place(const result_cells *cells, uint64_t cell, char delimiter,
                          edge_text *cache, char *out) {
    if (cells->distinct) {
        out += cells_format_distinct(cells, cell, out);
        *out++ = delimiter;
        return out;
    }
    uint64_t indices[CLHIST_MAX_RANK];
    cells_locate(cells, cell, indices);
    for (uint32_t axis = 0; axis < cells->options.rank; axis++) {
        for (uint64_t side = 0; side < 2; side++) {
            out += format_edge(cells, axis, indices[axis] + side, cache, out);
            *out++ = delimiter;
        }
    }
    return out;
}

bool csv_write(const result_cells *cells, char delimiter, FILE *stream, failure *error) {
    edge_text *cache = calloc((size_t)cells->options.rank * CACHED_EDGES, sizeof *cache);
    if (!cache)
        return fail_memory(error);
    write_header(cells, delimiter, stream);
    for (uint64_t cell = 0; cell < cells->count && !ferror_unlocked(stream); cell++) {
        char row[(2 * CLHIST_MAX_RANK + 2) * NUMBER_TEXT_SIZE];
        char *end = format_place(cells, cell, delimiter, cache, row);
        end += cells_format_value(cells, cell, end);
        if (cells->variances) {
            *end++ = delimiter;
            end += format_double(end, cells->variances[cell]);
        }
        *end++ = '\n';
        fwrite_unlocked(row, 1, (size_t)(end - row), stream);
    }
    free(cache);
    return true;
}
