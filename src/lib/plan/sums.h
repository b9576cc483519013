/* How a device keeps sums: the size of their terms, and the limbs that exact ones need. */
#ifndef CLHIST_PLAN_SUMS_H
#define CLHIST_PLAN_SUMS_H

#include "core/exact.h"
#include "core/schema.h"
#include "interface.h"
#include "plan/form.h"

bool schema_has_sums(const schema *shape);

/* Sums are also exact on a device that cannot add doubles atomically. */
bool device_sums_exactly(const schema *shape, const tuning *tuned);

/* As exact_term() in cl/common/terms.cl. */
uint32_t term_bits(accumulator_kind which, const batch_form *form, bool exact);

/* The words of one accumulator in a cell in local memory. */
uint32_t local_accumulator_words(accumulator_kind which, const batch_form *form, bool exact);

/* The smallest and largest magnitude that a type can have, zero and infinity aside. */
bracket magnitudes_of_type(clhist_type type);

/* The limbs that sums need, given the magnitudes of the weights and of the values. */
window window_for_sums(accumulator_kind which, const batch_form *form, bracket weights,
                       bracket values);

/* `windows` is read only if the sums are `exact`. */
cell_layout lay_out_cell(const schema *shape, bool exact, const window *windows);

#endif
