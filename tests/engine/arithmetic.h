/* Expected values, by slow and plain arithmetic that shares nothing with the library. */
#ifndef TESTS_ENGINE_ARITHMETIC_H
#define TESTS_ENGINE_ARITHMETIC_H

#include "clhist.h"

/* A long double holds every sample exactly. */
long double sample_at(const void *address, clhist_type type);

/* -1 if the sample is in no bin. */
int64_t bin_by_scanning(const double *edges, uint64_t bins, long double sample);

/* The exact sum of finite terms, rounded once. */
double exact_total(const double *terms, size_t count);

#endif
