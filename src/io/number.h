/* Numbers in text, whatever the locale: "12", "+1.5", ".5e-3", "1.0D+03", "inf", "NaN". */
#ifndef IO_NUMBER_H
#define IO_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Holds every int64_t and uint64_t, and a limit just outside them. */
__extension__ typedef __int128 wide_integer;

typedef enum number_kind {
    NUMBER_SIGNED,   /* digits alone, and int64_t holds them */
    NUMBER_UNSIGNED, /* digits alone, and only uint64_t holds them */
    NUMBER_REAL
} number_kind;

typedef struct number {
    number_kind kind;
    double real;    /* correctly rounded, for every kind */
    uint64_t whole; /* unless NUMBER_REAL; cast it to int64_t for NUMBER_SIGNED */
} number;

/* Whether all of the text is one number, with no padding. One too large for float64 is not. */
bool number_parse(const char *text, size_t length, number *value);

/* Of one that was written with no sign. */
static inline number number_negate(number value) {
    bool stays_whole = value.kind != NUMBER_REAL && value.whole <= UINT64_C(1) << 63;
    number negated = {stays_whole ? NUMBER_SIGNED : NUMBER_REAL, -value.real, 0 - value.whole};
    return negated;
}

/* Whether the text would be a number, but for being too large. */
bool number_overflows(const char *text, size_t length);

/* Reads the number that starts `text`, with '.' or ',' as its decimal mark, and returns where it
 * stops, or NULL if there is none. */
const char *number_scan(const char *text, const char *end, char point, number *value);

/* The same, and quicker, where it does not matter whether the number is whole. */
const char *number_scan_real(const char *text, const char *end, char point, double *real);

#ifdef __cplusplus
}
#endif

#endif
