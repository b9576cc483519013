/* Results as CSV and TSV. */
#ifndef IO_OUTPUT_TABLE_H
#define IO_OUTPUT_TABLE_H

#include "io/output/cells.h"

#include <stdio.h>

/* A header, then a row for each cell. The caller checks the stream for errors. */
bool table_write(const cell_table *cells, char delimiter, FILE *stream, failure *error);

/* Writes one cell that spreadsheets and terminals take as plain text. It is escaped as by
 * text_printable(), quoted where needed, and gets a "'" in front if it starts like a formula. */
void table_write_text(const char *text, char delimiter, FILE *stream);

#endif
