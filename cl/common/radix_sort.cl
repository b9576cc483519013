/* A radix sort of 64-bit keys, from the lowest digit. With HAS_ORIGINS each key carries a number.
 *
 * Each group owns `span` keys in a row, and no group waits for another. A pass counts the digits
 * of each span, turns the counts into places, and moves the keys. A GPU first puts a tile in order
 * in local memory, so that neighbouring work-items write neighbouring keys. */

#define DIGITS (1 << DIGIT_BITS)
#define SORT_TILE (GROUP * KEYS_PER_ITEM)
#define SORT_PARAMETERS LIST_PARAMETERS, uint span
#define MOVED_PARAMETERS global ulong *moved_keys, global uint *moved_origins

#define FOR_MY_KEYS(k)                                                                             \
    UNROLLED                                                                                       \
    for (uint k = 0; k < KEYS_PER_ITEM; k++)

#define DIGITS_PER_ITEM HIGHER(DIGITS / GROUP, 1)
#define FOR_MY_DIGITS(d, digit)                                                                    \
    for (uint d = 0, digit = ITEM * DIGITS_PER_ITEM; d < DIGITS_PER_ITEM; d++, digit++)            \
        if (digit < DIGITS)

INLINE uint2 my_span(global const sort_progress *progress, uint span) {
    uint begin = min((uint)get_group_id(0) * span, progress->length);
    return (uint2)(begin, min(begin + span, progress->length));
}

/* A shift, and a mask of at most DIGIT_BITS. */
typedef uint2 bit_field;

INLINE uint digit_of(ulong key, bit_field field) {
    return (uint)(key >> field.x) & field.y;
}

/* `starts` has a row for each digit and a column for each group, then the total of each row. */
KERNEL(GROUP) count_digits(SORT_PARAMETERS, bit_field field, global uint *starts) {
    local uint counts[DIGITS];
    FOR_GROUP (digit, DIGITS)
        counts[digit] = 0;
    SYNC();
    uint2 mine = my_span(progress, span);
    for (uint first = mine.x + ITEM; first < mine.y; first += SORT_TILE) {
        uint digits[KEYS_PER_ITEM];
        FOR_MY_KEYS(k)
        digits[k] = digit_of(keys[min(first + k * GROUP, mine.y - 1)], field);
        FOR_MY_KEYS(k) {
            if (GROUP == 1)
                counts[digits[k]] += first + k < mine.y;
            else if (first + k * GROUP < mine.y)
                atomic_inc(counts + digits[k]);
        }
    }
    SYNC();
    FOR_GROUP (digit, DIGITS)
        starts[digit * get_num_groups(0) + get_group_id(0)] = counts[digit];
}

/* Each group replaces one row with its running sums. */
KERNEL(GROUP) scan_rows(global uint *starts, uint columns) {
    local uint scan_room[SCAN_WORDS];
    global uint *row = starts + get_group_id(0) * columns;
    uint2 mine = share_of(columns, ITEM, GROUP);
    uint sum = 0;
    for (uint i = mine.x; i < mine.y; i++)
        sum += row[i];
    sum = sum_before(sum, scan_room).x;
    for (uint i = mine.x; i < mine.y; i++) {
        uint count = row[i];
        row[i] = sum;
        sum += count;
    }
    if (ITEM == GROUP - 1)
        starts[get_num_groups(0) * columns + get_group_id(0)] = sum;
}

/* Where the group's first key with each of this work-item's digits goes. */
INLINE void find_places(global const uint *starts, local uint *scan_room, uint *next) {
    global const uint *totals = starts + DIGITS * get_num_groups(0);
    uint sum = 0;
    FOR_MY_DIGITS(d, digit)
    sum += totals[digit];
    sum = sum_before(sum, scan_room).x;
    FOR_MY_DIGITS(d, digit) {
        next[d] = sum + starts[digit * get_num_groups(0) + get_group_id(0)];
        sum += totals[digit];
    }
}

