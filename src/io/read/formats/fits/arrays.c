#include "io/read/formats/fits/arrays.h"

#ifdef HAVE_FITS

#include "io/bytes/encoding.h"
#include "io/read/bounds.h"
#include "io/read/values/strings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    SAMPLE_ROWS = 100,
    LONGEST_TIME = 64,
    UNDEFINED_LOGICAL = 2
};

/* FITS has one sign for each size of integer, and a customary offset gives the other. */
static const struct number_form {
    int bits; /* as BITPIX */
    int type, shifted_type;
    char kind;
    double shift;
} forms[] = {{8, TBYTE, TSBYTE, 'u', -128},  {16, TSHORT, TUSHORT, 'i', 0x1p15},
             {32, TINT, TUINT, 'i', 0x1p31}, {64, TLONGLONG, TULONGLONG, 'i', 0x1p63},
             {-32, TFLOAT, 0, 'f'},          {-64, TDOUBLE, 0, 'f'}};

typedef struct description {
    array_file *file;
    fitsfile *handle;
    fits_array how;
    array_layout layout;
    array_meaning meaning;
    failure *error;
} description;

static bool find_keyword(const description *self, const char *of_image, const char *of_column,
                         int type, void *value) {
    int column = self->how.column;
    return fits_find_keyword(self->handle, column ? of_column : of_image, column, type, value);
}

static void add_fill(description *self, uint64_t bits, char kind) {
    double real = kind == 'i' ? (double)(int64_t)bits : (double)bits;
    self->meaning.fills[self->meaning.fill_count++] =
        (number){kind == 'i' ? NUMBER_SIGNED : NUMBER_UNSIGNED, real, bits};
}

static bool describe_numbers(description *self, int bits) {
    const struct number_form *form = forms;
    while (form->bits != bits)
        if (++form == forms + sizeof forms / sizeof *forms)
            return array_layout_set_scalar(&self->layout, 'V', 1, self->error);
    double scale = 1, zero = 0;
    bool applies = !self->file->options->stored_values;
    if (applies) {
        find_keyword(self, "BSCALE", "TSCAL", TDOUBLE, &scale);
        find_keyword(self, "BZERO", "TZERO", TDOUBLE, &zero);
    }
    bool is_shifted = form->shifted_type && scale == 1 && zero == form->shift;
    char kind = !is_shifted ? form->kind : form->kind == 'i' ? 'u' : 'i';
    self->how.type = is_shifted ? form->shifted_type : form->type;
    self->how.zero = is_shifted ? zero : 0;
    if (!is_shifted && (scale != 1 || zero != 0))
        self->meaning = (array_meaning){.scaled_type = CLHIST_F64, .scale = scale, .offset = zero};
    long long blank;
    if (applies && bits > 0 && !self->how.has_null &&
        find_keyword(self, "BLANK", "TNULL", TLONGLONG, &blank))
        add_fill(self,
                 (uint64_t)blank + (!is_shifted ? 0
                                    : zero < 0  ? (uint64_t)-128
                                                : (uint64_t)zero),
                 kind);
    return array_layout_set_scalar(&self->layout, kind, (uint64_t)abs(bits) / 8, self->error);
}

static bool add_array(description *self, const char *name, uint32_t rank, const uint64_t *shape) {
    array_file *file = self->file;
    if (!array_layout_set_shape(&self->layout, rank, shape)) {
        array_layout_free(&self->layout);
        return fail_input(self->error, "%s describes an impossibly large array", file->name);
    }
    if (!array_file_add(file, name, &self->layout, self->error))
        return false;
    stored_array *array = &file->arrays[file->count - 1];
    array->meaning = self->meaning;
    array->is_image = self->how.column == 0;
    if (!(array->handle = malloc(sizeof self->how)))
        return fail_memory(self->error);
    memcpy(array->handle, &self->how, sizeof self->how);
    char unit[FLEN_VALUE] = "";
    if (!file->options->stored_values)
        find_keyword(self, "BUNIT", "TUNIT", TSTRING, unit);
    return !*unit || (array->meaning.unit = encoding_copy_as_utf8(unit, strlen(unit))) ||
           fail_memory(self->error);
}

