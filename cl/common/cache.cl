/* Local cells in front of the global ones. The first cell to ask for a line keeps it until the
 * next flush, and frequent cells are the likeliest to ask first. */

#define UNCLAIMED UINT_MAX

/* A flush costs little over this many tiles, and lets the cache follow data that drift. */
#define TILES_BETWEEN_FLUSHES HIGHER(32 * LOCAL_CELLS / TILE_ROWS, 1)

#define DECLARE_CACHE                                                                              \
    local uint tags[LOCAL_CELLS];                                                                  \
    DECLARE_LOCAL_CELLS(lines);                                                                    \
    clear_cache(&lines, tags)

INLINE void clear_cache(const local_cells *lines, local uint *tags) {
    clear_local_cells(lines);
    FOR_GROUP (line, LOCAL_CELLS)
        tags[line] = UNCLAIMED;
    SYNC();
}

INLINE void add_through_cache(const local_cells *lines, local uint *tags, const cells *target,
                              uint cell, payload row) {
    uint line = (uint)((ulong)(cell * 0x9e3779b1u) * LOCAL_CELLS >> 32);
    uint owner = SOLITARY ? tags[line] : atomic_cmpxchg(tags + line, UNCLAIMED, cell);
    if (SOLITARY && owner == UNCLAIMED)
        tags[line] = cell;
    if (owner == UNCLAIMED || owner == cell)
        add_row_locally(lines, line, target, cell, row);
    else
        add_row(target, cell, row);
}

INLINE void flush_cache(const local_cells *lines, local uint *tags, fill *job) {
    SYNC();
    FOR_GROUP (line, LOCAL_CELLS)
        if (tags[line] != UNCLAIMED)
            flush_local_cell(lines, line, job, tags[line]);
    SYNC();
    clear_cache(lines, tags);
}
