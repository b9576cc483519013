/* Filling from arrays that are broadcast against each other. Long lines of elements are filled
 * where they lie, and short ones in bounded blocks, into which only arrays with seams are packed.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "api/histogram.h"
#include "core/util.h"
#include "system/threads.h"

enum {
    SHORTEST_LINE = 1 << 15,
    PIECE_ROWS = 1 << 12
};

typedef struct dimension {
    uint64_t length;
    int64_t strides[MAX_COLUMNS];
} dimension;

/* Where positions are kept apart, column 0 is an array without memory: its offsets are its values.
 */
typedef struct broadcast {
    rows origin;        /* its count is that of all the elements */
    uint64_t positions; /* 0 if none are kept apart */
    uint32_t rank;
    dimension dimensions[CLHIST_MAX_RANK]; /* the last is the line */
} broadcast;

/* ---- Lining the arrays up ---- */

static clhist_status add_array(broadcast *all, int c, const clhist_array *array) {
    all->origin.columns[c] = (column){.base = array->data, .type = array->type};
    int64_t packed = (int64_t)clhist_type_size(array->type);
    double reach = 0;
    for (uint32_t d = array->rank; d-- > 0;) {
        dimension *along = &all->dimensions[all->rank - array->rank + d];
        uint64_t length = array->shape[d];
        REQUIRE(length == 1 || along->length == 1 || length == along->length,
                "has a dimension of %" PRIu64 " where another array has %" PRIu64, length,
                along->length);
        int64_t stride = array->strides ? array->strides[d] : packed;
        reach += (double)MAX(magnitude(stride), 1) * (double)length;
        REQUIRE(reach < 0x1p60, "reaches past any memory");
        if (length != 1) {
            along->length = length;
            along->strides[c] = stride;
        }
        packed = array->strides ? 0 : packed * (int64_t)length;
    }
    return CLHIST_OK;
}

static clhist_status add_positions(broadcast *all, uint32_t kept) {
    REQUIRE((uint64_t)kept >> all->rank == 0, "`kept` names a dimension past the %u that there are",
            all->rank);
    uint64_t positions = 1;
    for (uint32_t d = all->rank; d-- > 0;)
        if (kept >> d & 1) {
            all->dimensions[d].strides[0] = (int64_t)positions;
            REQUIRE(!__builtin_mul_overflow(positions, all->dimensions[d].length, &positions) &&
                        positions <= UINT32_MAX,
                    "the dimensions that are kept have 2^32 positions or more");
        }
    all->positions = MAX(positions, 1);
    all->origin.columns[0] = (column){.type = CLHIST_U32, .divisor = 1, .modulus = all->positions};
    return CLHIST_OK;
}

static clhist_status line_up(const schema *shape, const clhist_array_batch *batch, broadcast *all) {
    uint32_t skipped = batch->kept != 0;
    REQUIRE(batch->coordinates, "`coordinates` is NULL");
    REQUIRE(shape->rank > skipped, "keeping dimensions apart needs a histogram of 2 axes or more");
    const clhist_array *arrays[MAX_COLUMNS] = {[COLUMN_WEIGHT] = &batch->weights,
                                               [COLUMN_VALUE] = &batch->values,
                                               [COLUMN_MASK] = &batch->mask,
                                               [COLUMN_ABSENT] = &batch->absent};
    for (uint32_t a = skipped; a < shape->rank; a++)
        arrays[a] = &batch->coordinates[a - skipped];
    for (int c = 0; c < MAX_COLUMNS; c++) {
        arrays[c] = arrays[c] && arrays[c]->type ? arrays[c] : NULL;
        REQUIRE(!arrays[c] ||
                    (arrays[c]->rank <= CLHIST_MAX_RANK && (arrays[c]->shape || !arrays[c]->rank)),
                "an array has no shape, or more than %d dimensions", CLHIST_MAX_RANK);
        all->rank = MAX(all->rank, arrays[c] ? arrays[c]->rank : 0);
    }
    for (uint32_t d = 0; d < CLHIST_MAX_RANK; d++)
        all->dimensions[d].length = 1;
    for (int c = 0; c < MAX_COLUMNS; c++)
        if (arrays[c] && add_array(all, c, arrays[c]) != CLHIST_OK)
            return blame_column(c);
    if (batch->kept)
        TRY(add_positions(all, batch->kept));
    double elements = 1;
    all->origin.count = 1;
    for (uint32_t d = 0; d < all->rank; d++) {
        elements *= (double)all->dimensions[d].length;
        all->origin.count *= all->dimensions[d].length;
    }
    REQUIRE(elements < 0x1p60, "the arrays have 2^60 elements or more");
    return check_batch(shape, &all->origin);
}

