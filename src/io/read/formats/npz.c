/* NumPy's zip archive of .npy files. */
#include "io/read/arrays/array_reader.h"

#ifdef HAVE_LIBZIP

#include "io/read/bounds.h"
#include "io/read/formats/npy/header.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

enum {
    MAX_HEADERS_SIZE = 16 << 20, /* of all the members together */
    SUFFIX_SIZE = sizeof ".npy" - 1
};

typedef struct archive {
    zip_t *zip;
    buffer header;
    size_t headers_size;
} archive;

static bool open_archive(array_file *file, archive *self, failure *error) {
    int descriptor, code;
    if (!stream_make_file(file->stream, &descriptor, error))
        return false;
    descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0); /* libzip closes it */
    if (descriptor < 0)
        return fail_errno(error, "cannot open %s", file->name);
    self->zip = zip_fdopen(descriptor, 0, &code);
    if (self->zip)
        return true;
    close(descriptor);
    zip_error_t reason;
    zip_error_init_with_code(&reason, code);
    failure_set(error, STATUS_BAD_INPUT, "%s is truncated or corrupt: %s", file->name,
                zip_error_strerror(&reason));
    zip_error_fini(&reason);
    return false;
}

static bool open_member(array_file *file, uint64_t index, zip_file_t **member, failure *error) {
    archive *self = file->state;
    *member = zip_fopen_index(self->zip, index, 0);
    return *member || fail_input(error, "cannot read %s: %s", file->name, zip_strerror(self->zip));
}

static bool read_member(const array_file *file, zip_file_t *member, void *bytes, size_t size,
                        size_t *got, failure *error) {
    for (*got = 0; *got < size;) {
        zip_int64_t count = zip_fread(member, (char *)bytes + *got, size - *got);
        if (count < 0)
            return fail_input(error, "%s is truncated or corrupt: %s", file->name,
                              zip_file_strerror(member));
        if (count == 0)
            break;
        *got += (size_t)count;
    }
    return true;
}

static bool read_layout(array_file *file, zip_file_t *member, const char *label,
                        array_layout *layout, failure *error) {
    archive *self = file->state;
    char prefix[NPY_PREFIX_SIZE];
    size_t got, size;
    if (!read_member(file, member, prefix, sizeof prefix, &got, error) ||
        !npy_header_size(prefix, got, label, &size, error) ||
        !buffer_reserve(&self->header, size, 1, error))
        return false;
    self->headers_size += size;
    char *bytes = memcpy(self->header.data, prefix, sizeof prefix);
    return read_member(file, member, bytes + sizeof prefix, size - sizeof prefix, &got, error) &&
           npy_header_parse(bytes, sizeof prefix + got, label, layout, error);
}

/* A member that cannot be read, such as a pickle, matters only if it is chosen. */
static bool add_member(array_file *file, uint64_t index, const char *name, failure *error) {
    char label[2 * MAX_NAME_SIZE];
    snprintf(label, sizeof label, "'%s' in %s", name, file->name);
    zip_file_t *member;
    array_layout layout;
    failure problem;
    if (!open_member(file, index, &member, error))
        return false;
    bool is_readable = read_layout(file, member, label, &layout, &problem);
    zip_fclose(member);
    if (!(is_readable ? array_file_add(file, name, &layout, error)
                      : array_file_add_unreadable(file, name, problem.message, error)))
        return false;
    file->arrays[file->count - 1].index = index;
    if (((archive *)file->state)->headers_size > MAX_HEADERS_SIZE)
        return fail_input(error, "%s has headers past the limit of %d MiB in all", file->name,
                          MAX_HEADERS_SIZE >> 20);
    return true;
}

/* The array's name, if the member is one. A name that is too long stays so. */
static bool name_member(zip_t *zip, uint64_t index, char name[MAX_NAME_SIZE + 1]) {
    const char *path = zip_get_name(zip, index, 0);
    size_t size = path ? strlen(path) : 0;
    if (size < SUFFIX_SIZE || strcmp(path + size - SUFFIX_SIZE, ".npy") != 0)
        return false;
    snprintf(name, MAX_NAME_SIZE + 1, "%.*s", (int)(size - SUFFIX_SIZE), path);
    return true;
}

/* The name as seen from the dataset, which is the array or a folder above it, or else NULL. */
static const char *choose(const char *name, const char *dataset, bool exactly) {
    size_t size = strlen(dataset);
    while (size > 0 && dataset[size - 1] == '/')
        size--;
    if (size == 0)
        return name;
    for (const char *end = name;; end++) {
        end += strcspn(end, "/");
        size_t length = (size_t)(end - name);
        if (exactly ? length == size && memcmp(name, dataset, size) == 0
                    : names_alike(name, length, dataset, size))
            return *end ? end + 1 : name;
        if (!*end)
            return NULL;
    }
}

static bool fail_unchosen(array_file *file, zip_t *zip, uint64_t entries, failure *error) {
    name_list names = {0};
    char name[MAX_NAME_SIZE + 1];
    for (uint64_t index = 0; index < entries; index++)
        if (name_member(zip, index, name))
            name_list_add(&names, name);
    if (names.count == 0)
        return fail_input(error,
                          "%s is a zip archive with no .npy arrays; pipe a table in through "
                          "unzip -p, or save a spreadsheet as CSV",
                          file->name);
    return fail_input(error, "%s has no array '%s'; it has %s", file->name, file->options->dataset,
                      name_list_text(&names));
}

static bool list(array_file *file, failure *error) {
    archive *self = file->state = calloc(1, sizeof *self);
    if (!self)
        return fail_memory(error);
    if (!open_archive(file, self, error))
        return false;
    const char *dataset = file->options->dataset ? file->options->dataset : "";
    uint64_t entries = (uint64_t)zip_get_num_entries(self->zip, 0);
    for (int exactly = 1; exactly >= 0 && file->count == 0; exactly--)
        for (uint64_t index = 0; index < entries; index++) {
            char name[MAX_NAME_SIZE + 1];
            const char *chosen =
                name_member(self->zip, index, name) ? choose(name, dataset, exactly) : NULL;
            if (chosen && !add_member(file, index, chosen, error))
                return false;
        }
    return file->count > 0 || fail_unchosen(file, self->zip, entries, error);
}

static bool read_elements(array_file *file, stored_array *array, uint64_t first, void *elements,
                          size_t size, size_t *got, failure *error) {
    (void)first;
    if (!array->handle) {
        archive *self = file->state;
        zip_file_t *member;
        if (!open_member(file, array->index, &member, error))
            return false;
        array->handle = member;
        if (!read_member(file, member, self->header.data, array->layout.data_offset, got, error))
            return false;
    }
    return read_member(file, array->handle, elements, size, got, error);
}

static void close_archive(array_file *file) {
    archive *self = file->state;
    if (!self)
        return;
    for (size_t i = 0; i < file->count; i++)
        if (file->arrays[i].handle)
            zip_fclose(file->arrays[i].handle);
    if (self->zip)
        zip_discard(self->zip);
    free(self->header.data);
    free(self);
}

static const array_methods arrays = {.list = list, .read = read_elements, .close = close_archive};

#else

static bool refuse(array_file *file, failure *error) {
    (void)file;
    return fail_feature(error, ".npz input", "libzip-dev");
}

static const array_methods arrays = {.list = refuse};

#endif

const input_format npz_format = {"zip", &array_reader_methods, &arrays, .has_datasets = true};
