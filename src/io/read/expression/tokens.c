#include "io/read/expression/tokens.h"

#include "io/read/bounds.h"
#include "io/read/values/strings.h"

#include <math.h>
#include <string.h>

/* A sign comes before any other that starts it. */
static const struct {
    const char *typed;
    token_kind kind;
    relation holds;
    const char *spelling; /* if it differs */
} signs[] = {{"&&", TOKEN_AND},
             {"||", TOKEN_OR},
             {"<>", TOKEN_MISTAKE, 0, "'is not' is written !="},
             {"=<", TOKEN_MISTAKE, 0, "'at most' is written <="},
             {"=>", TOKEN_MISTAKE, 0, "'at least' is written >="},
             {"<=", TOKEN_COMPARISON, IS_LESS | IS_EQUAL},
             {">=", TOKEN_COMPARISON, IS_GREATER | IS_EQUAL},
             {"!=", TOKEN_COMPARISON, IS_LESS | IS_GREATER},
             {"==", TOKEN_COMPARISON, IS_EQUAL},
             {"=", TOKEN_COMPARISON, IS_EQUAL, "=="},
             {"<", TOKEN_COMPARISON, IS_LESS},
             {">", TOKEN_COMPARISON, IS_GREATER},
             {"+", TOKEN_SIGN},
             {"-", TOKEN_SIGN},
             {"**", TOKEN_PRODUCT, 0, "^"},
             {"*", TOKEN_PRODUCT},
             {"/", TOKEN_PRODUCT},
             {"^", TOKEN_PRODUCT},
             {"?", TOKEN_THEN},
             {":", TOKEN_ELSE},
             {"(", TOKEN_OPEN},
             {")", TOKEN_CLOSE},
             {",", TOKEN_COMMA},
             {"&", TOKEN_MISTAKE, 0, "'and' is written &&"},
             {"|", TOKEN_MISTAKE, 0, "'or' is written ||"},
             {"!", TOKEN_MISTAKE, 0, "what ! denies goes in brackets"},
             {"%", TOKEN_MISTAKE, 0, "a remainder is written mod(a, b)"}};

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

static bool is_letter(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || (c & 0x80);
}

static size_t measure_name(const char *text) {
    size_t size = 0;
    while (is_letter(text[size]) || (size > 0 && text[size] >= '0' && text[size] <= '9'))
        size++;
    return size;
}

static token mistake(const char *start, const char *problem) {
    return (token){TOKEN_MISTAKE, start, {start, strlen(start)}, problem};
}

/* As arithmetic, 2024-05-01 would be 2018. */
static bool starts_with_date(const char *text) {
    return count_digits(text) == 4 && text[4] == '-' && count_digits(text + 5) == 2 &&
           text[7] == '-' && count_digits(text + 8) == 2;
}

static token read_number(const char *start) {
    token found = {TOKEN_NUMBER, start};
    if (starts_with_date(start))
        return mistake(start, "a date goes in quotes");
    const char *end = number_scan(start, start + strlen(start), '.', &found.value);
    if (!end || isinf(found.value.real))
        return mistake(start, "this is not a number that float64 holds");
    if (is_letter(*end))
        return mistake(start, "a number takes no unit; a product needs *, and a name that starts "
                              "with a digit goes in backticks");
    found.word = (typed_name){start, (size_t)(end - start)};
    return found;
}

static token read_unquoted(const char *start) {
    size_t size = *start == '!' ? 1 : measure_name(start);
    if (size > 0 && *skip_spaces(start + size) == '(')
        return (token){TOKEN_FUNCTION, start, {start, size}};
    if (is_letter(*start) || !*start)
        return (token){*start ? TOKEN_NAME : TOKEN_END, start, {start, size}};
    if (count_digits(start + (*start == '.')) > 0)
        return read_number(start);
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
        size = strlen(signs[i].typed);
        if (strncmp(start, signs[i].typed, size) == 0)
            return (token){signs[i].kind,
                           start,
                           {start, size},
                           signs[i].spelling ? signs[i].spelling : signs[i].typed,
                           signs[i].holds};
    }
    return mistake(start, "this sign has no meaning; a name that has it goes in backticks");
}

token token_next(const char **text) {
    const char *start = skip_spaces(*text);
    bool is_quoted = *start && strchr("\"'`", *start);
    const char *close = is_quoted ? strchr(start + 1, *start) : NULL;
    if (close) {
        *text = close + 1;
        return (token){*start == '`' ? TOKEN_QUOTED_NAME : TOKEN_TEXT,
                       start,
                       {start + 1, (size_t)(close - start - 1)}};
    }
    token found = is_quoted ? mistake(start, "this quote is never closed") : read_unquoted(start);
    *text = start + (found.kind == TOKEN_MISTAKE ? strlen(start) : found.word.size);
    return found;
}

bool token_is_plain_name(typed_name name) {
    return name.size > 0 && measure_name(name.text) >= name.size;
}

bool token_find_constant(typed_name name, number *value) {
    bool flag;
    if (string_read_flag(name.text, name.size, &flag))
        *value = (number){NUMBER_SIGNED, flag, flag};
    else if (name_is(name, "pi") || name_is(name, "inf"))
        *value = (number){NUMBER_REAL, name_is(name, "pi") ? M_PI : INFINITY};
    else
        return false;
    return true;
}

bool tokens_list_names(const char *text, typed_names *names, failure *error) {
    if (strlen(text) > MAX_EXPRESSION_SIZE)
        return true;
    for (token each; (each = token_next(&text)).kind != TOKEN_END;) {
        number unused;
        if (each.kind == TOKEN_COMPARISON && (name_is(each.word, "=") || name_is(each.word, "!=")))
            break;
        bool is_column = each.kind == TOKEN_QUOTED_NAME ||
                         (each.kind == TOKEN_NAME && !token_find_constant(each.word, &unused));
        if (is_column && !names_add(names, each.word, error))
            return false;
    }
    return true;
}
