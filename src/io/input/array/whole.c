/* A file's one array, mapped in one piece: from the file itself, or from a converted copy. */
#include "io/input/array/native.h"
#include "io/input/formats.h"
#include "io/input/names.h"
#include "io/input/scratch.h"

#include <unistd.h>

enum {
    COPY_ELEMENTS = 1 << 20
};

struct input_array {
    source *stream;
    container file;
    int copy; /* a temporary file, or -1 */
    window view;
    int64_t strides[CLHIST_MAX_RANK];
};

static bool check_choice(const container *file, failure *error) {
    if (file->count > 1) {
        name_list names = {0};
        for (size_t i = 0; i < file->count; i++)
            name_list_add(&names, file->arrays[i].name);
        return fail_usage(error, "%s has several arrays; choose one with --dataset: %s", file->name,
                          name_list_text(&names));
    }
    const stored_array *array = file->arrays;
    if (array->problem)
        return fail_input(error, "%s", array->problem);
    const npy_field *field = array->layout.fields;
    if (array->layout.field_count > 1 || field->name)
        return fail_usage(error, "%s is a table of named fields; leave out --axis", file->name);
    return native_type(field) ||
           fail_input(error, "%s holds %s", file->name, native_obstacle(field));
}

/* Also finds where an open-ended array stops. */
static bool make_copy(input_array *self, stored_array *array, failure *error) {
    npy_header *layout = &array->layout;
    uint64_t end = array->open_ended ? UINT64_MAX : layout->elements, first = 0;
    window view = {0};
    buffer converted = {0};
    bool ok = scratch_create(&self->copy, error);
    for (uint64_t count = 1; ok && count > 0 && first < end; first += count) {
        clhist_column column;
        count = end - first < COPY_ELEMENTS ? end - first : COPY_ELEMENTS;
        ok = container_fetch(&self->file, array, first, &count, &view, error) &&
             native_column(layout->fields, view.bytes, layout->element_size, count, &converted,
                           &column, error) &&
             scratch_write(self->copy, column.data, count * clhist_type_size(column.type), error);
    }
    ok = ok && window_check(&view, self->file.name, error) &&
         container_finish(&self->file, array, error);
    window_free(&view);
    free(converted.data);
    if (array->open_ended) {
        layout->elements = first;
        layout->shape[0] = first / (layout->rank == 2 ? layout->shape[1] : 1);
    }
    return ok;
}

static bool load(input_array *self, clhist_array *result, failure *error) {
    stored_array *array = self->file.arrays;
    const npy_header *layout = &array->layout;
    bool in_place = array->descriptor >= 0 && !native_needs_conversion(layout->fields);
    if (!in_place && !make_copy(self, array, error))
        return false;
    clhist_type type = native_type(layout->fields);
    uint64_t stride = clhist_type_size(type);
    if (!window_load(&self->view, in_place ? array->descriptor : self->copy,
                     in_place ? layout->data_offset : 0, layout->elements * stride, self->file.name,
                     error))
        return false;
    for (uint32_t i = 0; i < layout->rank; i++) {
        uint32_t axis = layout->fortran_order ? i : layout->rank - 1 - i;
        self->strides[axis] = (int64_t)stride;
        stride *= layout->shape[axis];
    }
    *result = (clhist_array){self->view.bytes, type, layout->rank, layout->shape, self->strides};
    return true;
}

bool input_array_open(const input_options *options, input_array **opened, clhist_array *array,
                      failure *error) {
    *opened = NULL;
    if (options->path_count != 1)
        return fail_usage(error, "--axis takes one file at a time");
    input_array *self = calloc(1, sizeof *self);
    if (!self)
        return fail_memory(error);
    self->copy = -1;
    const array_format *format = NULL;
    bool ok = formats_open(options->paths[0], options, &self->stream, &format, error) &&
              (format || fail_usage(error, "--axis is for arrays, and %s is read as text",
                                    source_name(self->stream))) &&
              container_open(&self->file, format, self->stream, options, error) &&
              check_choice(&self->file, error) && load(self, array, error);
    if (ok)
        *opened = self;
    else
        input_array_close(self);
    return ok;
}

bool input_array_check(input_array *whole, failure *error) {
    return source_check_unchanged(whole->stream, error) &&
           window_check(&whole->view, whole->file.name, error);
}

void input_array_close(input_array *whole) {
    if (!whole)
        return;
    window_free(&whole->view);
    if (whole->copy >= 0)
        close(whole->copy);
    container_close(&whole->file);
    source_close(whole->stream);
    free(whole);
}
