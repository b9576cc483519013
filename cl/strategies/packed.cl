/* Strategy: as local.cl, with several narrow counters in each word.
 *
 * A counter that wraps carries into its neighbours. Whoever causes that sees the word before and
 * after, and settles the difference with the global cells. */

#define PER_WORD (32 / COUNTER_BITS)
#define FULL ((1u << COUNTER_BITS) - 1)

/* After the cells, each bank has a word for rows that are not this group's to count. */
#define SPARE_WORDS 33

typedef struct {
    local uint *words;
    uint first, width; /* the group's slice of the cells */
    hot_cell hot;
} packed_cells;

INLINE uint shift_of(uint index) {
    return index % PER_WORD * COUNTER_BITS;
}

INLINE uint counter_in(uint word, uint index) {
    return word >> shift_of(index) & FULL;
}

INLINE void settle_wrap(fill *job, const packed_cells *table, uint index, uint amount,
                        uint before) {
    uint after = before + (amount << shift_of(index));
    uint end = min((index / PER_WORD + 1) * PER_WORD, table->width);
    for (; index < end; index++, amount = 0) {
        int owed = amount + counter_in(before, index) - counter_in(after, index);
        if (owed == 0)
            break;
        flush_count(job, table->first + index, owed);
    }
}

/* Equal values would take turns at one word, so they are counted in a register. */
INLINE void add_run(fill *job, packed_cells *table, uint cell) {
    hot_cell hot = table->hot;
    table->hot.cell = cell;
    table->hot.count = (cell == hot.cell ? hot.count : 0) + WIDTH;
    if (cell == hot.cell || hot.count == 0)
        return;
    if (hot.count > FULL) {
        flush_hot_cell(job, hot);
        return;
    }
    uint index = hot.cell - table->first;
    uint before = atomic_add(table->words + index / PER_WORD, hot.count << shift_of(index));
    if (counter_in(before, index) + hot.count > FULL)
        settle_wrap(job, table, index, hot.count, before);
}

INLINE void add_chunk(fill *job, packed_cells *table, uints found) {
    uints indices = LOWER(found - table->first, (uints)(table->width + ITEM % 32 * PER_WORD));
    if (__builtin_expect(!ANY(indices != indices.s0), 0)) {
        if (indices.s0 < table->width)
            add_run(job, table, found.s0);
        return;
    }
    uints before;
    bool wraps = false;
    FOR_LANES (lane) {
        uint index = LANE(uint, indices, lane);
        uint one = 1u << shift_of(index);
        LANE(uint, before, lane) = atomic_add(table->words + index / PER_WORD, one);
        wraps |= (~LANE(uint, before, lane) & one * FULL) == 0;
    }
    if (__builtin_expect(wraps, 0)) {
        FOR_LANES (lane)
            settle_wrap(job, table, LANE(uint, indices, lane), 1, LANE(uint, before, lane));
    }
}

KERNEL(GROUP) fill_cells(FILL_PARAMETERS, uint slices) {
    BEGIN_FILL;
    local uint words[LOCAL_CELLS / PER_WORD + SPARE_WORDS];
    local uint pool[2];
    slices = SLICED ? slices : 1;
    uint slice = get_group_id(0) % slices;
    uint2 owned = SLICED ? share_of(cell_count, slice, slices) : (uint2)(0, cell_count);
    packed_cells table = {words, owned.x, owned.y - owned.x, {NO_CELL, 0}};
    FOR_GROUP (i, table.width / PER_WORD + SPARE_WORDS)
        words[i] = 0;
    SYNC();
    chunk chunks[UNROLL];
    FOR_TILES (tile, get_group_id(0) / slices, get_num_groups(0) / slices) {
        fetch_tile(&job.rows, tile, chunks);
        FOR_CHUNKS (u) {
            add_chunk(&job, &table, locate_rows(&job, &chunks[u]).cells);
            REJOIN_TEAM();
        }
    }
    FOR_LEFTOVERS (row, get_group_id(0) / slices, get_num_groups(0) / slices)
        add_chunk(&job, &table, locate_leftovers(&job, row, chunks).cells);
    flush_hot_cells(&job, table.hot, pool);
    FOR_GROUP (index, table.width) {
        uint count = counter_in(words[index / PER_WORD], index);
        if (count)
            flush_count(&job, table.first + index, count);
    }
    if (slice != 0)
        forget_rows(&job);
    END_FILL;
}
