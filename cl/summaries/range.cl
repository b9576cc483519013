/* The extent of a column's finite values, by their keys. Each group writes one result. */

#if IS_WIDE(FIRST_TYPE)
#define KEY ulong
#define MASK long
#define MEMBER wide
#define SIGN SIGN_64
#define INFINITE INFINITY_64
#else
#define KEY uint
#define MASK int
#define MEMBER narrow
#define SIGN SIGN_32
#define INFINITE INFINITY_32
#endif

#define ZERO_KEY (IS_FLOAT(FIRST_TYPE) || IS_SIGNED_INTEGER(FIRST_TYPE) ? SIGN : 0)
#define FIRST_POSITIVE_KEY ((KEY)(ZERO_KEY + 1))
#define LAST_NEGATIVE_KEY ((KEY)(ZERO_KEY - 1 - IS_FLOAT(FIRST_TYPE)))

/* Each extreme is the least distance from some key in one direction, wrapping around. */
#define EXTREMES 4
#define DISTANCES(key)                                                                             \
    { key, ~(key), (key)-FIRST_POSITIVE_KEY, LAST_NEGATIVE_KEY - (key) }

INLINE void take_chunk(VECTOR(KEY) * least, lane_count *count, const chunk *rows, ints excluded) {
    if (IS_FLOAT(FIRST_TYPE))
        excluded |= CONVERT(int, (rows->columns[0].MEMBER & INFINITE) == INFINITE);
#ifdef MASK_COLUMN
    excluded |= rows->columns[MASK_COLUMN].narrow == 0;
#endif
    count_lanes(count, ~excluded);
    VECTOR(KEY) keys = keys_of(rows->columns[0], FIRST_TYPE).MEMBER;
    VECTOR(KEY) distances[EXTREMES] = DISTANCES(keys);
    UNROLLED
    for (int e = 0; e < EXTREMES; e++) {
        distances[e] |= AS(KEY, CONVERT(MASK, excluded));
        least[e] = LOWER(least[e], distances[e]);
    }
}

KERNEL(GROUP) find_range(BATCH_PARAMETERS, global key_range *results) {
    local KEY group_least[EXTREMES][GROUP];
    local uint2 group_count[GROUP];
    batch rows = BATCH_ARGUMENTS;
    VECTOR(KEY) least[EXTREMES] = {~(KEY)0, ~(KEY)0, ~(KEY)0, ~(KEY)0};
    lane_count count = 0;
    uint rows_seen = 0;
    chunk chunks[UNROLL];
    FOR_TILES (tile, get_group_id(0), get_num_groups(0)) {
        fetch_tile(&rows, tile, chunks);
        if (CPU_LIKE)
            prefetch_rows(&rows, tile + 512, TILE_ROWS);
        FOR_CHUNKS (u)
            take_chunk(least, &count, &chunks[u], 0);
        rows_seen += UNROLL * WIDTH;
    }
    FOR_LEFTOVERS (row, get_group_id(0), get_num_groups(0)) {
        fetch_chunk(&rows, row, false, chunks);
        take_chunk(least, &count, chunks, is_past_end(&rows, row));
        rows_seen += min((uint)WIDTH, row_count - row);
    }
    UNROLLED
    for (int e = 0; e < EXTREMES; e++) {
        KEY mine = ~(KEY)0;
        FOR_LANES (lane)
            mine = min(mine, LANE(KEY, least[e], lane));
        group_least[e][ITEM] = mine;
    }
    group_count[ITEM] = (uint2)(rows_seen, lanes_counted(count));
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        SYNC();
        if (ITEM < step) {
            group_count[ITEM] += group_count[ITEM + step];
            for (int e = 0; e < EXTREMES; e++)
                group_least[e][ITEM] = min(group_least[e][ITEM], group_least[e][ITEM + step]);
        }
    }
    if (ITEM == 0) {
        key_range found = {group_count[0].x,
                           group_count[0].y,
                           group_least[0][0],
                           (KEY)~group_least[1][0],
                           (KEY)(group_least[2][0] + FIRST_POSITIVE_KEY),
                           (KEY)(LAST_NEGATIVE_KEY - group_least[3][0])};
        results[get_group_id(0)] = found;
    }
}
