/* Refusals of a name in an expression, which offer the nearest that there is. All are false. */
#ifndef IO_READ_EXPRESSION_MISSPELT_H
#define IO_READ_EXPRESSION_MISSPELT_H

#include "io/read/expression/tokens.h"
#include "io/read/selection.h"

bool fail_no_column(const selection *chosen, token name, bool may_be_text, failure *error);
bool fail_no_function(const selection *chosen, token name, failure *error);

#endif
