#include "io/saved/uhi_means.h"

#ifdef HAVE_JANSSON

#include <math.h>
#include <string.h>

typedef struct mean_cells {
    uint64_t count;
    const double *weights, *squared_weights, *means, *variances;
} mean_cells;

/* The listed cells become a histogram of their own, whose sums then go to their keys. */
static bool import_means(result_loader *loader, const mean_cells *cells) {
    bool weighted = loader->saved.options.weighted;
    clhist_axis axis = {CLHIST_AXIS_INTEGER, .hi = (double)cells->count - 1};
    clhist_histogram_options options = {
        sizeof options, 1, &axis, CLHIST_STATISTIC_MEAN, .weighted = weighted, .variance = true};
    clhist_histogram *flat = NULL;
    clhist_state sums = {.size = sizeof sums};
    bool ok =
        loader_accepted(loader, clhist_histogram_create(NULL, &options, &flat)) &&
        loader_accepted(loader, clhist_histogram_assign_means(
                                    flat, cells->weights, weighted ? cells->squared_weights : NULL,
                                    cells->means, cells->variances, cells->count)) &&
        loader_accepted(loader, clhist_histogram_export(flat, &sums));
    memcpy(loader->state.accumulators, sums.accumulators, sizeof sums.accumulators);
    ok = ok && loader_import(loader);
    clhist_histogram_destroy(flat);
    return ok;
}

static bool read_reals(const uhi_storage *storage, const char *key, const double **reals) {
    const void *data = NULL;
    bool ok = storage_read(storage, key, CLHIST_F64, &data);
    *reals = data;
    return ok;
}

bool uhi_read_means(const uhi_storage *storage, bool weighted) {
    result_loader *loader = storage->loader;
    mean_cells cells = {storage->listed};
    if (!read_reals(storage, weighted ? "sum_of_weights" : "counts", &cells.weights) ||
        !read_reals(storage, weighted ? "sum_of_weights_squared" : "counts",
                    &cells.squared_weights) ||
        !read_reals(storage, "values", &cells.means) ||
        !read_reals(storage, "variances", &cells.variances))
        return false;
    /* The counts of a `mean` need not be whole. */
    for (uint64_t cell = 0; !weighted && cell < cells.count; cell++) {
        double count = cells.weights[cell];
        weighted = !(count >= 0 && count < 0x1p63 && count == floor(count));
    }
    loader->saved.options.statistic = CLHIST_STATISTIC_MEAN;
    loader->saved.options.variance = true;
    loader->saved.options.weighted = weighted;
    return loader_create(loader) &&
           (cells.count ? import_means(loader, &cells) : loader_import(loader));
}

#endif
