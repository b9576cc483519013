#include "core/reduction.h"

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
