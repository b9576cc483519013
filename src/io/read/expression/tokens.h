/* An expression's text, as a list of words and signs. */
#ifndef IO_READ_EXPRESSION_TOKENS_H
#define IO_READ_EXPRESSION_TOKENS_H

#include "io/read/expression/comparison.h"
#include "io/read/names.h"

typedef enum token_kind {
    TOKEN_END = 0,
    TOKEN_NUMBER,
    TOKEN_TEXT,        /* in quotes */
    TOKEN_NAME,        /* of a column, or of a constant such as pi */
    TOKEN_QUOTED_NAME, /* in backticks */
    TOKEN_FUNCTION,    /* a name before a bracket */
    TOKEN_SIGN,        /* + - */
    TOKEN_PRODUCT,     /* * / ^ */
    TOKEN_COMPARISON,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_THEN,
    TOKEN_ELSE,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_COMMA,
    TOKEN_MISTAKE /* nothing after it is read */
} token_kind;

typedef struct token {
    token_kind kind;
    const char *start;
    typed_name word;      /* without its quotes */
    const char *spelling; /* of an operator, for muparser; or what is wrong with a mistake */
    relation holds;       /* of a comparison */
    number value;
} token;

/* The first token at `*text`, which is moved past it. */
token token_next(const char **text);

/* Whether the text is a name that needs no backticks. */
bool token_is_plain_name(typed_name name);

/* Whether a name stands for a constant, where no column has it. */
bool token_find_constant(typed_name name, number *value);

/* Adds the names in an expression, for text_options. It stops at = and !=, after which a word may
 * be one of the table's values. */
bool tokens_list_names(const char *text, typed_names *names, failure *error);

#endif
