/* The datasets of an HDF5 file, and so the variables of a NetCDF-4 one. */
#include "io/read/arrays/array_reader.h"

#ifdef HAVE_HDF5

#include "io/read/bounds.h"
#include "io/read/formats/hdf5/attributes.h"
#include "io/read/formats/hdf5/type.h"
#include "io/read/formats/hdf5/virtual.h"
#include "io/read/names.h"

#include <stdio.h>
#include <string.h>

typedef struct hdf5_file {
    hid_t handle;
    hid_t root; /* the dataset or group that the options name */
} hdf5_file;

typedef struct string {
    struct string *earlier;
    char text[];
} string;

/* A dataset is open only once it is read, since a file may have thousands. */
typedef struct dataset {
    hid_t handle, space, memory_type, transfer;
    string *strings; /* that the latest elements point to */
    char path[];     /* from the root */
} dataset;

typedef struct visit {
    array_file *file;
    name_list *names; /* if the datasets are only to be named */
    failure *error;
    bool failed;
} visit;

static bool open_file(array_file *file, hdf5_file *self, failure *error) {
    int descriptor;
    if (!hdf5_load(error) || !stream_make_file(file->stream, &descriptor, error))
        return false;
    const unsigned read_only = 0; /* H5F_ACC_RDONLY would call into the library by name */
    const char *path = stream_plain_path(file->stream);
    hid_t access = h5.H5Pcreate(h5.file_access_class);
    char alias[32];
    if (!path) {
        snprintf(alias, sizeof alias, "/dev/fd/%d", descriptor);
        h5.H5Pset_fapl_stdio(access); /* the default driver wants a file that has a name */
    }
    self->handle = h5.H5Fopen(path ? path : alias, read_only, access);
    bool ok = self->handle >= 0 || hdf5_fail(file->name, error);
    hdf5_release(access);
    return ok;
}

static bool describe_shape(const array_file *file, hid_t handle, array_layout *layout,
                           failure *error) {
    hsize_t shape[H5S_MAX_RANK];
    hid_t space = h5.H5Dget_space(handle);
    int rank = space < 0 ? -1 : h5.H5Sget_simple_extent_dims(space, shape, NULL);
    bool ok = rank >= 0 || hdf5_fail(file->name, error);
    if (rank == 0 && h5.H5Sget_simple_extent_npoints(space) == 0)
        shape[rank++] = 0;
    hdf5_release(space);
    uint64_t extents[H5S_MAX_RANK];
    for (int axis = 0; axis < rank; axis++)
        extents[axis] = shape[axis];
    return ok && (array_layout_set_shape(layout, (uint32_t)rank, extents) ||
                  fail_input(error, "%s describes an impossibly large array", file->name));
}

static bool has_pointers(const array_layout *layout) {
    for (size_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].kind == 'O')
            return true;
    return false;
}

static void plan_unpacking(hid_t handle, stored_array *array) {
    hid_t properties = h5.H5Dget_create_plist(handle);
    hsize_t shape[H5S_MAX_RANK];
    uint64_t chunk[H5S_MAX_RANK];
    int rank = h5.H5Pget_layout(properties) == H5D_CHUNKED && h5.H5Pget_nfilters(properties) > 0
                   ? h5.H5Pget_chunk(properties, H5S_MAX_RANK, shape)
                   : 0;
    hdf5_release(properties);
    for (int axis = 0; axis < rank; axis++)
        chunk[axis] = shape[axis];
    if (rank > 0 && (uint32_t)rank == array->layout.rank)
        array->unpacked = slab_plan(&array->layout, chunk);
}

/* Elements that lie in one piece, as this machine has them, need no copy through the library. */
static void find_elements(const array_file *file, hid_t handle, stored_array *array) {
    uint64_t file_size, size = array->layout.elements * array->layout.element_size;
    int descriptor = stream_plain_file(file->stream, &file_size);
    haddr_t offset = h5.H5Dget_offset(handle);
    if (descriptor >= 0 && offset <= file_size && size <= file_size - offset &&
        h5.H5Dget_storage_size(handle) == size) {
        array->descriptor = descriptor;
        array->layout.data_offset = offset;
    }
}

