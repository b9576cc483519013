#include "io/input/array/container.h"

#include "io/input/bounds.h"
#include "io/input/encoding.h"
#include "io/input/scratch.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum {
    COPY_SIZE = 1 << 20
};

bool container_open(container *file, const array_format *format, source *stream,
                    const input_options *options, failure *error) {
    *file = (container){
        .format = format, .options = options, .stream = stream, .name = source_name(stream)};
    if (!format->list(file, error))
        return false;
    return file->count > 0 ||
           fail_input(error, "%s holds no arrays%s%s", file->name, options->dataset ? " in " : "",
                      options->dataset ? options->dataset : "");
}

void container_close(container *file) {
    if (file->format && file->format->close)
        file->format->close(file);
    for (size_t i = 0; i < file->count; i++) {
        stored_array *array = &file->arrays[i];
        if (array->owns_descriptor)
            close(array->descriptor);
        npy_header_free(&array->layout);
        free(array->name);
        free(array->problem);
    }
    free(file->array_memory.data);
}

bool container_add(container *file, const char *name, npy_header *layout, failure *error) {
    if (!buffer_reserve(&file->array_memory, file->count + 1, sizeof(stored_array), error)) {
        npy_header_free(layout);
        return false;
    }
    file->arrays = file->array_memory.data;
    stored_array *array = &file->arrays[file->count++];
    *array = (stored_array){.layout = *layout, .descriptor = -1};
    file->field_count += layout->field_count ? layout->field_count : 1;
    if (file->field_count > MAX_COLUMNS)
        return fail_input(error,
                          "%s has more than the limit of %d arrays and fields; choose some with "
                          "--dataset",
                          file->name, MAX_COLUMNS);
    if (name && strlen(name) >= MAX_NAME_SIZE)
        return fail_input(error, "%s has an array whose name is past the limit of %d bytes",
                          file->name, MAX_NAME_SIZE - 1);
    return !name || (array->name = encoding_copy_as_utf8(name, strlen(name))) || fail_memory(error);
}

bool container_add_unreadable(container *file, const char *name, const char *problem,
                              failure *error) {
    return container_add(file, name, &(npy_header){0}, error) &&
           ((file->arrays[file->count - 1].problem = strdup(problem)) || fail_memory(error));
}

bool container_check_size(const char *name, const npy_header *layout, uint64_t size,
                          failure *error) {
    uint64_t wanted = layout->elements * layout->element_size;
    if (size < wanted)
        return fail_input(error,
                          "%s is truncated: its header promises %" PRIu64
                          " bytes of data, and it has %" PRIu64,
                          name, wanted, size);
    if (size > wanted)
        return fail_input(error, "%s goes on after its array; save each array to a file of its own",
                          name);
    return true;
}

static bool check_whole_rows(const container *file, const npy_header *layout, uint64_t size,
                             failure *error) {
    uint64_t row_size = layout->element_size * (layout->rank == 2 ? layout->shape[1] : 1);
    if (size % row_size == 0)
        return true;
    return fail_input(error,
                      "%s has %" PRIu64 " bytes, which is not a whole number of %" PRIu64
                      "-byte rows; it is truncated, or --type or --dims is wrong",
                      file->name, size, row_size);
}

bool container_add_stream(container *file, npy_header *layout, bool open_ended, failure *error) {
    if (!container_add(file, NULL, layout, error))
        return false;
    stored_array *array = file->arrays;
    layout = &array->layout;
    uint64_t size;
    array->descriptor = source_plain_file(file->stream, &size);
    array->open_ended = open_ended && array->descriptor < 0;
    if (array->descriptor < 0)
        return true;
    if (!open_ended)
        return container_check_size(file->name, layout, size - layout->data_offset, error);
    layout->elements = size / layout->element_size;
    layout->shape[0] = layout->elements / (layout->rank == 2 ? layout->shape[1] : 1);
    return check_whole_rows(file, layout, size, error);
}

bool container_read_stream(container *file, stored_array *array, uint64_t first, void *elements,
                           size_t size, size_t *got, failure *error) {
    (void)array;
    (void)first;
    return source_read(file->stream, elements, size, got, error);
}

bool container_can_seek(const container *file, const stored_array *array) {
    return array->descriptor >= 0 || file->format->reads_anywhere;
}

bool container_fetch(container *file, stored_array *array, uint64_t first, uint64_t *count,
                     window *view, failure *error) {
    const npy_header *layout = &array->layout;
    uint64_t offset = first * layout->element_size;
    size_t size = *count * layout->element_size, got;
    if (array->descriptor >= 0)
        return window_load(view, array->descriptor, layout->data_offset + offset, size, file->name,
                           error);
    if (!buffer_reserve(&view->copy, size, 1, error) ||
        !file->format->read(file, array, first, view->copy.data, size, &got, error))
        return false;
    view->bytes = view->copy.data;
    if (got == size)
        return true;
    *count = got / layout->element_size;
    return array->open_ended ? check_whole_rows(file, layout, offset + got, error)
                             : container_check_size(file->name, layout, offset + got, error);
}

bool container_finish(container *file, stored_array *array, failure *error) {
    if (container_can_seek(file, array) || array->open_ended)
        return true;
    const npy_header *layout = &array->layout;
    char surplus;
    size_t got;
    return file->format->read(file, array, layout->elements, &surplus, 1, &got, error) &&
           container_check_size(file->name, layout, layout->elements * layout->element_size + got,
                                error);
}

bool container_make_seekable(container *file, stored_array *array, failure *error) {
    if (container_can_seek(file, array))
        return true;
    int copy;
    if (!scratch_create(&copy, error))
        return false;
    npy_header *layout = &array->layout;
    uint64_t step = COPY_SIZE / layout->element_size + 1;
    window view = {0};
    bool ok = true;
    for (uint64_t first = 0; ok && first < layout->elements; first += step) {
        uint64_t count = layout->elements - first < step ? layout->elements - first : step;
        ok = container_fetch(file, array, first, &count, &view, error) &&
             scratch_write(copy, view.bytes, count * layout->element_size, error);
    }
    window_free(&view);
    ok = ok && container_finish(file, array, error);
    array->descriptor = copy;
    array->owns_descriptor = true;
    layout->data_offset = 0;
    return ok;
}
