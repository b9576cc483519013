/* NumPy's file of one array. */
#include "io/read/arrays/array_reader.h"
#include "io/read/formats/npy/header.h"

static bool list(array_file *file, failure *error) {
    const char *bytes;
    size_t size, header_size;
    array_layout layout;
    if (!stream_peek(file->stream, NPY_PREFIX_SIZE, &bytes, &size, error) ||
        !npy_header_size(bytes, size, file->name, &header_size, error) ||
        !stream_peek(file->stream, header_size, &bytes, &size, error) ||
        !npy_header_parse(bytes, size, file->name, &layout, error))
        return false;
    stream_skip(file->stream, header_size);
    return array_file_add_stream(file, &layout, false, error);
}

static const array_methods arrays = {.list = list, .read = array_file_read_stream};

const input_format npy_format = {".npy", &array_reader_methods, &arrays};
