#include "io/saved/npz.h"

#ifdef HAVE_LIBZIP

#include "io/bytes/temporary.h"
#include "io/read/formats/npy/header.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>
#include <zip.h>

enum {
    MAX_DEFLATE_RATIO = 1032,
    MAX_TEXT_BYTES = 16 << 20 /* in one array of names */
};

typedef struct npz_reader {
    result_loader *loader;
    zip_t *archive;
    uint64_t archive_size;
} npz_reader;

/* What an array must be, and then what it was. */
typedef struct member {
    const char *name;
    const char *kinds; /* NumPy's letters for the types allowed */
    uint64_t size;     /* bytes in an element; 0 allows any */
    uint64_t elements; /* ANY_COUNT allows any */
    char kind;
    uint64_t last_extent;
    void *data;
} member;

#define ANY_COUNT UINT64_MAX

static zip_int64_t locate(const npz_reader *reader, const char *name) {
    char file[MEMBER_NAME_SIZE + sizeof ".npy"];
    snprintf(file, sizeof file, "%s.npy", name);
    return zip_name_locate(reader->archive, file, 0);
}

static bool read_bytes(npz_reader *reader, zip_file_t *file, void *bytes, uint64_t count) {
    zip_int64_t got = zip_fread(file, bytes, count);
    return (uint64_t)got == count ||
           fail_invalid(reader->loader, "%s",
                        got < 0 ? zip_file_strerror(file) : "an array is cut short");
}

static bool read_header(npz_reader *reader, zip_file_t *file, array_layout *header) {
    result_loader *loader = reader->loader;
    char prefix[NPY_PREFIX_SIZE];
    size_t size = 0;
    if (!read_bytes(reader, file, prefix, sizeof prefix) ||
        !npy_header_size(prefix, sizeof prefix, loader->path, &size, loader->error))
        return false;
    if (size < sizeof prefix)
        return fail_invalid(loader, "an array's header is cut short");
    char *bytes = arena_allocate(&loader->memory, size, 1, loader->error);
    return bytes && read_bytes(reader, file, bytes + sizeof prefix, size - sizeof prefix) &&
           npy_header_parse(memcpy(bytes, prefix, sizeof prefix), size, loader->path, header,
                            loader->error);
}

static bool check_header(npz_reader *reader, const array_layout *header, uint64_t stored_size,
                         member *array) {
    const array_field *field = header->fields;
    if (header->field_count != 1 || field->name || !strchr(array->kinds, field->kind) ||
        (array->size && field->size != array->size) ||
        (header->fortran_order && header->rank > 1) ||
        (array->elements != ANY_COUNT && header->elements != array->elements))
        return fail_invalid(reader->loader, "'%s' has the wrong type or shape", array->name);
    /* Nothing is allocated on the word of a header that the archive is too small to bear out. */
    uint64_t bytes = header->elements * header->element_size;
    if (stored_size != header->data_offset + bytes ||
        bytes / MAX_DEFLATE_RATIO > reader->archive_size ||
        (field->kind == 'U' && bytes > MAX_TEXT_BYTES))
        return fail_invalid(reader->loader, "'%s' has the wrong size", array->name);
    array->kind = field->kind;
    array->size = field->size;
    array->elements = header->elements;
    array->last_extent = header->rank ? header->shape[header->rank - 1] : 1;
    return true;
}

static void swap_bytes(uint8_t *bytes, uint64_t count, uint64_t unit) {
    for (uint8_t *value = bytes; value < bytes + count; value += unit) {
        for (uint64_t low = 0, high = unit - 1; low < high; low++, high--) {
            uint8_t kept = value[low];
            value[low] = value[high];
            value[high] = kept;
        }
    }
}

static bool read_data(npz_reader *reader, zip_file_t *file, bool swapped, member *array) {
    result_loader *loader = reader->loader;
    uint64_t bytes = array->elements * array->size;
    array->data = arena_allocate(&loader->memory, bytes, 1, loader->error);
    if (!array->data || !read_bytes(reader, file, array->data, bytes))
        return false;
    /* libzip compares the checksum when it meets the end. */
    char extra;
    if (zip_fread(file, &extra, 1) != 0)
        return fail_invalid(loader, "'%s' is damaged", array->name);
    if (swapped)
        swap_bytes(array->data, bytes, array->kind == 'U' ? 4 : array->size);
    return true;
}

static bool read_member(npz_reader *reader, member *array) {
    zip_int64_t index = locate(reader, array->name);
    if (index < 0)
        return fail_invalid(reader->loader, "it has no array '%s'", array->name);
    zip_stat_t status;
    zip_file_t *file = NULL;
    if (zip_stat_index(reader->archive, index, 0, &status) == 0)
        file = zip_fopen_index(reader->archive, index, 0);
    if (!file)
        return fail_invalid(reader->loader, "%s", zip_strerror(reader->archive));
    array_layout header;
    bool ok = read_header(reader, file, &header);
    if (ok) {
        ok = check_header(reader, &header, status.size, array) &&
             read_data(reader, file, header.fields[0].swapped, array);
        array_layout_free(&header);
    }
    zip_fclose(file);
    return ok;
}

