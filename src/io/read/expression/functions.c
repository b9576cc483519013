#include "io/read/expression/functions.h"

#include "io/times.h"

#include <math.h>

static double deny(double value) {
    return isnan(value) ? value : value == 0;
}

static double sign_of(double value) {
    return isnan(value) ? value : (value > 0) - (value < 0);
}

/* It has the divisor's sign, as in NumPy. */
static double modulo(double value, double divisor) {
    double rest = fmod(value, divisor);
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

static double least(const double *values, int count) {
    double found = values[0];
    for (int i = 1; i < count; i++)
        found = values[i] < found || isnan(values[i]) ? values[i] : found;
    return found;
}

static double greatest(const double *values, int count) {
    double found = values[0];
    for (int i = 1; i < count; i++)
        found = values[i] > found || isnan(values[i]) ? values[i] : found;
    return found;
}

/* The whole steps since 1970, counted round from 0 to `period` - 1. */
static double count_round(double seconds, double step, double period) {
    double steps = floor(seconds / step);
    return steps - period * floor(steps / period);
}

static double minute_of(double seconds) {
    return count_round(seconds, 60, 60);
}

static double hour_of(double seconds) {
    return count_round(seconds, 3600, 24);
}

/* 1970 began on a Thursday. */
static double weekday_of(double seconds) {
    return count_round(seconds + 3 * 86400, 86400, 7) + 1;
}

typedef struct date {
    double year, month, day;
} date;

static date date_of(double seconds) {
    if (!(fabs(seconds) < 1e15))
        return (date){NAN, NAN, NAN};
    int64_t days = (int64_t)floor(seconds / 86400);
    int64_t year = 1970 + (int64_t)floor((double)(days + 3) / 365.2425); /* or one too late */
    year -= days < days_since_1970(year, 1, 1);
    int month = (int)((days - days_since_1970(year, 1, 1)) / 31) + 1; /* or one too early */
    month += month < 12 && days >= days_since_1970(year, month + 1, 1);
    return (date){(double)year, month, (double)(days - days_since_1970(year, month, 1) + 1)};
}

static double day_of(double seconds) {
    return date_of(seconds).day;
}

static double month_of(double seconds) {
    return date_of(seconds).month;
}

static double year_of(double seconds) {
    return date_of(seconds).year;
}

/* clang-format off */
const function known_functions[] = {
    {"abs", fabs}, {"sign", sign_of}, {"floor", floor}, {"ceil", ceil}, {"trunc", trunc},
    {"round", rint}, {"rint", rint}, {"not", deny},
    {"sqrt", sqrt}, {"cbrt", cbrt}, {"exp", exp}, {"expm1", expm1},
    {"log", log}, {"ln", log}, {"log2", log2}, {"log10", log10}, {"log1p", log1p},
    {"sin", sin}, {"cos", cos}, {"tan", tan}, {"asin", asin}, {"acos", acos}, {"atan", atan},
    {"sinh", sinh}, {"cosh", cosh}, {"tanh", tanh},
    {"asinh", asinh}, {"acosh", acosh}, {"atanh", atanh},
    {"atan2", .of_two = atan2}, {"hypot", .of_two = hypot}, {"pow", .of_two = pow},
    {"mod", .of_two = modulo}, {"min", .of_many = least}, {"max", .of_many = greatest},
    {"minute", minute_of, .takes_time = true}, {"hour", hour_of, .takes_time = true},
    {"weekday", weekday_of, .takes_time = true}, {"day", day_of, .takes_time = true},
    {"month", month_of, .takes_time = true}, {"year", year_of, .takes_time = true},
    {0}};
/* clang-format on */
