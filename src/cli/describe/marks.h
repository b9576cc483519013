/* Values that may stand for an absent one, of which the user is told. */
#ifndef CLI_DESCRIBE_MARKS_H
#define CLI_DESCRIBE_MARKS_H

#include "io/describe/description.h"

/* Whether the number is one that people use so. */
bool marks_include(double value);

/* `remark` follows "'-999', in 3 rows,". */
bool marks_note(column_description *column, const char *mark, uint64_t rows, const char *remark,
                failure *error);

#endif
