/* Results as CSV and TSV. */
#ifndef IO_WRITE_CSV_H
#define IO_WRITE_CSV_H

#include "io/result/comparison.h"

#include <stdio.h>

/* A header, then a row for each cell. The caller checks the stream for errors. */
bool csv_write(const result_cells *cells, char delimiter, FILE *stream, failure *error);

/* The same for each series in turn, under one header, with its labels first and any ratio last. */
bool csv_write_comparison(const comparison *compared, char delimiter, FILE *stream, failure *error);

/* Writes one cell that spreadsheets and terminals take as plain text. It is escaped as by
 * text_printable(), quoted where needed, and gets a "'" in front if it starts like a formula. */
void csv_write_text(const char *text, char delimiter, FILE *stream);

#endif
