#include "io/read/definitions.h"

#include "io/read/expression/expression.h"
#include "io/read/expression/tokens.h"

#include <string.h>

/* Gives the expression of "NAME=EXPR", or NULL if it is not of that form. */
static const char *split(const char *typed, typed_name *name) {
    token first = token_next(&typed), sign = token_next(&typed);
    *name = first.word;
    bool is_name = first.kind == TOKEN_NAME || first.kind == TOKEN_QUOTED_NAME;
    return is_name && name->size > 0 && sign.kind == TOKEN_COMPARISON && name_is(sign.word, "=")
               ? typed
               : NULL;
}

bool definitions_list_names(const read_options *options, typed_names *names, failure *error) {
    for (size_t i = 0; i < options->definition_count; i++) {
        typed_name name;
        const char *text = split(options->definitions[i], &name);
        if (text && !tokens_list_names(text, names, error))
            return false;
    }
    return true;
}

static bool read_one(const char *typed, selection *chosen, expression **created, failure *error) {
    typed_name name;
    const char *text = split(typed, &name);
    if (!text) {
        failure_set(error, STATUS_USAGE,
                    "write NAME=EXPR, with backticks round a name that is more than a word");
        return fail_in_expression(typed, NULL, error);
    }
    translation made = {.needs_calculator = true};
    if (!translate(typed, text, chosen, &made, error)) {
        translation_free(&made);
        return false;
    }
    return (expression_create(&made, chosen, created, error) &&
            selection_define(chosen, name, error)) ||
           fail_in_expression(typed, NULL, error);
}

bool definitions_read(definitions *self, const read_options *options, selection *chosen,
                      failure *error) {
    if (options->definition_count > MAX_DEFINITIONS)
        return fail_usage(error, "there are more than the limit of %d definitions",
                          MAX_DEFINITIONS);
    self->expressions = calloc(options->definition_count + 1, sizeof(expression *));
    if (!self->expressions)
        return fail_memory(error);
    self->count = options->definition_count;
    for (size_t i = 0; i < self->count; i++)
        if (!read_one(options->definitions[i], chosen, &self->expressions[i], error)) {
            failure_add_cause(error, CAUSE_IN_DEFINITION, NULL);
            return false;
        }
    return true;
}

void definitions_free(definitions *self) {
    for (size_t i = 0; i < self->count; i++)
        expression_destroy(self->expressions[i]);
    free(self->expressions);
}

/* From the last, since one may bring earlier ones into use. */
bool definitions_attach(definitions *self, selection *chosen, failure *error) {
    for (size_t i = self->count; i-- > 0;)
        if (chosen->definitions[i].index != NO_COLUMN &&
            !expression_attach(self->expressions[i], chosen, error))
            return false;
    return true;
}

bool definitions_apply(definitions *self, const selection *chosen, block *rows, failure *error) {
    for (size_t i = 0; i < self->count; i++) {
        size_t index = chosen->definitions[i].index;
        if (index != NO_COLUMN &&
            !expression_evaluate(self->expressions[i], rows, &rows->columns[index], error))
            return false;
    }
    return true;
}
