/* Setting a box of cells. All that can fail comes before the first is changed. */
#include <inttypes.h>

#include "api/histogram.h"
#include "core/util.h"

typedef struct assignment {
    const schema *shape;
    uint64_t corner[CLHIST_MAX_RANK], lengths[CLHIST_MAX_RANK]; /* in cells of the grid */
    uint64_t cells;
    column sources[2]; /* the values and variances; with a stride of 0 for one value */
    const double *weights, *squared_weights, *means, *variances; /* or these, for means */
} assignment;

static clhist_status find_box(assignment *job, const int64_t *first, const int64_t *end) {
    REQUIRE_POINTER(first);
    REQUIRE_POINTER(end);
    job->cells = 1;
    for (uint32_t a = 0; a < job->shape->rank; a++) {
        const grid_axis *axis = &job->shape->axes[a];
        int64_t flow = axis->flow;
        if (first[a] < -flow || first[a] > end[a] || end[a] > (int64_t)axis->bins + flow)
            return blame_axis(a, FAIL(CLHIST_ERROR_ARGUMENT,
                                      "axis %u has %" PRIu64 " bins and %s flow cells, so none "
                                      "from %" PRId64 " to before %" PRId64,
                                      a, axis->bins, flow ? "two" : "no", first[a], end[a]));
        job->corner[a] = (uint64_t)(first[a] + flow);
        job->lengths[a] = (uint64_t)(end[a] - first[a]);
        job->cells *= job->lengths[a];
    }
    return CLHIST_OK;
}

static uint64_t key_in_box(const assignment *job, uint64_t index) {
    uint64_t key = 0;
    for (uint32_t a = job->shape->rank; a-- > 0; index /= job->lengths[a])
        key += (job->corner[a] + index % job->lengths[a]) * schema_axis_step(job->shape, a);
    return key;
}

static bool is_in_box(const assignment *job, uint64_t key) {
    for (uint32_t a = job->shape->rank; a-- > 0; key /= axis_extent(&job->shape->axes[a]))
        if (key % axis_extent(&job->shape->axes[a]) - job->corner[a] >= job->lengths[a])
            return false;
    return true;
}

/* Adds a product of `weight` and `power` copies of `value` to an exact sum. */
static clhist_status add_product(store *box, uint32_t which, double weight, double value,
                                 int power) {
    accumulator *sums = &box->accumulators[which];
    term addend = term_of_product(weight, (scalar){.f64 = value}, CLHIST_F64, power);
    TRY(accumulator_cover(sums, box->capacity, window_with_headroom(addend.span)));
    exact_add_term(accumulator_words(sums, box->count), sums->span, &addend);
    return CLHIST_OK;
}

/* This and the next two set the cell that the box is about to gain. */
static clhist_status set_number(store *box, uint32_t which, scalar value, clhist_type wide) {
    accumulator *cells = &box->accumulators[which];
    double number = scalar_to_double(value, wide);
    if (cells->exact)
        return add_product(box, which, number, 0, 0);
    if (cells->kind == ACCUMULATOR_COUNT)
        REQUIRE(scalar_convert(value, wide, CLHIST_U64, (scalar *)cells->data + box->count),
                "%.17g is not a count; a histogram that is scaled by 1 holds any sums", number);
    else
        ((double *)cells->data)[box->count] = number;
    return CLHIST_OK;
}

static clhist_status set_sums(const assignment *job, store *box) {
    for (uint32_t p = 0; p < box->accumulator_count; p++) {
        scalar value;
        column_load(&job->sources[p], box->count, 1, &value);
        TRY(set_number(box, p, value, type_widened(job->sources[p].type)));
    }
    return CLHIST_OK;
}

static clhist_status set_mean(const assignment *job, store *box) {
    double weight = job->weights[box->count];
    double squares = job->squared_weights ? job->squared_weights[box->count] : weight;
    TRY(set_number(box, 0, (scalar){.f64 = weight}, CLHIST_F64));
    if (job->squared_weights)
        TRY(add_product(box, 3, squares, 0, 0));
    if (weight == 0)
        return CLHIST_OK;
    TRY(add_product(box, 1, weight, job->means[box->count], 1));
    TRY(add_product(box, 2, weight, job->means[box->count], 2));
    return weight * weight > squares
               ? add_product(box, 2, weight - squares / weight, job->variances[box->count], 1)
               : CLHIST_OK;
}

/* `box` is sparse, and gets every cell of the box. */
static clhist_status make_cells(const assignment *job, store *box) {
    TRY(check_cells_fit(job->cells, 2 * sizeof(uint64_t), false));
    TRY(store_make_space(box, job->cells));
    for (; box->count < job->cells; box->count++) {
        uint64_t key = box->keys[box->count] = key_in_box(job, box->count);
        TRY(job->means ? set_mean(job, box) : set_sums(job, box));
        REQUIRE(schema_cell_is_used(job->shape, key) ||
                    accumulator_cell_is_empty(box->accumulators, box->count),
                "no label is below the others, so the underflow of a category axis must stay 0");
    }
    return CLHIST_OK;
}

