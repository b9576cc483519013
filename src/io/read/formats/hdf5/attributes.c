#include "io/read/formats/hdf5/attributes.h"

#ifdef HAVE_HDF5

#include "io/read/arrays/conventions.h"

#include <stdio.h>
#include <string.h>

static void read_text(hid_t handle, hid_t type, attribute *found) {
    char *text = NULL;
    if (h5.H5Tis_variable_str(type) <= 0) {
        if (h5.H5Tget_size(type) < sizeof found->text)
            h5.H5Aread(handle, type, found->text);
    } else if (h5.H5Aread(handle, type, (void *)&text) >= 0 && text) {
        snprintf(found->text, sizeof found->text, "%s", text);
        h5.H5free_memory(text);
    }
}

static void read_numbers(hid_t handle, hid_t type, size_t count, attribute *found) {
    bool is_real = h5.H5Tget_class(type) == H5T_FLOAT;
    char kind = is_real ? 'f' : h5.H5Tget_sign(type) == H5T_SGN_2 ? 'i' : 'u';
    hid_t wide = is_real ? h5.double_type : kind == 'i' ? h5.int64_type : h5.uint64_type;
    uint64_t values[MAX_FILL_VALUES] = {0};
    if (count <= MAX_FILL_VALUES && h5.H5Aread(handle, wide, values) < 0)
        return;
    found->count = count;
    found->is_float32 = is_real && h5.H5Tget_size(type) == sizeof(float);
    attribute_set_numbers(found, kind, values);
}

static void find_attribute(void *state, const char *name, attribute *found) {
    hid_t dataset = *(hid_t *)state;
    if (h5.H5Aexists(dataset, name) <= 0)
        return;
    hid_t handle = h5.H5Aopen(dataset, name, H5P_DEFAULT);
    hid_t type = h5.H5Aget_type(handle), space = h5.H5Aget_space(handle);
    hssize_t count = h5.H5Sget_simple_extent_npoints(space);
    H5T_class_t class = h5.H5Tget_class(type);
    if (class == H5T_STRING && count == 1)
        read_text(handle, type, found);
    else if ((class == H5T_INTEGER || class == H5T_FLOAT) && count > 0)
        read_numbers(handle, type, (size_t)count, found);
    hdf5_release(space);
    hdf5_release(type);
    hdf5_release(handle);
}

bool hdf5_is_bare_dimension(hid_t dataset) {
    static const char mark[] = "This is a netCDF dimension but not a netCDF variable";
    attribute name = {0};
    find_attribute(&dataset, "NAME", &name);
    return strncmp(name.text, mark, strlen(mark)) == 0;
}

bool hdf5_apply_attributes(array_file *file, hid_t dataset, failure *error) {
    bool is_netcdf = h5.H5Aexists(dataset, "_Netcdf4Coordinates") > 0 ||
                     h5.H5Aexists(dataset, "DIMENSION_LIST") > 0;
    return conventions_apply(file, &(attribute_source){find_attribute, &dataset, is_netcdf}, error);
}

#endif
