/* Strategy: an atomic update in global memory for each row. */

KERNEL(GROUP) fill_cells(FILL_PARAMETERS) {
    BEGIN_FILL;
    FOR_TILES (tile, TILE_ROWS, get_group_id(0), get_num_groups(0)) {
        chunk chunks[UNROLL];
        bool is_whole = fetch_tile(&job.rows, tile, chunks);
        FOR_CHUNKS (u) {
            located found = locate_rows(&job, &chunks[u], row_in_tile(tile, u), is_whole);
            FOR_LANES (lane)
                if (LANE(int, found.has_cell, lane))
                    add_row(&job.target, LANE(uint, found.cells, lane),
                            payload_in_lane(&chunks[u], lane));
        }
    }
    END_FILL;
}
