/* Strategy for counts in millions of cells: two passes that both work in local memory.
 *
 * A bucket is a run of 2^BUCKET_BITS cells. The first pass sorts each tile of rows by bucket, and
 * stores each cell's 16-bit place in its bucket. A tile's rows for one bucket are a segment, which
 * is padded to whole packets and entered in that bucket's list. The second pass counts the
 * segments of one bucket at a time. */

#define BUCKET_CELLS (1u << BUCKET_BITS)
#define SPLIT_ROWS (TILE_ROWS * TILES_PER_SPLIT)
#define SPLIT_CHUNKS (UNROLL * TILES_PER_SPLIT)

#if PACKET == 8
typedef uint4 packet;
#elif PACKET == 4
typedef uint2 packet;
#else
typedef uint packet;
#endif

#define PARTITION_PARAMETERS                                                                       \
    global packet *packets, global uint2 *lists, global bucket_totals *buckets, uint list_length

INLINE uint counter_of(uint cell) {
    return (cell >> BUCKET_BITS) * COPIES + ITEM % COPIES;
}

/* Gives a bucket its room in the tile, and turns its counts into positions. */
INLINE uint2 place_segment(uint bucket, local uint *counters, local uint *used,
                           local ushort *places) {
    counters += bucket * COPIES;
    uint total = 0;
    UNROLLED for (uint copy = 0; copy < COPIES; copy++) total += counters[(copy + bucket) % COPIES];
    if (total == 0)
        return 0;
    uint length = (total + PACKET - 1) / PACKET;
    uint start = atomic_add(used, length);
    uint position = start * PACKET;
    UNROLLED for (uint copy = 0; copy < COPIES; copy++) {
        uint count = counters[(copy + bucket) % COPIES];
        counters[(copy + bucket) % COPIES] = position;
        position += count;
    }
    for (; position < (start + length) * PACKET; position++)
        places[position] = BUCKET_CELLS;
    return (uint2)(start, length);
}

/* Takes the hot cell's rows out. A new hot cell counts from the next vector on, so that sorted
 * data, which never come back to it, leave nothing to flush. */
INLINE uints divert_hot_rows(fill *job, hot_cell *hot, uints found) {
    ints is_hot = found == hot->cell;
    hot->count -= sum_lanes(is_hot);
    if (suggests_other_cell(*hot, found) && found.s0 < job->cell_count) {
        flush_hot_cell(job, *hot);
        hot->cell = found.s0;
        hot->count = 0;
    }
    return is_hot ? (uints)NO_CELL : found;
}

KERNEL(GROUP) fill_cells(FILL_PARAMETERS, PARTITION_PARAMETERS) {
    BEGIN_FILL;
    local uint4 staged[SPLIT_CAPACITY / 8];
    local uint counters[MAX_BUCKETS * COPIES];
    local uint used, pool[2];
    local ushort *places = (local ushort *)staged;
    uint bucket_count = ((cell_count - 1) >> BUCKET_BITS) + 1;
    hot_cell hot = {NO_CELL, 0};
    FOR_GROUP (i, bucket_count * COPIES)
        counters[i] = 0;
    FOR_TILES (split, SPLIT_ROWS, get_group_id(0), get_num_groups(0)) {
        uints found[SPLIT_CHUNKS];
        UNROLLED for (int t = 0; t < TILES_PER_SPLIT; t++) {
            uint tile = split + t * TILE_ROWS;
            chunk chunks[UNROLL];
            bool is_whole = fetch_tile(&job.rows, tile, chunks);
            FOR_CHUNKS (u)
                found[t * UNROLL + u] = divert_hot_rows(
                    &job, &hot, locate_rows(&job, &chunks[u], row_in_tile(tile, u), is_whole).cells);
        }
        SYNC();
        if (ITEM == 0)
            used = 0;
        UNROLLED for (int c = 0; c < SPLIT_CHUNKS; c++) {
            FOR_LANES (lane)
                if (LANE(uint, found[c], lane) < cell_count)
                    atomic_inc(counters + counter_of(LANE(uint, found[c], lane)));
        }
        SYNC();
        uint first_packet = split / SPLIT_ROWS * (SPLIT_CAPACITY / PACKET);
        FOR_GROUP (bucket, bucket_count) {
            uint2 segment = place_segment(bucket, counters, &used, places);
            if (segment.y) {
                atomic_add(&buckets[bucket].packets, segment.y);
                lists[bucket * list_length + atomic_inc(&buckets[bucket].segments)] =
                    (uint2)(first_packet + segment.x, segment.y);
            }
        }
        SYNC();
        UNROLLED for (int c = 0; c < SPLIT_CHUNKS; c++) {
            FOR_LANES (lane) {
                uint cell = LANE(uint, found[c], lane);
                if (cell < cell_count)
                    places[atomic_inc(counters + counter_of(cell))] = cell % BUCKET_CELLS;
            }
        }
        SYNC();
        FOR_GROUP (i, (used * PACKET + 7) / 8)
            ((global uint4 *)(packets + first_packet))[i] = staged[i];
        FOR_GROUP (i, bucket_count * COPIES)
            counters[i] = 0;
    }
    flush_hot_cells(&job, hot, pool);
    END_FILL;
}