static bool read_integer(npz_reader *reader, const char *name, uint64_t *value) {
    member array = {name, "iu", 8, 1};
    if (!read_member(reader, &array))
        return false;
    *value = *(const uint64_t *)array.data;
    return true;
}

static bool read_flag(npz_reader *reader, const char *name, bool *value) {
    member array = {name, "b", 1, 1};
    if (!read_member(reader, &array))
        return false;
    *value = *(const uint8_t *)array.data != 0;
    return true;
}

/* One element of an array of text, as UTF-8 that lasts until the reading ends. */
static bool decode_text(npz_reader *reader, const member *array, uint64_t index,
                        const char **text) {
    result_loader *loader = reader->loader;
    uint64_t width = array->size / 4;
    const uint32_t *characters = (const uint32_t *)array->data + index * width;
    char *end = arena_allocate(&loader->memory, array->size + 1, 1, loader->error);
    *text = end;
    for (uint64_t i = 0; end && i < width && characters[i]; i++) {
        if (characters[i] > 0x10FFFF)
            return fail_invalid(loader, "'%s' is not text", array->name);
        end += utf8proc_encode_char((utf8proc_int32_t)characters[i], (utf8proc_uint8_t *)end);
    }
    return end != NULL;
}

static bool read_text(npz_reader *reader, const char *name, const char **text) {
    member array = {name, "U", 0, 1};
    return read_member(reader, &array) && decode_text(reader, &array, 0, text);
}

static bool read_description(npz_reader *reader) {
    result_loader *loader = reader->loader;
    uint64_t version = 0;
    const char *statistic = NULL;
    if (locate(reader, "format_version") < 0)
        return fail_input(loader->error,
                          "%s holds arrays, not a saved result; to bin them, give it as the input",
                          loader->path);
    bool ok = read_integer(reader, "format_version", &version) &&
              loader_set_version(loader, version) && read_text(reader, "statistic", &statistic) &&
              loader_set_statistic(loader, statistic);
    field_list fields = loader_fields(loader);
    for (size_t i = 0; ok && i < TEXT_FIELD_COUNT; i++)
        if (locate(reader, fields.texts[i].name) >= 0)
            ok = read_text(reader, fields.texts[i].name, fields.texts[i].value);
    for (size_t i = 0; ok && i < fields.flag_count; i++)
        ok = read_flag(reader, fields.flags[i].name, fields.flags[i].value);
    for (size_t i = 0; ok && i < ROW_FIELD_COUNT; i++)
        ok = read_integer(reader, fields.rows[i].name, fields.rows[i].value);
    return ok;
}

static bool read_edges(npz_reader *reader, uint32_t axis) {
    result_loader *loader = reader->loader;
    bool distinct = loader->axes[axis].kind == CLHIST_AXIS_DISTINCT;
    char name[MEMBER_NAME_SIZE];
    member edges = {axis_member_name(name, "edges", axis), distinct ? "fiu" : "f", 8, ANY_COUNT};
    if (!read_member(reader, &edges))
        return false;
    if (distinct) {
        loader->state.cells = edges.elements;
        loader->state.keys = edges.data;
        loader->state.key_type = array_field_type(edges.kind, 8);
        return true;
    }
    if (edges.elements < 2)
        return fail_invalid(loader, "'%s' has fewer than two edges", name);
    loader->axes[axis].bins = edges.elements - 1;
    loader->axes[axis].edges = edges.data;
    return true;
}

static bool read_axes(npz_reader *reader) {
    result_loader *loader = reader->loader;
    member names = {"names", "U", 0, ANY_COUNT};
    if (!read_member(reader, &names) || !loader_set_rank(loader, names.elements))
        return false;
    member kinds = {"axis_kinds", "U", 0, names.elements};
    bool ok = read_member(reader, &kinds);
    for (uint32_t axis = 0; ok && axis < loader->options.rank; axis++) {
        const char *kind = NULL;
        ok = decode_text(reader, &names, axis, &loader->names[axis]) &&
             decode_text(reader, &kinds, axis, &kind) && loader_set_axis_kind(loader, axis, kind) &&
             read_edges(reader, axis);
    }
    return ok;
}