bool fits_add_image(array_file *file, fitsfile *handle, int part, const char *name,
                    failure *error) {
    int status = 0, bits, rank;
    long long lengths[CLHIST_MAX_RANK];
    fits.fits_get_img_paramll(handle, CLHIST_MAX_RANK, &bits, &rank, lengths, &status);
    bool is_compressed = fits.fits_is_compressed_image(handle, &status);
    if (!fits_succeeded(status, file->name, error))
        return false;
    if (rank > CLHIST_MAX_RANK)
        return fail_input(error, "%s has an image with more than %d dimensions", file->name,
                          CLHIST_MAX_RANK);
    uint64_t shape[CLHIST_MAX_RANK];
    for (int axis = 0; axis < rank; axis++)
        shape[axis] = (uint64_t)lengths[rank - 1 - axis];
    /* Compression turns reals into integers, so NaN has to be put back. */
    description self = {
        file, handle, {part, .has_null = is_compressed && bits < 0}, .error = error};
    if (bits == FLOAT_IMG)
        self.how.null.single = NAN;
    else
        self.how.null.real = NAN;
    return describe_numbers(&self, bits) && add_array(&self, name, (uint32_t)rank, shape);
}

/* A table in ASCII has its numbers written out, and its own text for an undefined one. */
static bool describe_written_numbers(description *self, bool is_whole) {
    self->how.has_null = true;
    if (is_whole)
        self->how.null.whole = INT64_MIN;
    else
        self->how.null.real = NAN;
    if (!describe_numbers(self, is_whole ? 64 : -64))
        return false;
    if (is_whole)
        add_fill(self, (uint64_t)INT64_MIN, 'i');
    return true;
}

static bool describe_column(description *self, int type, bool is_ascii, long long width) {
    if (type == TSTRING) {
        self->how.type = TSTRING;
        return array_layout_set_scalar(&self->layout, 'S', (uint64_t)width + 1, self->error);
    }
    if (is_ascii)
        return describe_written_numbers(self, type != TFLOAT && type != TDOUBLE);
    if (type == TLOGICAL) {
        self->how.type = TLOGICAL;
        self->how.has_null = true;
        self->how.null.logical = UNDEFINED_LOGICAL;
        add_fill(self, UNDEFINED_LOGICAL, 'u');
        return array_layout_set_scalar(&self->layout, 'u', 1, self->error);
    }
    if (type == TCOMPLEX || type == TDBLCOMPLEX)
        return array_layout_set_scalar(&self->layout, 'c', 1, self->error);
    int bits = type < 0 || type == TBIT ? 0 : 8 * (int)width;
    return describe_numbers(self, type == TFLOAT || type == TDOUBLE ? -bits : bits);
}

/* FITS has no type for times, so its first strings show whether a column holds them. */
static bool survey_strings(description *self, stored_array *array) {
    size_t size = array->layout.element_size;
    uint64_t count = array->layout.elements < SAMPLE_ROWS ? array->layout.elements : SAMPLE_ROWS;
    char strings[SAMPLE_ROWS * LONGEST_TIME];
    if (size > LONGEST_TIME || count == 0)
        return true;
    if (!fits_read_array(self->file, self->handle, array, 0, count, strings, self->error))
        return false;
    string_survey seen = {0};
    const char *example = NULL;
    for (const char *text = strings; text < strings + count * size; text += size)
        if (*text && !string_is_absent(&(typed_names){0}, text, strlen(text))) {
            string_survey_add(&seen, text, strlen(text));
            example = example ? example : text;
        }
    column_content content = string_survey_content(&seen);
    array->meaning.content = content == COLUMN_FLAGS ? COLUMN_TEXT : content;
    array->meaning.has_nanoseconds = seen.has_nanoseconds;
    return !example || (array->meaning.example = strdup(example)) || fail_memory(self->error);
}