/* In packets. A bucket that has any rows must also be flushed. */
INLINE uint bucket_cost(global const bucket_totals *bucket) {
    return bucket->segments ? bucket->packets + 2 * bucket->segments + 2 * BUCKET_CELLS / PACKET : 0;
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
            UNROLLED for (int i = 0; i < PACKETS_IN_FLIGHT; i++)
                loaded[i] = at + i * team < segment.y ? packets[segment.x + at + i * team] : (packet)0;
            UNROLLED for (int i = 0; i < PACKETS_IN_FLIGHT; i++) {
                if (at + i * team >= segment.y)
                    continue;
                UNROLLED for (int word = 0; word < PACKET / 2; word++) {
                    atomic_inc(counts + (LANE(uint, loaded[i], word) & 0xffff));
                    atomic_inc(counts + (LANE(uint, loaded[i], word) >> 16));
                }
            }
        }
    }
}

/* Laid end to end, the buckets' costs are shared evenly among the groups, whatever the skew. */
KERNEL(GATHER_GROUP)
count_buckets(global state_header *header, uint cell_count, PARTITION_PARAMETERS) {
    local uint counts[BUCKET_CELLS + 1];
    local uint costs[MAX_BUCKETS];
    global ulong *counters = (global ulong *)(header + 1);
    uint bucket_count = ((cell_count - 1) >> BUCKET_BITS) + 1;
    for (uint i = ITEM; i < bucket_count; i += GATHER_GROUP)
        costs[i] = bucket_cost(buckets + i);
    for (uint i = ITEM; i <= BUCKET_CELLS; i += GATHER_GROUP)
        counts[i] = 0;
    SYNC();
    uint total = 0;
    for (uint bucket = 0; bucket < bucket_count; bucket++)
        total += costs[bucket];
    uint2 mine = share_of(total, get_group_id(0), get_num_groups(0));
    uint bucket = 0;
    uint begin = 0;
    for (; bucket < bucket_count && begin + costs[bucket] <= mine.x; bucket++)
        begin += costs[bucket];
    for (; begin < mine.y; begin += costs[bucket++]) {
        uint cost = max(costs[bucket], 1u);
        uint segments = buckets[bucket].segments;
        uint2 share = (uint2)((uint)((ulong)(max(mine.x, begin) - begin) * segments / cost),
                              (uint)((ulong)min(mine.y - begin, cost) * segments / cost));
        count_segments(counts, packets, lists + bucket * list_length, share,
                       buckets[bucket].packets / max(segments, 1u));
        SYNC();
        for (uint i = ITEM; i < (share.x < share.y ? BUCKET_CELLS : 0); i += GATHER_GROUP) {
            if (counts[i])
                add_to_counter(counters + (size_t)bucket * BUCKET_CELLS + i, counts[i]);
            counts[i] = 0;
        }
        SYNC();
    }
}
