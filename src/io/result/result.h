/* A histogram with what the command adds to it: names, and how its cells are to be shown. */
#ifndef IO_RESULT_RESULT_H
#define IO_RESULT_RESULT_H

#include "io/error.h"

#include <clhist.h>

/* It borrows everything that it points to. */
typedef struct result {
    clhist_histogram *histogram;
    const char *names[CLHIST_MAX_RANK]; /* one for each axis */
    size_t numbers[CLHIST_MAX_RANK];    /* of the axes' columns in the input; 0 if unknown */
    const char *weight_name;            /* NULL if there is none, or it is unknown */
    const char *value_name;             /* of the column that the statistic is taken of; likewise */
    bool density, fraction, cumulative;
} result;

/* The histogram's options, valid as long as it is. */
clhist_histogram_options result_options(const result *shown);

/* The CLHIST_READ_ flags that give the cells as they are shown. */
uint32_t result_read_flags(const result *shown);

/* "count", "sum", "density", "fraction" or the statistic's name. */
const char *result_quantity(const result *shown);

#define RESULT_TEXT_SIZE 256

/* The same for people, such as "mean of pt" or "cumulative count". */
void result_describe_quantity(const result *shown, char text[RESULT_TEXT_SIZE]);

/* "12 rows: 9 in range, 2 outside, 1 missing, 0 rejected". Unless `complete`, it leaves out what
 * goes without saying. */
void totals_describe(const clhist_totals *totals, bool complete, char text[RESULT_TEXT_SIZE]);

/* Keeps `count` axes, with their names. The caller destroys the new histogram. */
bool result_project(const result *whole, const uint32_t *axes, uint32_t count, result *projected,
                    failure *error);

/* Names as saved results spell them: "regular", "log"...; "none", "sum"... NULL past the last. */
const char *axis_kind_name(uint32_t kind);
const char *statistic_name(uint32_t statistic);

#endif
