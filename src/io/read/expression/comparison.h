/* Comparisons that round nothing: of a column with limits, or with another column. */
#ifndef IO_READ_EXPRESSION_COMPARISON_H
#define IO_READ_EXPRESSION_COMPARISON_H

#include "io/number.h"
#include "io/read/block.h"
#include "io/read/values/content.h"
#include "io/times.h"

enum {
    PIECE_ROWS = 512 /* the most that are compared or evaluated at once */
};

/* A set of these. */
typedef unsigned relation;

enum {
    IS_LESS = 1,
    IS_EQUAL = 2,
    IS_GREATER = 4
};

/* Whether it is == or !=. */
static inline bool relation_is_equality(relation holds) {
    return holds == IS_EQUAL || holds == (IS_LESS | IS_GREATER);
}

/* What holds of b and a, if this does of a and b. */
relation relation_reverse(relation holds);

/* A constant, as columns of real and of whole numbers see it. */
typedef struct limit {
    double real;
    wide_integer below, above; /* the nearest whole numbers, which may both be the constant */
} limit;

limit limit_of_number(number value);
limit limit_of_time(nanoseconds time, int64_t tick);

/* It has both its ends. */
typedef struct interval {
    limit lo, hi;
    bool is_denied; /* what lies outside is wanted */
} interval;

/* The values that are so related to the constant. */
interval interval_of_relation(relation holds, limit constant);

/* Each of these clears `kept` for the rows that fail, as those with an absent value or NaN do. */
void keep_present(const block_column *column, uint64_t rows, uint8_t *kept);
void keep_within(const block_column *column, const interval *wanted, uint64_t rows, uint8_t *kept);

/* The two hold the same kind of value, and texts are only equal or not. */
void keep_related(const block_column columns[2], const column_reading as[2], relation holds,
                  uint64_t rows, uint8_t *kept);

/* For a column of whole numbers, each times the factor. */
void load_wholes(const clhist_column *column, int64_t factor, uint64_t rows, wide_integer *wholes);

#endif
