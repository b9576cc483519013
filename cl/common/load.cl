/* Loading samples of any type and layout, and viewing them as keys or as floats. */

#define DENSE 1       /* packed, and aligned for vector loads */
#define STRIDED 2     /* each value aligned */
#define UNALIGNED 3   /* anything */
#define INTERLEAVED 4 /* the coordinates are packed together, row by row */
#define QUOTIENT 5    /* no memory: row r holds start + (phase + r) / period */
#define REMAINDER 6   /* no memory: row r holds (phase + r) % period */

/* Bits of WIDTH values. A type uses one member; short signed integers are extended. */
typedef struct {
    uints narrow;
    ulongs wide;
} samples;

typedef struct {
    global const uchar *base;
    long offset; /* or start << 32 | phase */
    long stride; /* or period */
} column;

#if BUILTINS
#define LOAD_VECTOR(type, address)                                                                 \
    ({                                                                                             \
        typedef VECTOR(type) __attribute__((aligned(1))) loose;                                    \
        (VECTOR(type))(*(global const loose *)(address));                                          \
    })
#elif CPU_LIKE
#define LOAD_VECTOR(type, address) JOIN(vload, WIDTH)(0, (global const type *)(address))
#else
#define LOAD_VECTOR(type, address) (*(global const VECTOR(type) *)(address))
#endif

INLINE uint widen_float(uint bits, const int type) {
    if (type == BF16)
        return bits << 16;
#if PTX
    float widened;
    __asm__("{ .reg .b16 h; cvt.u16.u32 h, %1; cvt.f32.f16 %0, h; }" : "=f"(widened) : "r"(bits));
    return as_uint(widened);
#else
    uint size = bits & 0x7fff;
    uint moved = (size << 13) + (size >= 0x7c00 ? 224u << 23 : 112u << 23);
    return (size < 0x400 ? as_uint((float)(int)size * 0x1p-24f) : moved) | (bits & 0x8000) << 16;
#endif
}

INLINE ulong load_value(global const uchar *address, const int type, const int layout) {
    ulong bits = 0;
    if (layout == UNALIGNED) {
        UNROLLED
        for (int i = 0; i < TYPE_BYTES(type); i++)
            bits |= (ulong)address[i] << 8 * i;
    } else {
        bits = TYPE_BYTES(type) == 8   ? *(global const ulong *)address
               : TYPE_BYTES(type) == 4 ? *(global const uint *)address
               : TYPE_BYTES(type) == 2 ? *(global const ushort *)address
                                       : *address;
    }
    if (type == BOOL)
        return bits != 0;
    if (IS_SHORT_FLOAT(type))
        return widen_float((uint)bits, type);
    return type == I8 ? (uint)(char)bits : type == I16 ? (uint)(short)bits : bits;
}

INLINE ulong load_row(column source, const int type, const int layout, size_t row) {
    long stride = layout == DENSE ? TYPE_BYTES(type) : source.stride;
    return load_value(source.base + source.offset + (long)row * stride, type, layout);
}

INLINE ulong get_lane(const samples *from, const int type, int lane) {
    return IS_WIDE(type) ? LANE(ulong, from->wide, lane) : LANE(uint, from->narrow, lane);
}

INLINE void set_lane(samples *to, const int type, int lane, ulong bits) {
    if (IS_WIDE(type))
        LANE(ulong, to->wide, lane) = bits;
    else
        LANE(uint, to->narrow, lane) = (uint)bits;
}

INLINE samples load_packed(global const uchar *address, const int type) {
    samples loaded = {0, 0};
    if (IS_WIDE(type)) {
        loaded.wide = LOAD_VECTOR(ulong, address);
    } else if (TYPE_BYTES(type) == 4) {
        loaded.narrow = LOAD_VECTOR(uint, address);
    } else if (!CPU_LIKE && WIDTH * TYPE_BYTES(type) == 16) {
        /* A GPU compiler would load a long vector of short values in small pieces. */
        uint4 words = *(global const uint4 *)address;
        FOR_LANES (lane) {
            uint bits = LANE(uint, words, lane * 4 / WIDTH) >> lane * 128 / WIDTH % 32;
            LANE(uint, loaded.narrow, lane) = type == I8              ? (char)bits
                                              : TYPE_BYTES(type) == 1 ? (uchar)bits
                                              : type == I16           ? (short)bits
                                                                      : (ushort)bits;
        }
    } else {
        loaded.narrow = type == I8              ? AS(uint, CONVERT(int, LOAD_VECTOR(char, address)))
                        : TYPE_BYTES(type) == 1 ? CONVERT(uint, LOAD_VECTOR(uchar, address))
                        : type == I16 ? AS(uint, CONVERT(int, LOAD_VECTOR(short, address)))
                                      : CONVERT(uint, LOAD_VECTOR(ushort, address));
    }
    if (type == BOOL)
        loaded.narrow = LOWER(loaded.narrow, (uints)1);
    if (IS_SHORT_FLOAT(type)) {
        FOR_LANES (lane)
            LANE(uint, loaded.narrow, lane) = widen_float(LANE(uint, loaded.narrow, lane), type);
    }
    return loaded;
}

