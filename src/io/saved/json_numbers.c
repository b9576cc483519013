#include "io/saved/json_numbers.h"

#ifdef HAVE_JANSSON

#include <jansson.h>
#include <math.h>
#include <string.h>

static const struct special_number {
    const char *word, *quoted;
    double value;
} special_numbers[] = {
    {"NaN", "\"?\"", NAN}, {"Infinity", "\"+\"", INFINITY}, {"-Infinity", "\"-\"", -INFINITY}, {0}};

void quote_special_numbers(char *text, size_t size) {
    bool is_in_string = false;
    for (size_t at = 0; at < size; at++) {
        if (text[at] == '\\')
            at++;
        else if (text[at] == '"')
            is_in_string = !is_in_string;
        else if (is_in_string)
            continue;
        for (const struct special_number *special = special_numbers;
             !is_in_string && at < size && special->word; special++) {
            if (text[at] != special->word[0])
                continue;
            size_t length = strlen(special->word);
            if (length <= size - at && memcmp(text + at, special->word, length) == 0) {
                memcpy(memset(text + at, ' ', length), special->quoted, 3);
                at += length - 1;
                break;
            }
        }
    }
}

bool real_of_json(const json_t *item, double *value) {
    *value = json_number_value(item);
    for (const struct special_number *special = special_numbers;
         json_string_length(item) == 1 && special->word; special++) {
        *value = special->value;
        if (json_string_value(item)[0] == special->quoted[1])
            return true;
    }
    return json_is_number(item);
}

bool store_number(const number *value, clhist_type type, void *array, uint64_t index) {
    int64_t whole = (int64_t)value->whole;
    bool is_whole = value->kind == NUMBER_SIGNED;
    if (type == CLHIST_F64)
        ((double *)array)[index] = value->real;
    else if (is_whole && (type == CLHIST_I64 || (type == CLHIST_U64 && whole >= 0)))
        ((uint64_t *)array)[index] = value->whole;
    else if (is_whole && type == CLHIST_I32 && whole == (int32_t)whole)
        ((int32_t *)array)[index] = (int32_t)whole;
    else
        return false;
    return true;
}

#endif
