/* Strategy: as local.cl, with several narrow counters in each word.
 *
 * A counter that wraps carries into its neighbours. Whoever causes that sees the word before and
 * after, and settles the difference with the global cells. */

#define PER_WORD (32 / COUNTER_BITS)
#define FULL ((1u << COUNTER_BITS) - 1)

INLINE uint counter_in(uint word, uint place) {
    return word >> place * COUNTER_BITS & FULL;
}

/* `owned` is the group's slice of the cells, and `amount` is at most FULL. */
INLINE void add_packed(fill *job, local uint *words, uint2 owned, uint cell, uint amount) {
    uint index = cell - owned.x;
    if (index >= owned.y - owned.x)
        return;
    uint place = index % PER_WORD;
    uint addend = amount << place * COUNTER_BITS;
    uint before = atomic_add(words + index / PER_WORD, addend);
    if (__builtin_expect(counter_in(before, place) + amount <= FULL, 1))
        return;
    for (; place < PER_WORD && cell < owned.y; place++, cell++, amount = 0) {
        int owed = amount + counter_in(before, place) - counter_in(before + addend, place);
        if (owed)
            flush_count(job, cell, owed);
    }
}

KERNEL(GROUP) fill_cells(FILL_PARAMETERS, uint slices) {
    BEGIN_FILL;
    local uint words[LOCAL_CELLS / PER_WORD];
    local uint pool[2];
    slices = SLICED ? slices : 1;
    uint slice = get_group_id(0) % slices;
    uint2 owned = share_of(cell_count, slice, slices);
    uint width = owned.y - owned.x;
    FOR_GROUP (i, (width + PER_WORD - 1) / PER_WORD)
        words[i] = 0;
    SYNC();
    hot_cell hot = {NO_CELL, 0};
    FOR_TILES (tile, TILE_ROWS, get_group_id(0) / slices, get_num_groups(0) / slices) {
        chunk chunks[UNROLL];
        bool is_whole = fetch_tile(&job.rows, tile, chunks);
        FOR_CHUNKS (u) {
            located found = locate_rows(&job, &chunks[u], row_in_tile(tile, u), is_whole);
            if (suggests_other_cell(hot, found.cells) && found.cells.s0 - owned.x < width) {
                if (hot.count > FULL)
                    flush_hot_cell(&job, hot);
                else
                    add_packed(&job, words, owned, hot.cell, hot.count);
                hot.cell = found.cells.s0;
                hot.count = 0;
            }
            FOR_LANES (lane) {
                uint cell = LANE(uint, found.cells, lane);
                hot.count += cell == hot.cell;
                if (cell != hot.cell)
                    add_packed(&job, words, owned, cell, 1);
            }
        }
    }
    flush_hot_cells(&job, hot, pool);
    FOR_GROUP (index, width) {
        uint count = counter_in(words[index / PER_WORD], index % PER_WORD);
        if (count)
            flush_count(&job, owned.x + index, count);
    }
    if (slice != 0)
        forget_rows(&job);
    END_FILL;
}
