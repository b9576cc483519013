#include "core/reduction.h"

#include <math.h>

#include "core/error.h"
#include "core/util.h"

static void append_loop(loop_nest *loops, uint64_t length, int64_t stride) {
    loops->count *= length;
    if (length == 1)
        return;
    uint32_t last = loops->depth - 1;
    if (loops->lengths[last] == 1 || loops->strides[last] == stride * (int64_t)length)
        length *= loops->lengths[last];
    else
        last = loops->depth++;
    loops->lengths[last] = length;
    loops->strides[last] = stride;
}

static clhist_status settle_strides(clhist_type type, uint32_t rank, const uint64_t *shape,
                                    const int64_t *given, int64_t *strides) {
    double elements = 1;
    double reach = 0;
    for (uint32_t a = rank; a-- > 0;) {
        strides[a] = given ? given[a] : (int64_t)elements * (int64_t)clhist_type_size(type);
        elements *= (double)MAX(shape[a], 1);
        reach += (double)magnitude(strides[a]) * (double)shape[a];
        if (elements >= 0x1p53 || reach >= 0x1p62)
            return FAIL(CLHIST_ERROR_TOO_LARGE, "the array is larger than any memory");
    }
    return CLHIST_OK;
}

clhist_status reduction_create(column origin, uint32_t rank, const uint64_t *shape,
                               const int64_t *strides, uint32_t axes, reduction *job) {
    REQUIRE(clhist_type_size(origin.type), "%d is not a sample type", (int)origin.type);
    REQUIRE(rank <= CLHIST_MAX_RANK, "an array has at most %d axes, not %u", CLHIST_MAX_RANK, rank);
    REQUIRE(rank == 0 || shape, "`shape` is NULL");
    uint32_t existing = (uint32_t)((UINT64_C(1) << rank) - 1);
    REQUIRE(axes == CLHIST_ALL_AXES || axes <= existing, "an array of %u axes has no axis %d", rank,
            bit_length(axes) - 1);
    int64_t steps[CLHIST_MAX_RANK];
    TRY(settle_strides(origin.type, rank, shape, strides, steps));

    loop_nest single = {.depth = 1, .lengths = {1}, .count = 1};
    single.strides[0] = (int64_t)clhist_type_size(origin.type);
    *job = (reduction){.origin = origin, .kept = single, .reduced = single};
    for (uint32_t a = 0; a < rank; a++)
        if (!(axes >> a & 1))
            append_loop(&job->kept, shape[a], steps[a]);
    for (uint32_t left = axes & existing; left;) {
        uint32_t widest = (uint32_t)__builtin_ctz(left);
        for (uint32_t a = widest; a < rank; a++)
            if ((left >> a & 1) && magnitude(steps[a]) > magnitude(steps[widest]))
                widest = a;
        if (steps[widest] < 0)
            job->origin.offset += steps[widest] * ((int64_t)shape[widest] - 1);
        append_loop(&job->reduced, shape[widest], (int64_t)magnitude(steps[widest]));
        left &= ~(UINT32_C(1) << widest);
    }
    return CLHIST_OK;
}

extent reduction_extent(const reduction *job) {
    extent bytes = column_extent(&job->origin, 1);
    const loop_nest *nests[] = {&job->kept, &job->reduced};
    for (size_t n = 0; n < COUNT_OF(nests); n++)
        for (uint32_t d = 0; d < nests[n]->depth; d++) {
            int64_t reach = nests[n]->strides[d] * ((int64_t)nests[n]->lengths[d] - 1);
            *(reach < 0 ? &bytes.begin : &bytes.end) += reach;
        }
    return bytes;
}

int64_t loop_nest_offset(const loop_nest *loops, uint64_t index) {
    int64_t offset = 0;
    for (uint32_t d = loops->depth - 1; d > 0; d--) {
        offset += (int64_t)(index % loops->lengths[d]) * loops->strides[d];
        index /= loops->lengths[d];
    }
    return offset + (int64_t)index * loops->strides[0];
}

/* The pairwise update of Chan, Golub and LeVeque. */
void moments_merge(moments *into, const moments *from) {
    uint64_t missing = into->missing + from->missing;
    if (into->count == 0) {
        *into = *from;
    } else if (from->count) {
        double gap = (from->pivot - into->pivot) + (from->offset - into->offset);
        double share = (double)from->count / (double)(into->count + from->count);
        into->squares += from->squares + gap * gap * share * (double)into->count;
        into->offset += gap * share;
        into->count += from->count;
        into->sum += from->sum;
        into->absolute_sum += from->absolute_sum;
        into->min_key = MIN(into->min_key, from->min_key);
        into->max_key = MAX(into->max_key, from->max_key);
    }
    into->missing = missing;
}

