#include "io/input/array/container.h"

static bool list(container *file, failure *error) {
    const char *bytes;
    size_t size, header_size;
    npy_header layout;
    if (!source_peek(file->stream, NPY_PREFIX_SIZE, &bytes, &size, error) ||
        !npy_header_size(bytes, size, file->name, &header_size, error) ||
        !source_peek(file->stream, header_size, &bytes, &size, error) ||
        !npy_header_parse(bytes, size, file->name, &layout, error))
        return false;
    source_skip(file->stream, header_size);
    return container_add_stream(file, &layout, false, error);
}

const array_format npy_format = {.list = list, .read = container_read_stream};
