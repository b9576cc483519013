#include "io/read/arrays/array_file.h"

#include "io/bytes/encoding.h"
#include "io/bytes/temporary.h"
#include "io/read/bounds.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum {
    COPY_SIZE = 1 << 20
};

bool array_file_open(array_file *file, const array_methods *methods, byte_stream *stream,
                     const array_options *options, failure *error) {
    *file = (array_file){
        .methods = methods, .options = options, .stream = stream, .name = stream_name(stream)};
    if (!methods->list(file, error))
        return false;
    return file->count > 0 ||
           fail_input(error, "%s holds no arrays%s%s", file->name, options->dataset ? " in " : "",
                      options->dataset ? options->dataset : "");
}

void array_file_close(array_file *file) {
    if (file->methods && file->methods->close)
        file->methods->close(file);
    for (size_t i = 0; i < file->count; i++) {
        stored_array *array = &file->arrays[i];
        if (array->owns_descriptor)
            close(array->descriptor);
        array_layout_free(&array->layout);
        free(array->name);
        free(array->problem);
        free(array->meaning.unit);
        free(array->meaning.example);
        slab_free(&array->unpacked);
    }
    free(file->array_memory.data);
}

bool array_file_add(array_file *file, const char *name, array_layout *layout, failure *error) {
    if (!buffer_reserve(&file->array_memory, file->count + 1, sizeof(stored_array), error)) {
        array_layout_free(layout);
        return false;
    }
    file->arrays = file->array_memory.data;
    stored_array *array = &file->arrays[file->count++];
    *array = (stored_array){.layout = *layout, .descriptor = -1};
    file->field_count += layout->field_count ? layout->field_count : 1;
    if (file->field_count > MAX_FILE_COLUMNS)
        return fail_because(error, STATUS_BAD_INPUT, CAUSE_TOO_MANY_ARRAYS, NULL,
                            "%s has more than the limit of %d arrays and fields", file->name,
                            MAX_FILE_COLUMNS);
    if (name && strlen(name) >= MAX_NAME_SIZE)
        return fail_input(error, "%s has an array whose name is past the limit of %d bytes",
                          file->name, MAX_NAME_SIZE - 1);
    return !name || (array->name = encoding_copy_as_utf8(name, strlen(name))) || fail_memory(error);
}

bool array_file_add_unreadable(array_file *file, const char *name, const char *problem,
                               failure *error) {
    return array_file_add(file, name, &(array_layout){0}, error) &&
           ((file->arrays[file->count - 1].problem = strdup(problem)) || fail_memory(error));
}

bool array_file_check_size(const char *name, const array_layout *layout, uint64_t size,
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

static bool check_whole_rows(const array_file *file, const array_layout *layout, uint64_t size,
                             failure *error) {
    uint64_t row_size = layout->element_size * (layout->rank == 2 ? layout->shape[1] : 1);
    if (size % row_size == 0)
        return true;
    return fail_because(error, STATUS_BAD_INPUT, CAUSE_PARTIAL_RAW_ROW, NULL,
                        "%s has %" PRIu64 " bytes, which is not a whole number of %" PRIu64
                        "-byte rows",
                        file->name, size, row_size);
}

bool array_file_add_stream(array_file *file, array_layout *layout, bool open_ended,
                           failure *error) {
    if (!array_file_add(file, NULL, layout, error))
        return false;
    stored_array *array = file->arrays;
    layout = &array->layout;
    uint64_t size;
    array->descriptor = stream_plain_file(file->stream, &size);
    array->open_ended = open_ended && array->descriptor < 0;
    if (array->descriptor < 0)
        return true;
    if (!open_ended)
        return array_file_check_size(file->name, layout, size - layout->data_offset, error);
    layout->elements = size / layout->element_size;
    layout->shape[0] = layout->elements / (layout->rank == 2 ? layout->shape[1] : 1);
    return check_whole_rows(file, layout, size, error);
}

bool array_file_read_stream(array_file *file, stored_array *array, uint64_t first, void *elements,
                            size_t size, size_t *got, failure *error) {
    (void)array;
    (void)first;
    return stream_read(file->stream, elements, size, got, error);
}

bool array_file_can_seek(const array_file *file, const stored_array *array) {
    return array->descriptor >= 0 || file->methods->reads_anywhere;
}

static bool copy_from_slabs(array_file *file, stored_array *array, uint64_t first, uint64_t count,
                            char *elements, failure *error) {
    slab *held = &array->unpacked;
    size_t size = array->layout.element_size, got;
    for (uint64_t end = first + count, taken; first < end; first += taken) {
        if (first < held->first || first >= held->end) {
            slab_move(held, first);
            if (!file->methods->read(file, array, held->first, held->elements,
                                     (held->end - held->first) * size, &got, error))
                return false;
        }
        taken = (end < held->end ? end : held->end) - first;
        elements = mempcpy(elements, held->elements + (first - held->first) * size, taken * size);
    }
    return true;
}

bool array_file_fetch(array_file *file, stored_array *array, uint64_t first, uint64_t *count,
                      file_view *view, failure *error) {
    const array_layout *layout = &array->layout;
    uint64_t offset = first * layout->element_size;
    size_t size = *count * layout->element_size, got;
    if (array->descriptor >= 0)
        return file_view_load(view, array->descriptor, layout->data_offset + offset, size,
                              file->name, error);
    if (!buffer_reserve(&view->copy, size, 1, error))
        return false;
    view->bytes = view->copy.data;
    if (slab_reserve(&array->unpacked, layout))
        return copy_from_slabs(file, array, first, *count, view->copy.data, error);
    if (!file->methods->read(file, array, first, view->copy.data, size, &got, error))
        return false;
    if (got == size)
        return true;
    *count = got / layout->element_size;
    return array->open_ended ? check_whole_rows(file, layout, offset + got, error)
                             : array_file_check_size(file->name, layout, offset + got, error);
}

bool array_file_finish(array_file *file, stored_array *array, failure *error) {
    if (array_file_can_seek(file, array) || array->open_ended)
        return true;
    const array_layout *layout = &array->layout;
    char surplus;
    size_t got;
    return file->methods->read(file, array, layout->elements, &surplus, 1, &got, error) &&
           array_file_check_size(file->name, layout, layout->elements * layout->element_size + got,
                                 error);
}

bool array_file_make_seekable(array_file *file, stored_array *array, failure *error) {
    if (array_file_can_seek(file, array))
        return true;
    int copy;
    if (!temporary_file_create(&copy, error))
        return false;
    array_layout *layout = &array->layout;
    uint64_t step = COPY_SIZE / layout->element_size + 1;
    file_view view = {0};
    bool ok = true;
    for (uint64_t first = 0; ok && first < layout->elements; first += step) {
        uint64_t count = layout->elements - first < step ? layout->elements - first : step;
        ok = array_file_fetch(file, array, first, &count, &view, error) &&
             temporary_file_write(copy, view.bytes, count * layout->element_size, error);
    }
    file_view_free(&view);
    ok = ok && array_file_finish(file, array, error);
    array->descriptor = copy;
    array->owns_descriptor = true;
    layout->data_offset = 0;
    return ok;
}
