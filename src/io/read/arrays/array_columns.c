#include "io/read/arrays/array_columns.h"

#include "io/read/arrays/native.h"
#include "io/read/bounds.h"

#include <inttypes.h>
#include <stdio.h>

static bool is_flat(const array_file *file, const stored_array *array) {
    return file->options->flatten || array->is_image;
}

uint64_t array_width(const array_file *file, const stored_array *array) {
    return array->layout.rank == 2 && !is_flat(file, array) ? array->layout.shape[1] : 1;
}

uint64_t array_rows(const array_file *file, const stored_array *array) {
    return array_width(file, array) > 1 ? array->layout.shape[0] : array->layout.elements;
}

static bool is_table(const array_file *file, const stored_array *array) {
    const array_layout *layout = &array->layout;
    uint64_t width = array_width(file, array);
    return !array->problem && (layout->rank <= 2 || is_flat(file, array)) && width > 0 &&
           width <= MAX_FILE_COLUMNS / layout->field_count &&
           layout->element_size <= MAX_ROW_SIZE / width;
}

static bool fail_not_table(const array_file *file, const stored_array *array, failure *error) {
    if (array->problem)
        return fail_input(error, "%s", array->problem);
    const array_layout *layout = &array->layout;
    char label[2 * MAX_NAME_SIZE], shape[CLHIST_MAX_RANK * 24] = "";
    if (array->name)
        snprintf(label, sizeof label, "'%s' in %s", array->name, file->name);
    else
        snprintf(label, sizeof label, "%s", file->name);
    if (layout->element_size > MAX_ROW_SIZE)
        return fail_input(error, "%s has elements past the limit of %d MiB", label,
                          MAX_ROW_SIZE >> 20);
    for (size_t axis = 0, used = 0; axis < layout->rank; axis++)
        used += (size_t)snprintf(shape + used, sizeof shape - used, "%s%" PRIu64, axis ? ", " : "",
                                 layout->shape[axis]);
    return fail_because(error, STATUS_BAD_INPUT, CAUSE_ARRAY_IS_NO_TABLE, NULL,
                        "%s has the shape (%s), and a table has two dimensions, with 1 to %d "
                        "columns and up to %d MiB a row",
                        label, shape, MAX_FILE_COLUMNS, MAX_ROW_SIZE >> 20);
}

bool array_columns_check(const array_file *file, const array_column *place, const reader *columns,
                         const requested_column *wanted, failure *error) {
    if (!place->field)
        return fail_not_table(file, place->array, error);
    if (wanted->as.content != COLUMN_NUMBERS)
        return reader_check_content(columns, wanted, error);
    return native_type(place->field) ||
           fail_input(error, "column '%s' of %s holds %s", columns->columns[wanted->position].name,
                      file->name, native_obstacle(place->field));
}

/* As NumPy would index it: "hits[2].x". A file's only array needs no name beside those parts. */
static void name_column(const array_file *file, const array_column *place, char *name,
                        size_t size) {
    const char *field = place->field && place->field->name ? place->field->name : "";
    bool is_wide = place->field && array_width(file, place->array) > 1;
    const char *array = place->array->name ? place->array->name : "";
    if (file->count == 1 && (is_wide || *field))
        array = "";
    char position[32] = "";
    if (is_wide && (*array || *field))
        snprintf(position, sizeof position, "[%" PRIu64 "]", place->position);
    bool needs_dot = (*array || *position) && *field && *field != '[';
    snprintf(name, size, "%s%s%s%s", array, position, needs_dot ? "." : "", field);
}

static bool add_column(array_file *file, reader *columns, buffer *places, array_column place,
                       failure *error) {
    char name[6 * MAX_NAME_SIZE + 64];
    name_column(file, &place, name, sizeof name);
    const array_meaning *meaning = &place.array->meaning;
    column_content content = place.field ? meaning_content(meaning, place.field) : COLUMN_OTHER;
    if (!reader_add_column(columns, name, content, error) ||
        !buffer_reserve(places, columns->column_count, sizeof place, error))
        return false;
    ((array_column *)places->data)[columns->column_count - 1] = place;
    file_column *added = &columns->columns[columns->column_count - 1];
    added->length = array_rows(file, place.array);
    added->is_numeric = place.field && native_type(place.field);
    added->has_nanoseconds = place.field && meaning_has_nanoseconds(meaning, place.field);
    return reader_describe_column(columns, meaning->unit, meaning->example, error);
}

bool array_columns_list(array_file *file, reader *columns, buffer *places, failure *error) {
    for (stored_array *array = file->arrays; array < file->arrays + file->count; array++) {
        columns->has_grid |= !array->problem && array->layout.rank > 2 && !is_flat(file, array);
        if (!is_table(file, array)) {
            if (file->count == 1)
                return fail_not_table(file, array, error);
            if (!add_column(file, columns, places, (array_column){array}, error))
                return false;
            continue;
        }
        for (uint64_t position = 0; position < array_width(file, array); position++)
            for (size_t i = 0; i < array->layout.field_count; i++) {
                array_column place = {array, &array->layout.fields[i], position};
                if (!add_column(file, columns, places, place, error))
                    return false;
            }
    }
    return true;
}
