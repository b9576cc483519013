/* Columns as the checks read them, with none of the library's code. */
#ifndef CLI_SELFTEST_CHECK_COLUMN_H
#define CLI_SELFTEST_CHECK_COLUMN_H

#include <clhist.h>

/* The column from this row on. */
clhist_column column_from(clhist_column column, uint64_t row);

/* Of a column that has a type. A long double holds every 64-bit integer exactly. */
long double column_value(clhist_column column, uint64_t row);

#endif
