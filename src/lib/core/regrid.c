#include "core/regrid.h"

#include "core/util.h"

void regrid_init(regrid *change, const schema *from, const schema *into) {
    change->from = from;
    change->into = into;
    for (uint32_t a = 0; a < from->rank; a++)
        change->moves[a] = (axis_move){(int32_t)a, 0, (int64_t)from->axes[a].bins};
}

static int64_t new_bin(const axis_move *move, int64_t bin, const grid_axis *axis) {
    uint64_t bins = axis->bins;
    /* Labels have no order, so none is below the others. */
    if (bin >= 0 && bin < move->first && axis->labels)
        return (int64_t)bins;
    if (bin < move->first || bin >= move->end)
        return bin < move->first ? -1 : (int64_t)bins;
    if (move->bins)
        return (int64_t)MIN(move->bins[bin], bins);
    if (!move->edges)
        return (bin - move->first) / (int64_t)MAX(move->factor, 1);
    uint64_t found = 0;
    for (uint64_t length = bins; length > 1; length -= length / 2)
        found += length / 2 * (move->edges[found + length / 2] <= (uint64_t)bin);
    return (int64_t)found;
}

static uint64_t new_key(const void *state, uint64_t key) {
    const regrid *change = state;
    if (schema_is_distinct(change->from))
        return 0;
    uint64_t indices[CLHIST_MAX_RANK];
    memset(indices, 0, change->into->rank * sizeof *indices);
    for (uint32_t a = change->from->rank; a-- > 0;) {
        const grid_axis *old = &change->from->axes[a];
        const axis_move *move = &change->moves[a];
        int64_t bin = (int64_t)(key % axis_extent(old)) - old->flow;
        key /= axis_extent(old);
        if (move->target == DROPPED_AXIS) {
            if (bin < move->first || bin >= move->end)
                return NO_KEY;
            continue;
        }
        const grid_axis *axis = &change->into->axes[move->target];
        indices[move->target] = (uint64_t)(new_bin(move, bin, axis) + axis->flow);
        if (indices[move->target] >= axis_extent(axis))
            return NO_KEY;
    }
    key = 0;
    for (uint32_t a = 0; a < change->into->rank; a++)
        key = key * axis_extent(&change->into->axes[a]) + indices[a];
    return key;
}

clhist_status regrid_add(const regrid *change, const store *from, store *into) {
    key_map map = {new_key, change};
    return store_add(into, change->into, from, schema_is_distinct(change->into) ? NULL : &map);
}
