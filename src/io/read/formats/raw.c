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
    array_layout layout = {.rank = dims > 1 ? 2 : 1, .shape = {0, dims}};
    if (!array_layout_set_scalar(&layout, *clhist_type_name(type), size, error))
        return false;
    layout.fields->type = type;
    layout.fields->swapped = HOST_IS_BIG_ENDIAN && size > 1;
    return array_file_add_stream(file, &layout, true, error);
}

static const array_methods arrays = {.list = list, .read = array_file_read_stream};

const input_format raw_format = {"raw binary", &array_reader_methods, &arrays};
