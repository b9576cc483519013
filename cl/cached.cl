/* Strategy: global atomics behind a local cache, which absorbs hot cells. */

KERNEL(GROUP) fill_cells(FILL_PARAMETERS) {
    BEGIN_FILL;
    DECLARE_CACHE;
    uint tiles_done = 0;
    FOR_TILES (tile, TILE_ROWS, get_group_id(0), get_num_groups(0)) {
        chunk chunks[UNROLL];
        bool is_whole = fetch_tile(&job.rows, tile, chunks);
        FOR_CHUNKS (u) {
            located found = locate_rows(&job, &chunks[u], row_in_tile(tile, u), is_whole);
            FOR_LANES (lane)
                if (LANE(int, found.has_cell, lane))
                    add_through_cache(&lines, tags, &job.target, LANE(uint, found.cells, lane),
                                      payload_in_lane(&chunks[u], lane));
        }
        if (++tiles_done % TILES_BETWEEN_FLUSHES == 0)
            flush_cache(&lines, tags, &job);
    }
    flush_cache(&lines, tags, &job);
    END_FILL;
}
