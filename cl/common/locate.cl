/* Finding a sample's slot on one axis.
 *
 * Arithmetic gives a position, which the host has computed in the same way for the values on both
 * sides of every edge, or has bounded for an even axis. So it knows how far a position can be
 * trusted. Where it cannot, the edge decides: by its formula, or by its key in the tables. */

#define GUESS32 1    /* nearly even edges: the position, in float32, is close to the slot */
#define GUESS64 2    /* the same in float64 */
#define MIDWAY 3     /* even edges that were rounded to float32, as NumPy gives for such samples */
#define TABLE 4      /* any edges: the position indexes a table */
#define BITS_TABLE 5 /* the same by the key's leading bits, for log-like edges */
#define NEAREST 6    /* float32 samples and edges by a formula: the nearest edge always decides */
#define FIRST_BIN 7  /* the axis has no coordinate, since the weights go across it */

/* What is known of an axis when the program is built. */
#define AXIS_FORM const int type, const int locator, const int formula
#define SAME_FORM type, locator, formula

#if LOCAL_ENTRIES
typedef local const uint *entry_pointer;
#else
typedef global const uint *entry_pointer;
#endif

typedef struct {
    global const uint *tables;
    entry_pointer entries;
} lookup;

INLINE bool is_past_slot(lookup help, const axis_guide *axis, const int type, ulong key,
                         uint slot) {
    global const uint *last_keys = help.tables + axis->last_keys;
    return IS_WIDE(type) ? key > ((global const ulong *)last_keys)[slot]
                         : (uint)key > last_keys[slot];
}

/* A doubtful lane is in slot `lower` or the next. With keys, the others read a cached one. */
INLINE uints settle(lookup help, const axis_guide *axis, AXIS_FORM, samples values, uints guesses,
                    ints is_above, ints doubtful) {
    if (!ANY(doubtful))
        return guesses;
    uints lower = guesses + AS(uint, is_above);
#if HAS_FP64
    if (formula != EDGES_LISTED) {
        doubles numbers = doubles_of(values, type);
        doubles edges = even_edges(as_double(axis->first), as_double(axis->step), formula, lower);
        ints is_past = lower == axis->bins ? CONVERT(int, numbers >= as_double(axis->past_top))
                                           : CONVERT(int, numbers >= edges);
        return doubtful ? lower - AS(uint, is_past) : guesses;
    }
#endif
    samples keys = keys_of(values, type);
    lower &= AS(uint, doubtful);
    FOR_LANES (lane)
        LANE(uint, lower, lane) +=
            is_past_slot(help, axis, type, get_lane(&keys, type, lane), LANE(uint, lower, lane));
    return doubtful ? lower : guesses;
}

INLINE floats position32(const axis_guide *axis, const int type, samples values) {
    return (floats_of(values, type) - as_float((uint)axis->origin)) * as_float((uint)axis->scale);
}

/* NaN goes to the low end. Each device has one instruction for its own form. */
INLINE floats hold32(const axis_guide *axis, floats position) {
    floats low = as_float((uint)axis->low);
    floats high = as_float((uint)axis->high);
    return CPU_LIKE ? LOWER(HIGHER(position, low), high) : fmin(fmax(position, low), high);
}

INLINE floats size32(floats value) {
    return CPU_LIKE ? AS(float, AS(uint, value) & ~SIGN_32) : fabs(value);
}

/* Adding one of these leaves a small number, rounded, in the low bits: faster than a conversion. */
#define ROUNDER_32 0x1.8p23f
#define ROUNDER_64 0x1.8p52

/* The usual path does not hold the position, so a far sample gets some slot past the last, and a
 * NaN ends up in doubt. */
INLINE uints guess32(lookup help, const axis_guide *axis, AXIS_FORM, samples values,
                     bool *may_have_nan) {
    float trust = as_float((uint)axis->trust);
    floats position = position32(axis, type, values);
    if (FLOW) {
        *may_have_nan |= ANY(is_nan(values, type));
        position = hold32(axis, position);
    }
    floats rounded = position + ROUNDER_32;
    if (__builtin_expect(!ANY(!(size32(position - (rounded - ROUNDER_32)) < trust)), 1))
        return AS(uint, rounded) - as_uint(ROUNDER_32);
    *may_have_nan |= ANY(is_nan(values, type));
    position = hold32(axis, position);
    rounded = position + ROUNDER_32;
    floats excess = position - (rounded - ROUNDER_32);
    return settle(help, axis, SAME_FORM, values, AS(uint, rounded) - as_uint(ROUNDER_32),
                  excess < 0, size32(excess) >= trust);
}