/* A dimension that repeats the first coordinate goes outermost. */
static uint64_t spacing_of(const broadcast *all, const dimension *along) {
    return magnitude(along->strides[all->positions != 0]) - 1;
}

static bool continues(const dimension *outer, const dimension *inner) {
    for (int c = 0; c < MAX_COLUMNS; c++)
        if (outer->strides[c] != inner->strides[c] * (int64_t)inner->length)
            return false;
    return true;
}

/* Puts the dimensions in the order of memory, and joins those that all arrays run through evenly.
 */
static void simplify(broadcast *all) {
    dimension *sorted = all->dimensions;
    for (uint32_t d = 1; d < all->rank; d++)
        for (uint32_t i = d; i && spacing_of(all, &sorted[i - 1]) < spacing_of(all, &sorted[i]);
             i--)
            SWAP(sorted[i - 1], sorted[i]);
    uint32_t rank = 0;
    for (uint32_t d = 0; d < all->rank; d++) {
        dimension next = sorted[d];
        if (next.length == 1)
            continue;
        if (rank && continues(&sorted[rank - 1], &next))
            next.length *= sorted[--rank].length;
        sorted[rank++] = next;
    }
    all->rank = MAX(rank, 1);
}

static const dimension *line_of(const broadcast *all) {
    return &all->dimensions[all->rank - 1];
}

static int64_t offset_of_line(const broadcast *all, int c, uint64_t line) {
    int64_t offset = 0;
    for (uint32_t d = all->rank - 1; d-- > 0; line /= all->dimensions[d].length)
        offset += (int64_t)(line % all->dimensions[d].length) * all->dimensions[d].strides[c];
    return offset;
}

/* Whether a column fails to run on evenly from each line to the next. */
static bool has_seams(const broadcast *all, int c) {
    bool is_even = column_has_memory(&all->origin.columns[c]);
    for (const dimension *outer = all->dimensions; outer < line_of(all); outer++)
        is_even &= outer->strides[c] == outer[1].strides[c] * (int64_t)outer[1].length;
    return all->origin.columns[c].type && !is_even;
}

/* ---- Filling ---- */

static clhist_status fill_part(clhist_histogram *histogram, const broadcast *all, uint64_t done,
                               const rows *part) {
    matrix_lines lines = {*part, 1};
    lines.first.to_follow = all->origin.count - done - part->count;
    clhist_status status = fill_lines(histogram, &lines);
    histogram->shards.has_failed |= status != CLHIST_OK && done > 0;
    return status;
}

static clhist_status fill_in_place(clhist_histogram *histogram, const broadcast *all) {
    const dimension *along = line_of(all);
    for (uint64_t done = 0; done < all->origin.count; done += along->length) {
        rows line = all->origin;
        line.count = along->length;
        for (int c = 0; c < MAX_COLUMNS; c++) {
            line.columns[c].offset = offset_of_line(all, c, done / along->length);
            line.columns[c].stride = along->strides[c];
        }
        if (all->positions && along->strides[0] == 0)
            line.columns[0] =
                constant_column((uint64_t)line.columns[0].offset, all->positions, line.count);
        TRY(fill_part(histogram, all, done, &line));
    }
    return CLHIST_OK;
}

typedef struct packing {
    const broadcast *all;
    rows block;
    uint64_t first; /* the element that the block begins with */
} packing;

#define COPY_AS(bytes)                                                                             \
    case bytes:                                                                                    \
        for (uint64_t r = 0; r < count; r++)                                                       \
            memcpy(to + r * (bytes), from + (int64_t)r * stride, bytes);                           \
        return

