/* An expression over the input's columns, which is evaluated a block at a time on all cores. */
#ifndef IO_READ_EXPRESSION_EXPRESSION_H
#define IO_READ_EXPRESSION_EXPRESSION_H

#include "io/read/expression/translate.h"

typedef struct expression expression;

/* Takes over the translation. Destroy it even after a failure; destroying NULL does nothing. */
bool expression_create(translation *made, const selection *chosen, expression **created,
                       failure *error);
void expression_destroy(expression *self);

/* Adds the columns that it needs to the selection. It cannot be evaluated before. */
bool expression_attach(expression *self, selection *chosen, failure *error);

/* NULL unless that is all of it. */
const term *expression_lone_term(const expression *self);

/* Clears `kept` for each row where it is 0 or NaN, or has an absent operand. */
bool expression_select(expression *self, const block *rows, uint8_t *kept, failure *error);

/* Its values, in float64, if it was made with `needs_calculator`. They are valid until the next
 * call. */
bool expression_evaluate(expression *self, const block *rows, block_column *values, failure *error);

#endif
