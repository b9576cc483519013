#include "api/batch.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/util.h"

column make_column(memory_kind memory, const void *base, uint64_t offset, clhist_type type,
                   int64_t stride) {
    if (!type)
        return (column){0};
    return (column){.base = base,
                    .offset = (int64_t)offset,
                    .type = type,
                    .memory = memory,
                    .stride = stride ? stride : (int64_t)clhist_type_size(type)};
}

column column_of_host(const clhist_column *given) {
    return given ? make_column(MEMORY_HOST, given->data, 0, given->type, given->stride)
                 : (column){0};
}

static clhist_status check_column(const column *source, bool is_flag, uint64_t count) {
    REQUIRE(clhist_type_size(source->type), "has %d for a type, which is none", (int)source->type);
    REQUIRE(!is_flag || clhist_type_size(source->type) == 1, "must be i8 or u8, or bool, not %s",
            clhist_type_name(source->type));
    REQUIRE(source->base || count == 0, "has NULL for its data");
    double reach = (double)magnitude(source->offset) +
                   (double)count * (double)MAX(magnitude(source->stride), 1);
    REQUIRE(reach < 0x1p62, "reaches past any memory");
    return CLHIST_OK;
}

clhist_status check_columns(const rows *batch) {
    for (int c = 0; c < MAX_COLUMNS; c++) {
        const column *source = &batch->columns[c];
        if (column_has_memory(source) &&
            check_column(source, c >= COLUMN_MASK, batch->count) != CLHIST_OK)
            return blame_column(c);
    }
    return CLHIST_OK;
}

clhist_status check_coordinate(const grid_axis *axis, uint32_t index, const column *source,
                               const clhist_encoding *encoding) {
    bool has_labels = encoding && encoding->dictionary.type;
    REQUIRE(source->type || has_labels, "coordinate %u has no type", index);
    REQUIRE(axis_is_coded(axis) || !(has_labels || (encoding && encoding->tick)),
            "axis %u has bins of numbers, but it was given %s", index,
            has_labels ? "labels" : "times");
    return CLHIST_OK;
}

static clhist_status check_across(const schema *shape, const rows *batch) {
    clhist_across across = batch->across;
    TRY(schema_check_axis(shape, across.axis));
    REQUIRE(shape->rank > 1, "weights go across one axis of two or more");
    REQUIRE(batch->columns[COLUMN_WEIGHT].type, "there are no weights to go across an axis");
    REQUIRE(!batch->columns[across.axis].type,
            "the weights go across axis %u, so it takes no coordinate", across.axis);
    REQUIRE(across.count == shape->axes[across.axis].bins,
            "each row has %" PRIu64 " weights, but axis %u has %" PRIu64 " bins", across.count,
            across.axis, shape->axes[across.axis].bins);
    REQUIRE((double)across.count * (double)magnitude(across.stride) < 0x1p61,
            "the weights reach past any memory");
    return CLHIST_OK;
}

clhist_status check_encoded_batch(const schema *shape, const rows *batch,
                                  const clhist_encoding *encodings) {
    if (batch->across.count)
        TRY(check_across(shape, batch));
    for (uint32_t a = 0; a < shape->rank; a++)
        if (!rows_go_across(batch, a))
            TRY(blame_axis(a, check_coordinate(&shape->axes[a], a, &batch->columns[a],
                                               encodings ? &encodings[a] : NULL)));
    TRY(schema_check_combinable(shape));
    REQUIRE(shape->weighted || !batch->columns[COLUMN_WEIGHT].type,
            "weights were given to a histogram that was not created `weighted`");
    REQUIRE(shape->statistic || !batch->columns[COLUMN_VALUE].type,
            "values were given to a histogram that has no statistic");
    REQUIRE(!shape->statistic || batch->columns[COLUMN_VALUE].type,
            "a histogram with a statistic needs a column of values");
    return check_columns(batch);
}

void set_across(rows *batch, clhist_across across, int64_t given_row_stride) {
    column *weights = &batch->columns[COLUMN_WEIGHT];
    batch->across = across;
    if (!across.count || across.stride)
        return;
    batch->across.stride = (int64_t)clhist_type_size(weights->type);
    if (!given_row_stride)
        weights->stride *= (int64_t)MIN(across.count, CLHIST_MAX_BINS);
}

