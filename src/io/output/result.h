/* A histogram with what the command adds to it: names, and how its cells are to be shown. */
#ifndef IO_OUTPUT_RESULT_H
#define IO_OUTPUT_RESULT_H

#include "io/error.h"

#include <clhist.h>

/* It borrows everything that it points to. */
typedef struct result {
    clhist_histogram *histogram;
    const char *names[CLHIST_MAX_RANK]; /* one for each axis */
    size_t numbers[CLHIST_MAX_RANK];    /* of the axes' columns in the input; 0 if unknown */
    const char *weight_name;            /* NULL if there is none, or it is unknown */
    const char *value_name;             /* of the column that the statistic is taken of; likewise */
    bool density, cumulative;
} result;

/* The histogram's options, valid as long as it is. */
clhist_histogram_options result_options(const result *shown);

/* "count", "sum", "density" or the statistic's name. */
const char *result_quantity(const result *shown);

/* Names as saved results spell them: "regular", "log"...; "none", "sum"... NULL past the last. */
const char *axis_kind_name(uint32_t kind);
const char *statistic_name(uint32_t statistic);

#endif
