/* muparser, which is opened when the first expression needs arithmetic. */
#ifndef IO_READ_EXPRESSION_CALCULATOR_H
#define IO_READ_EXPRESSION_CALCULATOR_H

#include "io/error.h"

/* How a formula names its inputs, given an index. */
#define INPUT_NAME "v%zu"

/* For one thread at a time. */
typedef struct calculator calculator;

/* The formula has no constants, and uses each input once. muparser's optimiser cannot be turned off
 * from C, and would turn (x + 1) / 3 into a product and a sum; this leaves it nothing to merge.
 * `inputs` must outlive the calculator. Destroying NULL does nothing. */
bool calculator_create(const char *formula, double *inputs, size_t count, calculator **created,
                       failure *error);
void calculator_destroy(calculator *self);

/* The formula's value, for what the inputs now hold. */
double calculator_run(calculator *self);

#endif
