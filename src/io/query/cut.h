/* The forms of a cut: COL=LO:HI, COL=VALUE, either with != for its =, and any expression. */
#ifndef IO_QUERY_CUT_H
#define IO_QUERY_CUT_H

#include "io/read/expression/expression.h"

/* Adds all that might be a column's name, for text_options. No file need be open. */
bool cut_list_names(const char *typed, typed_names *names, failure *error);

/* Adds its columns to the selection. Destroy it even after a failure. */
bool cut_create(const char *typed, selection *chosen, expression **created, failure *error);

/* Adds what the user may have overlooked to a warning that the cut has kept no row. */
void cut_explain(const expression *cut, failure *warning);

#endif
