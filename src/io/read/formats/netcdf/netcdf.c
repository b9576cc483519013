/* The variables of a NetCDF file in one of the classic formats. NetCDF-4 is read as HDF5. */
#include "io/read/arrays/array_reader.h"

#ifdef HAVE_NETCDF

#include "io/read/arrays/conventions.h"
#include "io/read/formats/netcdf/extent.h"
#include "io/read/loaded.h"

#include <netcdf.h>
#include <stdio.h>
#include <string.h>

/* clang-format off */
#define NETCDF_FUNCTIONS(X) \
    X(nc_open) X(nc_close) X(nc_strerror) X(nc_inq_nvars) X(nc_inq_var) X(nc_inq_dimlen) \
    X(nc_inq_type) X(nc_inq_att) X(nc_get_att_text) X(nc_get_att_double) X(nc_get_att_longlong) \
    X(nc_get_att_ulonglong) X(nc_get_vara)
/* clang-format on */

static struct {
    NETCDF_FUNCTIONS(LOADED_MEMBER)
    bool is_loaded;
} nc;

typedef struct variable {
    int file, number;
} variable;

static bool load(failure *error) {
    __typeof__(nc) *functions = &nc;
    void *library = nc.is_loaded ? NULL : loaded_open(NETCDF_FOLDER NETCDF_SONAME, NETCDF_SONAME);
    nc.is_loaded = nc.is_loaded || (library NETCDF_FUNCTIONS(LOADED_FIND));
    return nc.is_loaded ||
           fail_input(error, "NetCDF input needs the library that libnetcdf-dev installs: %s",
                      dlerror());
}

static bool succeeded(int status, const array_file *file, failure *error) {
    return status == NC_NOERR ||
           fail_input(error, "cannot read %s as NetCDF: %s", file->name, nc.nc_strerror(status));
}

static char kind_of(nc_type type) {
    if (type == NC_CHAR)
        return 'S';
    if (type == NC_FLOAT || type == NC_DOUBLE)
        return 'f';
    return type == NC_BYTE || type == NC_SHORT || type == NC_INT || type == NC_INT64 ? 'i' : 'u';
}

static void find_attribute(void *state, const char *name, attribute *found) {
    const variable *at = state;
    nc_type type;
    size_t count;
    if (nc.nc_inq_att(at->file, at->number, name, &type, &count) != NC_NOERR)
        return;
    char kind = kind_of(type);
    if (kind == 'S') {
        if (count < sizeof found->text)
            nc.nc_get_att_text(at->file, at->number, name, found->text);
        return;
    }
    union {
        double reals[MAX_FILL_VALUES];
        long long wholes[MAX_FILL_VALUES];
        unsigned long long naturals[MAX_FILL_VALUES];
    } values = {0};
    if (count <= MAX_FILL_VALUES && kind == 'f')
        nc.nc_get_att_double(at->file, at->number, name, values.reals);
    else if (count <= MAX_FILL_VALUES && kind == 'i')
        nc.nc_get_att_longlong(at->file, at->number, name, values.wholes);
    else if (count <= MAX_FILL_VALUES)
        nc.nc_get_att_ulonglong(at->file, at->number, name, values.naturals);
    found->count = count;
    found->is_float32 = type == NC_FLOAT;
    attribute_set_numbers(found, kind, &values);
}