clhist_summary summary_of_moments(const moments *found, clhist_type type) {
    clhist_type wide = type_widened(type);
    clhist_summary summary = {.count = found->count,
                              .missing = found->missing,
                              .type = wide,
                              .min = NAN,
                              .max = NAN,
                              .mean = NAN,
                              .std = NAN};
    if (found->count == 0)
        return summary;
    scalar min = scalar_of_key(found->min_key, wide);
    scalar max = scalar_of_key(found->max_key, wide);
    summary.min = scalar_to_double(min, wide) + 0.0;
    summary.max = scalar_to_double(max, wide) + 0.0;
    if (wide != CLHIST_F64) {
        summary.integer_min = min.u64;
        summary.integer_max = max.u64;
    }
    summary.norm_max = fmax(fabs(summary.min), fabs(summary.max));
    double count = (double)found->count;
    bool is_finite = isfinite(summary.norm_max);
    summary.sum = found->sum;
    summary.mean =
        is_finite && isinf(found->sum) ? found->pivot + found->offset : found->sum / count;
    /* Squares that overflow meet as infinity minus infinity. */
    double variance = isnan(found->squares) ? INFINITY : fmax(found->squares, 0) / count;
    summary.std = is_finite ? sqrt(variance) : NAN;
    summary.norm1 = found->absolute_sum;
    /* The plain sum of squares rounds less, where it neither overflows nor underflows. */
    double squares = fmax(found->squares, 0) + summary.sum * summary.mean;
    summary.norm2 = !is_finite ? INFINITY
                    : isnormal(squares) && isfinite(variance)
                        ? sqrt(squares)
                        : sqrt(count) * hypot(summary.mean, summary.std);
    return summary;
}

static moments moments_of_summary(const clhist_summary *summary, clhist_type wide) {
    scalar min = {.u64 = summary->integer_min};
    scalar max = {.u64 = summary->integer_max};
    if (wide == CLHIST_F64) {
        min.f64 = summary->min;
        max.f64 = summary->max;
    }
    return (moments){.count = summary->count,
                     .missing = summary->missing,
                     .min_key = key_of_scalar(min, wide),
                     .max_key = key_of_scalar(max, wide),
                     .sum = summary->sum,
                     .absolute_sum = summary->norm1,
                     .pivot = summary->mean,
                     .squares = summary->std * summary->std * (double)summary->count};
}

static clhist_type common_type(const clhist_summary *a, const clhist_summary *b) {
    if (a->count == 0 || b->count == 0 || a->type == b->type)
        return a->count ? a->type : b->type ? b->type : CLHIST_F64;
    if (a->type == CLHIST_F64 || b->type == CLHIST_F64)
        return CLHIST_F64;
    if (a->min >= 0 && b->min >= 0)
        return CLHIST_U64;
    return a->max < 0x1p63 && b->max < 0x1p63 ? CLHIST_I64 : CLHIST_F64;
}

void clhist_summary_merge(clhist_summary *into, const clhist_summary *from) {
    clhist_type wide = common_type(into, from);
    moments merged = moments_of_summary(into, wide);
    moments other = moments_of_summary(from, wide);
    moments_merge(&merged, &other);
    *into = summary_of_moments(&merged, wide);
}

/* Two passes over a block that stays in the cache: its mean, then the distances from that. */
enum {
    BLOCK = 512
};

static moments reduce_block(const column *line, uint64_t first, uint64_t count) {
    clhist_type wide = type_widened(line->type);
    moments found = {.min_key = UINT64_MAX};
    double values[BLOCK];
    scalar loaded[BLOCK];
    column_load(line, first, count, loaded);
    for (uint64_t i = 0; i < count; i++) {
        scalar value = loaded[i];
        double number = scalar_to_double(value, wide);
        if (isnan(number))
            continue;
        uint64_t key = key_of_scalar(value, wide);
        found.min_key = MIN(found.min_key, key);
        found.max_key = MAX(found.max_key, key);
        found.sum += number;
        found.absolute_sum += fabs(number);
        values[found.count++] = number;
    }
    found.missing = count - found.count;
    if (found.count == 0)
        return found;
    found.pivot = values[0];
    for (uint64_t i = 0; i < found.count; i++)
        found.offset += values[i] - found.pivot;
    found.offset /= (double)found.count;
    for (uint64_t i = 0; i < found.count; i++) {
        double distance = values[i] - found.pivot - found.offset;
        found.squares += distance * distance;
    }
    return found;
}

void serial_reduce(const reduction *job, clhist_summary *summaries) {
    uint32_t innermost = job->reduced.depth - 1;
    uint64_t length = job->reduced.lengths[innermost];
    for (uint64_t output = 0; output < job->kept.count; output++) {
        moments total = {0};
        for (uint64_t start = 0; start < job->reduced.count; start += length) {
            column line = job->origin;
            line.offset +=
                loop_nest_offset(&job->kept, output) + loop_nest_offset(&job->reduced, start);
            line.stride = job->reduced.strides[innermost];
            for (uint64_t first = 0; first < length; first += BLOCK) {
                moments part = reduce_block(&line, first, MIN(length - first, BLOCK));
                moments_merge(&total, &part);
            }
        }
        summaries[output] = summary_of_moments(&total, job->origin.type);
    }
}
