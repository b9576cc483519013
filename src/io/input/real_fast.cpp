#include "io/input/real.h"

#include <fast_float/fast_float.h>

double real_convert_fast(const char *text, const char *end) {
    double value = 0;
    fast_float::from_chars(text, end, value);
    return value;
}