static bool add_dataset(array_file *file, hid_t handle, const char *name, const char *path,
                        bool is_local, failure *error) {
    failure problem;
    if (!hdf5_check_sources(handle, name, file->name, &problem))
        return array_file_add_unreadable(file, name, problem.message, error);
    hid_t stored = h5.H5Dget_type(handle), memory = -1;
    array_layout layout = {0};
    dataset *own = malloc(sizeof *own + strlen(path) + 1);
    bool ok = (own || fail_memory(error)) && (stored >= 0 || hdf5_fail(file->name, error)) &&
              hdf5_describe_type(stored, file->name, &layout, &memory, error) &&
              describe_shape(file, handle, &layout, error);
    if (!ok)
        array_layout_free(&layout);
    ok = ok && array_file_add(file, name, &layout, error);
    if (ok) {
        stored_array *array = &file->arrays[file->count - 1];
        *own = (dataset){.handle = -1, .space = -1, .memory_type = memory, .transfer = -1};
        memcpy(own->path, path, strlen(path) + 1);
        array->handle = own;
        if (!has_pointers(&array->layout) && memory >= 0) {
            plan_unpacking(handle, array);
            if (is_local && h5.H5Tequal(stored, memory) > 0)
                find_elements(file, handle, array);
        }
        ok = hdf5_apply_attributes(file, handle, error);
    } else {
        free(own);
        hdf5_release(memory);
    }
    hdf5_release(stored);
    return ok;
}

/* False for what an external link leads to. */
static bool is_in_file(const hdf5_file *self, hid_t object) {
    char own[MAX_NAME_SIZE], other[MAX_NAME_SIZE];
    ssize_t size = h5.H5Fget_name(self->handle, own, sizeof own);
    return size > 0 && (size_t)size < sizeof own &&
           h5.H5Fget_name(object, other, sizeof other) == size && strcmp(own, other) == 0;
}

/* NetCDF-4 renames a variable that has the name of a dimension, and is not its coordinate. */
static const char *shown_name(const char *path) {
    static const char prefix[] = "_nc4_non_coord_";
    return strncmp(path, prefix, strlen(prefix)) == 0 ? path + strlen(prefix) : path;
}

static bool visit_object(visit *walk, hid_t group, const char *path, bool is_hard_link) {
    array_file *file = walk->file;
    int depth = 0;
    for (const char *p = path; *p; p++)
        depth += *p == '/';
    if (depth > MAX_NESTING)
        return fail_because(walk->error, STATUS_BAD_INPUT, CAUSE_GROUPS_TOO_DEEP, NULL,
                            "%s has groups nested more than %d deep", file->name, MAX_NESTING);
    hid_t object = h5.H5Oopen(group, path, H5P_DEFAULT);
    if (object < 0) /* other links may dangle */
        return !is_hard_link || hdf5_fail(file->name, walk->error);
    bool ok = true,
         is_dataset = h5.H5Iget_type(object) == H5I_DATASET && !hdf5_is_bare_dimension(object);
    if (is_dataset && walk->names)
        name_list_add(walk->names, path);
    else if (is_dataset)
        ok = add_dataset(file, object, shown_name(path), path, is_in_file(file->state, object),
                         walk->error);
    hdf5_release(object);
    return ok;
}

static herr_t visit_link(hid_t group, const char *path, const H5L_info_t *link, void *state) {
    visit *walk = state;
    walk->failed = !visit_object(walk, group, path, link->type == H5L_TYPE_HARD);
    return walk->failed;
}

static bool visit_group(array_file *file, hid_t group, name_list *names, failure *error) {
    visit walk = {file, names, error};
    if (h5.H5Lvisit(group, H5_INDEX_NAME, H5_ITER_INC, visit_link, &walk) < 0)
        return hdf5_fail(file->name, error);
    return !walk.failed;
}

static bool list(array_file *file, failure *error) {
    hdf5_file *self = file->state = malloc(sizeof *self);
    if (!self)
        return fail_memory(error);
    *self = (hdf5_file){-1, -1};
    if (!open_file(file, self, error))
        return false;
    const char *path = file->options->dataset ? file->options->dataset : "/";
    self->root = h5.H5Oopen(self->handle, path, H5P_DEFAULT);
    if (self->root < 0) {
        name_list names = {0};
        return visit_group(file, self->handle, &names, error) &&
               fail_input(error, "%s has no dataset or group '%s'; it has %s", file->name, path,
                          name_list_text(&names));
    }
    if (h5.H5Iget_type(self->root) != H5I_DATASET)
        return visit_group(file, self->root, NULL, error);
    const char *slash = strrchr(path, '/');
    return add_dataset(file, self->root, slash ? slash + 1 : path, "", is_in_file(self, self->root),
                       error);
}

