/* What each column of a text table holds, going by its first rows. */
#ifndef IO_READ_FORMATS_TEXT_COLUMNS_H
#define IO_READ_FORMATS_TEXT_COLUMNS_H

#include "io/read/formats/text/dialect.h"
#include "io/read/formats/text/outline.h"

/* One row of a preview. `entry` is NULL if there is no such row. */
typedef struct heading {
    const preview *rows;
    const record *entry;
} heading;

/* Gives the reader its columns, and the dialect a form for each. */
bool columns_describe(reader *text, const preview *rows, const outline *found, heading names,
                      heading units, dialect *form, failure *error);

#endif
