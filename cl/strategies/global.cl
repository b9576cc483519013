/* Strategy: an atomic update in global memory for each row. */

INLINE void add_chunk(const fill *job, const chunk *rows, located found) {
    FOR_ROWS (lane)
        if (LANE(int, found.has_cell, lane))
            add_row(&job->target, LANE(uint, found.cells, lane), payload_in_lane(rows, lane));
}

KERNEL(GROUP) fill_cells(FILL_PARAMETERS) {
    BEGIN_FILL;
    chunk chunks[UNROLL];
    FOR_TILES (tile, get_group_id(0), get_num_groups(0)) {
        fetch_tile(&job.rows, tile, chunks);
        FOR_CHUNKS (u)
            add_chunk(&job, &chunks[u], locate_rows(&job, &chunks[u]));
    }
    FOR_LEFTOVERS (row, get_group_id(0), get_num_groups(0))
        add_chunk(&job, chunks, locate_leftovers(&job, row, chunks));
    END_FILL;
}
