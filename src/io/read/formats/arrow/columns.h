/* The plug-in's fields and columns, as those of a reader. */
#ifndef IO_READ_FORMATS_ARROW_COLUMNS_H
#define IO_READ_FORMATS_ARROW_COLUMNS_H

#include "io/read/formats/arrow/plugin.h"
#include "io/read/reader.h"
#include "io/read/values/converted.h"

extern const input_format json_lines_format;

static inline bool arrow_is_json(const reader *file) {
    return file->format == &json_lines_format;
}

bool arrow_add_column(reader *file, const arrow_field *field, failure *error);

/* The room that one column needs. Zero it to start. */
typedef struct arrow_conversion {
    converted memory;
    buffer meanings; /* of each string in the batch, or each row of numbers in quotes */
} arrow_conversion;

bool arrow_convert(const reader *file, const arrow_field *field, const requested_column *wanted,
                   const arrow_column *given, uint64_t rows, arrow_conversion *room,
                   block_column *column, failure *error);
void arrow_conversion_free(arrow_conversion *room);

#endif
