#include "io/output/result.h"

clhist_histogram_options result_options(const result *shown) {
    clhist_histogram_options options = {.size = sizeof options};
    clhist_histogram_describe(shown->histogram, &options);
    return options;
}

const char *result_quantity(const result *shown) {
    clhist_histogram_options options = result_options(shown);
    if (shown->density)
        return "density";
    if (options.statistic != CLHIST_STATISTIC_NONE)
        return statistic_name(options.statistic);
    return options.weighted ? "sum" : "count";
}

const char *axis_kind_name(uint32_t kind) {
    static const char *const names[] = {[CLHIST_AXIS_REGULAR] = "regular",
                                        [CLHIST_AXIS_LOG] = "log",
                                        [CLHIST_AXIS_INTEGER] = "integer",
                                        [CLHIST_AXIS_EDGES] = "edges",
                                        [CLHIST_AXIS_DISTINCT] = "distinct"};
    return kind < sizeof names / sizeof *names ? names[kind] : NULL;
}

const char *statistic_name(uint32_t statistic) {
    static const char *const names[] = {
        [CLHIST_STATISTIC_NONE] = "none", [CLHIST_STATISTIC_SUM] = "sum",
        [CLHIST_STATISTIC_MEAN] = "mean", [CLHIST_STATISTIC_STD] = "std",
        [CLHIST_STATISTIC_MIN] = "min",   [CLHIST_STATISTIC_MAX] = "max"};
    return statistic < sizeof names / sizeof *names ? names[statistic] : NULL;
}
