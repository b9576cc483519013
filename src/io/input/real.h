/* Correctly rounded conversion of decimal text, by fast_float where it is installed. */
#ifndef IO_INPUT_REAL_H
#define IO_INPUT_REAL_H

#ifdef __cplusplus
extern "C" {
#endif

/* The text is digits with at most one '.', then perhaps an exponent after 'e' or 'E'. */
double real_convert_fast(const char *text, const char *end);

#ifdef __cplusplus
}
#endif

#endif
