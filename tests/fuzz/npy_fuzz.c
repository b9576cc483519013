/* .npy files. The first line is the header's dictionary, which gets a sound prefix so that
 * mutations reach the parser. It is followed by as much data as it asks for, if that is little. */
#include "fuzz/read_all.h"
#include "io/read/formats/npy/header.h"

enum {
    MOST_DATA = 1 << 16
};

static void check_layout(const array_layout *header) {
    for (const array_field *field = header->fields; field < header->fields + header->field_count;
         field++)
        if (field->offset + field->size > header->element_size ||
            (field->type && clhist_type_size(field->type) != field->size))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const first[] = {"1"};
    array_layout header;
    failure error;
    if (npy_header_parse(data, size, "input", &header, &error))
        array_layout_free(&header);

    const uint8_t *line_end = memchr(data, '\n', size);
    uint32_t length = line_end ? (uint32_t)(line_end - data) : (uint32_t)size;
    uint8_t *file = calloc(1, NPY_PREFIX_SIZE + size + MOST_DATA);
    if (!file)
        abort();
    memcpy(file, NPY_MAGIC, sizeof NPY_MAGIC);
    file[6] = 2 + (size & 1);
    for (int i = 0; i < 4; i++)
        file[8 + i] = (uint8_t)(length >> 8 * i);
    memcpy(file + NPY_PREFIX_SIZE, data, size);
    if (npy_header_parse(file, NPY_PREFIX_SIZE + length, "input", &header, &error)) {
        check_layout(&header);
        uint64_t wanted = header.elements * header.element_size;
        read_all(file, header.data_offset + (wanted <= MOST_DATA ? wanted : 0),
                 (read_options){.arrays.flatten = size & 2},
                 (query_options){first, size & 4 ? 1 : 0, .any_columns = !(size & 4)});
        array_layout_free(&header);
    }
    free(file);
    return 0;
}
