/* Little-endian values with no header, of the type that the user names. */
#include "io/read/arrays/array_reader.h"

#include "io/read/bounds.h"

static bool list(array_file *file, failure *error) {
    clhist_type type = file->options->raw_type;
    uint32_t dims = file->options->raw_dims;
    if (dims > MAX_FILE_COLUMNS)
        return fail_because(error, STATUS_USAGE, CAUSE_RAW_ROW_TOO_WIDE, NULL,
                            "%u is past the limit of %d columns", dims, MAX_FILE_COLUMNS);
    size_t size = clhist_type_size(type);
    array_layout layout = {.rank = dims > 1 ? 2 : 1,
                           .shape = {0, dims},
                           .element_size = size,
                           .field_count = 1,
                           .fields = malloc(sizeof(array_field))};
    if (!layout.fields)
        return fail_memory(error);
    *layout.fields = (array_field){.kind = *clhist_type_name(type),
                                   .size = size,
                                   .swapped = HOST_IS_BIG_ENDIAN && size > 1,
                                   .type = type};
    return array_file_add_stream(file, &layout, true, error);
}

static const array_methods arrays = {.list = list, .read = array_file_read_stream};

const input_format raw_format = {"raw binary", &array_reader_methods, &arrays};
