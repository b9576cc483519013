/* Strategy for millions of cells: two passes that both work in local memory.
 *
 * A bucket is a run of 2^BUCKET_BITS cells. The first pass sorts each tile of rows by bucket, and
 * stores each cell's 16-bit place in its bucket. A tile's rows for one bucket are a segment, which
 * is padded to whole packets and entered in that bucket's list. The second pass counts the
 * segments of one bucket at a time; see buckets.cl. A row's weight and value go along with its
 * place, each in an array of its own. */

#define BUCKET_CELLS (1u << BUCKET_BITS)
#define SPLIT_ROWS (TILE_ROWS * TILES_PER_SPLIT)
#define SPLIT_CHUNKS (UNROLL * TILES_PER_SPLIT)

#define BUCKETS_PER_ITEM (MAX_BUCKETS / GROUP + 1)
#define FOR_MY_BUCKETS(b, bucket)                                                                  \
    UNROLLED                                                                                       \
    for (uint b = 0, bucket = ITEM; b < BUCKETS_PER_ITEM; b++, bucket += GROUP)

#if PACKET == 8
typedef uint4 packet;
#elif PACKET == 4
typedef uint2 packet;
#else
typedef uint packet;
#endif
#if PACKET > 2
#define WORD_OF(value, index) LANE(uint, value, index)
#else
#define WORD_OF(value, index) (value)
#endif

#define PARTITION_PARAMETERS                                                                       \
    global packet *packets, global uint2 *lists, global bucket_totals *buckets, uint list_length

#if defined(WEIGHT_COLUMN) && IS_WIDE(WEIGHT_TYPE)
#define WEIGHT_BITS ulong
#else
#define WEIGHT_BITS uint
#endif
#if defined(VALUE_COLUMN) && IS_WIDE(VALUE_TYPE)
#define VALUE_BITS ulong
#else
#define VALUE_BITS uint
#endif

/* The arrays, in this order, have 2, WEIGHT_BYTES and VALUE_BYTES for each place. */
#define WEIGHTS_START 2
#define VALUES_START (WEIGHTS_START + WEIGHT_BYTES)
#define PLACE_BYTES (VALUES_START + VALUE_BYTES)

INLINE global uchar *stored_array(global packet *packets, uint list_length, const int start) {
    return (global uchar *)packets + (size_t)list_length * SPLIT_CAPACITY * start;
}

#define TOTALS_OF(bucket) buckets[(bucket)*BUCKET_SPACING(MAX_BUCKETS)]

INLINE uint counter_of(uint cell) {
    return (cell >> BUCKET_BITS) * COPIES + ITEM % COPIES;
}

/* Neighbouring buckets start at different copies, and so in different banks. */
#define FOR_COPIES(copy)                                                                           \
    UNROLLED                                                                                       \
    for (uint copy = 0; copy < COPIES; copy++)
#define COPY_OF(bucket, copy) ((bucket)*COPIES + ((bucket)*COPIES / 32 + (copy)) % COPIES)

/* Gives a bucket its room in the tile, and turns its counts into positions. The bucket after the
 * last is for rows that have no cell; its room is at the far end, which is not stored. */
INLINE uint2 place_segment(uint bucket, bool is_stored, local uint *counters, local uint *used,
                           local ushort *places) {
    uint counts[COPIES];
    uint total = 0;
    FOR_COPIES (copy)
        total += counts[copy] = counters[COPY_OF(bucket, copy)];
    if (total == 0)
        return 0;
    /* In sorted data all copies have one count, and gaps keep their places in different banks. */
    uint gap = is_stored && total >= SPLIT_ROWS / 4 ? 2 : 0;
    uint length = is_stored ? (total + gap * COPIES + PACKET - 1) / PACKET : 0;
    uint start = atomic_add(used, length);
    uint position = is_stored ? start * PACKET : SPLIT_CAPACITY - total - 2 * COPIES;
    FOR_COPIES (copy) {
        counters[COPY_OF(bucket, copy)] = position;
        position += counts[copy];
        if (gap)
            places[position] = places[position + 1] = BUCKET_CELLS;
        position += is_stored ? gap : 2;
    }
    for (; is_stored && position < (start + length) * PACKET; position++)
        places[position] = BUCKET_CELLS;
    return (uint2)(start, length);
}

INLINE void locate_split(fill *job, uint split, chunk *chunks, uints *found) {
    if (COMPACT || split + SPLIT_ROWS > job->rows.row_count) {
        UNROLLED
        for (int c = 0; c < SPLIT_CHUNKS; c++)
            found[c] = locate_leftovers(job, row_in_tile(split, c), &chunks[c]).cells;
        return;
    }
    UNROLLED
    for (int t = 0; t < TILES_PER_SPLIT; t++) {
        fetch_tile(&job->rows, split + t * TILE_ROWS, chunks + t * UNROLL);
        FOR_CHUNKS (u)
            found[t * UNROLL + u] = locate_rows(job, &chunks[t * UNROLL + u]).cells;
    }
}

#define FOR_FOUND(i)                                                                               \
    UNROLLED                                                                                       \
    for (int i = 0; i < SPLIT_CHUNKS * WIDTH; i++)
#define FOUND(i) LANE(uint, found[(i) / WIDTH], (i) % WIDTH)

typedef struct {
    local uint4 *staged;
    local uint *counters, *used;
    uint bucket_count;
} tile_room;

INLINE local uint4 *staged_array(tile_room room, const int start) {
    return room.staged + SPLIT_CAPACITY / 16 * start;
}