static clhist_status replace_dense_cells(store *home, const store *box) {
    for (uint32_t p = 0; p < home->accumulator_count; p++)
        TRY(accumulator_cover(&home->accumulators[p], home->capacity, box->accumulators[p].span));
    for (uint32_t p = 0; p < home->accumulator_count; p++)
        for (uint64_t i = 0; i < box->count; i++) {
            accumulator_clear(&home->accumulators[p], box->keys[i], 1);
            accumulator_add_cell(&home->accumulators[p], box->keys[i], &box->accumulators[p], i);
        }
    return CLHIST_OK;
}

static uint64_t key_outside_box(const void *state, uint64_t key) {
    return is_in_box(state, key) ? NO_KEY : key;
}

static uint64_t key_of_filled_cell(const void *state, uint64_t index) {
    const store *box = state;
    return box->keys[index];
}

static clhist_status replace_sparse_cells(const assignment *job, store *home, const store *box) {
    /* Cells of a dense store are left out if they are empty, as those set to 0 should be. */
    store dense_box = *box;
    dense_box.sparse = false;
    store cells;
    store_init(&cells, job->shape);
    clhist_status status = store_add(&cells, job->shape, home, &(key_map){key_outside_box, job});
    if (status == CLHIST_OK)
        status = store_add(&cells, job->shape, &dense_box, &(key_map){key_of_filled_cell, box});
    if (status == CLHIST_OK)
        SWAP(*home, cells);
    store_free(&cells);
    return status;
}

static clhist_status read_sources(assignment *job, const clhist_column *values,
                                  const clhist_column *variances, uint64_t count) {
    const schema *shape = job->shape;
    REQUIRE(count == job->cells || count == 1,
            "%" PRIu64 " values were given for %" PRIu64 " cells", count, job->cells);
    rows given = {.count = count};
    job->sources[0] = given.columns[COLUMN_VALUE] = column_of_host(values);
    job->sources[1] = given.columns[COLUMN_WEIGHT] = column_of_host(variances);
    REQUIRE(job->sources[0].type, "`values` is NULL or has no type");
    bool has_variances = shape->weighted && shape->variance;
    REQUIRE(!job->sources[1].type == !has_variances,
            has_variances ? "the histogram keeps variances, so they must be assigned too"
                          : "the histogram keeps no variances apart from its values");
    if (count == 1)
        job->sources[0].stride = job->sources[1].stride = 0;
    return check_columns(&given);
}

static clhist_status carry_out(clhist_histogram *histogram, const assignment *job) {
    store *home = &histogram->shards.home;
    store box;
    store_init(&box, job->shape);
    box.sparse = true;
    derivation derived = histogram->derived;
    clhist_status status = make_cells(job, &box);
    if (status == CLHIST_OK)
        status = derivation_add_cells(&derived, &box);
    if (status == CLHIST_OK)
        status =
            home->sparse ? replace_sparse_cells(job, home, &box) : replace_dense_cells(home, &box);
    if (status == CLHIST_OK)
        histogram->derived = derived;
    store_free(&box);
    return status;
}

clhist_status clhist_histogram_assign(clhist_histogram *histogram, const int64_t *first,
                                      const int64_t *end, const clhist_column *values,
                                      const clhist_column *variances, uint64_t count) {
    TRY(histogram_gather(histogram));
    assignment job = {&histogram->shape};
    REQUIRE(!job.shape->statistic, "the cells of a statistic cannot be assigned");
    REQUIRE(!schema_is_distinct(job.shape), "distinct values have no bins to assign");
    TRY(find_box(&job, first, end));
    TRY(read_sources(&job, values, variances, count));
    return carry_out(histogram, &job);
}

clhist_status clhist_histogram_assign_means(clhist_histogram *histogram, const double *weights,
                                            const double *squared_weights, const double *means,
                                            const double *variances, uint64_t count) {
    TRY(histogram_gather(histogram));
    const schema *shape = &histogram->shape;
    REQUIRE(shape->statistic && shape->variance, "the histogram is not of means with `variance`");
    REQUIRE(!schema_is_distinct(shape), "distinct values have no bins to assign");
    REQUIRE(count == shape->cells, "%" PRIu64 " means were given for %" PRIu64 " cells", count,
            shape->cells);
    REQUIRE(weights && means && variances, "`weights`, `means` or `variances` is NULL");
    REQUIRE(!squared_weights == !shape->weighted,
            "`squared_weights` are for a histogram that is weighted, which needs them");
    assignment job = {shape, .cells = count, .weights = weights, squared_weights, means, variances};
    for (uint32_t a = 0; a < shape->rank; a++)
        job.lengths[a] = axis_extent(&shape->axes[a]);
    return carry_out(histogram, &job);
}
