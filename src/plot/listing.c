#include "plot/listing.h"

#include <math.h>
#include <string.h>

static bool is_larger(const result_cells *cells, uint64_t cell, uint64_t other) {
    double value = cells_value(cells, cell), rival = cells_value(cells, other);
    return value > rival || (isnan(rival) && !isnan(value));
}

listing listing_of(const result_cells *cells, size_t most) {
    listing lines = {0};
    uint64_t first = cells->count > 0 && !cells_is_used(cells, 0);
    lines.candidates = cells->count - first;
    for (uint64_t cell = first; cell < cells->count; cell++) {
        size_t place = lines.count;
        while (lines.candidates > most && place > 0 &&
               is_larger(cells, cell, lines.cells[place - 1]))
            place--;
        if (place == most)
            continue;
        lines.count += lines.count < most;
        memmove(lines.cells + place + 1, lines.cells + place,
                (lines.count - place - 1) * sizeof *lines.cells);
        lines.cells[place] = cell;
    }
    return lines;
}
