/* Strategy for counts in millions of cells: two passes that both work in local memory.
 *
 * A bucket is a run of 2^BUCKET_BITS cells. The first pass sorts each tile of rows by bucket, and
 * stores each cell's 16-bit place in its bucket. A tile's rows for one bucket are a segment, which
 * is padded to whole packets and entered in that bucket's list. The second pass counts the
 * segments of one bucket at a time. */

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

INLINE void locate_split(fill *job, uint split, uints *found) {
    chunk chunks[UNROLL];
    if (COMPACT || split + SPLIT_ROWS > job->rows.row_count) {
        UNROLLED
        for (int c = 0; c < SPLIT_CHUNKS; c++)
            found[c] = locate_leftovers(job, row_in_tile(split, c), chunks).cells;
        return;
    }
    UNROLLED
    for (int t = 0; t < TILES_PER_SPLIT; t++) {
        fetch_tile(&job->rows, split + t * TILE_ROWS, chunks);
        FOR_CHUNKS (u)
            found[t * UNROLL + u] = locate_rows(job, &chunks[u]).cells;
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

/* Begins just after a barrier, with the counters at zero. A tile without cells has no buckets, but
 * still passes the barriers. */
INLINE void store_split(tile_room room, uints *found, bool has_cells, uint first_packet,
                        uint *my_packets, PARTITION_PARAMETERS) {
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
            places[atomic_inc(room.counters + counter_of(FOUND(i)))] = FOUND(i) % BUCKET_CELLS;
    }
    SYNC();
    FOR_GROUP (i, (*room.used * PACKET + 7) / 8)
        ((global uint4 *)(packets + first_packet))[i] = room.staged[i];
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
    local uint4 staged[SPLIT_CAPACITY / 8];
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
        locate_split(&job, split, found);
        if (needs_sorting(&job, found, &hot))
            latest_with_cells = split;
        SYNC();
        store_split(room, found, latest_with_cells == split,
                    split / SPLIT_ROWS * (SPLIT_CAPACITY / PACKET), my_packets, packets, lists,
                    buckets, list_length);
    }
    FOR_MY_BUCKETS (b, bucket)
        if (my_packets[b])
            atomic_add(&TOTALS_OF(bucket).packets, my_packets[b]);
    flush_hot_cells(&job, hot, pool);
    END_FILL;
}

/* In packets. A bucket that has any rows must also be flushed. */
INLINE uint bucket_cost(global const bucket_totals *bucket) {
    return bucket->segments ? bucket->packets + 2 * bucket->segments + 2 * BUCKET_CELLS / PACKET
                            : 0;
}

#define PACKETS_IN_FLIGHT 4

/* A team of work-items takes each segment, sized so that one round of loads usually covers it. */
INLINE void count_segments(local uint *counts, global const packet *packets,
                           global const uint2 *list, uint2 share, uint mean_length) {
    uint wanted = clamp(mean_length * 5 / (4 * PACKETS_IN_FLIGHT), 1u, (uint)GATHER_GROUP);
    uint team_bits = 32 - clz(wanted - 1);
    uint team = 1u << team_bits;
    uint teams = GATHER_GROUP >> team_bits;
    uint s = share.x + (ITEM >> team_bits);
    uint2 next = s < share.y ? list[s] : (uint2)0;
    while (s < share.y) {
        uint2 segment = next;
        s += teams;
        next = s < share.y ? list[s] : (uint2)0;
        for (uint at = ITEM & (team - 1); at < segment.y; at += team * PACKETS_IN_FLIGHT) {
            packet loaded[PACKETS_IN_FLIGHT];
            UNROLLED
            for (int i = 0; i < PACKETS_IN_FLIGHT; i++)
                loaded[i] =
                    at + i * team < segment.y ? packets[segment.x + at + i * team] : (packet)0;
            UNROLLED
            for (int i = 0; i < PACKETS_IN_FLIGHT; i++) {
                if (at + i * team >= segment.y)
                    continue;
                UNROLLED
                for (int word = 0; word < PACKET / 2; word++) {
                    atomic_inc(counts + (WORD_OF(loaded[i], word) & 0xffff));
                    atomic_inc(counts + (WORD_OF(loaded[i], word) >> 16));
                }
            }
        }
    }
}

/* Sums over sections shorten the search for a group's first bucket. */
#define SECTION_BUCKETS LOWER(MAX_BUCKETS, 64)
#define SECTIONS (MAX_BUCKETS / SECTION_BUCKETS)

/* Laid end to end, the buckets' costs are shared evenly among the groups, whatever the skew. */
KERNEL(GATHER_GROUP)
count_buckets(global state_header *header, uint cell_count, PARTITION_PARAMETERS) {
    local uint counts[BUCKET_CELLS + 1];
    local uint costs[MAX_BUCKETS];
    local uint section_costs[SECTIONS];
    global ulong *counters = (global ulong *)(header + 1);
    uint bucket_count = ((cell_count - 1) >> BUCKET_BITS) + 1;
    for (uint i = ITEM; i < MAX_BUCKETS; i += GATHER_GROUP)
        costs[i] = i < bucket_count ? bucket_cost(&TOTALS_OF(i)) : 0;
    for (uint i = ITEM; i <= BUCKET_CELLS; i += GATHER_GROUP)
        counts[i] = 0;
    SYNC_GROUP_OF(GATHER_GROUP);
    for (uint section = ITEM; section < SECTIONS; section += GATHER_GROUP) {
        uint sum = 0;
        for (uint i = 0; i < SECTION_BUCKETS; i++)
            sum += costs[section * SECTION_BUCKETS + (section + i) % SECTION_BUCKETS];
        section_costs[section] = sum;
    }
    SYNC_GROUP_OF(GATHER_GROUP);
    uint total = 0;
    for (uint section = 0; section < SECTIONS; section++)
        total += section_costs[section];
    uint2 mine = share_of(total, get_group_id(0), get_num_groups(0));
    uint bucket = 0;
    uint begin = 0;
    for (; bucket < bucket_count && begin + section_costs[bucket / SECTION_BUCKETS] <= mine.x;
         bucket += SECTION_BUCKETS)
        begin += section_costs[bucket / SECTION_BUCKETS];
    for (; bucket < bucket_count && begin + costs[bucket] <= mine.x; bucket++)
        begin += costs[bucket];
    for (; begin < mine.y; begin += costs[bucket++]) {
        uint cost = max(costs[bucket], 1u);
        uint segments = TOTALS_OF(bucket).segments;
        uint2 share = (uint2)((uint)((ulong)(max(mine.x, begin) - begin) * segments / cost),
                              (uint)((ulong)min(mine.y - begin, cost) * segments / cost));
        count_segments(counts, packets, lists + bucket * list_length, share,
                       TOTALS_OF(bucket).packets / max(segments, 1u));
        SYNC_GROUP_OF(GATHER_GROUP);
        for (uint i = ITEM; i < (share.x < share.y ? BUCKET_CELLS : 0); i += GATHER_GROUP) {
            if (counts[i] && bucket * BUCKET_CELLS + i < cell_count)
                add_to_counter(counters + (size_t)bucket * BUCKET_CELLS + i, counts[i]);
            counts[i] = 0;
        }
        SYNC_GROUP_OF(GATHER_GROUP);
    }
}
