#include "plot/steps.h"

#include <stdlib.h>

typedef struct step_maker {
    step_list *steps;
    uint32_t columns;
    bool joins;
    long open_column; /* of the last step, if more may join it; else -1 */
    bool has_amounts;
} step_maker;

static void add_step(step_maker *maker, interval span, double value, double variance) {
    step_list *steps = maker->steps;
    bool thin = maker->joins && (span.to - span.from) * maker->columns < 1;
    long column = thin ? (long)pixels_of(span, maker->columns).first : -1;
    extent_add(&steps->values, value);
    if (thin && column == maker->open_column) {
        step *last = &steps->items[steps->count - 1];
        *last = (step){{last->span.from, span.to}, fmin(last->low, value), fmax(last->high, value)};
        return;
    }
    double error = maker->joins ? 0 : sqrt(variance);
    extent_add(&steps->values, value + error);
    if (value < 0 || !maker->has_amounts)
        extent_add(&steps->values, value - error);
    steps->items[steps->count++] = (step){span, value, value, error};
    maker->open_column = column;
}

static void add_cells(step_maker *maker, const result_cells *cells) {
    const ruler *x = &maker->steps->x;
    bool has_gaps = cells->options.sparse && !x->categories;
    /* Between distinct values there are no bins, so there a thin gap is not a value of 0. */
    double least_gap = cells->distinct ? 1.0 / maker->columns : 0;
    interval whole = {0, 1};
    if (has_gaps && !cells->distinct)
        whole = (interval){ruler_bin(x, 0).from, ruler_bin(x, x->bins - 1).to};
    double reached = whole.from, between = values_are_amounts(cells) ? 0 : NAN;
    for (uint64_t cell = 0; cell < cells->count; cell++) {
        uint64_t bin = cells_key(cells, cell);
        if (bin < x->first)
            continue;
        interval span = ruler_bin(x, bin);
        if (has_gaps && span.from - reached > least_gap)
            add_step(maker, (interval){reached, span.from}, between, 0);
        add_step(maker, span, cells_value(cells, cell),
                 cells->variances ? cells->variances[cell] : 0);
        reached = span.to;
        if (cells->shown.cumulative && maker->has_amounts)
            between = cells_value(cells, cell);
    }
    if (has_gaps && reached < whole.to)
        add_step(maker, (interval){reached, whole.to}, between, 0);
}

bool steps_along(const result_cells *cells, ruler x, uint32_t columns, step_list *steps,
                 failure *error) {
    *steps = (step_list){.x = x, .values = EMPTY_EXTENT};
    /* At worst, a gap or a wide bin comes between each two of the others. */
    steps->items =
        calloc(3 * (size_t)fmin(columns, (double)cells->count) + 3, sizeof *steps->items);
    if (!steps->items)
        return fail_memory(error);
    add_cells(&(step_maker){steps, columns, cells->count > columns, -1, values_are_amounts(cells)},
              cells);
    return true;
}

ruler steps_ruler(const result_cells *cells, extent values, bool log) {
    ruler side = ruler_of_values(cells, values, log);
    scale *y = &side.scale;
    /* On a log scale, the shortest bar needs some height too. */
    if (log && values_are_amounts(cells))
        y->lo = fmax(y->lo / 2, nextafter(0, 1));
    bool stands = values_are_amounts(cells) && (log || y->lo == 0);
    scale_pad(y, stands ? 0 : 0.06, 0.06);
    return side;
}

bool steps_make(const result_cells *cells, uint32_t columns, bool log, step_list *steps,
                failure *error) {
    if (!steps_along(cells, ruler_of_axis(cells, 0), columns, steps, error))
        return false;
    steps->y = steps_ruler(cells, steps->values, log);
    return true;
}
