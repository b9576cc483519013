/* The windows of exact sums, which widen with the data. */
#include "backend/device/shard/state.h"
#include "backend/device/summaries/range.h"
#include "core/error.h"
#include "core/util.h"

/* Widens `windows` for these magnitudes, and says whether they had to be. */
static bool widen_windows(const shard *self, bracket weights, bracket values, window *windows) {
    const schema *shape = self->task.shape;
    bool is_widened = false;
    for (uint32_t p = 0; p < shape->accumulator_count; p++) {
        window needed = {0, 0};
        if (accumulator_is_sum(shape->accumulators[p]))
            needed = window_for_sums(shape->accumulators[p], &self->task.form, weights, values);
        is_widened |= !window_covers(self->windows[p], needed);
        windows[p] = window_union(self->windows[p], needed);
    }
    return is_widened;
}

clhist_status shard_cover_magnitudes(shard *self, bracket weights, bracket values) {
    const schema *shape = self->task.shape;
    window windows[MAX_ACCUMULATORS];
    if (!widen_windows(self, weights, values, windows))
        return CLHIST_OK;
    TRY(shard_collect(self));
    memcpy(self->windows, windows, shape->accumulator_count * sizeof *windows);
    self->layout = lay_out_cell(shape, true, windows);
    return CLHIST_OK;
}

static clhist_status measure_column(shard *self, const rows *piece, int index, bracket *found) {
    if (!piece->columns[index].type)
        return CLHIST_OK;
    rows alone = {.count = piece->count};
    alone.columns[0] = piece->columns[index];
    alone.columns[COLUMN_MASK] = piece->columns[COLUMN_MASK];
    return device_magnitudes(self->device, &alone, found);
}

/* Covers all that the types can hold if that is cheap, and otherwise what these rows hold. */
clhist_status shard_cover_rows(shard *self, const rows *piece) {
    const schema *shape = self->task.shape;
    bracket weights = magnitudes_of_type(piece->columns[COLUMN_WEIGHT].type);
    bracket values = magnitudes_of_type(piece->columns[COLUMN_VALUE].type);
    window windows[MAX_ACCUMULATORS];
    if (!widen_windows(self, weights, values, windows))
        return CLHIST_OK;
    double bytes = (double)shape->cells * (double)self->plan.cells_held *
                   lay_out_cell(shape, true, windows).words * 4;
    if (shape->sparse || bytes > (double)shard_tuning(self)->exact_bytes) {
        TRY(measure_column(self, piece, COLUMN_WEIGHT, &weights));
        TRY(measure_column(self, piece, COLUMN_VALUE, &values));
    }
    return shard_cover_magnitudes(self, weights, values);
}
