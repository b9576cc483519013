/* Quantiles of rows in a device's memory, whichever its driver. */
#ifndef CLHIST_API_QUANTILES_H
#define CLHIST_API_QUANTILES_H

#include "core/rows.h"

clhist_context *quantiles_context(const clhist_quantiles *search);

/* The columns that a batch for quantiles has, in any memory. */
typedef struct quantile_rows {
    uint64_t count, group_run;
    column samples, mask, absent, groups;
} quantile_rows;

/* Every kind of batch has the same members. */
#define QUANTILE_ROWS(given, convert)                                                              \
    (&(quantile_rows){(given).rows, (given).group_run, convert(&(given).samples),                  \
                      convert(&(given).mask), convert(&(given).absent), convert(&(given).groups)})

clhist_status quantiles_add_rows(clhist_quantiles *search, const quantile_rows *given);

#endif
