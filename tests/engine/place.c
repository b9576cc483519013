#include "engine/place.h"

#include <stdio.h>

#include "engine/host_context.h"

place first_place(clhist_context *device) {
    return (place){.name = "serial", .device = device};
}

void next_place(place *at) {
    uint32_t turn = at->turn++;
    at->is_on_device = turn >= INSTRUCTION_SETS;
    at->context = at->is_on_device ? at->device : host_context((int)turn);
    if (!at->is_on_device)
        at->name = "host";
    else if (clhist_context_device_count(at->device) == 0)
        at->name = NULL;
    else
        at->name =
            turn == INSTRUCTION_SETS ? "auto" : clhist_method_name(turn - INSTRUCTION_SETS - 1);
}

bool is_at(const place *at, const char *name) {
    return strcmp(at->name, name) == 0;
}

static bool must_refuse(const place *at, const clhist_histogram_options *options,
                        const clhist_batch *batch) {
    if (!at->is_on_device)
        return false;
    bool is_sparse = options->sparse || options->axes[0].kind == CLHIST_AXIS_DISTINCT;
    bool is_for_counts = is_at(at, "packed") || is_at(at, "bytes");
    bool is_for_sparse = is_at(at, "auto") || is_at(at, "sort") || is_at(at, "hash");
    bool has_short_integers = options->rank == 1 && clhist_type_size(batch->coordinates->type) <= 2;
    bool needs_atomics64 =
        is_at(at, "hash") || (options->statistic >= CLHIST_STATISTIC_MIN && !is_at(at, "private") &&
                              (is_sparse || !is_at(at, "auto")));
    return (is_sparse && !is_for_sparse) ||
           (is_for_counts && (options->weighted || options->statistic)) ||
           (is_at(at, "bytes") && !has_short_integers) ||
           (needs_atomics64 && !has_atomics64(at->context));
}

clhist_histogram *fill_at(const place *at, clhist_histogram_options options,
                          const clhist_batch *batch) {
    options.method = at->is_on_device ? at->name : NULL;
    options.sparse |= is_at(at, "hash");
    clhist_histogram *histogram = create_histogram(at->context, options);
    bool refuses = batch->rows && must_refuse(at, &options, batch);
    clhist_status status = clhist_histogram_fill(histogram, batch);
    CU_ASSERT(holds_at(at, "filling",
                       has_status(status, refuses ? CLHIST_ERROR_UNSUPPORTED : CLHIST_OK)));
    if (status == CLHIST_OK)
        return histogram;
    clhist_histogram_destroy(histogram);
    return NULL;
}

bool holds_at(const place *at, const char *what, bool condition) {
    if (!condition)
        printf("\n%s: wrong with %s\n", what, at->name);
    return condition;
}
