/* Little-endian values with no header, of the type that the user names. */
#include "io/input/array/container.h"

#include "io/input/bounds.h"

static bool list(container *file, failure *error) {
    clhist_type type = file->options->raw_type;
    uint32_t dims = file->options->raw_dims;
    if (dims > MAX_COLUMNS)
        return fail_usage(error, "--dims %u is past the limit of %d columns", dims, MAX_COLUMNS);
    size_t size = clhist_type_size(type);
    npy_header layout = {.rank = dims > 1 ? 2 : 1,
                         .shape = {0, dims},
                         .element_size = size,
                         .field_count = 1,
                         .fields = malloc(sizeof(npy_field))};
    if (!layout.fields)
        return fail_memory(error);
    *layout.fields = (npy_field){.kind = *clhist_type_name(type),
                                 .size = size,
                                 .swapped = NPY_HOST_IS_BIG_ENDIAN && size > 1,
                                 .type = type};
    return container_add_stream(file, &layout, true, error);
}

const array_format raw_format = {.list = list, .read = container_read_stream};
