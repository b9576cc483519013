/* What the terminal behind a stream can show. */
#ifndef PLOT_TERMINAL_H
#define PLOT_TERMINAL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    MAX_TERMINAL_COLUMNS = 400,
    MAX_TERMINAL_ROWS = 200
};

typedef struct terminal {
    FILE *stream;
    int columns, rows;
    bool unicode;
    bool colour, true_colour;
} terminal;

/* A stream that is not a terminal gets no colour, and its size from COLUMNS and LINES. */
terminal terminal_of(FILE *stream);

/* Writes any text safely on a line of its own, cut to the window. `anchor` is the share of the room
 * after `indent` columns that goes before it. */
void terminal_line(const terminal *screen, const char *text, int indent, double anchor);

/* These do nothing without colour. */
void terminal_colour(const terminal *screen, uint32_t colour, bool background);
void terminal_plain(const terminal *screen);

#endif
