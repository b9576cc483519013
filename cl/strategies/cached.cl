/* Strategy: global atomics behind a local cache, which absorbs hot cells. */

INLINE void add_chunk(const fill *job, const local_cells *lines, local uint *tags,
                      const chunk *rows, located found) {
    FOR_ROWS (lane)
        if (LANE(int, found.has_cell, lane))
            add_through_cache(lines, tags, &job->target, LANE(uint, found.cells, lane),
                              payload_in_lane(rows, lane));
}

KERNEL(GROUP) fill_cells(FILL_PARAMETERS) {
    BEGIN_FILL;
    DECLARE_CACHE;
    chunk chunks[UNROLL];
    uint2 run = share_of(WHOLE_TILES, get_group_id(0), get_num_groups(0));
    uint tile = CPU_LIKE ? run.x : get_group_id(0);
    uint end = CPU_LIKE ? run.y : WHOLE_TILES;
    do {
        for (uint t = 0; !COMPACT && t < TILES_BETWEEN_FLUSHES && tile < end; t++) {
            fetch_tile(&job.rows, tile * TILE_ROWS, chunks);
            FOR_CHUNKS (u)
                add_chunk(&job, &lines, tags, &chunks[u], locate_rows(&job, &chunks[u]));
            tile += CPU_LIKE ? 1 : get_num_groups(0);
        }
        if (tile >= end) {
            FOR_LEFTOVERS (row, get_group_id(0), get_num_groups(0))
                add_chunk(&job, &lines, tags, chunks, locate_leftovers(&job, row, chunks));
        }
        flush_cache(&lines, tags, &job);
    } while (tile < end);
    END_FILL;
}
