/* Finding a sample's slot on one axis.
 *
 * Arithmetic gives a position, which the host has computed in the same way for the values on both
 * sides of every edge. So it knows just how far a position can be trusted. Where it cannot, keys
 * decide. */

#define GUESS32 1    /* nearly even edges: the position, in float32, is close to the slot */
#define GUESS64 2    /* the same in float64 */
#define TABLE 3      /* any edges: the position indexes a table */
#define BITS_TABLE 4 /* the same with the key's leading bits as the position, for log-like edges */

#if LOCAL_ENTRIES
typedef local const uint *entry_pointer;
#else
typedef global const uint *entry_pointer;
#endif

typedef struct {
    global const uint *tables;
    entry_pointer entries;
} lookup;

INLINE bool is_past_slot(lookup help, const axis_guide *axis, const int type, ulong key, uint slot) {
    global const uint *last_keys = help.tables + axis->last_keys;
    return IS_WIDE(type) ? key > ((global const ulong *)last_keys)[slot]
                         : (uint)key > last_keys[slot];
}

/* A doubtful lane is in slot `lower` or the next. The others read one cached key, and ignore it. */
INLINE uints settle(lookup help, const axis_guide *axis, const int type, samples values,
                    uints guesses, uints lower, ints doubtful) {
    samples keys = keys_of(values, type);
    lower &= AS(uint, doubtful);
    FOR_LANES (lane)
        LANE(uint, lower, lane) +=
            is_past_slot(help, axis, type, get_lane(&keys, type, lane), LANE(uint, lower, lane));
    return doubtful ? lower : guesses;
}

/* NaN goes to the low end. Each device has one instruction for its own form. */
INLINE floats position32(const axis_guide *axis, const int type, samples values) {
    floats position =
        (floats_of(values, type) - as_float((uint)axis->origin)) * as_float((uint)axis->scale);
    floats low = as_float((uint)axis->low);
    floats high = as_float((uint)axis->high);
    return CORES ? LOWER(HIGHER(position, low), high) : fmin(fmax(position, low), high);
}

/* Adding 2^23 or 2^52 rounds to a whole number, faster than a conversion does. */
INLINE uints guess32(lookup help, const axis_guide *axis, const int type, samples values) {
    floats position = position32(axis, type, values);
    floats rounded = position + 0x1p23f;
    floats excess = position - (rounded - 0x1p23f);
    uints slots = AS(uint, rounded) - as_uint(0x1p23f);
    ints doubtful = (CORES ? AS(float, AS(uint, excess) & ~SIGN_32) : fabs(excess)) >=
                    as_float((uint)axis->trust);
    if (__builtin_expect(ANY(doubtful), 0))
        return settle(help, axis, type, values, slots, slots + AS(uint, excess < 0), doubtful);
    return slots;
}

#if HAS_FP64
INLINE uints guess64(lookup help, const axis_guide *axis, const int type, samples values) {
    doubles position = (doubles_of(values, type) - as_double(axis->origin)) * as_double(axis->scale);
    position = HIGHER(position, (doubles)as_double(axis->low));
    position = LOWER(position, (doubles)as_double(axis->high));
    doubles rounded = position + 0x1p52;
    doubles excess = position - (rounded - 0x1p52);
    uints slots = CONVERT(uint, AS(ulong, rounded));
    longs doubtful =
        (CORES ? AS(double, AS(ulong, excess) & ~SIGN_64) : fabs(excess)) >= as_double(axis->trust);
    if (__builtin_expect(ANY(doubtful), 0))
        return settle(help, axis, type, values, slots, slots + AS(uint, CONVERT(int, excess < 0)),
                      CONVERT(int, doubtful));
    return slots;
}
#endif

INLINE uints key_position(const axis_guide *axis, const int type, samples keys) {
    if (IS_WIDE(type)) {
        ulongs held = LOWER(HIGHER(keys.wide, (ulongs)axis->low), (ulongs)axis->high);
        return CONVERT(uint, (held - axis->low) >> (ulong)axis->shift);
    }
    uints held = LOWER(HIGHER(keys.narrow, (uints)(uint)axis->low), (uints)(uint)axis->high);
    return (held - (uint)axis->low) >> axis->shift;
}

INLINE uint search_slots(lookup help, const axis_guide *axis, const int type, ulong key, uint low,
                         uint high) {
    while (low < high) {
        uint middle = (low + high) / 2;
        bool is_past = is_past_slot(help, axis, type, key, middle);
        low = is_past ? middle + 1 : low;
        high = is_past ? high : middle;
    }
    return low;
}

INLINE uints look_up(lookup help, const axis_guide *axis, const int type, const int locator,
                     samples values) {
    uints positions = locator == TABLE
                          ? AS(uint, position32(axis, type, values) + 0x1p23f) - as_uint(0x1p23f)
                          : key_position(axis, type, keys_of(values, type));
    entry_pointer table = help.entries + axis->entries;
    uint bits = axis->fraction_bits;
    uints places = positions >> bits;
    uints entries;
    FOR_LANES (lane)
        LANE(uint, entries, lane) = table[LANE(uint, places, lane)];
    ints fractions = AS(int, positions & ((1u << bits) - 1));
    ints edges = AS(int, entries & ((2u << bits) - 1));
    uints slots = (entries >> (bits + 1)) - AS(uint, fractions > edges);
    ints doubtful = (fractions == edges) | (AS(int, entries) < 0);
    if (__builtin_expect(ANY(doubtful), 0)) {
        samples keys = keys_of(values, type);
        FOR_LANES (lane) {
            if (!LANE(int, doubtful, lane))
                continue;
            uint low = (LANE(uint, entries, lane) & ~ENTRY_IS_CROWDED) >> (bits + 1);
            uint high = (table[LANE(uint, places, lane) + 1] & ~ENTRY_IS_CROWDED) >> (bits + 1);
            LANE(uint, slots, lane) =
                search_slots(help, axis, type, get_lane(&keys, type, lane), low, high);
        }
    }
    return slots;
}

INLINE uints find_slots(lookup help, const axis_guide *axis, const int type, const int locator,
                        samples values) {
#if HAS_FP64
    if (locator == GUESS64)
        return guess64(help, axis, type, values);
#endif
    return locator == GUESS32 ? guess32(help, axis, type, values)
                              : look_up(help, axis, type, locator, values);
}
