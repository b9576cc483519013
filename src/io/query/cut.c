#include "io/query/cut.h"

#include "io/read/expression/tokens.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    EXAMPLES = 5
};

/* A cut that has a column before its = or !=. */
typedef struct equation {
    const char *typed;
    selection *chosen;
    found_column column;
    relation holds;
    typed_name value;
    bool is_doubled;      /* == is for expressions, but a shell may have taken a text's quotes */
    bool lacks_backticks; /* which the name would need in an expression */
    term test;            /* with no column, if the cut has turned out to be an expression */
} equation;

static typed_name trim(const char *start, const char *end) {
    while (start < end && *start == ' ')
        start++;
    while (start < end && end[-1] == ' ')
        end--;
    return (typed_name){start, (size_t)(end - start)};
}

static bool unquote(typed_name *text, const char *quotes) {
    bool is_quoted =
        text->size >= 2 && strchr(quotes, *text->text) &&
        memchr(text->text + 1, *text->text, text->size - 1) == text->text + text->size - 1;
    if (is_quoted)
        *text = (typed_name){text->text + 1, text->size - 2};
    return is_quoted;
}

static typed_name name_before(const char *typed, const char *equals) {
    return (typed_name){typed, (size_t)(equals - typed) - (equals > typed && equals[-1] == '!')};
}

bool cut_list_names(const char *typed, typed_names *names, failure *error) {
    const char *signs[] = {strchr(typed, '='), strrchr(typed, '=')};
    for (int i = 0; i < 2; i++)
        if (signs[i] && signs[i] > typed && !names_add(names, name_before(typed, signs[i]), error))
            return false;
    return tokens_list_names(typed, names, error);
}

/* `as` is NULL for numbers. */
static bool read_limit(typed_name text, const column_reading *as, double open, limit *found) {
    number value = {NUMBER_REAL, open};
    nanoseconds time;
    if (as && text.size > 0) {
        if (!(as->content == COLUMN_DURATIONS ? duration_parse : time_parse)(text.text, text.size,
                                                                             &time))
            return false;
        *found = limit_of_time(time, as->tick);
        return true;
    }
    if (text.size > 0 && (!number_parse(text.text, text.size, &value) || isnan(value.real)))
        return false;
    *found = limit_of_number(value);
    return true;
}

/* A time has colons of its own, so each is tried for the one between the limits. */
static bool read_range(typed_name text, const column_reading *as, interval *range) {
    const char *end = text.text + text.size;
    for (const char *colon = text.text; (colon = memchr(colon, ':', (size_t)(end - colon)));
         colon++)
        if (read_limit(trim(text.text, colon), as, -INFINITY, &range->lo) &&
            read_limit(trim(colon + 1, end), as, INFINITY, &range->hi))
            return true;
    return false;
}

static bool set_range(equation *self, interval range, failure *error) {
    self->test.kind = TERM_WITHIN;
    self->test.within = (interval){range.lo, range.hi, self->holds != IS_EQUAL};
    return (range.lo.real <= range.hi.real && range.lo.below <= range.hi.below) ||
           fail_usage(error, "%s keeps nothing: the lower limit comes first", self->typed);
}

static void read_as_numbers(equation *self) {
    self->test = (term){.column_count = 1, .found = {self->column}};
}

static bool take_as_expression(equation *self) {
    self->test.column_count = 0;
    return true;
}

static bool fail_in_cut(const equation *self, failure *error) {
    return fail_in_expression(self->typed, NULL, error);
}

static bool compare(equation *self, literal other, failure *error) {
    return term_compare(&self->test, self->chosen, self->holds, other, error) ||
           fail_in_cut(self, error);
}

/* In backticks, the value is a column. So is the exact name of one that holds the same. */
static bool try_column(equation *self, bool *is_column, failure *error) {
    typed_name name = self->value;
    bool is_meant = unquote(&name, "`");
    found_column other;
    term pair = self->test;
    *is_column = false;
    for (size_t i = 0; !is_meant && !*is_column && i < selection_choice_count(self->chosen); i++)
        *is_column = name_is(
            name, selection_stored(self->chosen, selection_position_at(self->chosen, i))->name);
    if (!is_meant && !*is_column)
        return true;
    if (!selection_find(self->chosen, name, &other, error) ||
        !term_add_column(&pair, self->chosen, other, false, error))
        return fail_in_cut(self, error);
    bool is_text = pair.as[0].content == COLUMN_TEXT;
    *is_column = is_meant || !is_text ||
                 (pair.as[1].content == COLUMN_TEXT && other.position != self->column.position);
    if (*is_column)
        self->test = pair;
    return !*is_column || term_relate(&self->test, self->chosen, self->holds, error) ||
           fail_in_cut(self, error);
}

