/* Strategy: each group has the cells in local memory, and flushes them at the end.
 *
 * If they do not fit, neighbouring groups take different slices of the cells and read the same
 * rows, so that the cache serves the repeats. */

/* A whole table has a spare last cell for the rows that have none, so counting needs no branch. */
#define USES_SPARE_CELL (COUNTS_ONLY && !SLICED)

/* `owned` is the group's slice of the cells. */
INLINE void add_chunk(const fill *job, const local_cells *table, uint2 owned, const chunk *rows,
                      located found) {
    FOR_ROWS (lane) {
        uint cell = LANE(uint, found.cells, lane);
        if (USES_SPARE_CELL)
            cell = min(cell, owned.y);
        if (USES_SPARE_CELL || cell - owned.x < owned.y - owned.x)
            add_row_locally(table, cell - owned.x, &job->target, cell, payload_in_lane(rows, lane));
    }
}

KERNEL(GROUP) fill_cells(FILL_PARAMETERS, uint slices) {
    BEGIN_FILL;
    DECLARE_LOCAL_CELLS(table);
    clear_local_cells(&table);
    SYNC();
    slices = SLICED ? slices : 1;
    uint slice = get_group_id(0) % slices;
    uint2 owned = SLICED ? share_of(cell_count, slice, slices) : (uint2)(0, cell_count);
    chunk chunks[UNROLL];
    FOR_TILES (tile, get_group_id(0) / slices, get_num_groups(0) / slices) {
        fetch_tile(&job.rows, tile, chunks);
        FOR_CHUNKS (u)
            add_chunk(&job, &table, owned, &chunks[u], locate_rows(&job, &chunks[u]));
    }
    FOR_LEFTOVERS (row, get_group_id(0) / slices, get_num_groups(0) / slices)
        add_chunk(&job, &table, owned, chunks, locate_leftovers(&job, row, chunks));
    SYNC();
    FOR_GROUP (index, owned.y - owned.x)
        flush_local_cell(&table, index, &job, owned.x + index);
    if (slice != 0)
        forget_rows(&job);
    END_FILL;
}
