/* Strategy: each group has the cells in local memory, and flushes them at the end.
 *
 * If they do not fit, neighbouring groups take different slices of the cells and read the same
 * rows, so that the cache serves the repeats. */

KERNEL(GROUP) fill_cells(FILL_PARAMETERS, uint slices) {
    BEGIN_FILL;
    DECLARE_LOCAL_CELLS(table);
    clear_local_cells(&table);
    SYNC();
    slices = SLICED ? slices : 1;
    uint slice = get_group_id(0) % slices;
    uint2 owned = share_of(cell_count, slice, slices);
    uint width = owned.y - owned.x;
    FOR_TILES (tile, TILE_ROWS, get_group_id(0) / slices, get_num_groups(0) / slices) {
        chunk chunks[UNROLL];
        bool is_whole = fetch_tile(&job.rows, tile, chunks);
        FOR_CHUNKS (u) {
            located found = locate_rows(&job, &chunks[u], row_in_tile(tile, u), is_whole);
            FOR_LANES (lane) {
                uint cell = LANE(uint, found.cells, lane);
                /* A whole table has a spare last cell, so counting needs no branch. */
                if ((COUNTS_ONLY && !SLICED) || cell - owned.x < width)
                    add_row_locally(&table, cell - owned.x, &job.target, cell,
                                    payload_in_lane(&chunks[u], lane));
            }
        }
    }
    SYNC();
    FOR_GROUP (index, width)
        flush_local_cell(&table, index, &job, owned.x + index);
    if (slice != 0)
        forget_rows(&job);
    END_FILL;
}
