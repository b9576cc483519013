/* It is mapped from the file itself, or from a converted copy. */
#include "io/read/whole_array.h"

#include "io/bytes/temporary.h"
#include "io/read/arrays/array_file.h"
#include "io/read/arrays/native.h"
#include "io/read/formats/formats.h"

#include <math.h>
#include <unistd.h>

enum {
    COPY_ELEMENTS = 1 << 20
};

struct whole_array {
    byte_stream *stream;
    array_options options;
    typed_names marks;
    array_file file;
    int copy; /* a temporary file, or -1 */
    file_view view;
    int64_t strides[CLHIST_MAX_RANK];
};

static bool check_choice(const array_file *file, failure *error) {
    if (file->count > 1) {
        name_list names = {0};
        for (size_t i = 0; i < file->count; i++)
            name_list_add(&names, file->arrays[i].name);
        return fail_because(error, STATUS_USAGE, CAUSE_SEVERAL_ARRAYS, name_list_text(&names),
                            "%s has several arrays", file->name);
    }
    const stored_array *array = file->arrays;
    if (array->problem)
        return fail_input(error, "%s", array->problem);
    const array_field *field = array->layout.fields;
    if (array->layout.field_count > 1 || field->name)
        return fail_because(error, STATUS_USAGE, CAUSE_ARRAY_HAS_FIELDS, NULL,
                            "%s is a table of named fields", file->name);
    return native_type(field) ||
           fail_input(error, "%s holds %s", file->name, native_obstacle(field));
}

/* With no flags for absent values, those have to be NaN. */
static bool needs_reals(const whole_array *self, const stored_array *array) {
    return native_type(array->layout.fields) != CLHIST_BOOL &&
           (array->meaning.fill_count > 0 || array->meaning.scaled_type || self->marks.count > 0);
}

static bool write_values(const whole_array *self, const stored_column *stored, decoding *memory,
                         failure *error) {
    block_column column;
    uint64_t rows = stored->rows;
    if (!meaning_decode(stored, &(column_reading){0}, &self->marks, memory, &column, error))
        return false;
    if (needs_reals(self, self->file.arrays)) {
        converted *reals = &memory->times;
        if (!converted_mark_all(&memory->values, &column, rows, &self->marks, error) ||
            !converted_scale(reals, &column, rows, 1, -0.0, CLHIST_F64, error))
            return false;
        for (uint64_t row = 0; column.absent && row < rows; row++)
            if (column.absent[row])
                ((double *)reals->samples.data)[row] = NAN;
    }
    return temporary_file_write(self->copy, column.samples.data,
                                rows * clhist_type_size(column.samples.type), error);
}

/* Also finds where an open-ended array stops. */
static bool make_copy(whole_array *self, stored_array *array, failure *error) {
    array_layout *layout = &array->layout;
    uint64_t end = array->open_ended ? UINT64_MAX : layout->elements, first = 0;
    file_view view = {0};
    decoding memory = {0};
    bool ok = temporary_file_create(&self->copy, error);
    for (uint64_t count = 1; ok && count > 0 && first < end; first += count) {
        count = end - first < COPY_ELEMENTS ? end - first : COPY_ELEMENTS;
        ok = array_file_fetch(&self->file, array, first, &count, &view, error) &&
             write_values(self,
                          &(stored_column){&array->meaning, layout->fields, view.bytes,
                                           layout->element_size, count},
                          &memory, error);
    }
    ok = ok && file_view_check(&view, self->file.name, error) &&
         array_file_finish(&self->file, array, error);
    file_view_free(&view);
    decoding_free(&memory);
    if (array->open_ended) {
        layout->elements = first;
        layout->shape[0] = first / (layout->rank == 2 ? layout->shape[1] : 1);
    }
    return ok;
}

static bool load(whole_array *self, clhist_array *result, failure *error) {
    stored_array *array = self->file.arrays;
    const array_layout *layout = &array->layout;
    bool in_place = array->descriptor >= 0 && !native_needs_conversion(layout->fields) &&
                    !needs_reals(self, array);
    if (!in_place && !make_copy(self, array, error))
        return false;
    clhist_type type = needs_reals(self, array) ? CLHIST_F64 : native_type(layout->fields);
    uint64_t stride = clhist_type_size(type);
    if (!file_view_load(&self->view, in_place ? array->descriptor : self->copy,
                        in_place ? layout->data_offset : 0, layout->elements * stride,
                        self->file.name, error))
        return false;
    for (uint32_t i = 0; i < layout->rank; i++) {
        uint32_t axis = layout->fortran_order ? i : layout->rank - 1 - i;
        self->strides[axis] = (int64_t)stride;
        stride *= layout->shape[axis];
    }
    *result = (clhist_array){self->view.bytes, type, layout->rank, layout->shape, self->strides};
    return true;
}

bool whole_array_open(const char *path, const read_options *options, whole_array **opened,
                      clhist_array *array, failure *error) {
    *opened = NULL;
    whole_array *self = calloc(1, sizeof *self);
    if (!self)
        return fail_memory(error);
    self->options = options->arrays;
    self->marks = options->absent_marks;
    self->copy = -1;
    const input_format *format;
    bool ok = format_detect(path, options, true, &self->stream, &format, error) &&
              (format->arrays ||
               fail_because(error, STATUS_USAGE, CAUSE_NO_WHOLE_ARRAY, NULL, "%s is read as %s",
                            stream_name(self->stream), format->name)) &&
              array_file_open(&self->file, format->arrays, self->stream, &self->options, error) &&
              check_choice(&self->file, error) && load(self, array, error);
    if (ok)
        *opened = self;
    else
        whole_array_close(self);
    return ok;
}

bool whole_array_check(const whole_array *self, failure *error) {
    return stream_check_unchanged(self->stream, error) &&
           file_view_check(&self->view, self->file.name, error);
}

void whole_array_close(whole_array *self) {
    if (!self)
        return;
    file_view_free(&self->view);
    if (self->copy >= 0)
        close(self->copy);
    array_file_close(&self->file);
    stream_close(self->stream);
    free(self);
}
