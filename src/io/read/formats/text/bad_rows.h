/* Counts a chunk's bad rows, and says what is wrong with the first. */
#ifndef IO_READ_FORMATS_TEXT_BAD_ROWS_H
#define IO_READ_FORMATS_TEXT_BAD_ROWS_H

#include "io/read/formats/text/chunk.h"
#include "io/read/values/strings.h"

/* Each is about the row whose fields the chunk holds. */
void bad_row_of_number(chunk *part, const chunk_plan *plan, size_t column, cell_kind kind);
void bad_row_of_string(chunk *part, const chunk_plan *plan, size_t column, string_problem found);
void bad_row_of_shape(chunk *part, const chunk_plan *plan, row split, bool may_be_cut_off);
void bad_row_of_totals(chunk *part);

string_problem bad_number_problem(field cell, cell_kind kind, number_style style);

#endif
