/* A histogram whose cells hold quantiles. */
#include <inttypes.h>
#include <stdlib.h>

#include "api/histogram.h"

static clhist_status import_quantiles(clhist_histogram *maxima, const clhist_quantile *quantiles,
                                      uint64_t count, clhist_histogram *result) {
    clhist_state state = {sizeof state};
    TRY(clhist_histogram_export(maxima, &state));
    REQUIRE(count == state.cells && (quantiles || count == 0),
            "there are %" PRIu64 " quantiles for %" PRIu64 " cells", count, state.cells);
    double *values = calloc(count + 1, sizeof *values);
    if (!values)
        return OUT_OF_MEMORY("the quantiles");
    for (uint64_t i = 0; i < count; i++)
        values[i] = quantiles[i].value;
    state.accumulators[0].data = values;
    clhist_status status = clhist_histogram_import(result, &state);
    free(values);
    return status;
}

clhist_status clhist_histogram_of_quantiles(clhist_histogram *maxima, clhist_statistic statistic,
                                            double percentile, const clhist_quantile *quantiles,
                                            uint64_t count, clhist_histogram **result) {
    REQUIRE_POINTER(result);
    *result = NULL;
    TRY(histogram_settle_axes(maxima));
    REQUIRE(maxima->shape.statistic == CLHIST_STATISTIC_MAX && !maxima->shape.weighted,
            "the histogram is not one of maxima, without weights");
    REQUIRE(statistic > CLHIST_STATISTIC_MAX, "the statistic is not a median or a percentile");
    clhist_axis_options axes[CLHIST_MAX_RANK];
    clhist_histogram_options options = schema_options(&maxima->shape);
    for (uint32_t a = 0; a < options.rank; a++)
        axes[a] = axis_describe(&maxima->shape.axes[a]);
    options.axis_options = axes;
    options.statistic = statistic;
    options.percentile = percentile;
    TRY(clhist_histogram_create(maxima->shards.context, &options, result));
    return histogram_keep_if_ok(result, import_quantiles(maxima, quantiles, count, *result));
}
