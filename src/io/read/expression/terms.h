/* The parts of an expression that touch columns. Here a value still has its type; muparser sees
 * each term as one float64. */
#ifndef IO_READ_EXPRESSION_TERMS_H
#define IO_READ_EXPRESSION_TERMS_H

#include "io/read/expression/comparison.h"
#include "io/read/selection.h"

typedef enum term_kind {
    TERM_CONSTANT,
    TERM_VALUE,         /* of a column; in seconds for times and durations */
    TERM_WHOLE_SECONDS, /* of a time, rounded down, so that it stays in its hour */
    TERM_DIFFERENCE,    /* of two times, taken before it is rounded */
    TERM_WITHIN,        /* this and the next are tests, which give 0 or 1 */
    TERM_RELATED
} term_kind;

typedef struct term {
    term_kind kind;
    size_t column_count;
    found_column found[2];
    column_reading as[2];
    size_t indices[2]; /* in the selection, once it is attached */
    double constant;
    relation holds;
    interval within;
    typed_name label; /* that a column of text is compared with */
} term;

/* A number, or a text that may stand for a time. */
typedef struct literal {
    bool is_text;
    typed_name text;
    number value;
} literal;

/* A failure of any of these lacks its place. */

/* Gives a term one more column, to be read as what it holds. */
bool term_add_column(term *self, selection *chosen, found_column found, bool needs_times,
                     failure *error);

/* These make a test of a term that has one column, or two. */
bool term_compare(term *self, const selection *chosen, relation holds, literal other,
                  failure *error);
bool term_relate(term *self, const selection *chosen, relation holds, failure *error);

/* Refuses a term's latest column for holding what it does. `wanted` ends the sentence. */
bool term_refuse(const term *self, const selection *chosen, const char *wanted, failure *error);

/* The same, where it was to hold times. */
bool term_refuse_as_times(const term *self, const selection *chosen, failure *error);

/* Adds its columns to the selection. */
bool term_attach(term *self, selection *chosen, failure *error);

/* For up to PIECE_ROWS of a block's rows. A test clears `kept` for those that fail it. Any term but
 * a constant gives values, and clears `kept` where one of its columns is absent or NaN. */
void term_test(const term *self, const block *rows, uint64_t first, uint64_t count, uint8_t *kept);
void term_load(const term *self, const block *rows, uint64_t first, uint64_t count, double *values,
               uint8_t *kept);

#endif
