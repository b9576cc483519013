/* A 1-D result, cut down to the detail that can be seen. */
#ifndef PLOT_STEPS_H
#define PLOT_STEPS_H

#include "plot/ruler.h"

/* One bin, a run of cells that a sparse result leaves out, or several bins too thin to tell apart.
 */
typedef struct step {
    interval span;
    double low, high; /* the least and the greatest value; NaN if there is none */
    double error;     /* the root of a single bin's variance, or 0 */
} step;

typedef struct step_list {
    ruler x, y;
    step *items;
    size_t count;
    extent values; /* with their errors */
} step_list;

/* Bins are joined only if there are more than `columns`. Free `items` afterwards. */
bool steps_make(const result_cells *cells, uint32_t columns, bool log, step_list *steps,
                failure *error);

/* The two halves of that. This one places the bins by `x`, and leaves `y` unset. */
bool steps_along(const result_cells *cells, ruler x, uint32_t columns, step_list *steps,
                 failure *error);
ruler steps_ruler(const result_cells *cells, extent values, bool log);

#endif