INLINE void stage_row(tile_room room, uint cell, payload row) {
    uint position = atomic_inc(room.counters + counter_of(cell));
    ((local ushort *)room.staged)[position] = cell % BUCKET_CELLS;
    if (WEIGHT_BYTES)
        ((local WEIGHT_BITS *)staged_array(room, WEIGHTS_START))[position] = row.weight;
    if (VALUE_BYTES)
        ((local VALUE_BITS *)staged_array(room, VALUES_START))[position] = row.value;
}

INLINE void store_array(tile_room room, global packet *packets, uint list_length, uint first_packet,
                        const int start, const int bytes) {
    global uint4 *to = (global uint4 *)(stored_array(packets, list_length, start) +
                                        (size_t)first_packet * PACKET * bytes);
    FOR_GROUP (i, (*room.used * PACKET * bytes + 15) / 16)
        to[i] = staged_array(room, start)[i];
}

/* Begins just after a barrier, with the counters at zero. A tile without cells has no buckets, but
 * still passes the barriers. */
INLINE void store_split(tile_room room, const chunk *chunks, uints *found, bool has_cells,
                        uint first_packet, uint *my_packets, PARTITION_PARAMETERS) {
    local ushort *places = (local ushort *)room.staged;
    uint live_buckets = has_cells ? room.bucket_count + 1 : 0;
    if (ITEM == 0)
        *room.used = 0;
    if (has_cells) {
        FOR_FOUND (i) {
            FOUND(i) = min(FOUND(i), room.bucket_count << BUCKET_BITS);
            atomic_inc(room.counters + counter_of(FOUND(i)));
        }
    }
    SYNC();
    uint2 segments[BUCKETS_PER_ITEM];
    uint entries[BUCKETS_PER_ITEM];
    FOR_MY_BUCKETS (b, bucket) {
        segments[b] = 0;
        if (bucket < live_buckets)
            segments[b] =
                place_segment(bucket, bucket < room.bucket_count, room.counters, room.used, places);
        my_packets[b] += segments[b].y;
        if (segments[b].y)
            entries[b] = atomic_inc(&TOTALS_OF(bucket).segments);
    }
    SYNC();
    if (has_cells) {
        FOR_FOUND (i)
            stage_row(room, FOUND(i), payload_in_lane(&chunks[i / WIDTH], i % WIDTH));
    }
    SYNC();
    store_array(room, packets, list_length, first_packet, 0, 2);
    store_array(room, packets, list_length, first_packet, WEIGHTS_START, WEIGHT_BYTES);
    store_array(room, packets, list_length, first_packet, VALUES_START, VALUE_BYTES);
    FOR_GROUP (i, live_buckets * COPIES)
        room.counters[i] = 0;
    /* Only now is the global atomic's answer needed, so nobody has waited for it. */
    FOR_MY_BUCKETS (b, bucket)
        if (segments[b].y)
            lists[bucket * list_length + entries[b]] =
                (uint2)(first_packet + segments[b].x, segments[b].y);
}

/* False if the work-item's rows have no cell, or all have its hot one, which then takes them. */
INLINE bool needs_sorting(const fill *job, uints *found, hot_cell *hot) {
    uint lowest = UINT_MAX;
    uint highest = 0;
    FOR_FOUND (i) {
        lowest = min(lowest, FOUND(i));
        highest = max(highest, FOUND(i));
    }
    if (!COUNTS_ONLY)
        return lowest < job->cell_count;
    hot->cell = hot->count ? hot->cell : lowest;
    if (__builtin_expect(lowest != highest || lowest != hot->cell || lowest >= job->cell_count, 1))
        return lowest < job->cell_count;
    hot->count += SPLIT_CHUNKS * WIDTH;
    FOR_FOUND (i)
        FOUND(i) = NO_CELL;
    return false;
}

/* A required group size would override the limit on registers. */
#if REGISTERS
#define SPLIT_KERNEL kernel void
#else
#define SPLIT_KERNEL KERNEL(GROUP)
#endif

SPLIT_KERNEL fill_cells(FILL_PARAMETERS, PARTITION_PARAMETERS) {
    local uint4 staged[SPLIT_CAPACITY / 16 * PLACE_BYTES];
    local uint counters[(MAX_BUCKETS + 1) * COPIES];
    local uint used, latest_with_cells, pool[2];
    tile_room room = {staged, counters, &used, ((cell_count - 1) >> BUCKET_BITS) + 1};
    FOR_GROUP (i, (room.bucket_count + 1) * COPIES)
        counters[i] = 0;
    if (ITEM == 0)
        latest_with_cells = UINT_MAX;
    BEGIN_FILL;
    hot_cell hot = {NO_CELL, 0};
    uint my_packets[BUCKETS_PER_ITEM];
    FOR_MY_BUCKETS (b, bucket)
        my_packets[b] = 0;
    FOR_SHARE (split, SPLIT_ROWS, list_length, get_group_id(0), get_num_groups(0)) {
        uints found[SPLIT_CHUNKS];
        chunk chunks[SPLIT_CHUNKS];
        locate_split(&job, split, chunks, found);
        if (needs_sorting(&job, found, &hot))
            latest_with_cells = split;
        SYNC();
        store_split(room, chunks, found, latest_with_cells == split,
                    split / SPLIT_ROWS * (SPLIT_CAPACITY / PACKET), my_packets, packets, lists,
                    buckets, list_length);
    }
    FOR_MY_BUCKETS (b, bucket)
        if (my_packets[b])
            atomic_add(&TOTALS_OF(bucket).packets, my_packets[b]);
    flush_hot_cells(&job, hot, pool);
    END_FILL;
}

/* From here on, these describe the second pass. */
#undef GROUP
#undef COPIES
#define GROUP GATHER_GROUP
#define COPIES 1
