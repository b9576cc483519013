/* Summaries of an array along some of its axes.
 *
 * The values of one output lie on lines, which are cut into pieces. A team of TEAM work-items takes
 * every `parts`-th piece of an output, and the host merges the parts. Within a piece, a work-item
 * sums distances from its first value, which keeps the deviation accurate in one pass. For
 * `scale`, see moments_scale() on the host. */

#if IS_WIDE(FIRST_TYPE)
#define KEY ulong
#define MASK long
#define MEMBER wide
#else
#define KEY uint
#define MASK int
#define MEMBER narrow
#endif

#define STEP (TEAM * WIDTH * UNROLL)

/* A CPU keeps a sum for each lane. A GPU would run short of registers. */
#define SUMS (CPU_LIKE ? WIDTH : 1)

typedef struct {
    doubles sum, absolute_sum, distances, squares;
    VECTOR(KEY) lowest, highest;
    double scale, pivot, pivot_rest;
    uint count, missing;
} partial;

#if CPU_LIKE
#define COMBINE(type, into, operation, values) into = operation(into, values)
#else
#define COMBINE(type, into, operation, values)                                                     \
    FOR_LANES (lane)                                                                               \
    LANE(type, into, 0) = operation(LANE(type, into, 0), LANE(type, values, lane))
#endif
#define PLUS(a, b) ((a) + (b))

/* The pairwise update of Chan, Golub and LeVeque. */
INLINE moments merge_moments(moments a, moments b) {
    ulong missing = a.missing + b.missing;
    if (a.count == 0) {
        a = b;
    } else if (b.count) {
        double gap = (b.pivot - a.pivot) + (b.offset - a.offset);
        double share = (double)b.count / (double)(a.count + b.count);
        a.squares += b.squares + gap * gap * share * (double)a.count;
        a.offset += gap * share;
        a.count += b.count;
        a.sum += b.sum;
        a.absolute_sum += b.absolute_sum;
        a.min_key = min(a.min_key, b.min_key);
        a.max_key = max(a.max_key, b.max_key);
    }
    a.missing = missing;
    return a;
}

/* A value is `leading` + `rest`. Only a 64-bit integer has a rest: the bits that a double drops. */
#define HAS_REST (FIRST_TYPE == I64 || FIRST_TYPE == U64)
#define REST_BITS 0x7fful

INLINE doubles leading_parts(const partial *part, samples values) {
    values.wide &= HAS_REST ? ~REST_BITS : ~0ul;
    return doubles_of(values, FIRST_TYPE) * (FIRST_TYPE == F64 ? part->scale : 1);
}

INLINE doubles rests_of(samples values) {
    return HAS_REST ? CONVERT(double, CONVERT(int, values.wide &REST_BITS)) : (doubles)0;
}

INLINE void add_values(partial *part, samples values, ints skipped) {
    longs skip = CONVERT(long, skipped);
    VECTOR(KEY) skip_keys = AS(KEY, CONVERT(MASK, skipped));
    VECTOR(KEY) keys = keys_of(values, FIRST_TYPE).MEMBER;
    VECTOR(KEY) low_keys = keys | skip_keys;
    VECTOR(KEY) high_keys = keys & ~skip_keys;
    doubles numbers = doubles_of(values, FIRST_TYPE);
    doubles distances = leading_parts(part, values) - part->pivot;
    if (HAS_REST)
        distances += rests_of(values) - part->pivot_rest;
    distances = skip ? (doubles)0 : distances;
    doubles squares = distances * distances;
    numbers = skip ? (doubles)0 : numbers;
    doubles sizes = size64(numbers);
    COMBINE(KEY, part->lowest, LOWER, low_keys);
    COMBINE(KEY, part->highest, HIGHER, high_keys);
    COMBINE(double, part->sum, PLUS, numbers);
    COMBINE(double, part->absolute_sum, PLUS, sizes);
    COMBINE(double, part->distances, PLUS, distances);
    COMBINE(double, part->squares, PLUS, squares);
    part->count += WIDTH + sum_lanes(skipped);
}

