/* The numbers of a JSON document, with those that the standard lacks. */
#ifndef IO_SAVED_JSON_NUMBERS_H
#define IO_SAVED_JSON_NUMBERS_H

#include "io/number.h"

#include <clhist.h>

struct json_t;

/* Whether the type holds the number, which is then element `index` of the array. */
bool store_number(const number *value, clhist_type type, void *array, uint64_t index);

/* Python writes NaN, Infinity and -Infinity, which JSON lacks. This makes them, in place, strings
 * that real_of_json() knows. */
void quote_special_numbers(char *text, size_t size);
bool real_of_json(const struct json_t *item, double *value);

#endif
