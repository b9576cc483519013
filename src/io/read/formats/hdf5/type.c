#include "io/read/formats/hdf5/type.h"

#ifdef HAVE_HDF5

#include "io/buffer.h"
#include "io/bytes/encoding.h"
#include "io/read/bounds.h"

#include <stdio.h>
#include <string.h>

typedef struct description {
    const char *file_name;
    array_layout *layout;
    buffer fields;
    failure *error;
} description;

static bool describe(description *self, hid_t stored, const char *name, int depth, hid_t *memory);

static bool add_field(description *self, const char *name, char kind, size_t size) {
    array_layout *layout = self->layout;
    if (layout->field_count == MAX_FILE_COLUMNS)
        return fail_input(self->error, "%s has a type with more than the limit of %d fields",
                          self->file_name, MAX_FILE_COLUMNS);
    if (!buffer_reserve(&self->fields, layout->field_count + 1, sizeof(array_field), self->error))
        return false;
    layout->fields = self->fields.data;
    array_field *field = &layout->fields[layout->field_count++];
    *field = (array_field){.kind = kind,
                           .size = size,
                           .offset = layout->element_size,
                           .type = array_field_type(kind, size)};
    layout->element_size += size;
    return !*name || (field->name = encoding_copy_as_utf8(name, strlen(name))) ||
           fail_memory(self->error);
}

static bool describe_number(description *self, hid_t stored, const char *name, hid_t *memory) {
    H5T_class_t class = h5.H5Tget_class(stored);
    if (h5.H5Tget_size(stored) > sizeof(uint64_t))
        return add_field(self, name, 'f', 0);
    *memory = h5.H5Tget_native_type(stored, H5T_DIR_ASCEND);
    if (*memory < 0)
        return hdf5_fail(self->file_name, self->error);
    bool is_signed = class == H5T_INTEGER && h5.H5Tget_sign(*memory) == H5T_SGN_2;
    char kind = class == H5T_FLOAT ? 'f' : is_signed ? 'i' : 'u';
    return add_field(self, name, kind, h5.H5Tget_size(*memory));
}

static bool describe_string(description *self, hid_t stored, const char *name, hid_t *memory) {
    bool is_variable = h5.H5Tis_variable_str(stored) > 0;
    *memory = h5.H5Tcopy(stored);
    if (*memory < 0 || (!is_variable && h5.H5Tset_strpad(*memory, H5T_STR_NULLPAD) < 0))
        return hdf5_fail(self->file_name, self->error);
    return add_field(self, name, is_variable ? 'O' : 'S', h5.H5Tget_size(*memory));
}

static bool describe_member(description *self, hid_t stored, unsigned index, const char *parent,
                            int depth, hid_t *memory) {
    char *own = h5.H5Tget_member_name(stored, index);
    hid_t member = h5.H5Tget_member_type(stored, index), member_memory = -1;
    uint64_t offset = *memory < 0 ? 0 : h5.H5Tget_size(*memory);
    char name[MAX_NAME_SIZE + 1];
    bool ok = (own && member >= 0) || hdf5_fail(self->file_name, self->error);
    if (ok && own) {
        snprintf(name, sizeof name, "%s%s%s", parent, *parent ? "." : "", own);
        ok = describe(self, member, name, depth + 1, &member_memory);
    }
    if (ok && member_memory >= 0) {
        size_t size = offset + h5.H5Tget_size(member_memory);
        if (*memory < 0)
            *memory = h5.H5Tcreate(H5T_COMPOUND, size);
        if (h5.H5Tset_size(*memory, size) < 0 ||
            h5.H5Tinsert(*memory, own, offset, member_memory) < 0)
            ok = hdf5_fail(self->file_name, self->error);
    }
    hdf5_release(member_memory);
    hdf5_release(member);
    h5.H5free_memory(own);
    return ok;
}

static bool describe_compound(description *self, hid_t stored, const char *name, int depth,
                              hid_t *memory) {
    int count = h5.H5Tget_nmembers(stored);
    for (int i = 0; i < count; i++)
        if (!describe_member(self, stored, (unsigned)i, name, depth, memory))
            return false;
    return count > 0 || add_field(self, name, 'V', 0);
}

static bool describe_array(description *self, hid_t stored, hid_t item, const char *parent,
                           int depth, hid_t *memory) {
    hsize_t shape[H5S_MAX_RANK];
    int rank = h5.H5Tget_array_dims2(stored, shape);
    size_t item_size = h5.H5Tget_size(item), size = h5.H5Tget_size(stored);
    if (rank < 0 || item_size == 0 || size < item_size)
        return hdf5_fail(self->file_name, self->error);
    hid_t item_memory = -1;
    bool ok = true;
    for (size_t i = 0; ok && i < size / item_size; i++) {
        char name[MAX_NAME_SIZE + 32];
        snprintf(name, sizeof name, "%s[%zu]", parent, i);
        hdf5_release(item_memory);
        item_memory = -1;
        ok = describe(self, item, name, depth + 1, &item_memory);
    }
    if (ok && item_memory >= 0 &&
        (*memory = h5.H5Tarray_create2(item_memory, (unsigned)rank, shape)) < 0)
        ok = hdf5_fail(self->file_name, self->error);
    hdf5_release(item_memory);
    return ok;
}

static bool describe(description *self, hid_t stored, const char *name, int depth, hid_t *memory) {
    if (depth > MAX_NESTING || strlen(name) >= MAX_NAME_SIZE)
        return fail_input(self->error,
                          "%s has a field past the limits of %d levels and %d bytes in a name",
                          self->file_name, MAX_NESTING, MAX_NAME_SIZE - 1);
    H5T_class_t class = h5.H5Tget_class(stored);
    if (class == H5T_INTEGER || class == H5T_FLOAT || class == H5T_BITFIELD)
        return describe_number(self, stored, name, memory);
    if (class == H5T_COMPOUND)
        return describe_compound(self, stored, name, depth, memory);
    if (class == H5T_STRING)
        return describe_string(self, stored, name, memory);
    if (class != H5T_ENUM && class != H5T_ARRAY)
        return add_field(self, name, 'V', 0);
    hid_t base = h5.H5Tget_super(stored);
    if (base < 0)
        return hdf5_fail(self->file_name, self->error);
    bool ok = class == H5T_ENUM ? describe_number(self, base, name, memory)
                                : describe_array(self, stored, base, name, depth, memory);
    hdf5_release(base);
    return ok;
}

bool hdf5_describe_type(hid_t stored, const char *name, array_layout *layout, hid_t *memory,
                        failure *error) {
    description self = {.file_name = name, .layout = layout, .error = error};
    *memory = -1;
    if (!describe(&self, stored, "", 0, memory))
        return false;
    return *memory < 0 || h5.H5Tget_size(*memory) == layout->element_size || hdf5_fail(name, error);
}

#endif