/* The last dimension of characters is the length of their strings. */
static bool add_variable(array_file *file, variable at, const char *name, failure *error) {
    nc_type type;
    int rank, dimensions[CLHIST_MAX_RANK];
    size_t size, length = 0;
    uint64_t shape[CLHIST_MAX_RANK];
    int status = nc.nc_inq_var(at.file, at.number, NULL, &type, &rank, dimensions, NULL);
    status = status ? status : nc.nc_inq_type(at.file, type, NULL, &size);
    for (int axis = 0; status == NC_NOERR && axis < rank; axis++) {
        status = nc.nc_inq_dimlen(at.file, dimensions[axis], &length);
        shape[axis] = length;
    }
    if (!succeeded(status, file, error))
        return false;
    if (type == NC_CHAR && rank > 1)
        size = shape[--rank];
    array_layout layout = {0};
    if (size == 0 || !array_layout_set_shape(&layout, (uint32_t)rank, shape))
        return fail_input(error, "%s describes an impossible array", file->name);
    if (!array_layout_set_scalar(&layout, kind_of(type), size, error) ||
        !array_file_add(file, name, &layout, error))
        return false;
    file->arrays[file->count - 1].index = (uint64_t)at.number;
    return conventions_apply(file, &(attribute_source){find_attribute, &at, true}, error);
}

/* By its descriptor, since libnetcdf would take some names for addresses on the network. */
static bool open_file(array_file *file, failure *error) {
    int descriptor, handle;
    char path[32];
    if (!stream_make_file(file->stream, &descriptor, error) ||
        !netcdf_check_extent(descriptor, file->name, error) || !load(error))
        return false;
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    if (!succeeded(nc.nc_open(path, NC_NOWRITE, &handle), file, error))
        return false;
    file->state = malloc(sizeof handle);
    if (file->state)
        *(int *)file->state = handle;
    else
        nc.nc_close(handle);
    return file->state || fail_memory(error);
}

static bool list(array_file *file, failure *error) {
    int count;
    if (!open_file(file, error) ||
        !succeeded(nc.nc_inq_nvars(*(int *)file->state, &count), file, error))
        return false;
    const char *wanted = file->options->dataset;
    name_list names = {0};
    for (variable at = {*(int *)file->state}; at.number < count; at.number++) {
        char name[NC_MAX_NAME + 1];
        if (!succeeded(nc.nc_inq_var(at.file, at.number, name, NULL, NULL, NULL, NULL), file,
                       error))
            return false;
        name_list_add(&names, name);
        if ((!wanted || strcmp(wanted + (*wanted == '/'), name) == 0) &&
            !add_variable(file, at, name, error))
            return false;
    }
    return !wanted || file->count > 0 ||
           fail_input(error, "%s has no variable '%s'; it has %s", file->name, wanted,
                      name_list_text(&names));
}

static bool read_elements(array_file *file, stored_array *array, uint64_t first, void *elements,
                          size_t size, size_t *got, failure *error) {
    const array_layout *layout = &array->layout;
    for (*got = 0; *got < size;) {
        uint64_t start[CLHIST_MAX_RANK], extent[CLHIST_MAX_RANK];
        uint64_t held = array_layout_find_box(layout, first, (size - *got) / layout->element_size,
                                              start, extent);
        size_t corner[CLHIST_MAX_RANK + 1] = {0}, sides[CLHIST_MAX_RANK + 1];
        for (uint32_t axis = 0; axis < layout->rank; axis++) {
            corner[axis] = start[axis];
            sides[axis] = extent[axis];
        }
        sides[layout->rank] = layout->element_size; /* which only strings have */
        if (!succeeded(nc.nc_get_vara(*(int *)file->state, (int)array->index, corner, sides,
                                      (char *)elements + *got),
                       file, error))
            return false;
        first += held;
        *got += held * layout->element_size;
    }
    return true;
}

static void close_file(array_file *file) {
    if (file->state)
        nc.nc_close(*(int *)file->state);
    free(file->state);
}

static const array_methods arrays = {
    .reads_anywhere = true, .list = list, .read = read_elements, .close = close_file};

#else

static bool refuse(array_file *file, failure *error) {
    (void)file;
    return fail_feature(error, "NetCDF input", "libnetcdf-dev");
}

static const array_methods arrays = {.list = refuse};

#endif

const input_format netcdf_format = {"NetCDF", &array_reader_methods, &arrays, .has_datasets = true};
