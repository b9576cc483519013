/* The grammar, in which muparser settles the order of a sum's operators:
 *
 *   choice     = logic ["?" choice ":" choice]
 *   logic      = comparison {("&&" | "||") comparison}
 *   comparison = sum [("<" | "==" | ...) sum]
 *   sum        = operand {("+" | "*" | ...) operand}
 *   operand    = [sign] (number | text | name | [function] "(" choice {"," choice} ")") */
#include "io/read/expression/translate.h"

#include "io/read/expression/calculator.h"
#include "io/read/expression/functions.h"
#include "io/read/expression/misspelt.h"
#include "io/read/expression/tokens.h"

#include <stdio.h>
#include <string.h>

enum {
    QUOTED_SIZE = 120
};

/* A place in the text. Copying it is the way to look ahead. */
typedef struct cursor {
    token now;
    const char *rest;
    bool follows_equality;
} cursor;

typedef struct translator {
    selection *chosen;
    translation *made;
    cursor at;
    const char *place; /* that a failure is about */
    size_t depth;
    size_t varying; /* operands so far that are more than plain numbers */
    failure *error;
} translator;

/* A constant or a column. */
typedef struct atom {
    const char *start;
    bool is_column;
    found_column found;
    literal value;
} atom;

static token take(cursor *at) {
    token taken = at->now;
    at->now = token_next(&at->rest);
    at->follows_equality = relation_is_equality(taken.holds);
    return taken;
}

static bool is_in_sum(const cursor *at) {
    return at->now.kind == TOKEN_SIGN || at->now.kind == TOKEN_PRODUCT;
}

static bool fail_here(translator *self, const char *problem) {
    self->place = self->at.now.start;
    return fail_usage(self->error, "%s",
                      self->at.now.kind == TOKEN_MISTAKE ? self->at.now.spelling : problem);
}

static bool write_word(translator *self, const char *word) {
    translation *made = self->made;
    size_t size = strlen(word);
    if (!buffer_reserve(&made->formula, made->formula_size + size + 1, 1, self->error))
        return false;
    memcpy((char *)made->formula.data + made->formula_size, word, size + 1);
    made->formula_size += size;
    return true;
}

static bool copy_operator(translator *self) {
    self->made->needs_calculator |= self->at.now.kind != TOKEN_AND;
    return write_word(self, take(&self->at).spelling);
}

static bool expect(translator *self, token_kind kind, const char *problem) {
    return self->at.now.kind == kind ? copy_operator(self) : fail_here(self, problem);
}

bool translation_add_term(translation *made, const term *added, failure *error) {
    if (!buffer_reserve(&made->terms, made->term_count + 1, sizeof *added, error))
        return false;
    ((term *)made->terms.data)[made->term_count++] = *added;
    made->needs_calculator |= added->kind < TERM_WITHIN;
    return true;
}

static bool write_term(translator *self, const term *added) {
    char name[32];
    snprintf(name, sizeof name, INPUT_NAME, self->made->term_count);
    self->varying += added->column_count;
    return translation_add_term(self->made, added, self->error) && write_word(self, name);
}

static bool resolve_name(translator *self, const cursor *at, atom *found) {
    token name = at->now;
    bool is_column = true;
    self->place = name.start;
    if (name.kind == TOKEN_NAME && token_find_constant(name.word, &found->value.value) &&
        !selection_knows_name(self->chosen, name.word, &is_column, self->error))
        return false;
    found->is_column = is_column;
    return !is_column ||
           (selection_look_for(self->chosen, name.word, &found->found, self->error) &&
            (found->found.position != NO_COLUMN ||
             fail_no_column(self->chosen, name, at->follows_equality && name.kind == TOKEN_NAME,
                            self->error)));
}

/* Takes an atom if one is next, and else leaves its `start` NULL. A number may have a sign. */
static bool take_atom(translator *self, cursor *at, atom *found) {
    cursor ahead = *at;
    token first = take(&ahead);
    *found = (atom){first.start, .value = {first.kind == TOKEN_TEXT, first.word, first.value}};
    if (first.kind == TOKEN_SIGN && ahead.now.kind == TOKEN_NUMBER) {
        number value = take(&ahead).value;
        found->value.value = *first.start == '-' ? number_negate(value) : value;
    } else if (first.kind == TOKEN_NAME || first.kind == TOKEN_QUOTED_NAME) {
        if (!resolve_name(self, at, found))
            return false;
    } else if (first.kind != TOKEN_NUMBER && first.kind != TOKEN_TEXT) {
        found->start = NULL;
        return true;
    }
    *at = ahead;
    return true;
}

static bool add_column(translator *self, term *made, const atom *column, bool needs_times) {
    self->place = column->start;
    return term_add_column(made, self->chosen, column->found, needs_times, self->error);
}