static bool read_box(const array_file *file, const stored_array *array, const uint64_t *start,
                     const uint64_t *extent, void *elements, failure *error) {
    const dataset *own = array->handle;
    int rank = (int)array->layout.rank;
    hsize_t corner[H5S_MAX_RANK], sides[H5S_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        corner[axis] = start[axis];
        sides[axis] = extent[axis];
    }
    hid_t box = h5.H5Screate_simple(rank, sides, NULL);
    bool ok =
        box >= 0 &&
        (rank == 0 ||
         h5.H5Sselect_hyperslab(own->space, H5S_SELECT_SET, corner, NULL, sides, NULL) >= 0) &&
        h5.H5Dread(own->handle, own->memory_type, box, own->space, own->transfer, elements) >= 0;
    ok = ok || hdf5_fail(file->name, error);
    hdf5_release(box);
    return ok;
}

static void *allocate_string(size_t size, void *state) {
    dataset *own = state;
    string *added = malloc(sizeof *added + size);
    if (!added)
        return NULL;
    added->earlier = own->strings;
    own->strings = added;
    return added->text;
}

static void keep_string(void *text, void *state) {
    (void)text, (void)state;
}

static void free_strings(dataset *own) {
    for (string *earlier; own->strings; own->strings = earlier) {
        earlier = own->strings->earlier;
        free(own->strings);
    }
}

static bool open_dataset(const array_file *file, const stored_array *array, failure *error) {
    const hdf5_file *self = file->state;
    dataset *own = array->handle;
    if ((own->handle = h5.H5Oopen(self->root, *own->path ? own->path : ".", H5P_DEFAULT)) < 0 ||
        (own->space = h5.H5Dget_space(own->handle)) < 0 ||
        (own->transfer = h5.H5Pcreate(h5.transfer_class)) < 0 ||
        h5.H5Pset_vlen_mem_manager(own->transfer, allocate_string, own, keep_string, NULL) < 0)
        return hdf5_fail(file->name, error);
    return true;
}

static bool read_elements(array_file *file, stored_array *array, uint64_t first, void *elements,
                          size_t size, size_t *got, failure *error) {
    dataset *own = array->handle;
    if (own->handle < 0 && !open_dataset(file, array, error))
        return false;
    free_strings(own);
    if (has_pointers(&array->layout)) /* or libhdf5 may take what is there for strings to reuse */
        memset(elements, 0, size);
    size_t element_size = array->layout.element_size;
    for (*got = 0; *got < size;) {
        uint64_t start[H5S_MAX_RANK], extent[H5S_MAX_RANK];
        uint64_t held = array_layout_find_box(&array->layout, first, (size - *got) / element_size,
                                              start, extent);
        if (!read_box(file, array, start, extent, (char *)elements + *got, error))
            return false;
        first += held;
        *got += held * element_size;
    }
    return true;
}

static void close_file(array_file *file) {
    hdf5_file *self = file->state;
    for (size_t i = 0; i < file->count; i++) {
        dataset *own = file->arrays[i].handle;
        if (own) {
            free_strings(own);
            hdf5_release(own->transfer);
            hdf5_release(own->space);
            hdf5_release(own->handle);
            hdf5_release(own->memory_type);
        }
        free(own);
    }
    if (self) {
        hdf5_release(self->root);
        hdf5_release(self->handle);
    }
    free(self);
}

static const array_methods arrays = {
    .reads_anywhere = true, .list = list, .read = read_elements, .close = close_file};

#else

static bool refuse(array_file *file, failure *error) {
    (void)file;
    return fail_feature(error, "HDF5 input", "libhdf5-dev");
}

static const array_methods arrays = {.list = refuse};

#endif

const input_format hdf5_format = {"HDF5", &array_reader_methods, &arrays, .has_datasets = true};
