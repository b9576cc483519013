/* The second pass of partition.cl: a group adds the rows of a bucket to cells in local memory. */

/* In packets. A bucket that has any rows must also be flushed. */
INLINE uint bucket_cost(global const bucket_totals *bucket) {
    return bucket->segments ? bucket->packets + 2 * bucket->segments + 2 * BUCKET_CELLS / PACKET
                            : 0;
}

#define PACKETS_IN_FLIGHT (COMPACT && !COUNTS_ONLY ? 1 : PLACE_BYTES > 6 ? 2 : 4)

#define PACKET_OF(type) JOIN(type, PACKET)
typedef struct {
    packet places;
    PACKET_OF(WEIGHT_BITS) weights;
    PACKET_OF(VALUE_BITS) values;
} packed_rows;

INLINE void load_packet(global packet *packets, uint list_length, uint index, packed_rows *loaded) {
    loaded->places = packets[index];
    if (WEIGHT_BYTES)
        loaded->weights = ((global const PACKET_OF(WEIGHT_BITS) *)stored_array(
            packets, list_length, WEIGHTS_START))[index];
    if (VALUE_BYTES)
        loaded->values = ((global const PACKET_OF(VALUE_BITS) *)stored_array(packets, list_length,
                                                                             VALUES_START))[index];
}

/* Padding has the place after the last cell, where counts have a spare one. */
INLINE void add_packet(const local_cells *table, const fill *job, uint first_cell,
                       const packed_rows *loaded) {
    UNROLLED
    for (int i = 0; i < PACKET; i++) {
        uint place = WORD_OF(loaded->places, i / 2) >> i % 2 * 16 & 0xffff;
        payload row = {WEIGHT_BYTES ? LANE(WEIGHT_BITS, loaded->weights, i) : as_uint(1.0f),
                       VALUE_BYTES ? LANE(VALUE_BITS, loaded->values, i) : 0};
        if (COUNTS_ONLY || place < BUCKET_CELLS)
            add_row_locally(table, place, &job->target, first_cell + place, row);
    }
}

/* A team of work-items takes each segment, sized so that one round of loads usually covers it. */
INLINE void add_segments(const local_cells *table, const fill *job, uint bucket, uint2 share,
                         uint mean_length, PARTITION_PARAMETERS) {
    global const uint2 *list = lists + bucket * list_length;
    uint wanted = clamp(mean_length * 5 / (4 * PACKETS_IN_FLIGHT), 1u, (uint)GROUP);
    uint team_bits = 32 - clz(wanted - 1);
    uint team = 1u << team_bits;
    uint teams = GROUP >> team_bits;
    uint s = share.x + (ITEM >> team_bits);
    uint2 next = s < share.y ? list[s] : (uint2)0;
    while (s < share.y) {
        uint2 segment = next;
        s += teams;
        next = s < share.y ? list[s] : (uint2)0;
        for (uint at = ITEM & (team - 1); at < segment.y; at += team * PACKETS_IN_FLIGHT) {
            packed_rows loaded[PACKETS_IN_FLIGHT];
            UNROLLED
            for (int i = 0; i < PACKETS_IN_FLIGHT; i++)
                if (at + i * team < segment.y)
                    load_packet(packets, list_length, segment.x + at + i * team, &loaded[i]);
            UNROLLED
            for (int i = 0; i < PACKETS_IN_FLIGHT; i++)
                if (at + i * team < segment.y)
                    add_packet(table, job, bucket * BUCKET_CELLS, &loaded[i]);
        }
    }
}

/* Leaves the local cells empty. */
INLINE void flush_bucket(const local_cells *table, fill *job, uint bucket, bool has_rows) {
    uint first_cell = bucket * BUCKET_CELLS;
    FOR_GROUP (i, has_rows ? min(BUCKET_CELLS, job->cell_count - first_cell) : 0) {
        flush_local_cell(table, i, job, first_cell + i);
        UNROLLED
        for (int word = 0; word < LOCAL_CELL_WORDS; word++)
            table->words[HAS_SUMS ? word * LOCAL_SLOTS + i : i * LOCAL_CELL_WORDS + word] = 0;
    }
}

/* Sums over sections shorten the search for a group's first bucket. */
#define SECTION_BUCKETS LOWER(MAX_BUCKETS, 64)
#define SECTIONS (MAX_BUCKETS / SECTION_BUCKETS)

/* Laid end to end, the buckets' costs are shared evenly among the groups, whatever the skew. */
KERNEL(GROUP)
add_buckets(BATCH_PARAMETERS, global state_header *header, cell_layout layout, uint cell_count,
            PARTITION_PARAMETERS) {
    batch rows = BATCH_ARGUMENTS;
    fill job;
    job.rows = rows;
    job.target.header = header;
    job.target.layout = layout;
    job.cell_count = cell_count;
    DECLARE_LOCAL_CELLS(table);
    local uint costs[MAX_BUCKETS];
    local uint section_costs[SECTIONS];
    uint bucket_count = ((cell_count - 1) >> BUCKET_BITS) + 1;
    FOR_GROUP (i, MAX_BUCKETS)
        costs[i] = i < bucket_count ? bucket_cost(&TOTALS_OF(i)) : 0;
    clear_local_cells(&table);
    SYNC();
    FOR_GROUP (section, SECTIONS) {
        uint sum = 0;
        for (uint i = 0; i < SECTION_BUCKETS; i++)
            sum += costs[section * SECTION_BUCKETS + (section + i) % SECTION_BUCKETS];
        section_costs[section] = sum;
    }
    SYNC();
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
        add_segments(&table, &job, bucket, share, TOTALS_OF(bucket).packets / max(segments, 1u),
                     packets, lists, buckets, list_length);
        SYNC();
        flush_bucket(&table, &job, bucket, share.x < share.y);
        SYNC();
    }
}