static bool is_time_or_range(typed_name text) {
    column_reading as = {COLUMN_TIMES, .tick = 1};
    interval range;
    return read_limit(text, &as, 0, &range.lo) || read_range(text, &as, &range);
}

/* What is left to a column of numbers, once the value is no number and no column. */
static bool read_word(equation *self, literal word, failure *error) {
    column_content content = selection_stored(self->chosen, self->column.position)->content;
    number constant;
    if (token_find_constant(word.text, &constant))
        return compare(self, (literal){.value = constant}, error);
    if (strchr(word.text.text, ':') && !strchr(word.text.text, '?'))
        return fail_usage(error, "'%s': each limit of COL=LO:HI is a number or empty", self->typed);
    if (content == COLUMN_MIXED || content == COLUMN_EMPTY || self->chosen->first_width == 0)
        return compare(self, word, error);
    return self->lacks_backticks
               ? fail_usage(error,
                            "'%s': '%s' is no number and no column; in an expression, a name that "
                            "is more than a word goes in backticks",
                            self->typed, word.text.text)
               : take_as_expression(self);
}

/* A value that is no number, and has no quotes. */
static bool read_bare_value(equation *self, literal value, bool is_time, failure *error) {
    const column_reading *as = self->test.as;
    interval range;
    bool is_column;
    if (!try_column(self, &is_column, error))
        return false;
    if (is_column)
        return true;
    if (as->content == COLUMN_NUMBERS)
        return is_time ? term_refuse_as_times(&self->test, self->chosen, error) ||
                             fail_in_cut(self, error)
                       : read_word(self, value, error);
    if (as->content == COLUMN_TEXT || read_limit(value.text, as, 0, &range.lo))
        return compare(self, value, error);
    if (read_range(value.text, as, &range))
        return set_range(self, range, error);
    return isdigit((unsigned char)*value.text.text) || self->lacks_backticks
               ? compare(self, value, error)
               : take_as_expression(self);
}

/* What follows "and", "or", "&" or "|" if one of those is at `place`, which is not the start. */
static const char *skip_joiner(const char *place) {
    if (*place == '&' || *place == '|')
        return place + 1;
    if (place[-1] != ' ')
        return NULL;
    if (strncasecmp(place, "and ", 4) == 0)
        return place + 4;
    return strncasecmp(place, "or ", 3) == 0 ? place + 3 : NULL;
}

/* As one text, the value in `kind=cat or kind=dog` would match no row. "Trinidad and Tobago" and
 * "/?a=1&b=2" compare no column, and stay texts. */
static bool check_single_test(const equation *self, failure *error) {
    for (const char *place = self->value.text; *place; place++) {
        const char *rest = skip_joiner(place);
        token name = rest ? token_next(&rest) : (token){0};
        bool is_column = name.kind == TOKEN_QUOTED_NAME;
        if (name.kind == TOKEN_NAME &&
            !selection_knows_name(self->chosen, name.word, &is_column, error))
            return false;
        if (!is_column || token_next(&rest).kind != TOKEN_COMPARISON)
            continue;
        failure_set(error, STATUS_USAGE,
                    "tests are joined by && or ||, and a text beside those goes in quotes");
        return fail_in_expression(self->typed, place, error);
    }
    return true;
}