static bool write_constant(translator *self, const atom *constant) {
    literal value = constant->value;
    nanoseconds time;
    if (!value.is_text)
        return write_term(self, &(term){TERM_CONSTANT, .constant = value.value.real});
    self->place = constant->start;
    self->varying++;
    if (!time_parse(value.text.text, value.text.size, &time) &&
        !duration_parse(value.text.text, value.text.size, &time))
        return fail_usage(self->error, "a text can only be compared with a column; a column's "
                                       "name goes in backticks");
    return write_term(self, &(term){TERM_CONSTANT, .constant = (double)time / (double)SECOND});
}

static bool write_column(translator *self, const atom *column) {
    term made = {TERM_VALUE};
    return add_column(self, &made, column, false) &&
           (made.as->content != COLUMN_TEXT ||
            term_refuse(&made, self->chosen,
                        "which can only be compared, by == and !=", self->error)) &&
           write_term(self, &made);
}

static bool read_choice(translator *self);

/* A file's numbers could count in any unit, but a definition's are taken for seconds. */
static bool read_time(translator *self) {
    cursor ahead = self->at;
    atom argument;
    if (!take_atom(self, &ahead, &argument))
        return false;
    if (!argument.is_column || argument.found.position >= FIRST_DEFINITION ||
        ahead.now.kind != TOKEN_CLOSE)
        return read_choice(self);
    term made = {TERM_WHOLE_SECONDS};
    self->at = ahead;
    if (!add_column(self, &made, &argument, true))
        return false;
    return made.as->content == COLUMN_TIMES
               ? write_term(self, &made)
               : term_refuse_as_times(&made, self->chosen, self->error);
}

static bool read_call(translator *self) {
    token name = take(&self->at);
    typed_name wanted = *name.start == '!' ? name_of_all("not") : name.word;
    const function *called = known_functions;
    while (called->name && !name_is(wanted, called->name))
        called++;
    self->place = name.start;
    if (!called->name)
        return fail_no_function(self->chosen, name, self->error);
    if (!write_word(self, called->name) || !copy_operator(self) ||
        !(called->takes_time ? read_time(self) : read_choice(self)))
        return false;
    size_t count = 1;
    for (; self->at.now.kind == TOKEN_COMMA; count++)
        if (!copy_operator(self) || !read_choice(self))
            return false;
    if (!expect(self, TOKEN_CLOSE, "an operator or ')' is missing"))
        return false;
    self->place = name.start;
    return called->of_many || count == (called->of_two ? 2 : 1) ||
           fail_usage(self->error, "%s takes %s", called->name,
                      called->of_two ? "two arguments" : "one argument");
}

static bool read_operand(translator *self) {
    if (self->at.now.kind == TOKEN_SIGN && !copy_operator(self))
        return false;
    if (self->at.now.kind == TOKEN_FUNCTION)
        return read_call(self);
    if (self->at.now.kind == TOKEN_OPEN)
        return copy_operator(self) && read_choice(self) &&
               expect(self, TOKEN_CLOSE, "an operator or ')' is missing");
    atom found = {0};
    if (self->at.now.kind != TOKEN_SIGN && !take_atom(self, &self->at, &found))
        return false;
    if (!found.start)
        return fail_here(self, "a value is missing");
    return found.is_column ? write_column(self, &found) : write_constant(self, &found);
}

/* Looks for two atoms with an operator of this kind between them. */
static bool find_pair(translator *self, token_kind kind, cursor *ahead, atom sides[2],
                      token *between) {
    *ahead = self->at;
    sides[1].start = NULL;
    if (!take_atom(self, ahead, &sides[0]))
        return false;
    *between = take(ahead);
    return !sides[0].start || between->kind != kind || take_atom(self, ahead, &sides[1]);
}

/* In float64, two times of this century would each be rounded to a quarter of a microsecond. */
static bool read_first_operand(translator *self) {
    cursor ahead;
    atom sides[2];
    token sign;
    term made = {TERM_DIFFERENCE};
    if (!find_pair(self, TOKEN_SIGN, &ahead, sides, &sign))
        return false;
    if (!sides[1].start || !sides[0].is_column || !sides[1].is_column || *sign.start != '-' ||
        ahead.now.kind == TOKEN_PRODUCT)
        return read_operand(self);
    if (!add_column(self, &made, &sides[0], false) || !add_column(self, &made, &sides[1], false))
        return false;
    if (!made.as[0].tick || !made.as[1].tick)
        return read_operand(self);
    self->at = ahead;
    return write_term(self, &made);
}

typedef struct sum_traits {
    bool is_lone_time, is_plain_number;
} sum_traits;

static bool read_sum(translator *self, sum_traits *traits) {
    size_t terms = self->made->term_count, varying = self->varying;
    bool ok = read_first_operand(self);
    while (ok && is_in_sum(&self->at))
        ok = copy_operator(self) && read_operand(self);
    if (!ok)
        return false;
    const term *first = (const term *)self->made->terms.data + terms;
    *traits = (sum_traits){self->made->term_count == terms + 1 && first->kind == TERM_VALUE &&
                               first->as->content == COLUMN_TIMES,
                           self->varying == varying};
    return true;
}