static void copy_run(char *to, const char *from, int64_t stride, int64_t size, uint64_t count) {
    if (stride == size) {
        memcpy(to, from, count * (uint64_t)size);
        return;
    }
    if (stride == 0) {
        memcpy(to, from, (size_t)size);
        for (uint64_t done = 1; done < count; done *= 2)
            memcpy(to + done * (uint64_t)size, to, MIN(done, count - done) * (uint64_t)size);
        return;
    }
    switch (size) {
        COPY_AS(1);
        COPY_AS(2);
        COPY_AS(4);
        COPY_AS(8);
    }
}

static void pack_column(const packing *job, int c, uint64_t row, uint64_t end) {
    const dimension *along = line_of(job->all);
    const column *source = &job->all->origin.columns[c];
    const column *packed = &job->block.columns[c];
    int64_t stride = along->strides[c];
    uint64_t line = (job->first + row) / along->length;
    for (uint64_t place = (job->first + row) % along->length; row < end; place = 0, line++) {
        uint64_t count = MIN(along->length - place, end - row);
        int64_t offset = offset_of_line(job->all, c, line) + (int64_t)place * stride;
        char *to = (char *)column_address(packed, row);
        if (column_is_counter(source) && stride == 0)
            copy_run(to, (const char *)&(uint32_t){(uint32_t)offset}, 0, sizeof(uint32_t), count);
        else if (column_is_counter(source))
            for (uint64_t r = 0; r < count; r++)
                ((uint32_t *)to)[r] = (uint32_t)(offset + (int64_t)r * stride);
        else
            copy_run(to, (const char *)source->base + offset, stride, packed->stride, count);
        row += count;
    }
}

static void pack_piece(void *state, uint64_t piece) {
    const packing *job = state;
    for (int c = 0; c < MAX_COLUMNS; c++)
        if (job->block.columns[c].type)
            pack_column(job, c, piece * PIECE_ROWS,
                        MIN((piece + 1) * PIECE_ROWS, job->block.count));
}

static rows with_even_columns(const packing *job) {
    rows whole = job->block;
    for (int c = 0; c < MAX_COLUMNS; c++) {
        column *each = &whole.columns[c];
        if (each->type)
            continue;
        *each = job->all->origin.columns[c];
        each->stride = line_of(job->all)->strides[c];
        each->offset = (int64_t)job->first * each->stride;
    }
    return whole;
}

static clhist_status fill_packed(clhist_histogram *histogram, const broadcast *all) {
    block_plan blocks = plan_blocks(histogram, all->origin.count);
    packing job = {all};
    uint64_t bytes = 0;
    for (int c = 0; c < MAX_COLUMNS; c++) {
        if (!has_seams(all, c))
            continue;
        job.block.columns[c] =
            make_column(MEMORY_HOST, NULL, bytes, all->origin.columns[c].type, 0);
        bytes += round_up(blocks.rows * (uint64_t)job.block.columns[c].stride, 64);
    }
    void *memory = malloc(MAX(bytes, 1));
    if (!memory)
        return OUT_OF_MEMORY("a block of rows");
    rows_move(&job.block, MEMORY_HOST, memory);
    clhist_status status = CLHIST_OK;
    for (; job.first < all->origin.count && status == CLHIST_OK; job.first += blocks.rows) {
        job.block.count = MIN(all->origin.count - job.first, blocks.rows);
        run_in_parallel(blocks.threads, pack_piece, &job, divide_up(job.block.count, PIECE_ROWS));
        rows whole = with_even_columns(&job);
        status = fill_part(histogram, all, job.first, &whole);
    }
    free(memory);
    return status;
}

clhist_status clhist_histogram_fill_arrays(clhist_histogram *histogram,
                                           const clhist_array_batch *batch) {
    TRY(histogram_check(histogram));
    clhist_array_batch given;
    TRY(SIZED_READ(given, batch));
    broadcast all = {0};
    TRY(line_up(&histogram->shape, &given, &all));
    if (all.origin.count == 0)
        return CLHIST_OK;
    simplify(&all);
    const dimension *along = line_of(&all);
    /* A counter can stand still or go up by one. */
    bool can_count = !all.positions || along->strides[0] <= 1;
    bool is_long = along->length >= SHORTEST_LINE || all.rank == 1;
    return can_count && is_long ? fill_in_place(histogram, &all) : fill_packed(histogram, &all);
}
