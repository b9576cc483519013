/* The functions that an expression may call. They are C's, since some of muparser's own lose
 * digits. */
#ifndef IO_READ_EXPRESSION_FUNCTIONS_H
#define IO_READ_EXPRESSION_FUNCTIONS_H

#include <stdbool.h>

/* It has one of the three forms. */
typedef struct function {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
    double (*of_many)(const double *, int);
    bool takes_time; /* in seconds since 1970 */
} function;

/* The last has no name. */
extern const function known_functions[];

#endif
