#include "io/saved/npz_archive.h"

#ifdef HAVE_LIBZIP

#include "io/bytes/temporary.h"
#include "io/read/formats/npy/header.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>
#include <zip.h>

enum {
    MAX_TEXT_BYTES = 16 << 20 /* in one array of names */
};

static zip_int64_t locate(const npz_reader *reader, const char *name) {
    char file[MEMBER_NAME_SIZE + sizeof ".npy"];
    snprintf(file, sizeof file, "%s.npy", name);
    return zip_name_locate(reader->archive, file, 0);
}

bool archive_has(const npz_reader *reader, const char *name) {
    return locate(reader, name) >= 0;
}

static bool fail_zip(result_loader *loader, zip_error_t *cause) {
    return zip_error_code_zip(cause) == ZIP_ER_MEMORY
               ? fail_memory_in(loader)
               : fail_invalid(loader, "%s", zip_error_strerror(cause));
}

static bool read_bytes(npz_reader *reader, zip_file_t *file, void *bytes, uint64_t count) {
    zip_int64_t got = zip_fread(file, bytes, count);
    if (got < 0)
        return fail_zip(reader->loader, zip_file_get_error(file));
    return (uint64_t)got == count || fail_invalid(reader->loader, "an array is cut short");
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
        (field->kind == 'U' && !array->holds_labels && bytes > MAX_TEXT_BYTES))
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

bool archive_read(npz_reader *reader, member *array) {
    zip_int64_t index = locate(reader, array->name);
    if (index < 0)
        return fail_invalid(reader->loader, "it has no array '%s'", array->name);
    zip_stat_t status;
    zip_file_t *file = NULL;
    if (zip_stat_index(reader->archive, index, 0, &status) == 0)
        file = zip_fopen_index(reader->archive, index, 0);
    if (!file)
        return fail_zip(reader->loader, zip_get_error(reader->archive));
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

bool archive_decode_texts(npz_reader *reader, const member *array, const char **texts) {
    result_loader *loader = reader->loader;
    uint64_t width = array->size / 4;
    char *end = arena_allocate(&loader->memory, array->elements, array->size + 1, loader->error);
    for (uint64_t index = 0; end && index < array->elements; index++, end++) {
        const uint32_t *characters = (const uint32_t *)array->data + index * width;
        texts[index] = end;
        for (uint64_t i = 0; i < width && characters[i]; i++) {
            if (characters[i] > 0x10FFFF)
                return fail_invalid(loader, "'%s' is not text", array->name);
            end += utf8proc_encode_char((utf8proc_int32_t)characters[i], (utf8proc_uint8_t *)end);
        }
    }
    return end != NULL;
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
static bool open_descriptor(int descriptor, npz_reader *reader) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_errno(reader->loader->error, "cannot read %s", reader->loader->path);
    reader->archive_size = (uint64_t)status.st_size;
    int code = 0;
    reader->archive = zip_fdopen(descriptor, 0, &code);
    if (reader->archive)
        return true;
    if (code == ZIP_ER_MEMORY)
        return fail_memory_in(reader->loader);
    return fail_not_npz(reader->loader);
}

bool archive_open(FILE *stream, npz_reader *reader) {
    int descriptor = -1;
    bool ok =
        open_seekable(stream, reader->loader, &descriptor) && open_descriptor(descriptor, reader);
    if (!ok && descriptor >= 0)
        close(descriptor);
    return ok;
}

void archive_close(npz_reader *reader) {
    zip_discard(reader->archive);
}

#endif
