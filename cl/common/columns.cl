/* The columns of a launch, and walking over their rows.
 *
 * FOR_COLUMNS(X) calls X(number, type, layout) for each column, coordinates first. */

typedef struct {
    column columns[COLUMN_COUNT];
    uint row_count;
} batch;

/* WIDTH rows. */
typedef struct {
    samples columns[COLUMN_COUNT];
} chunk;

#define COLUMN_PARAMETERS(c, type, layout)                                                         \
    global const uchar *base##c, long offset##c, long stride##c,
#define COLUMN_ARGUMENTS(c, type, layout) {base##c, offset##c, stride##c},
#define BATCH_PARAMETERS FOR_COLUMNS(COLUMN_PARAMETERS) uint row_count
#define BATCH_ARGUMENTS                                                                            \
    { {FOR_COLUMNS(COLUMN_ARGUMENTS)}, row_count }

INLINE void fetch_chunk(const batch *rows, uint row, const int is_whole, chunk *fetched) {
#define FETCH_COLUMN(c, type, layout)                                                              \
    if (layout != INTERLEAVED || !is_whole)                                                        \
        fetched->columns[c] =                                                                      \
            load_samples(rows->columns[c], type, layout, row, rows->row_count - 1, is_whole);      \
    else if (c == 0)                                                                               \
        load_interleaved(rows->columns[0], type, RANK, row, fetched->columns);
    FOR_COLUMNS(FETCH_COLUMN)
}

INLINE ints is_past_end(const batch *rows, uint row) {
    return row + lane_numbers() >= rows->row_count;
}

/* A group takes rows a tile at a time. Each work-item issues all its loads before it uses any. */
#define TILE_ROWS (GROUP * WIDTH * UNROLL)
#define FOR_CHUNKS(u)                                                                              \
    UNROLLED                                                                                       \
    for (int u = 0; u < UNROLL; u++)

/* Gives `tile` the first row of each tile of `size` rows, of `count`, that falls to a part. */
#if CPU_LIKE
#define FOR_SHARE(tile, size, count, part, parts)                                                  \
    for (uint tile = share_of(count, part, parts).x * (size),                                      \
              tile##_end = share_of(count, part, parts).y * (size);                                \
         tile < tile##_end; tile += (size))
#else
#define FOR_SHARE(tile, size, count, part, parts)                                                  \
    for (uint tile = (uint)(part) * (size); tile < (count) * (size); tile += (uint)(parts) * (size))
#endif

/* The whole tiles, and then the first row of each chunk that is left. Compact code takes all rows
 * as leftovers. */
#define WHOLE_TILES (COMPACT ? 0 : row_count / TILE_ROWS)
#define FOR_TILES(tile, part, parts)                                                               \
    if (!COMPACT)                                                                                  \
        FOR_SHARE (tile, TILE_ROWS, WHOLE_TILES, part, parts)
#define FOR_LEFTOVERS(row, part, parts)                                                            \
    for (uint row = WHOLE_TILES * TILE_ROWS + ((uint)(part)*GROUP + ITEM) * WIDTH;                 \
         row < row_count; row += (uint)(parts)*GROUP * WIDTH)

INLINE uint row_in_tile(uint tile, int u) {
    return tile + (u * GROUP + ITEM) * WIDTH;
}

INLINE void fetch_tile(const batch *rows, uint tile, chunk *chunks) {
    FOR_CHUNKS (u)
        fetch_chunk(rows, row_in_tile(tile, u), true, &chunks[u]);
}

INLINE void prefetch_rows(const batch *rows, uint row, const int count) {
#define PREFETCH_COLUMN(c, type, layout)                                                           \
    if (layout == DENSE || (layout == INTERLEAVED && c == 0)) {                                    \
        const int bytes = TYPE_BYTES(type) * (layout == DENSE ? 1 : RANK);                         \
        UNROLLED                                                                                   \
        for (int line = 0; line < count * bytes; line += 64)                                       \
            PREFETCH(rows->columns[c].base + rows->columns[c].offset + (size_t)row * bytes +       \
                     line);                                                                        \
    }
    FOR_COLUMNS(PREFETCH_COLUMN)
}
