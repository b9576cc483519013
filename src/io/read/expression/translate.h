/* From what the user has typed to terms, and a formula over them for muparser. */
#ifndef IO_READ_EXPRESSION_TRANSLATE_H
#define IO_READ_EXPRESSION_TRANSLATE_H

#include "io/read/expression/terms.h"

/* Zero it to start, and free it even after a failure. */
typedef struct translation {
    size_t term_count, formula_size;
    buffer terms;
    buffer formula;        /* with a NUL */
    bool needs_calculator; /* unless it is tests with && between them */
} translation;

/* The expression is the rest of `typed` from `start`. A failure quotes `typed`, with the place. */
bool translate(const char *typed, const char *start, selection *chosen, translation *made,
               failure *error);

bool translation_add_term(translation *made, const term *added, failure *error);
void translation_free(translation *made);

/* Puts the text and a place in it, which may be NULL, before a failure's message. False. */
bool fail_in_expression(const char *typed, const char *place, failure *error);

#endif
