/* What one histogram, or one set of summaries, takes from the input: columns in their roles, and
 * cuts. A query changes no block, so any number of them can share a pass. */
#ifndef IO_QUERY_QUERY_H
#define IO_QUERY_QUERY_H

#include "io/query/roles.h"

typedef struct query query;

/* Adds the columns that it needs to the selection, which must outlive it. Destroying NULL does
 * nothing. */
bool query_create(const query_options *options, selection *chosen, query **created, failure *error);
void query_destroy(query *self);

/* At least one, and without `any_columns` at most CLHIST_MAX_RANK. The group is the first. */
size_t query_coordinate_count(const query *self);

/* These are valid until the selection next grows. The last two are NULL where there is none. */
const selected_column *query_coordinate(const query *self, size_t coordinate);
const selected_column *query_weights(const query *self);
const selected_column *query_values(const query *self);

/* For a category axis of the groups, or of distinct values. It is 0 where the first labels to come
 * are to decide. */
clhist_label_type query_label_type(const query *self, size_t coordinate);

/* Where there are any, they go across one more axis, the last, which has no coordinate. */
size_t query_variation_count(const query *self);
const selected_column *query_variation(const query *self, size_t variation);

/* Makes a block into a batch for clhist_histogram_fill(), without copying its samples. That is
 * valid until the next call, and while the block is. */
bool query_apply(query *self, const block *rows, clhist_batch *batch, failure *error);

/* How many cuts some row has come to so far, and one more if any has passed them all. */
size_t query_cuts_reached(const query *self);

/* Given the most of that in any share, says which cut left no row. False if none did. */
bool query_describe_no_rows(const query *self, size_t reached, failure *warning);

/* One coordinate of the latest batch, without its rejected rows and absent samples. NaNs may
 * remain. For ranges and summaries. */
typedef struct kept_samples {
    clhist_column column; /* valid until the next call of either function */
    uint64_t rows;
    uint64_t absent; /* left out, though their rows were not rejected */
} kept_samples;

bool query_kept_samples(query *self, size_t coordinate, kept_samples *found, failure *error);

#endif
