/* One pass of a search for quantiles: counts or keeps the keys that lie in windows.
 *
 * `words` has the number of rows that are in no window, then for each window how many keys it was
 * given to keep, then the counters. `longs` has the least and the greatest offset that each
 * work-group saw in a lone window, then the kept offsets. */

#if IS_WIDE(FIRST_TYPE)
#define KEY ulong
#define MEMBER wide
#else
#define KEY uint
#define MEMBER narrow
#endif

/* Extremes save passes over 64-bit keys that differ little. Others need few passes anyway. */
#define FINDS_EXTREMES IS_WIDE(FIRST_TYPE)

typedef struct {
    global const key_window *windows;
    global const uint *starts;
    global uint *cursors, *counters;
    global ulong *kept;
    local uint *own_counters;
    uint window_count, group_count;
    bool counts_locally;
    uint missed;
    KEY least, greatest;
} tally;

/* A chunk, ready for the windows. */
typedef struct {
    VECTOR(KEY) keys;
    uints groups;
    ints is_out;
} keyed;

INLINE keyed keyed_of(const tally *job, const chunk *rows, ints is_out) {
    keyed made = {keys_of(rows->columns[0], FIRST_TYPE).MEMBER, 0, is_out};
#ifdef MASK_COLUMN
    made.is_out |= rows->columns[MASK_COLUMN].narrow == 0;
#endif
#ifdef ABSENT_COLUMN
    made.is_out |= rows->columns[ABSENT_COLUMN].narrow != 0;
#endif
#if RANK == 2
    made.groups = IS_WIDE(GROUPS_TYPE)
                      ? CONVERT(uint, LOWER(rows->columns[1].wide, (ulongs)UINT_MAX))
                      : rows->columns[1].narrow;
    made.is_out |= made.groups >= job->group_count;
#endif
    return made;
}

INLINE void count_locally(tally *job, uint counter) {
    if (GROUP == 1)
        job->own_counters[counter]++;
    else
        atomic_inc(job->own_counters + counter);
}

INLINE void take_offset(tally *job, uint index, KEY offset) {
    global const key_window *window = job->windows + index;
    if (window->keeps) {
        uint place = atomic_inc(job->cursors + index);
        if (place < window->room)
            job->kept[window->first + place] = offset;
    } else if (job->counts_locally) {
        count_locally(job, (uint)window->first + (uint)(offset >> window->shift));
    } else {
        atomic_inc(job->counters + window->first + (offset >> window->shift));
    }
}

#if SEARCHES

/* The window that holds a key, if there is one, is the last that starts at or below it. */
INLINE void take_key(tally *job, uint group, KEY key) {
    uint index = job->group_count > 1 ? job->starts[group] : 0;
    uint count = job->group_count > 1 ? job->starts[group + 1] - index : job->window_count;
    for (; count > 1; count -= count / 2)
        index += (KEY)job->windows[index + count / 2].lo <= key ? count / 2 : 0;
    if (count == 0)
        return;
    KEY offset = key - (KEY)job->windows[index].lo;
    if (offset > (KEY)job->windows[index].span)
        return;
    job->missed--;
    take_offset(job, index, offset);
}

INLINE void take_chunks(tally *job, keyed *some, const int count) {
    UNROLLED
    for (int u = 0; u < count; u++)
        FOR_ROWS (lane)
            if (!LANE(int, some[u].is_out, lane))
                take_key(job, LANE(uint, some[u].groups, lane), LANE(KEY, some[u].keys, lane));
}

#else

/* Runs `statement` for each `offset` in the window from `lo` to `lo + span`. */
#define FOR_OFFSETS(statement)                                                                     \
    UNROLLED                                                                                       \
    for (int u = 0; u < count; u++)                                                                \
        FOR_LANES (lane) {                                                                         \
            KEY offset = LANE(KEY, some[u].keys, lane) - lo;                                       \
            if (offset <= span && !LANE(int, some[u].is_out, lane)) {                              \
                job->missed--;                                                                     \
                statement;                                                                         \
            }                                                                                      \
        }

/* The keys stay in registers while the windows go by. */
INLINE void take_chunks(tally *job, keyed *some, const int count) {
    ROLLED
    for (uint index = 0; index < job->window_count; index++) {
        global const key_window *window = job->windows + index;
        KEY lo = window->lo, span = window->span;
        uint first = window->first, shift = window->shift;
        if (window->keeps) {
            FOR_OFFSETS(take_offset(job, index, offset))
        } else if (FINDS_EXTREMES && job->window_count == 1) {
            FOR_OFFSETS(count_locally(job, (uint)(offset >> shift));
                        job->least = min(job->least, offset);
                        job->greatest = max(job->greatest, offset))
        } else {
            FOR_OFFSETS(count_locally(job, first + (uint)(offset >> shift)))
        }
    }
}

#endif

/* `room` has two numbers for each work-item. */
INLINE void write_extremes(const tally *job, local ulong *room, global ulong *extremes) {
    room[ITEM] = job->least;
    room[GROUP + ITEM] = job->greatest;
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        SYNC();
        if (ITEM < step) {
            room[ITEM] = min(room[ITEM], room[ITEM + step]);
            room[GROUP + ITEM] = max(room[GROUP + ITEM], room[GROUP + ITEM + step]);
        }
    }
    if (ITEM == 0) {
        extremes[0] = room[0];
        extremes[1] = room[GROUP];
    }
}

KERNEL(GROUP)
tally_keys(BATCH_PARAMETERS, global const key_window *windows, uint window_count, uint group_count,
           uint counter_count, global uint *words, uint first_long) {
    /* The counters, and once they have been added up, the room for extremes. */
    local ulong room[LOCAL_COUNTERS / 2];
    local uint missed[1];
    batch rows = BATCH_ARGUMENTS;
    global ulong *longs = (global ulong *)words + first_long;
    tally job = {windows,
                 (global const uint *)(windows + window_count),
                 words + 1,
                 words + 1 + window_count,
                 longs + 2 * get_num_groups(0),
                 (local uint *)room,
                 window_count,
                 group_count,
                 counter_count <= LOCAL_COUNTERS,
                 0,
                 ~(KEY)0,
                 0};
    uint own_count = job.counts_locally ? counter_count : 0;
    FOR_GROUP (i, own_count)
        job.own_counters[i] = 0;
    if (ITEM == 0)
        missed[0] = 0;
    SYNC();

    chunk chunks[UNROLL];
    keyed some[UNROLL];
    FOR_TILES (tile, get_group_id(0), get_num_groups(0)) {
        fetch_tile(&rows, tile, chunks);
        FOR_CHUNKS (u)
            some[u] = keyed_of(&job, &chunks[u], 0);
        job.missed += UNROLL * WIDTH;
        take_chunks(&job, some, UNROLL);
    }
    FOR_LEFTOVERS (row, get_group_id(0), get_num_groups(0)) {
        fetch_chunk(&rows, row, false, chunks);
        some[0] = keyed_of(&job, chunks, is_past_end(&rows, row));
        job.missed += min((uint)WIDTH, row_count - row);
        take_chunks(&job, some, 1);
    }

    atomic_add(missed, job.missed);
    SYNC();
    FOR_GROUP (i, own_count)
        if (job.own_counters[i])
            atomic_add(job.counters + i, job.own_counters[i]);
    if (ITEM == 0)
        atomic_add(words, missed[0]);
#if FINDS_EXTREMES && !SEARCHES
    SYNC();
    write_extremes(&job, room, longs + 2 * get_group_id(0));
#endif
}