static bool add_column(description *self, bool is_ascii, long long rows, const char *prefix) {
    int status = 0, type;
    long long repeat, width;
    fits.fits_get_coltypell(self->handle, self->how.column, &type, &repeat, &width, &status);
    if (!fits_succeeded(status, self->file->name, self->error))
        return false;
    if (type == TSTRING && !is_ascii)
        repeat = width > 0 ? repeat / width : 0;
    if (repeat < 1)
        return true;
    char own[FLEN_VALUE] = "", name[MAX_NAME_SIZE];
    if (!find_keyword(self, NULL, "TTYPE", TSTRING, own) || !*own)
        snprintf(own, sizeof own, "column%d", self->how.column);
    snprintf(name, sizeof name, "%s%s%s", prefix, *prefix ? "/" : "", own);
    uint64_t shape[] = {(uint64_t)rows, (uint64_t)repeat};
    return describe_column(self, type, is_ascii, width) &&
           add_array(self, name, repeat > 1 ? 2 : 1, shape) &&
           (type != TSTRING || survey_strings(self, &self->file->arrays[self->file->count - 1]));
}

bool fits_add_table(array_file *file, fitsfile *handle, int part, bool is_ascii, const char *prefix,
                    failure *error) {
    int status = 0, count, is_compressed = 0;
    long long rows;
    fits.fits_get_num_cols(handle, &count, &status);
    fits.fits_get_num_rowsll(handle, &rows, &status);
    if (!fits_succeeded(status, file->name, error))
        return false;
    if (fits_find_keyword(handle, "ZTABLE", 0, TLOGICAL, &is_compressed) && is_compressed)
        return fail_input(error, "%s has a compressed table; unpack it with funpack", file->name);
    for (int column = 1; column <= count; column++)
        if (!add_column(&(description){file, handle, {part, column}, .error = error}, is_ascii,
                        rows, prefix))
            return false;
    return true;
}

static void read_strings(fitsfile *handle, const stored_array *array, uint64_t first,
                         uint64_t count, char *elements, int *status) {
    const fits_array *how = array->handle;
    uint64_t repeat = array->layout.rank == 2 ? array->layout.shape[1] : 1;
    size_t size = array->layout.element_size;
    char none[] = "";
    for (uint64_t i = first; i < first + count && *status == 0; i++, elements += size) {
        int any_null;
        fits.fits_read_col(handle, TSTRING, how->column, (long long)(i / repeat) + 1,
                           (long long)(i % repeat) + 1, 1, none, (void *)&elements, &any_null,
                           status);
        if (*status == 0 && strcmp(elements, " ") == 0)
            *elements = '\0';
    }
}

bool fits_read_array(const array_file *file, fitsfile *handle, const stored_array *array,
                     uint64_t first, uint64_t count, void *elements, failure *error) {
    fits_array *how = array->handle;
    void *null = how->has_null ? &how->null : NULL;
    uint64_t repeat = array->layout.rank == 2 ? array->layout.shape[1] : 1;
    int status = 0, any_null;
    if (how->column == 0) {
        fits.fits_set_bscale(handle, 1, how->zero, &status);
        fits.fits_read_img(handle, how->type, (long long)first + 1, (long long)count, null,
                           elements, &any_null, &status);
    } else if (how->type == TSTRING) {
        read_strings(handle, array, first, count, elements, &status);
    } else {
        fits.fits_set_tscale(handle, how->column, 1, how->zero, &status);
        fits.fits_read_col(handle, how->type, how->column, (long long)(first / repeat) + 1,
                           (long long)(first % repeat) + 1, (long long)count, null, elements,
                           &any_null, &status);
    }
    return fits_succeeded(status, file->name, error);
}

#endif