INLINE void take_values(partial *part, samples values, ints is_past_end) {
    ints missing = is_nan(values, FIRST_TYPE) & ~is_past_end;
    ints skipped = missing | is_past_end;
    if (__builtin_expect(part->count && !ANY(skipped), 1)) {
        add_values(part, values, 0);
        return;
    }
    doubles leading = leading_parts(part, values);
    doubles rests = rests_of(values);
    FOR_LANES (lane)
        if (part->count == 0 && !LANE(int, skipped, lane)) {
            part->pivot = LANE(double, leading, lane);
            part->pivot_rest = LANE(double, rests, lane);
        }
    part->missing -= sum_lanes(missing);
    add_values(part, values, skipped);
}

INLINE moments moments_of_partial(partial *part) {
    moments found = {part->count, part->missing, ULONG_MAX, 0, 0, 0, part->pivot, 0, 0};
    double distances = 0;
    UNROLLED
    for (int lane = 0; lane < SUMS; lane++) {
        found.min_key = min(found.min_key, (ulong)LANE(KEY, part->lowest, lane));
        found.max_key = max(found.max_key, (ulong)LANE(KEY, part->highest, lane));
        found.sum += LANE(double, part->sum, lane);
        found.absolute_sum += LANE(double, part->absolute_sum, lane);
        found.squares += LANE(double, part->squares, lane);
        distances += LANE(double, part->distances, lane);
    }
    found.offset = distances / (double)max(part->count, 1u);
    found.squares -= distances * found.offset;
    found.offset += part->pivot_rest;
    return found;
}

INLINE moments reduce_piece(column line, uint length, double scale) {
    partial part = {0, 0, 0, 0, ~(KEY)0, 0, scale, 0, 0, 0, 0};
    uint mine = ITEM % TEAM * WIDTH;
    uint first = 0;
    for (; first + STEP <= length; first += STEP) {
        samples loaded[UNROLL];
        UNROLLED
        for (int u = 0; u < UNROLL; u++)
            loaded[u] = load_samples(line, FIRST_TYPE, FIRST_LAYOUT,
                                     first + u * TEAM * WIDTH + mine, 0, true);
        UNROLLED
        for (int u = 0; u < UNROLL; u++)
            take_values(&part, loaded[u], 0);
    }
    for (first += mine; first < length; first += TEAM * WIDTH)
        take_values(&part, load_samples(line, FIRST_TYPE, FIRST_LAYOUT, first, length - 1, false),
                    first + lane_numbers() >= length);
    return moments_of_partial(&part);
}

INLINE long offset_in(const kernel_loops *loops, ulong index) {
    long offset = 0;
    UNROLLED
    for (int d = 0; d < KERNEL_LOOPS; d++) {
        if (d + 1 == loops->depth) {
            offset += (long)index * loops->strides[d];
        } else if (d < loops->depth) {
            offset += (long)(index % loops->lengths[d]) * loops->strides[d];
            index /= loops->lengths[d];
        }
    }
    return offset;
}

INLINE moments merge_team(moments mine, local moments *team) {
    team[ITEM % TEAM] = mine;
    for (uint step = TEAM / 2; step > 0; step /= 2) {
        SYNC();
        if (ITEM < step)
            team[ITEM] = mine = merge_moments(mine, team[ITEM + step]);
    }
    return mine;
}

/* Result i is part i / outputs of output i % outputs. */
KERNEL(GROUP)
reduce_array(global const uchar *base, long offset, kernel_loops kept, kernel_loops lines,
             ulong length, long stride, uint piece_length, ulong piece_count, uint outputs,
             uint parts, double scale, global moments *results) {
    uint task = get_global_id(0) / TEAM;
    bool has_task = task < outputs * parts;
    ulong pieces_in_line = (length - 1) / piece_length + 1;
    offset += offset_in(&kept, task % outputs);
    moments total = {0, 0, 0, 0, 0, 0, 0, 0, 0};
    for (ulong piece = task / outputs; has_task && piece < piece_count; piece += parts) {
        ulong line = lines.depth ? piece / pieces_in_line : 0;
        ulong first = (piece - line * pieces_in_line) * piece_length;
        column values = {base, offset + offset_in(&lines, line) + (long)first * stride, stride};
        total = merge_moments(
            total, reduce_piece(values, (uint)min((ulong)piece_length, length - first), scale));
    }
#if TEAM > 1
    /* PoCL aborts on a local variable that is never used. */
    local moments team[TEAM];
    total = merge_team(total, team);
#endif
    if (has_task && ITEM % TEAM == 0)
        results[task] = total;
}
