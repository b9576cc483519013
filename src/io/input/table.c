#include "io/input/table.h"

#include "io/input/array/array_table.h"
#include "io/input/bounds.h"
#include "io/input/formats.h"
#include "io/input/text/text_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool table_open(const char *path, const input_options *options, table **opened, failure *error) {
    source *stream = NULL;
    const array_format *format = NULL;
    *opened = NULL;
    bool ok = formats_open(path, options, &stream, &format, error) &&
              (format ? array_table_open(&stream, format, options, opened, error)
                      : text_table_open(&stream, options, opened, error));
    source_close(stream);
    if (!ok) {
        table_close(*opened);
        *opened = NULL;
    }
    return ok;
}

void table_close(table *self) {
    if (!self)
        return;
    self->methods->close(self);
    for (size_t i = 0; i < self->column_count; i++)
        free(self->columns[i].name);
    free(self->columns);
    source_close(self->stream);
    free(self);
}

bool table_create(size_t size, const table_methods *methods, source **stream, table **created,
                  failure *error) {
    *created = calloc(1, size);
    if (!*created)
        return fail_memory(error);
    (*created)->methods = methods;
    (*created)->stream = *stream;
    *stream = NULL;
    return true;
}

bool table_add_column(table *self, const char *name, column_content content, failure *error) {
    size_t count = self->column_count;
    if (count == MAX_COLUMNS)
        return fail_input(error, "%s has more than the limit of %d columns",
                          source_name(self->stream), MAX_COLUMNS);
    bool is_full = (count & (count - 1)) == 0;
    if (is_full) {
        table_column *columns = realloc(self->columns, (count ? 2 * count : 1) * sizeof *columns);
        if (!columns)
            return fail_memory(error);
        self->columns = columns;
    }
    char numbered[32];
    snprintf(numbered, sizeof numbered, "column%zu", count + 1);
    bool is_named = name && *name;
    self->columns[count] = (table_column){strdup(is_named ? name : numbered), content};
    if (!self->columns[count].name)
        return fail_memory(error);
    self->has_names |= is_named;
    self->column_count++;
    return true;
}