#if GROUP == 1
KERNEL(1) move_keys(SORT_PARAMETERS, bit_field field, global const uint *starts, MOVED_PARAMETERS) {
    local uint scan_room[SCAN_WORDS];
    uint next[DIGITS];
    find_places(starts, scan_room, next);
    uint2 mine = my_span(progress, span);
    for (uint i = mine.x; i < mine.y; i++) {
        uint place = next[digit_of(keys[i], field)]++;
        moved_keys[place] = keys[i];
        if (HAS_ORIGINS)
            moved_origins[place] = origins[i];
    }
}
#else

#if TEAMS_ARE_WARPS
#define FOR_TURNS FOR_MY_KEYS
#else
#define FOR_TURNS(k)                                                                               \
    ROLLED                                                                                         \
    for (uint k = 0; k < KEYS_PER_ITEM; k++)
#endif

/* A bit for each member of the team that has this digit. `masks` is a word for each digit. */
INLINE uint find_peers(uint digit, local uint *masks) {
#if TEAMS_ARE_WARPS
    uint peers = UINT_MAX;
    UNROLLED
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
        uint alike;
        __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0;"
                         "vote.sync.ballot.b32 %0, p, 0xffffffff; @!p not.b32 %0, %0; }"
                         : "=r"(alike)
                         : "r"(digit & 1u << bit));
        peers &= alike;
    }
    return peers;
#else
    atomic_or(masks + digit, 1u << MEMBER);
    SYNC();
    return masks[digit];
#endif
}

/* Counts each key among the team's with its digit, and gives it the number of those before it. */
INLINE void rank_in_team(const ulong *held, bit_field field, local uint *counts, local uint *masks,
                         uint *places) {
    for (uint digit = MEMBER; digit < DIGITS; digit += TEAM) {
        counts[digit] = 0;
        if (!TEAMS_ARE_WARPS)
            masks[digit] = 0;
    }
    SYNC_TEAM();
    FOR_TURNS(k) {
        uint digit = digit_of(held[k], field);
        uint peers = find_peers(digit, masks);
        places[k] = counts[digit] + popcount(peers & ((1u << MEMBER) - 1));
        SYNC_TEAM();
        if (peers >> MEMBER == 1) {
            counts[digit] = places[k] + 1;
            if (!TEAMS_ARE_WARPS)
                masks[digit] = 0;
        }
        SYNC_TEAM();
    }
}

/* Turns the teams' counts into places in the tile. A place plus its digit's leap is global. */
INLINE void place_digits(local uint *counts, local uint *leaps, local uint *scan_room, uint *next) {
    uint sum = 0;
    FOR_MY_DIGITS(d, digit)
    for (uint team = 0; team < TEAMS; team++)
        sum += counts[team * DIGITS + digit];
    sum = sum_before(sum, scan_room).x;
    FOR_MY_DIGITS(d, digit) {
        uint leap = leaps[digit] = next[d] - sum;
        for (uint team = 0; team < TEAMS; team++) {
            uint count = counts[team * DIGITS + digit];
            counts[team * DIGITS + digit] = sum;
            sum += count;
        }
        next[d] = leap + sum;
    }
}

