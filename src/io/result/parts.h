/* Results taken apart along a category axis, and lined up with one another. */
#ifndef IO_RESULT_PARTS_H
#define IO_RESULT_PARTS_H

#include "io/result/cells.h"

/* Gives `parts` an entry for each cell along an axis, which they lack. Their values are as they
 * were read in the whole. They live in `memory`, and borrow the whole's histogram. */
bool cells_split(const result_cells *whole, uint32_t axis, arena *memory, result_cells **parts,
                 failure *error);

/* It takes over the histogram of `picked`, even on failure. */
typedef bool pick_visitor(void *state, uint64_t cell, const result *picked);

/* Visits, in order, a result of its own for each used cell along an axis, which that lacks. */
bool result_pick_each(const result *whole, uint32_t axis, pick_visitor *visit, void *state,
                      failure *error);

/* Whether axes of the same kinds have the same edges, labels and flow cells. */
bool cells_share_bins(const result_cells *one, const result_cells *other);

/* Puts the cells of one category axis each on an axis with the labels of all, in the order in which
 * they first appear. Labels are alike if they are written alike. */
bool cells_unite_labels(result_cells *const *all, size_t count, arena *memory, failure *error);

#endif
