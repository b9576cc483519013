/* Strategy: a radix sort of the rows' cells, then a search for each cell's end if they are dense,
 * or a reduction by key if they are sparse. Where there is more to add than a count, each key
 * carries the number of its row. */

#define FOR_TILE_CHUNKS(u) UNROLLED_ON_GPU for (int u = 0; u < UNROLL; u++)
#define FOR_FOUND(u, lane)                                                                         \
    FOR_TILE_CHUNKS (u)                                                                            \
        FOR_LANES (lane)                                                                           \
            if (LANE(int, found[u].has_cell, lane))
#define FOUND(u, lane) LANE(CELL_TYPE, found[u].cells, lane)

KERNEL(GROUP) fill_cells(FILL_PARAMETERS, LIST_PARAMETERS) {
    BEGIN_FILL;
    DECLARE_KEY_LIST(list);
    FOR_SHARE (tile, TILE_ROWS, (row_count - 1) / TILE_ROWS + 1, get_group_id(0),
               get_num_groups(0)) {
        chunk chunks[UNROLL];
        located found[UNROLL];
        uint numbers[UNROLL][WIDTH];
        if (!COMPACT && tile + TILE_ROWS <= row_count) {
            FOR_TILE_CHUNKS (u)
                fetch_chunk(&job.rows, row_in_tile(tile, u), true, &chunks[u]);
            FOR_TILE_CHUNKS (u)
                found[u] = locate_rows(&job, &chunks[u]);
        } else {
            FOR_TILE_CHUNKS (u)
                found[u] = locate_leftovers(&job, row_in_tile(tile, u), &chunks[u]);
        }
        FOR_FOUND (u, lane)
            numbers[u][lane] = number_key(&list, FOUND(u, lane));
        uint first = take_room(&list, progress);
        FOR_FOUND (u, lane) {
            keys[first + numbers[u][lane]] = FOUND(u, lane);
            if (HAS_ORIGINS)
                origins[first + numbers[u][lane]] = row_in_tile(tile, u) + lane;
        }
    }
    finish_list(&list, progress);
    END_FILL;
}

/* The first place from `low` up to `high` whose key is above `key`, or else `high`. */
INLINE uint search_past(global const ulong *keys, uint low, uint high, ulong key) {
    while (low < high) {
        uint middle = low + (high - low) / 2;
        if (keys[middle] <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#if SPARSE
#define KEYS_IN_STEP 4

INLINE bool starts_cell(global const ulong *keys, uint i) {
    return (keys[i] != keys[i - (i > 0)]) | (i == 0);
}

KERNEL(GROUP) count_cells(SORT_PARAMETERS, global uint *starts) {
    local uint scan_room[SCAN_WORDS];
    uint2 mine = my_span(progress, span);
    uint count = 0;
    for (uint first = mine.x + ITEM; first < mine.y; first += SORT_TILE) {
        FOR_MY_KEYS(k)
        count +=
            starts_cell(keys, min(first + k * GROUP, mine.y - 1)) & (first + k * GROUP < mine.y);
    }
    count = sum_before(count, scan_room).y;
    if (ITEM == 0)
        starts[get_group_id(0)] = count;
}

/* Most runs are short, so the steps start small. */
INLINE uint run_length(global const ulong *keys, uint first, uint length) {
    uint step = 1;
    while (first + step < length && keys[first + step] == keys[first])
        step *= 2;
    return search_past(keys, first + step / 2 + 1, min(first + step, length), keys[first]) - first;
}

/* Writes the list of cells. Unless they are counts, they must be empty. */
KERNEL(GROUP)
reduce_runs(BATCH_PARAMETERS, SORT_PARAMETERS, global const uint *starts,
            global state_header *header, cell_layout layout) {
    local uint scan_room[SCAN_WORDS];
    batch rows = BATCH_ARGUMENTS;
    cells target = {header, layout};
    uint2 mine = my_span(progress, span);
    uint length = progress->length;
    uint cells_before = starts[get_group_id(0)];
    for (uint tile = mine.x; tile < mine.y; tile += GROUP * KEYS_IN_STEP) {
        uint first = tile + ITEM * KEYS_IN_STEP;
        uint heads = 0;
        UNROLLED
        for (uint k = 0; k < KEYS_IN_STEP; k++)
            heads |= (starts_cell(keys, min(first + k, mine.y - 1)) & (first + k < mine.y)) << k;
        uint2 sums = sum_before(popcount(heads), scan_room);
        uint cell = cells_before + sums.x - 1;
        cells_before += sums.y;
#if COUNTS_ONLY
        for (; heads; heads &= heads - 1) {
            uint i = first + 31 - clz(heads & -heads);
            *(global ulong2 *)cell_words(&target, ++cell) =
                (ulong2)(keys[i], (ulong)run_length(keys, i, length));
        }
#else
        for (uint i = first; i < min(first + KEYS_IN_STEP, mine.y); i++, heads >>= 1) {
            if (heads & 1)
                *(global ulong *)cell_words(&target, ++cell) = keys[i];
            add_row(&target, cell, payload_of_row(&rows, origins[i]));
        }
#endif
    }
}
#else
KERNEL(GROUP) search_ends(SORT_PARAMETERS, global state_header *header, uint cell_count) {
    FOR_GRID (cell, cell_count) {
        uint end = search_past(keys, 0, progress->length, cell);
        if (end > 0 && keys[end - 1] == cell)
            ((global ulong *)(header + 1))[cell] +=
                end - (cell ? search_past(keys, 0, end, cell - 1) : 0);
    }
}

KERNEL(GROUP)
reduce_runs(BATCH_PARAMETERS, SORT_PARAMETERS, global const uint *starts,
            global state_header *header, cell_layout layout) {
    batch rows = BATCH_ARGUMENTS;
    cells target = {header, layout};
    uint2 mine = my_span(progress, span);
    for (uint i = mine.x + ITEM; i < mine.y; i += GROUP)
        add_row(&target, (uint)keys[i], payload_of_row(&rows, origins[i]));
}
#endif