/* The last tile is padded with the greatest key, which a stable pass leaves at its end. */
KERNEL(GROUP)
move_keys(SORT_PARAMETERS, bit_field field, global const uint *starts, MOVED_PARAMETERS) {
    local ulong staged[SORT_TILE];
    local uint counts[TEAMS * DIGITS * (TEAMS_ARE_WARPS ? 1 : 2)];
    local uint leaps[DIGITS], scan_room[SCAN_WORDS];
    local uint *team_counts = counts + MY_TEAM * DIGITS;
    uint next[DIGITS_PER_ITEM];
    find_places(starts, scan_room, next);
    uint2 mine = my_span(progress, span);
    for (uint tile = mine.x; tile < mine.y; tile += SORT_TILE) {
        uint first = tile + MY_TEAM * TEAM * KEYS_PER_ITEM + MEMBER;
        ulong held[KEYS_PER_ITEM];
        uint places[KEYS_PER_ITEM], targets[KEYS_PER_ITEM];
        FOR_MY_KEYS(k)
        held[k] = first + k * TEAM < mine.y ? keys[first + k * TEAM] : ULONG_MAX;
        rank_in_team(held, field, team_counts, team_counts + TEAMS * DIGITS, places);
        SYNC();
        place_digits(counts, leaps, scan_room, next);
        SYNC();
        FOR_MY_KEYS(k) {
            places[k] += team_counts[digit_of(held[k], field)];
            staged[places[k]] = held[k];
        }
        SYNC();
        FOR_MY_KEYS(k) {
            uint place = k * GROUP + ITEM;
            targets[k] = place + leaps[digit_of(staged[place], field)];
            if (tile + place < mine.y)
                moved_keys[targets[k]] = staged[place];
        }
#if HAS_ORIGINS
        SYNC();
        FOR_MY_KEYS(k)
        staged[places[k]] = origins[min(first + k * TEAM, mine.y - 1)];
        SYNC();
        FOR_MY_KEYS(k)
        if (tile + k * GROUP + ITEM < mine.y)
            moved_origins[targets[k]] = (uint)staged[k * GROUP + ITEM];
#endif
    }
}
#endif

#define LONGEST_TIE 96
#define TIE_TILE (GROUP * HIGHER(KEYS_PER_ITEM / 2, 1))
#define TIE_WINDOW (TIE_TILE + 2 * LONGEST_TIE)

/* How far a key must move among those that it ties with. `near` points to it, with LONGEST_TIE
 * keys on either side. A longer tie stays as it is, and is reported unless it is in order. */
INLINE int place_in_tie(local const ulong *near, ulong leading, uint i, uint length,
                        bool *is_unfinished) {
#define TIES_WITH(other) (((near[other] ^ near[0]) & leading) == 0)
    bool is_long = (i >= LONGEST_TIE && TIES_WITH(-LONGEST_TIE)) ||
                   (i + LONGEST_TIE < length && TIES_WITH(LONGEST_TIE));
    int move = 0;
    int before = -1;
    int after = 1;
    if (!is_long) {
        for (; TIES_WITH(before); before--)
            move -= near[before] > near[0];
        for (; TIES_WITH(after); after++)
            move += near[after] < near[0];
    }
    is_long |= after - before - 1 > LONGEST_TIE;
    *is_unfinished |= is_long && i > 0 && near[-1] > near[0];
    return is_long ? 0 : move;
}

/* Follows a sort by the bits from `shift` up. Keys that tie in those are usually few, or else one
 * key repeated. Beyond each end of the list is a key that does not tie with the last one. */
KERNEL(GROUP) break_ties(SORT_PARAMETERS, uint shift, MOVED_PARAMETERS) {
    local ulong window[TIE_WINDOW];
    uint2 mine = my_span(progress, span);
    int length = progress->length;
    bool is_unfinished = false;
    for (uint tile = mine.x; tile < mine.y; tile += TIE_TILE) {
        UNROLLED_ON_GPU
        for (int first = 0; first < TIE_WINDOW; first += GROUP) {
            int i = (int)(tile + first + ITEM) - LONGEST_TIE;
            ulong key = keys[clamp(i, 0, length - 1)];
            if (first + ITEM < TIE_WINDOW)
                window[first + ITEM] = i >= 0 && i < length ? key : ~key;
        }
        SYNC();
        for (uint i = tile + ITEM; i < min(tile + TIE_TILE, mine.y); i += GROUP) {
            local const ulong *near = window + LONGEST_TIE + (i - tile);
            uint place = i + place_in_tie(near, ULONG_MAX << shift, i, length, &is_unfinished);
            moved_keys[place] = *near;
            if (HAS_ORIGINS)
                moved_origins[place] = origins[i];
        }
        SYNC();
    }
    if (is_unfinished)
        atomic_or(&progress->is_unfinished, 1u);
}