static bool read_index(npz_reader *reader) {
    result_loader *loader = reader->loader;
    member index = {"index", "iu", 8, ANY_COUNT};
    if (!read_member(reader, &index))
        return false;
    uint64_t cells = index.last_extent;
    if (cells > index.elements || cells * loader->options.rank != index.elements)
        return fail_invalid(loader, "'index' has the wrong shape");
    uint64_t *keys = arena_allocate(&loader->memory, cells, sizeof *keys, loader->error);
    const uint64_t *next = index.data;
    for (uint32_t axis = 0; keys && axis < loader->options.rank; axis++) {
        uint64_t extent = loader_axis_cells(loader, axis);
        for (uint64_t cell = 0; cell < cells; cell++, next++) {
            if (*next >= extent)
                return fail_invalid(loader, "'index' points outside axis %" PRIu32, axis);
            keys[cell] = keys[cell] * extent + *next;
        }
    }
    loader->state.cells = cells;
    loader->state.keys = keys;
    loader->state.key_type = CLHIST_U64;
    return keys != NULL;
}

static bool find_cells(npz_reader *reader) {
    result_loader *loader = reader->loader;
    if (loader->state.keys)
        return true;
    if (loader->options.sparse)
        return read_index(reader);
    loader->state.cells = loader_dense_cells(loader);
    return loader->state.cells / MAX_DEFLATE_RATIO <= reader->archive_size / 8 ||
           fail_invalid(loader, "it is too small for the cells of its axes");
}

static bool read_accumulator(npz_reader *reader, clhist_accumulator *raw) {
    char name[MEMBER_NAME_SIZE];
    const char kind[] = {clhist_type_name(raw->type)[0], '\0'};
    member array = {raw_member_name(name, raw, ""), kind, clhist_type_size(raw->type), ANY_COUNT};
    if (!read_member(reader, &array))
        return false;
    uint64_t elements = 0;
    if (array.last_extent > UINT32_MAX ||
        __builtin_mul_overflow(reader->loader->state.cells, array.last_extent, &elements) ||
        elements != array.elements)
        return fail_invalid(reader->loader, "'%s' has the wrong shape", name);
    raw->width = (uint32_t)array.last_extent;
    raw->data = array.data;
    if (raw->type != CLHIST_I32)
        return true;
    uint64_t exponent = 0;
    if (!read_integer(reader, raw_member_name(name, raw, "_exponent"), &exponent))
        return false;
    raw->exponent = (int32_t)exponent;
    return raw->exponent == (int64_t)exponent ||
           fail_invalid(reader->loader, "'%s' is out of range", name);
}

static bool read_archive(npz_reader *reader) {
    result_loader *loader = reader->loader;
    bool ok = read_description(reader) && read_axes(reader) && find_cells(reader) &&
              loader_create(loader);
    for (uint32_t i = 0; ok && i < loader->state.accumulator_count; i++)
        ok = read_accumulator(reader, &loader->state.accumulators[i]);
    return ok && loader_import(loader);
}

static bool fail_not_npz(result_loader *loader) {
    return fail_invalid(loader, "it is cut short, damaged, or not an .npz file");
}

/* An archive is read from its end, so a pipe is first copied to a file. */
static bool open_seekable(FILE *stream, result_loader *loader, int *descriptor) {
    if (lseek(fileno(stream), 0, SEEK_CUR) >= 0) {
        *descriptor = dup(fileno(stream));
        return *descriptor >= 0 || fail_errno(loader->error, "cannot read %s", loader->path);
    }
    bool ok = temporary_file_create(descriptor, loader->error);
    for (bool is_first = true; ok && !feof(stream); is_first = false) {
        char block[65536];
        size_t size = fread(block, 1, sizeof block, stream);
        if (ferror(stream))
            return fail_errno(loader->error, "cannot read %s", loader->path);
        /* A long table that starts with a P must not be copied whole to find that out. */
        if (is_first && (size < 4 || memcmp(block, "PK\x03\x04", 4) != 0))
            return fail_not_npz(loader);
        ok = temporary_file_write(*descriptor, block, size, loader->error);
    }
    return ok;
}

/* On success the archive owns the descriptor. */
static bool open_archive(int descriptor, npz_reader *reader) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_errno(reader->loader->error, "cannot read %s", reader->loader->path);
    reader->archive_size = (uint64_t)status.st_size;
    int code = 0;
    reader->archive = zip_fdopen(descriptor, 0, &code);
    if (reader->archive)
        return true;
    if (code == ZIP_ER_MEMORY)
        return fail_input(reader->loader->error, "out of memory while reading %s",
                          reader->loader->path);
    return fail_not_npz(reader->loader);
}

bool npz_read(FILE *stream, result_loader *loader) {
    npz_reader reader = {.loader = loader};
    int descriptor = -1;
    bool ok = open_seekable(stream, loader, &descriptor) && open_archive(descriptor, &reader) &&
              read_archive(&reader);
    if (reader.archive)
        zip_discard(reader.archive);
    else if (descriptor >= 0)
        close(descriptor);
    return ok;
}

#else

bool npz_read(FILE *stream, result_loader *loader) {
    (void)stream;
    return npz_available(loader->error);
}

#endif