clhist_status line_of_host_batch(const schema *shape, const clhist_batch *batch,
                                 clhist_encoding *encodings, matrix_lines *line) {
    rows *result = &line->first;
    clhist_batch given;
    READ_BATCH(given, column_of_host);
    result->to_follow = MIN(given.rows_to_follow, INT64_MAX);
    for (uint32_t a = 0; given.encodings && a < shape->rank; a++)
        TRY(SIZED_READ_ITEM(encodings[a], given.encodings, a));
    line->count = 1;
    line->steps[0] = line->steps[1] = 0;
    line->encodings = given.encodings ? encodings : NULL;
    return CLHIST_OK;
}

static clhist_status matrix_strides(const matrix *array, const char *name, int64_t strides[2]) {
    REQUIRE(array->rank == 2 && array->shape, "`%s` must have 2 axes, not %u", name, array->rank);
    REQUIRE(array->shape[0] <= UINT32_MAX && array->shape[1] <= UINT32_MAX,
            "`%s` has an axis of 2^32 or more", name);
    int64_t size = (int64_t)clhist_type_size(array->origin.type);
    double reach = (double)array->shape[0] * (double)array->shape[1];
    for (int a = 0; a < 2; a++) {
        strides[a] = array->strides ? array->strides[a]
                     : a            ? size
                                    : size * (int64_t)array->shape[1];
        reach += (double)magnitude(strides[a]) * (double)array->shape[a];
    }
    REQUIRE(reach < 0x1p60, "`%s` reaches past any memory", name);
    return CLHIST_OK;
}

clhist_status lines_of_matrix(const schema *shape, const matrix *samples, const matrix *weights,
                              uint32_t along, matrix_lines *lines) {
    REQUIRE(shape->rank == 2, "filling along an axis needs a histogram of 2 axes, not %u",
            shape->rank);
    REQUIRE(along <= 1, "`along` is 0 or 1, not %u", along);
    int64_t strides[2][2] = {{0}};
    TRY(matrix_strides(samples, "samples", strides[0]));
    const uint64_t *lengths = samples->shape;
    if (weights->origin.type) {
        TRY(matrix_strides(weights, "weights", strides[1]));
        REQUIRE(weights->shape[0] == lengths[0] && weights->shape[1] == lengths[1],
                "the weights are %" PRIu64 " by %" PRIu64 " but the samples %" PRIu64
                " by %" PRIu64,
                weights->shape[0], weights->shape[1], lengths[0], lengths[1]);
    }
    uint32_t inner = magnitude(strides[0][1]) <= magnitude(strides[0][0]);
    bool is_one_line = true;
    for (int m = 0; m < 2; m++)
        is_one_line &= strides[m][!inner] == strides[m][inner] * (int64_t)lengths[inner];
    /* Each line is a launch, so there should be few. */
    if (!is_one_line && lengths[inner] < lengths[!inner] / 64)
        inner = !inner;

    uint64_t elements = lengths[0] * lengths[1];
    *lines = (matrix_lines){.count = is_one_line ? 1 : lengths[!inner],
                            .steps = {strides[0][!inner], strides[1][!inner]}};
    rows *first = &lines->first;
    first->count = is_one_line ? elements : lengths[inner];
    first->columns[0] = (column){.type = CLHIST_U32,
                                 .memory = samples->origin.memory,
                                 .stride = 1,
                                 .divisor = along == inner ? MAX(lengths[inner], 1) : 1,
                                 .modulus = MAX(lengths[!along], 1)};
    first->columns[1] = samples->origin;
    first->columns[1].stride = strides[0][inner];
    first->columns[COLUMN_WEIGHT] = weights->origin;
    first->columns[COLUMN_WEIGHT].stride = strides[1][inner];
    if (elements == 0)
        lines->count = first->count = 0;
    return check_batch(shape, first);
}

rows matrix_line(const matrix_lines *lines, uint64_t index) {
    rows line = lines->first;
    line.to_follow += (lines->count - 1 - index) * line.count;
    line.columns[0].offset += (int64_t)(index * line.count);
    line.columns[1].offset += (int64_t)index * lines->steps[0];
    line.columns[COLUMN_WEIGHT].offset += (int64_t)index * lines->steps[1];
    return line;
}