static bool read_value(equation *self, failure *error) {
    literal value = {true, self->value};
    interval range;
    bool is_quoted = unquote(&value.text, "\"'");
    if (!is_quoted && !self->is_doubled && read_range(value.text, NULL, &range)) {
        read_as_numbers(self);
        return set_range(self, range, error);
    }
    bool is_time = value.text.size > 0 && is_time_or_range(value.text);
    if (!term_add_column(&self->test, self->chosen, self->column, is_time, error))
        return false;
    bool is_text = self->test.as->content == COLUMN_TEXT;
    if (is_quoted)
        return compare(self, value, error);
    if ((self->is_doubled && !is_text) || strspn(value.text.text, "\"'") > 0 ||
        (strchr(value.text.text, '?') && strpbrk(value.text.text, "\"'`")))
        return take_as_expression(self);
    if (is_text && !check_single_test(self, error))
        return false;
    if (is_text || !number_parse(value.text.text, value.text.size, &value.value) ||
        isnan(value.value.real))
        return read_bare_value(self, value, is_time, error);
    if (selection_stored(self->chosen, self->column.position)->is_numeric)
        read_as_numbers(self);
    return compare(self, (literal){.value = value.value}, error);
}

/* A name may have = in it, and so may a text. */
static bool find_equation(equation *self, failure *error) {
    const char *typed = self->typed, *end = typed + strlen(typed);
    const char *signs[] = {strchr(typed, '='), strrchr(typed, '=')};
    interval range;
    if (!signs[0])
        return true;
    bool is_range = read_range(trim(signs[1] + 1, end), NULL, &range) && !strchr(typed, '?');
    for (int i = 0; i < 2 && self->column.position == NO_COLUMN; i++) {
        const char *equals = signs[is_range ? !i : i];
        typed_name name = name_before(typed, equals);
        self->holds = name.text + name.size == equals ? IS_EQUAL : IS_LESS | IS_GREATER;
        self->is_doubled = equals[1] == '=';
        self->value = trim(equals + 1 + self->is_doubled, end);
        typed_name bare = trim(name.text, name.text + name.size);
        bool has_backticks = unquote(&bare, "`");
        self->lacks_backticks = !has_backticks && !token_is_plain_name(bare);
        name = has_backticks ? bare : name;
        if (name.size == 0 || strstr(equals, "&&") || strstr(equals, "||"))
            continue;
        if (!selection_look_for(self->chosen, name, &self->column, error))
            return false;
    }
    return true;
}

static bool uses_a_column(const translation *made) {
    const term *terms = made->terms.data;
    for (size_t i = 0; i < made->term_count; i++)
        if (terms[i].column_count > 0)
            return true;
    return false;
}

static bool translate_cut(const char *typed, selection *chosen, translation *made, failure *error) {
    equation self = {typed, chosen, {NO_COLUMN}};
    if (strlen(typed) <= MAX_EXPRESSION_SIZE &&
        !(find_equation(&self, error) &&
          (self.column.position == NO_COLUMN || read_value(&self, error))))
        return false;
    if (self.test.column_count > 0)
        return translation_add_term(made, &self.test, error);
    return translate(typed, typed, chosen, made, error) &&
           (uses_a_column(made) || fail_usage(error, "'%s' names no column", typed));
}

bool cut_create(const char *typed, selection *chosen, expression **created, failure *error) {
    translation made = {0};
    if (translate_cut(typed, chosen, &made, error))
        return expression_create(&made, chosen, created, error) &&
               expression_attach(*created, chosen, error);
    translation_free(&made);
    failure_add_cause(error, CAUSE_IN_CUT, NULL);
    return false;
}

void cut_explain(const expression *cut, failure *warning) {
    const term *test = expression_lone_term(cut);
    if (!test || test->kind != TERM_WITHIN || test->holds != IS_EQUAL)
        return;
    if (test->as->content == COLUMN_TIMES)
        failure_set(warning, STATUS_DONE,
                    "%s\n= means one instant, and a date is its midnight; a span is COL=LO:HI",
                    warning->message);
    const label_set *labels = test->as->labels;
    name_list others = {0};
    for (uint32_t code = 0; labels && code < labels->count && others.count < EXAMPLES; code++) {
        char text[MAX_LABEL_SIZE + 1];
        snprintf(text, sizeof text, "%.*s", (int)labels_size(labels, code),
                 labels_text(labels, code));
        if (!name_is(test->label, text))
            name_list_add(&others, text);
    }
    if (others.count > 0)
        failure_set(warning, STATUS_DONE,
                    "%s\na text must match whole, and in case; the column has others, such as %s",
                    warning->message, name_list_text(&others));
}