INLINE uints count_rows(column counter, const int layout, uint row) {
    uint period = (uint)counter.stride;
    uint position = (uint)counter.offset + row;
    uints quotients = (uint)(counter.offset >> 32) + position / period;
    uints remainders = position % period + lane_numbers();
    uints wraps = period >= WIDTH ? AS(uint, -(remainders >= period)) : remainders / period;
    return layout == QUOTIENT ? quotients + wraps : remainders - wraps * period;
}

/* Unless `is_whole`, lanes past `last_row` repeat it. */
INLINE samples load_samples(column source, const int type, const int layout, uint row,
                            uint last_row, const int is_whole) {
    if (layout == DENSE && is_whole)
        return load_packed(source.base + source.offset + (size_t)row * TYPE_BYTES(type), type);
    samples loaded = {0, 0};
    if (layout == QUOTIENT || layout == REMAINDER) {
        loaded.narrow = count_rows(source, layout, row);
        return loaded;
    }
    uints narrow;
    ulongs wide;
    FOR_LANES (lane) {
        size_t each = is_whole ? (size_t)row + lane : min(row + lane, last_row);
        LANE(uint, narrow, lane) = LANE(ulong, wide, lane) = load_row(source, type, layout, each);
    }
    loaded.narrow = narrow;
    loaded.wide = wide;
    return loaded;
}

/* Loads `rank` interleaved columns with whole vectors, and deals the values out. */
INLINE void load_interleaved(column first, const int type, const int rank, uint row,
                             samples *columns) {
    global const uchar *address = first.base + first.offset + (size_t)row * rank * TYPE_BYTES(type);
    UNROLLED
    for (int part = 0; part < rank; part++) {
        samples loaded = load_packed(address + part * WIDTH * TYPE_BYTES(type), type);
        FOR_LANES (lane) {
            int place = part * WIDTH + lane;
            set_lane(&columns[place % rank], type, place / rank, get_lane(&loaded, type, lane));
        }
    }
}

/* Unsigned integers that sort as the values do, with neither fp64 nor subnormals. */
INLINE samples keys_of(samples values, const int type) {
    if (IS_FLOAT(type)) {
        values.narrow ^= AS(uint, AS(int, values.narrow) >> 31) | SIGN_32;
        values.wide ^= AS(ulong, AS(long, values.wide) >> 63) | SIGN_64;
    } else if (IS_SIGNED_INTEGER(type)) {
        values.narrow ^= SIGN_32;
        values.wide ^= SIGN_64;
    }
    return values;
}

INLINE ints is_nan(samples values, const int type) {
    if (IS_SINGLE(type))
        return AS(float, values.narrow) != AS(float, values.narrow);
    if (type != F64)
        return 0;
#if HAS_FP64
    return CONVERT(int, AS(double, values.wide) != AS(double, values.wide));
#else
    return CONVERT(int, (values.wide & ~SIGN_64) > INFINITY_64);
#endif
}

/* These conversions may round, but keep the order. The host repeats them bit for bit. */
INLINE floats floats_of(samples values, const int type) {
    if (type == F64) {
#if HAS_FP64
        return CONVERT(float, AS(double, values.wide));
#else
        longs truncated = AS(long, (values.wide & ~SIGN_64) >> 29) - (896l << 23);
        uints size = CONVERT(uint, clamp(truncated, (longs)0, (longs)INFINITY_32));
        return AS(float, size | (CONVERT(uint, values.wide >> 32) & SIGN_32));
#endif
    }
    return IS_SINGLE(type) ? AS(float, values.narrow)
           : type == I64   ? CONVERT(float, AS(long, values.wide))
           : type == U64   ? CONVERT(float, values.wide)
           : type == U32   ? CONVERT(float, values.narrow)
                           : CONVERT(float, AS(int, values.narrow));
}

#if HAS_FP64
INLINE doubles size64(doubles value) {
    return CPU_LIKE ? AS(double, AS(ulong, value) & ~SIGN_64) : fabs(value);
}

INLINE doubles doubles_of(samples values, const int type) {
    if (IS_SINGLE(type) && !HAS_SUBNORMALS) {
        doubles tiny = CONVERT(double, values.narrow & ~SIGN_32) * 0x1p-149;
        tiny = CONVERT(long, AS(int, values.narrow)) < 0 ? -tiny : tiny;
        return CONVERT(long, (values.narrow & INFINITY_32) == 0)
                   ? tiny
                   : CONVERT(double, AS(float, values.narrow));
    }
    return type == F64       ? AS(double, values.wide)
           : IS_SINGLE(type) ? CONVERT(double, AS(float, values.narrow))
           : type == I64     ? CONVERT(double, AS(long, values.wide))
           : type == U64     ? CONVERT(double, values.wide)
           : type == U32     ? CONVERT(double, values.narrow)
                             : CONVERT(double, AS(int, values.narrow));
}
#endif
