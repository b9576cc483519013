/* Strategy for many weights in each row.
 *
 * A group finds the cell of each row's first weight, and brings a tile's rows with the same cell
 * together. A work-item then follows one weight through a stretch of those rows, and adds in
 * registers until the cell changes. Its neighbours read the neighbouring weights. If the weights
 * outnumber a group, neighbouring groups take different slices of them. */

/* Rows are grouped by the remainder of their cell, so two cells that share one only mix. A prime
 * suits cells that are any number apart. */
#define REMAINDERS (GROUP >= 256 ? 2039 : 251)

#define FOR_FOUND(u, lane)                                                                         \
    FOR_CHUNKS (u)                                                                                 \
        FOR_LANES (lane)                                                                           \
            if (LANE(uint, found[u], lane) < job->cell_count)
#define FOR_WEIGHTS(w)                                                                             \
    UNROLLED                                                                                       \
    for (int w = 0; w < WEIGHTS_IN_FLIGHT; w++)

/* Lists the cell and the number of each row that has a cell, and gives how many those are. */
INLINE uint group_rows(fill *job, uint tile, local uint *counters, local uint *scan_room,
                       local uint2 *grouped) {
    uints found[UNROLL];
    FOR_CHUNKS (u) {
        chunk rows;
        found[u] = locate_leftovers(job, row_in_tile(tile, u), &rows).cells;
    }
    FOR_GROUP (i, REMAINDERS)
        counters[i] = 0;
    SYNC();
    FOR_FOUND (u, lane)
        atomic_inc(counters + LANE(uint, found[u], lane) % REMAINDERS);
    SYNC();
    uint sum = 0;
    FOR_GROUP (i, REMAINDERS)
        sum += counters[i];
    uint2 sums = sum_before(sum, scan_room);
    FOR_GROUP (i, REMAINDERS) {
        uint count = counters[i];
        counters[i] = sums.x;
        sums.x += count;
    }
    SYNC();
    FOR_FOUND (u, lane) {
        uint cell = LANE(uint, found[u], lane);
        grouped[atomic_inc(counters + cell % REMAINDERS)] =
            (uint2)(cell, row_in_tile(tile, u) + lane);
    }
    SYNC();
    return sums.y;
}

/* One weight's sums over rows that have the same cell. */
typedef struct {
    double sums[ACCUMULATOR_COUNT];
    column weights;
    uint cell, leap; /* the first weight's cell, and how far on this one's is */
} run;

INLINE void flush_run(const fill *job, run *mine) {
    UNROLLED
    for (int p = 0; p < ACCUMULATOR_COUNT; p++) {
        if (mine->sums[p] != 0)
            add_to_double(accumulator_words(&job->target, mine->cell + mine->leap, p),
                          mine->sums[p]);
        mine->sums[p] = 0;
    }
}

INLINE void add_stretch(const fill *job, run *mine, local const uint2 *grouped, uint2 stretch) {
    for (uint first = stretch.x; first < stretch.y; first += WEIGHTS_IN_FLIGHT) {
        payload loaded[WEIGHTS_IN_FLIGHT];
        FOR_WEIGHTS(w) {
            uint row = grouped[min(first + w, stretch.y - 1)].y;
            loaded[w] = payload_of_row(&job->rows, row);
            loaded[w].weight = load_row(mine->weights, WEIGHT_TYPE, WEIGHT_LAYOUT, row);
        }
        FOR_WEIGHTS(w) {
            if (first + w >= stretch.y)
                continue;
            if (__builtin_expect(grouped[first + w].x != mine->cell, 0)) {
                flush_run(job, mine);
                mine->cell = grouped[first + w].x;
            }
#define ADD_TO_RUN(p, kind, bits, word) mine->sums[p] += real_term(kind, loaded[w]);
            FOR_ACCUMULATORS(ADD_TO_RUN)
        }
    }
}

KERNEL(GROUP) fill_cells(FILL_PARAMETERS, uint weight_count, uint cell_step, long weight_stride) {
    local uint2 grouped[TILE_ROWS];
    local uint counters[REMAINDERS], scan_room[SCAN_WORDS];
    BEGIN_FILL;
    uint slices = (weight_count - 1) / GROUP + 1;
    uint slice = get_group_id(0) % slices;
    uint2 owned = share_of(weight_count, slice, slices);
    uint width = max(owned.y - owned.x, 1u);
    uint weight = owned.x + ITEM % width;
    run mine;
    mine.weights = job.rows.columns[WEIGHT_COLUMN];
    mine.weights.offset += weight * weight_stride;
    mine.cell = 0;
    mine.leap = weight * cell_step;
    for (int p = 0; p < ACCUMULATOR_COUNT; p++)
        mine.sums[p] = 0;
    FOR_SHARE (tile, TILE_ROWS, (row_count - 1) / TILE_ROWS + 1, get_group_id(0) / slices,
               get_num_groups(0) / slices) {
        uint count = group_rows(&job, tile, counters, scan_room, grouped);
        add_stretch(&job, &mine, grouped,
                    share_of(weight < owned.y ? count : 0, ITEM / width, GROUP / width));
    }
    flush_run(&job, &mine);
    if (slice != 0)
        forget_rows(&job);
    END_FILL;
}
