#include "io/read/expression/misspelt.h"

#include "io/read/expression/functions.h"
#include "io/read/values/strings.h"

#include <string.h>

static const char no_test[] =
    "there is no test for an absent value or NaN, whose row fails every cut on that column";

typedef struct nearest {
    const char *name; /* NULL while none has half of its characters right */
    double distance;  /* as a part of the longer name */
} nearest;

static void consider(nearest *best, typed_name typed, const char *name) {
    size_t size = strlen(name), longer = size > typed.size ? size : typed.size;
    double distance = (double)names_distance(typed, name) / (double)longer;
    if (best->name ? distance < best->distance : distance <= 0.5)
        *best = (nearest){name, distance};
}

/* A name that lacks its backticks goes on past the token. */
static nearest nearest_column(const selection *chosen, token typed) {
    nearest best = {0};
    for (size_t i = 0; i < selection_choice_count(chosen); i++) {
        const char *name = selection_stored(chosen, selection_position_at(chosen, i))->name;
        size_t size = strnlen(typed.word.text, strlen(name));
        consider(&best, typed.word, name);
        if (size > typed.word.size)
            consider(&best, (typed_name){typed.word.text, size}, name);
    }
    return best;
}

static bool offer(const char *name, failure *error) {
    const char *quote = token_is_plain_name(name_of_all(name)) ? "" : "`";
    return fail(error, error->status, "%s; did you mean %s%s%s?", error->message, quote, name,
                quote);
}

/* NaN, NA or null, as in isnan() and notna() too. */
static bool speaks_of_absence(typed_name word) {
    size_t skipped = strncmp(word.text, "not", 3) == 0 ? 3 : strncmp(word.text, "is", 2) ? 0 : 2;
    if (word.size <= skipped)
        return false;
    word = (typed_name){word.text + skipped, word.size - skipped};
    return names_alike(word.text, word.size, "nan", 3) ||
           string_is_absent(&(typed_names){0}, word.text, word.size);
}

bool fail_no_column(const selection *chosen, token name, bool may_be_text, failure *error) {
    if (may_be_text && speaks_of_absence(name.word))
        return fail_usage(error, "a text goes in quotes, and %s", no_test);
    nearest best = nearest_column(chosen, name);
    failure_set(error, STATUS_BAD_INPUT, "%s has no column '%.*s'%s", chosen->first_name,
                (int)name.word.size, name.word.text,
                may_be_text ? ", and a text goes in quotes" : "");
    return best.name ? offer(best.name, error) : reader_offer_columns(chosen->first, error);
}

bool fail_no_function(const selection *chosen, token name, failure *error) {
    if (speaks_of_absence(name.word))
        return fail_usage(error, "%s", no_test);
    nearest best = {0}, column = nearest_column(chosen, name);
    name_list all = {0};
    for (const function *each = known_functions; each->name; each++) {
        consider(&best, name.word, each->name);
        name_list_add(&all, each->name);
    }
    if (column.name && strchr(column.name, '(') && (!best.name || column.distance < best.distance))
        best = column;
    failure_set(error, STATUS_USAGE, "there is no function '%.*s'", (int)name.word.size,
                name.word.text);
    return best.name ? offer(best.name, error)
                     : fail_usage(error, "%s\nthe functions are %s", error->message,
                                  name_list_text(&all));
}