#if HAS_FP64
/* A float32 reaches a rounded edge just when the point midway to the next float32 reaches the
 * true one. The top edge alone belongs to the bin below it. */
INLINE doubles position64(const axis_guide *axis, const int locator, doubles numbers) {
    if (locator != MIDWAY)
        return (numbers - as_double(axis->origin)) * as_double(axis->scale);
    doubles midway = numbers + AS(double, AS(ulong, numbers) & INFINITY_64) * 0x1p-24;
    doubles position = (midway - as_double(axis->origin)) * as_double(axis->scale);
    return numbers == as_double(axis->top) ? (doubles)(double)axis->bins : position;
}

INLINE doubles hold64(const axis_guide *axis, doubles position) {
    position = HIGHER(position, (doubles)as_double(axis->low));
    return LOWER(position, (doubles)as_double(axis->high));
}

INLINE uints guess64(lookup help, const axis_guide *axis, AXIS_FORM, samples values,
                     bool *may_have_nan) {
    double trust = as_double(axis->trust);
    doubles position = position64(axis, locator, doubles_of(values, type));
    if (FLOW) {
        *may_have_nan |= ANY(is_nan(values, type));
        position = hold64(axis, position);
    }
    doubles rounded = position + ROUNDER_64;
    longs is_sure =
        (size64(position - (rounded - ROUNDER_64)) < trust) & (size64(position) < 0x1p31);
    if (__builtin_expect(!ANY(~is_sure), 1))
        return CONVERT(uint, AS(ulong, rounded));
    *may_have_nan |= ANY(is_nan(values, type));
    position = hold64(axis, position);
    rounded = position + ROUNDER_64;
    doubles excess = position - (rounded - ROUNDER_64);
    return settle(help, axis, SAME_FORM, values, CONVERT(uint, AS(ulong, rounded)),
                  CONVERT(int, excess < 0), CONVERT(int, size64(excess) >= trust));
}
#endif

/* Where rounding has moved the edges far, most vectors would have a lane in doubt. Here position i
 * is at edge i, and is off by under half a bin. */
INLINE uints compare_with_nearest(const axis_guide *axis, const int formula, samples values) {
    floats rounded = hold32(axis, position32(axis, F32, values)) + ROUNDER_32;
    uints nearest = AS(uint, rounded) - as_uint(ROUNDER_32);
    floats edges =
        (rounded - ROUNDER_32) * as_float((uint)axis->step) + as_float((uint)axis->first);
#if HAS_FP64
    if (formula == EDGES_ROUNDED)
        edges = CONVERT(float, even_edges(as_double(axis->first), as_double(axis->step),
                                          EDGES_IN_FLOAT64, nearest));
#endif
    edges = nearest == axis->bins ? (floats)as_float((uint)axis->past_top) : edges;
    return nearest - AS(uint, AS(float, values.narrow) >= edges);
}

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
                          ? AS(uint, hold32(axis, position32(axis, type, values)) + ROUNDER_32) -
                                as_uint(ROUNDER_32)
                          : key_position(axis, type, keys_of(values, type));
    entry_pointer table = help.entries + axis->entries;
    uint bits = axis->fraction_bits;
    uints places = positions >> bits;
    uints entries;
    FOR_LANES (lane)
        LANE(uint, entries, lane) = table[LANE(uint, places, lane)];
    ints fractions = AS(int, positions &((1u << bits) - 1));
    ints edges = AS(int, entries &((2u << bits) - 1));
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

/* Without flow bins, any number that is not a bin's slot may stand for outside. */
INLINE uints find_slots(lookup help, const axis_guide *axis, AXIS_FORM, samples values,
                        bool *may_have_nan) {
    if (locator == GUESS32)
        return guess32(help, axis, SAME_FORM, values, may_have_nan);
#if HAS_FP64
    if (locator == GUESS64 || locator == MIDWAY)
        return guess64(help, axis, SAME_FORM, values, may_have_nan);
#endif
    *may_have_nan |= ANY(is_nan(values, type));
    if (locator == NEAREST)
        return compare_with_nearest(axis, formula, values);
    if (locator == FIRST_BIN)
        return 1;
    return look_up(help, axis, type, locator, values);
}
