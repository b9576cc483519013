/* Many weights for each row, on a device. One kernel takes them all, if they are in a GPU's memory
 * and go to dense, plain sums. Otherwise the rows go by once for each weight, into a histogram
 * whose first axis is the number of the weight. */
#include "api/histogram.h"
#include "core/regrid.h"
#include "core/util.h"
#include "schedule/route.h"

/* Where an axis is, once that of the weights has come to the front. */
static uint32_t place_of(uint32_t axis, uint32_t across) {
    return axis == across ? 0 : axis + (axis < across);
}

static clhist_status fill_each_weight(clhist_histogram *apart, const rows *batch) {
    clhist_across across = batch->across;
    rows pass = *batch;
    pass.across.count = 0;
    REQUIRE(across.count, "there are no weights to go across an axis");
    for (uint32_t a = 0; a < apart->shape.rank; a++)
        pass.columns[place_of(a, across.axis)] = batch->columns[a];
    for (uint64_t j = 0; j < across.count; j++) {
        pass.columns[0] = constant_column(j, across.count, batch->count);
        pass.columns[0].memory = batch->columns[COLUMN_WEIGHT].memory;
        TRY(route_fill(&apart->shards, &pass));
        pass.columns[COLUMN_WEIGHT].offset += across.stride;
    }
    TRY(shards_drain(&apart->shards));
    clhist_totals *totals = &apart->shards.home.totals;
    *totals = (clhist_totals){totals->in_range / across.count, totals->outside / across.count,
                              totals->missing / across.count, totals->rejected / across.count};
    return CLHIST_OK;
}

static clhist_status fill_in_passes(clhist_histogram *histogram, const rows *batch) {
    const schema *shape = &histogram->shape;
    uint32_t across = batch->across.axis;
    clhist_axis_options axes[CLHIST_MAX_RANK];
    for (uint32_t a = 0; a < shape->rank; a++)
        axes[place_of(a, across)] = a == across ? axis_of_numbers_below(batch->across.count)
                                                : axis_describe(&shape->axes[a]);
    clhist_histogram *apart;
    TRY(histogram_create_like(histogram, axes, shape->rank, shape->sparse, &apart));
    apart->shards.forced = histogram->shards.forced;
    regrid change;
    regrid_init(&change, &apart->shape, shape);
    for (uint32_t a = 0; a < shape->rank; a++)
        change.moves[place_of(a, across)].target = (int32_t)a;
    clhist_status status = fill_each_weight(apart, batch);
    if (status == CLHIST_OK)
        status = regrid_add(&change, &apart->shards.home, &histogram->shards.home);
    clhist_histogram_destroy(apart);
    return status;
}

static clhist_status fill_in_one_pass(clhist_histogram *histogram, const rows *batch) {
    const column *weights = &batch->columns[COLUMN_WEIGHT];
    rows whole = *batch;
    column *unread = &whole.columns[batch->across.axis];
    *unread = constant_column(0, batch->across.count, batch->count);
    unread->base = weights->base;
    unread->memory = weights->memory;
    return route_fill(&histogram->shards, &whole);
}

clhist_status fill_across_on_devices(clhist_histogram *histogram, const rows *batch) {
    const column *weights = &batch->columns[COLUMN_WEIGHT];
    bool may_take_one_pass = column_is_on_device(weights) && !histogram->shards.forced &&
                             batch->across.stride % (int64_t)clhist_type_size(weights->type) == 0;
    clhist_status status =
        may_take_one_pass ? fill_in_one_pass(histogram, batch) : CLHIST_ERROR_UNSUPPORTED;
    return status == CLHIST_ERROR_UNSUPPORTED ? fill_in_passes(histogram, batch) : status;
}
