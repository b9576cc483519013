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

/* ---- Passing over the cells that are left out ---- */

/* On each axis of a grid, the cells from `first` to before `end`, numbered from 0. */
typedef struct box {
    const schema *grid;
    uint64_t first[CLHIST_MAX_RANK], end[CLHIST_MAX_RANK];
    double share; /* of the grid's cells */
} box;

/* No cell outside it has a place in the new grid. */
static box box_of_kept_cells(const regrid *change) {
    box kept = {change->from, .share = 1};
    for (uint32_t a = 0; a < change->from->rank; a++) {
        const grid_axis *old = &change->from->axes[a];
        const axis_move *move = &change->moves[a];
        int64_t extent = (int64_t)axis_extent(old);
        bool keeps_all = move->target != DROPPED_AXIS && change->into->axes[move->target].flow;
        kept.first[a] = keeps_all ? 0 : (uint64_t)CLAMP(move->first + old->flow, 0, extent);
        kept.end[a] = (uint64_t)(keeps_all ? extent : CLAMP(move->end + old->flow, 0, extent));
        kept.share *= (double)(kept.end[a] - kept.first[a]) / (double)MAX(extent, 1);
    }
    return kept;
}

static uint64_t next_key_in_box(const void *state, uint64_t key) {
    const box *kept = state;
    while (kept->share > 0 && key < kept->grid->cells) {
        uint64_t step = kept->grid->cells, skip = 0;
        for (uint32_t a = 0; a < kept->grid->rank && !skip; a++) {
            uint64_t place = key % step, whole = step;
            step /= axis_extent(&kept->grid->axes[a]);
            if (place < kept->first[a] * step)
                skip = kept->first[a] * step - place;
            else if (place >= kept->end[a] * step)
                skip = whole - place;
        }
        if (!skip)
            return key;
        key += skip;
    }
    return NO_KEY;
}

clhist_status regrid_add(const regrid *change, const store *from, store *into) {
    key_map map = {new_key, change};
    return store_add(into, change->into, from, schema_is_distinct(change->into) ? NULL : &map);
}

clhist_status regrid_add_part(const regrid *change, const store *from, store *into) {
    box kept = box_of_kept_cells(change);
    if (schema_is_distinct(change->from) || kept.share > 0.125)
        return regrid_add(change, from, into);
    store picked;
    clhist_status status = store_pick(from, &(key_map){next_key_in_box, &kept}, &picked);
    if (status == CLHIST_OK)
        status = regrid_add(change, &picked, into);
    store_free(&picked);
    return status;
}