static bool write_test(translator *self, const atom sides[2], relation holds) {
    const atom *column = &sides[!sides[0].is_column], *other = &sides[sides[0].is_column];
    literal value = other->value;
    nanoseconds time;
    bool is_time = value.is_text && time_parse(value.text.text, value.text.size, &time);
    term made = {0};
    if (!add_column(self, &made, column, is_time))
        return false;
    if (other->is_column)
        return add_column(self, &made, other, false) &&
               term_relate(&made, self->chosen, holds, self->error) && write_term(self, &made);
    return term_compare(&made, self->chosen, column == sides ? holds : relation_reverse(holds),
                        value, self->error) &&
           write_term(self, &made);
}

static bool read_compared_sums(translator *self) {
    sum_traits left, right;
    if (!read_sum(self, &left))
        return false;
    const char *sign = self->at.now.start;
    if (self->at.now.kind != TOKEN_COMPARISON)
        return true;
    if (!copy_operator(self) || !read_sum(self, &right))
        return false;
    self->place = sign;
    return !((left.is_lone_time && right.is_plain_number) ||
             (right.is_lone_time && left.is_plain_number)) ||
           fail_usage(self->error, "a time is compared with a number; write one such as "
                                   "\"2024-05-01T12:30\", in quotes");
}

/* One of a column with a constant or a column is a term, so that it is exact. */
static bool read_comparison(translator *self) {
    cursor ahead;
    atom sides[2];
    token sign;
    if (!find_pair(self, TOKEN_COMPARISON, &ahead, sides, &sign))
        return false;
    bool is_test =
        sides[1].start && (sides[0].is_column || sides[1].is_column) && !is_in_sum(&ahead);
    if (is_test)
        self->at = ahead;
    return (is_test ? write_test(self, sides, sign.holds) : read_compared_sums(self)) &&
           (self->at.now.kind != TOKEN_COMPARISON ||
            fail_here(self, "comparisons do not chain; write a < b && b < c"));
}

static bool read_choice(translator *self) {
    _Static_assert(MAX_EXPRESSION_DEPTH == 64, "as the message says");
    if (self->depth++ > MAX_EXPRESSION_DEPTH)
        return fail_here(self, "brackets and choices are nested past the limit of 64");
    bool ok = read_comparison(self);
    while (ok && (self->at.now.kind == TOKEN_AND || self->at.now.kind == TOKEN_OR))
        ok = copy_operator(self) && read_comparison(self);
    if (ok && self->at.now.kind == TOKEN_THEN)
        ok = copy_operator(self) && read_choice(self) &&
             expect(self, TOKEN_ELSE, "the ':' of a choice is missing") && read_choice(self);
    self->depth--;
    return ok;
}

static bool is_word(token found, const char *word) {
    return found.kind != TOKEN_TEXT &&
           names_alike(found.word.text, found.word.size, word, strlen(word));
}

/* Why an expression has ended before its text. */
static const char *diagnose_rest(token next) {
    if (is_word(next, "and"))
        return "'and' is written &&";
    if (is_word(next, "or"))
        return "'or' is written ||";
    if (is_word(next, "in") || next.kind == TOKEN_COMMA)
        return "there are no lists; to keep several values, write x==1 || x==2";
    if (next.kind == TOKEN_CLOSE || next.kind == TOKEN_ELSE)
        return "this sign is out of place";
    return "an operator is missing; a name with spaces goes in backticks";
}

static bool read_end(translator *self) {
    return self->at.now.kind == TOKEN_END || fail_here(self, diagnose_rest(self->at.now));
}

bool translate(const char *typed, const char *start, selection *chosen, translation *made,
               failure *error) {
    translator self = {chosen, made, {.rest = start}, .error = error};
    if (strlen(start) > MAX_EXPRESSION_SIZE) {
        failure_set(error, STATUS_USAGE, "it is longer than the limit of %d bytes",
                    MAX_EXPRESSION_SIZE);
        return fail_in_expression(typed, NULL, error);
    }
    take(&self.at);
    return (read_choice(&self) && read_end(&self)) || fail_in_expression(typed, self.place, error);
}

void translation_free(translation *made) {
    free(made->terms.data);
    free(made->formula.data);
}

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

bool fail_in_expression(const char *typed, const char *place, failure *error) {
    size_t size = strnlen(typed, QUOTED_SIZE), character = 1;
    while (size > 0 && continues_character(typed[size]))
        size--;
    for (const char *byte = typed; place && byte < place; byte++)
        character += !continues_character(*byte);
    char where[48] = "";
    if (place)
        snprintf(where, sizeof where, *place ? ", at character %zu" : ", at its end", character);
    failure_prefix(error, "'%.*s%s'%s: ", (int)size, typed, typed[size] ? "..." : "", where);
    return false;
}
