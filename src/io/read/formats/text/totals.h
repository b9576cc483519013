/* A row that sums up a table, whose numbers would pass for data. */
#ifndef IO_READ_FORMATS_TEXT_TOTALS_H
#define IO_READ_FORMATS_TEXT_TOTALS_H

#include "io/read/formats/text/rows.h"

enum {
    TOTALS_REACH = 4096 /* bytes of blank lines and footnotes that may follow it */
};

bool totals_have_label(const field *cells, size_t count);

/* Whether the row has such a label, and a number. */
bool totals_are_in(const field *cells, size_t count);

/* Whether nothing is left but blank lines, footnotes and other summaries. */
bool totals_end_table(scanner rest);

#endif
