/* The words that plots put on an axis. */
#ifndef PLOT_LABELS_H
#define PLOT_LABELS_H

#include "io/result/result.h"

enum {
    AXIS_TITLE_SIZE = 4096
};

/* The axis's label, or else its name. Times that all lie within a day are given its date. */
const char *axis_title(const result *shown, uint32_t axis, char title[AXIS_TITLE_SIZE]);

/* The quantity with what it is taken per, as in "count per 5 GeV" or "density [1/GeV]". The unit is
 * that which ends `x_title`. Without `names_bins` their width is left out. */
const char *value_title(const result *shown, const char *quantity, const char *x_title,
                        bool names_bins, char title[AXIS_TITLE_SIZE]);

/* Printable text for a cell of a category axis, in at most `columns` of a terminal and `capacity`
 * bytes. A long one loses its middle, or its start if only the middle tells it from others. */
void category_text(const clhist_axis_options *axis, uint64_t cell, int columns, char *out,
                   size_t capacity);

/* The same in up to `most` columns, for a caller that cuts it to about `columns` by itself. */
void category_text_to_wrap(const clhist_axis_options *axis, uint64_t cell, int columns, int most,
                           char *out, size_t capacity);

#endif
