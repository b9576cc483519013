/* The images and tables of a FITS file. Each is a part, which goes by its name or its number. */
#include "io/read/arrays/array_reader.h"

#ifdef HAVE_FITS

#include "io/read/formats/fits/arrays.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    MAX_PARTS = 4096
};

typedef struct file_part {
    int number; /* from 1, as cfitsio counts; users count from 0 */
    int type;
    char name[FLEN_VALUE];
    bool is_chosen;
} file_part;

/* By its descriptor, and with the call that takes no filters or addresses in a name. */
static bool open_file(array_file *file, int *descriptor, failure *error) {
    if (!fits_load(error) || !stream_make_file(file->stream, descriptor, error))
        return false;
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", *descriptor);
    int status = 0;
    fitsfile *handle = NULL;
    fits.fits_open_diskfile(&handle, path, READONLY, &status);
    file->state = status == 0 ? handle : NULL;
    return fits_succeeded(status, file->name, error);
}

static bool move_to(const array_file *file, int part, int *type, failure *error) {
    int status = 0;
    fits.fits_movabs_hdu(file->state, part, type, &status);
    return fits_succeeded(status, file->name, error);
}

/* Gives where the part ends. One with no data is not chosen. */
static bool survey_part(const array_file *file, int descriptor, file_part *part, long long *end,
                        failure *error) {
    long long header, data;
    int status = 0, rank = 0;
    if (!move_to(file, part->number, &part->type, error))
        return false;
    fits.fits_get_hduaddrll(file->state, &header, &data, end, &status);
    if (!fits_succeeded(status, file->name, error))
        return false;
    char last;
    if (*end < data || pread(descriptor, &last, 1, *end - 1) != 1)
        return fail_input(error, "%s is truncated: its headers promise %lld bytes", file->name,
                          *end);
    char digits[16];
    snprintf(digits, sizeof digits, "%d", part->number - 1);
    if (!fits_find_keyword(file->state, "EXTNAME", 0, TSTRING, part->name) || !*part->name)
        stpcpy(stpcpy(part->name, part->number == 1 ? "PRIMARY" : "HDU"),
               part->number == 1 ? "" : digits);
    fits_find_keyword(file->state, "NAXIS", 0, TINT, &rank);
    const char *wanted = file->options->dataset;
    part->is_chosen =
        rank > 0 && (!wanted || strcasecmp(wanted, part->name) == 0 || strcmp(wanted, digits) == 0);
    return true;
}

/* Anything else may follow the last part, but the start of another shows that it is not the last.
 */
static bool has_next_part(int descriptor, long long offset) {
    char start[8];
    ssize_t size = pread(descriptor, start, sizeof start, offset);
    return size > 0 && memcmp(start, "XTENSION", (size_t)size) == 0;
}

static bool survey_parts(const array_file *file, int descriptor, buffer *parts, size_t *count,
                         failure *error) {
    for (long long end = 0; *count == 0 || has_next_part(descriptor, end); ++*count) {
        if (*count == MAX_PARTS)
            return fail_input(error, "%s has more than the limit of %d images and tables",
                              file->name, MAX_PARTS);
        if (!buffer_reserve(parts, *count + 1, sizeof(file_part), error))
            return false;
        file_part *part = (file_part *)parts->data + *count;
        *part = (file_part){(int)*count + 1};
        if (!survey_part(file, descriptor, part, &end, error))
            return false;
    }
    return true;
}

static bool add_parts(array_file *file, const file_part *parts, size_t count, failure *error) {
    name_list names = {0};
    size_t chosen = 0;
    for (const file_part *part = parts; part < parts + count; part++) {
        name_list_add(&names, part->name);
        chosen += part->is_chosen;
    }
    if (chosen == 0 && file->options->dataset)
        return fail_input(error, "%s has no image or table '%s'; from number 0 on, it has %s",
                          file->name, file->options->dataset, name_list_text(&names));
    for (const file_part *part = parts; part < parts + count; part++) {
        int type;
        if (part->is_chosen &&
            !(move_to(file, part->number, &type, error) &&
              (type == IMAGE_HDU
                   ? fits_add_image(file, file->state, part->number, part->name, error)
                   : fits_add_table(file, file->state, part->number, type == ASCII_TBL,
                                    chosen > 1 ? part->name : "", error))))
            return false;
    }
    return true;
}

static bool list(array_file *file, failure *error) {
    int descriptor;
    buffer parts = {0};
    size_t count = 0;
    bool ok = open_file(file, &descriptor, error) &&
              survey_parts(file, descriptor, &parts, &count, error) &&
              add_parts(file, parts.data, count, error);
    free(parts.data);
    return ok;
}

/* For the part that is current. It takes a pass only where the header has a checksum. */
static bool check_sum(array_file *file, int part, failure *error) {
    for (size_t i = 0; i < file->count; i++) {
        fits_array *how = file->arrays[i].handle;
        how->is_checked |= how->part == part;
    }
    int status = 0, of_data = 0, of_all;
    fits.fits_verify_chksum(file->state, &of_data, &of_all, &status);
    return fits_succeeded(status, file->name, error) &&
           (of_data >= 0 ||
            fail_input(error, "%s is damaged: its data fail their checksum", file->name));
}

static bool read_elements(array_file *file, stored_array *array, uint64_t first, void *elements,
                          size_t size, size_t *got, failure *error) {
    const fits_array *how = array->handle;
    int type;
    *got = size;
    return move_to(file, how->part, &type, error) &&
           (how->is_checked || check_sum(file, how->part, error)) &&
           fits_read_array(file, file->state, array, first, size / array->layout.element_size,
                           elements, error);
}

static void close_file(array_file *file) {
    int status = 0;
    if (file->state)
        fits.fits_close_file(file->state, &status);
    for (size_t i = 0; i < file->count; i++)
        free(file->arrays[i].handle);
}

static const array_methods arrays = {
    .reads_anywhere = true, .list = list, .read = read_elements, .close = close_file};

#else

static bool refuse(array_file *file, failure *error) {
    (void)file;
    return fail_feature(error, "FITS input", "libcfitsio-dev");
}

static const array_methods arrays = {.list = refuse};

#endif

const input_format fits_format = {"FITS", &array_reader_methods, &arrays, .has_datasets = true};
