#include "api/histogram.h"

#include <stdlib.h>

#include "api/plain.h"
#include "backend/device/strategies/table.h"
#include "core/sized.h"
#include "core/util.h"

static clhist_status find_method(clhist_context *context, const char *name,
                                 const strategy **method) {
    *method = NULL;
    if (!name || strcmp(name, "auto") == 0)
        return CLHIST_OK;
    TRY(strategy_named(name, method));
    if (!context_is_on_devices(context))
        return FAIL(CLHIST_ERROR_UNSUPPORTED,
                    "the %s method is a kernel strategy, so it needs an OpenCL device", name);
    return CLHIST_OK;
}

clhist_status clhist_histogram_create(clhist_context *context,
                                      const clhist_histogram_options *options,
                                      clhist_histogram **histogram) {
    REQUIRE_POINTER(histogram);
    *histogram = NULL;
    clhist_histogram_options settings;
    TRY(SIZED_READ(settings, options));
    const strategy *method;
    TRY(find_method(context, settings.method, &method));
    clhist_histogram *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY("a histogram");
    clhist_status status = schema_create(&settings, &made->shape);
    if (status != CLHIST_OK) {
        free(made);
        return status;
    }
    shards_init(&made->shards, context, &made->shape, method);
    *histogram = made;
    return CLHIST_OK;
}

clhist_status clhist_histogram_estimate_size(const clhist_histogram_options *options,
                                             uint64_t row_count, double *cells, double *bytes) {
    REQUIRE_POINTER(cells);
    REQUIRE_POINTER(bytes);
    clhist_histogram_options settings;
    TRY(SIZED_READ(settings, options));
    return schema_estimate(&settings, row_count, cells, bytes);
}

clhist_status histogram_create_like(const clhist_histogram *model, const clhist_axis_options *axes,
                                    uint32_t rank, bool sparse, clhist_histogram **result) {
    clhist_axis_options described[CLHIST_MAX_RANK];
    clhist_histogram_options options = schema_options(&model->shape);
    options.sparse = sparse;
    options.rank = axes ? rank : model->shape.rank;
    options.axis_options = axes ? axes : described;
    for (uint32_t a = 0; !axes && a < options.rank; a++)
        described[a] = axis_describe(&model->shape.axes[a]);
    return clhist_histogram_create(model->shards.context, &options, result);
}

clhist_status histogram_keep_if_ok(clhist_histogram **result, clhist_status status) {
    if (status != CLHIST_OK) {
        clhist_histogram_destroy(*result);
        *result = NULL;
    }
    return status;
}

void clhist_histogram_destroy(clhist_histogram *histogram) {
    if (!histogram)
        return;
    clhist_histogram_destroy(histogram->plain);
    shards_free(&histogram->shards);
    schema_free(&histogram->shape);
    free(histogram->exported_keys);
    free(histogram);
}

/* Settling labels and listing edges change nothing that a caller can see, so to it the histogram is
 * constant. */
static clhist_status describe_axis(const clhist_histogram *histogram, uint32_t index,
                                   bool lists_edges, clhist_axis_options *described) {
    clhist_histogram *changing = (clhist_histogram *)histogram;
    if (has_waiting_labels(histogram))
        TRY(histogram_settle_axes(changing));
    bool is_rounded = histogram->shape.axes[index].even.rounds_sum;
    if (lists_edges || is_rounded)
        TRY(axis_list_edges(&changing->shape.axes[index]));
    *described = axis_describe(&histogram->shape.axes[index]);
    /* So that what reads or saves a description need not know these kinds. */
    if (is_rounded)
        described->axis =
            (clhist_axis){CLHIST_AXIS_EDGES, described->axis.bins, described->axis.edges[0],
                          described->axis.edges[described->axis.bins], described->axis.edges};
    changing->described_axes[index] = described->axis;
    return CLHIST_OK;
}

static clhist_histogram_options options_of(const clhist_histogram *histogram) {
    clhist_histogram_options settings = schema_options(&histogram->shape);
    settings.method = histogram->shards.forced ? histogram->shards.forced->name : NULL;
    return settings;
}

clhist_status clhist_histogram_describe(const clhist_histogram *histogram,
                                        clhist_histogram_options *options) {
    REQUIRE_POINTER(histogram);
    for (uint32_t a = 0; a < histogram->shape.rank; a++)
        TRY(describe_axis(histogram, a, true, &(clhist_axis_options){0}));
    clhist_histogram_options settings = options_of(histogram);
    settings.axes = histogram->described_axes;
    return SIZED_WRITE(options, settings);
}

clhist_status clhist_histogram_describe_axis(const clhist_histogram *histogram, uint32_t index,
                                             clhist_axis_options *axis) {
    REQUIRE_POINTER(histogram);
    TRY(schema_check_axis(&histogram->shape, index));
    clhist_axis_options described;
    TRY(describe_axis(histogram, index, true, &described));
    return SIZED_WRITE(axis, described);
}

clhist_status clhist_histogram_outline(const clhist_histogram *histogram,
                                       clhist_histogram_options *options, clhist_axis_options *axes,
                                       uint32_t capacity) {
    REQUIRE_POINTER(histogram);
    REQUIRE(capacity >= histogram->shape.rank, "there is room for %u axes, but %u are needed",
            capacity, histogram->shape.rank);
    for (uint32_t a = 0; a < histogram->shape.rank; a++) {
        clhist_axis_options described;
        TRY(describe_axis(histogram, a, false, &described));
        TRY(SIZED_WRITE_ITEM(axes, a, described));
    }
    clhist_histogram_options settings = options_of(histogram);
    settings.axis_options = axes;
    return SIZED_WRITE(options, settings);
}

clhist_status histogram_check(const clhist_histogram *histogram) {
    REQUIRE_POINTER(histogram);
    if (histogram->shards.has_failed || (histogram->plain && histogram->plain->shards.has_failed))
        return FAIL(CLHIST_ERROR_STATE,
                    "an earlier fill or read failed part way, so the histogram must be reset");
    return CLHIST_OK;
}

clhist_status histogram_settle_axes(clhist_histogram *histogram) {
    TRY(histogram_check(histogram));
    return has_waiting_labels(histogram) ? plain_take_over(histogram) : CLHIST_OK;
}

clhist_status histogram_gather(clhist_histogram *histogram) {
    TRY(histogram_check(histogram));
    TRY(plain_take_over(histogram));
    TRY(shards_drain(&histogram->shards));
    TRY(store_allocate(&histogram->shards.home, &histogram->shape));
    return store_settle(&histogram->shards.home);
}

static shard_set *filled_shards(clhist_histogram *histogram) {
    return histogram->plain ? &histogram->plain->shards : &histogram->shards;
}

clhist_status clhist_histogram_wait(clhist_histogram *histogram) {
    TRY(histogram_check(histogram));
    return shards_wait(filled_shards(histogram));
}

clhist_status clhist_histogram_reset(clhist_histogram *histogram) {
    REQUIRE_POINTER(histogram);
    shards_reset(&histogram->shards);
    if (histogram->plain)
        shards_reset(&histogram->plain->shards);
    histogram->filled_type = 0;
    histogram->derived = (derivation){0};
    return CLHIST_OK;
}

clhist_status clhist_histogram_profile(clhist_histogram *histogram, clhist_profile *profile) {
    REQUIRE_POINTER(histogram);
    clhist_profile found = {0};
    shards_describe(filled_shards(histogram), &found);
    return SIZED_WRITE(profile, found);
}
