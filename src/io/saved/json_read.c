#include "io/saved/json.h"

#ifdef HAVE_JANSSON

#include "io/buffer.h"
#include "io/saved/json_numbers.h"
#include "io/saved/uhi_foreign.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct json_reader {
    result_loader *loader;
    const json_t *histogram;
    const json_t *info; /* our part of writer_info */
} json_reader;

static bool read_integer(json_reader *reader, const char *key, json_int_t least, json_int_t most,
                         json_int_t *value) {
    const json_t *member = json_object_get(reader->info, key);
    *value = json_integer_value(member);
    return (json_is_integer(member) && *value >= least && *value <= most) ||
           fail_member(reader->loader, key);
}

static bool read_count(json_reader *reader, const char *key, uint64_t *count) {
    json_int_t value = 0;
    bool ok = read_integer(reader, key, 0, INT64_MAX, &value);
    *count = (uint64_t)value;
    return ok;
}

static bool read_string(json_reader *reader, const json_t *object, const char *key,
                        const char **text) {
    *text = json_string_value(json_object_get(object, key));
    return *text || fail_member(reader->loader, key);
}

/* A string of numbers with one space between each two. */
static bool read_packed(json_reader *reader, const char *key, clhist_type type, const void **data,
                        uint64_t *count) {
    const char *text = NULL;
    if (!read_string(reader, reader->info, key, &text))
        return false;
    *count = *text != '\0';
    for (const char *next = text; *next; next++)
        *count += *next == ' ';
    result_loader *loader = reader->loader;
    void *array = arena_allocate(&loader->memory, *count, clhist_type_size(type), loader->error);
    for (uint64_t i = 0; array && i < *count; i++) {
        size_t length = strcspn(text, " ");
        number value;
        if (!number_parse(text, length, &value) || !store_number(&value, type, array, i))
            return fail_member(loader, key);
        text += length + 1;
    }
    *data = array;
    return array != NULL;
}

static bool read_field(json_reader *reader, const char *key, const saved_field *field) {
    const json_t *member = json_object_get(reader->info, key);
    if (field->text)
        return !member || read_string(reader, reader->info, key, field->text);
    if (field->count)
        return read_count(reader, key, field->count);
    *field->flag = json_is_true(member);
    return json_is_boolean(member) || fail_member(reader->loader, key);
}

static bool read_description(json_reader *reader) {
    result_loader *loader = reader->loader;
    uint64_t version = 0;
    const char *text = NULL;
    bool ok =
        read_count(reader, "format_version", &version) && loader_set_version(loader, version) &&
        read_string(reader, reader->info, "statistic", &text) && loader_set_statistic(loader, text);
    field_list fields = fields_of(&loader->saved);
    for (size_t i = 0; ok && i < fields.count; i++)
        ok = read_field(reader, fields.items[i].name, &fields.items[i]);
    return ok;
}

static bool read_edges(json_reader *reader, uint32_t index) {
    result_loader *loader = reader->loader;
    char key[MEMBER_NAME_SIZE];
    const void *edges = NULL;
    uint64_t count = 0;
    clhist_type type = is_time(loader_axis(loader, index)) ? CLHIST_I64 : CLHIST_F64;
    return read_packed(reader, axis_member_name(key, "edges", index), type, &edges, &count) &&
           (loader_set_edges(loader, index, edges, count) || fail_member(loader, key));
}

static bool read_axis(json_reader *reader, const json_t *object, uint32_t index) {
    result_loader *loader = reader->loader;
    clhist_axis_options *axis = loader_axis(loader, index);
    char key[MEMBER_NAME_SIZE];
    const char *kind = NULL;
    bool ok = read_string(reader, json_object_get(object, "metadata"), "name", &axis->name) &&
              read_string(reader, reader->info, axis_member_name(key, "axis_kind", index), &kind) &&
              loader_set_axis_kind(loader, index, kind);
    field_list fields = fields_of_axis(&loader->saved, index);
    for (size_t i = 0; ok && i < fields.count; i++)
        ok = read_field(reader, axis_member_name(key, fields.items[i].name, index),
                        &fields.items[i]);
    return ok && loader_apply_fields(loader, index) &&
           (is_category(axis) ? uhi_read_categories(object, loader, index)
                              : read_edges(reader, index));
}

static bool read_from_info(json_reader *reader, clhist_accumulator *raw) {
    char key[MEMBER_NAME_SIZE];
    uint64_t count = 0, cells = reader->loader->state.cells;
    if (!read_packed(reader, raw_member_name(key, raw, ""), raw->type, &raw->data, &count))
        return false;
    if (cells == 0 ? count > 0 : count % cells != 0 || count / cells > UINT32_MAX)
        return fail_member(reader->loader, key);
    if (cells == 0)
        return true;
    raw->width = (uint32_t)(count / cells);
    json_int_t exponent = 0;
    bool ok =
        raw->type != CLHIST_I32 || read_integer(reader, raw_member_name(key, raw, "_exponent"),
                                                INT32_MIN, INT32_MAX, &exponent);
    raw->exponent = (int32_t)exponent;
    return ok;
}

static bool find_cells(const uhi_storage *storage) {
    result_loader *loader = storage->loader;
    const saved_description *saved = &loader->saved;
    if ((saved->options.sparse && saved->version == 1) || saved->options.exact)
        return fail_invalid(loader, "this JSON cannot hold sparse cells or exact sums");
    storage_set_keys(storage);
    if (saved->options.sparse)
        return storage->is_sparse || storage->is_empty || fail_member(loader, "index");
    if (!storage_suits_dense(storage))
        return fail_invalid(loader, "it is too small for the cells of its axes");
    if (json_needs_raw(saved))
        loader->state = (clhist_state){.cells = loader_dense_cells(loader)};
    return true;
}

static bool read_histogram(json_reader *reader) {
    result_loader *loader = reader->loader;
    const json_t *axes = json_object_get(reader->histogram, "axes");
    uhi_storage storage = {loader, json_object_get(reader->histogram, "storage")};
    bool ok = read_description(reader) && loader_set_rank(loader, json_array_size(axes));
    for (uint32_t i = 0; ok && i < loader->saved.options.rank; i++) {
        ok = read_axis(reader, json_array_get(axes, i), i);
        uint64_t first = first_used_cell(loader_axis(loader, i));
        storage.spans[i] = (cell_span){first, cells_along(loader_axis(loader, i)) - first};
    }
    ok = ok && storage_open(&storage) && find_cells(&storage) && loader_create(loader);
    for (uint32_t i = 0; ok && i < loader->state.accumulator_count; i++) {
        clhist_accumulator *raw = &loader->state.accumulators[i];
        ok = json_needs_raw(&loader->saved) ? read_from_info(reader, raw)
                                            : storage_read_accumulator(&storage, raw);
    }
    return ok && loader_import(loader);
}

/* A file is a histogram, or an object of them by name. */
static bool read_document(json_t *root, result_loader *loader) {
    json_reader reader = {loader, root};
    if (!json_object_get(root, "uhi_schema")) {
        size_t count = 0;
        for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at)) {
            if (json_object_get(json_object_iter_value(at), "axes")) {
                reader.histogram = json_object_iter_value(at);
                count++;
            }
        }
        if (count != 1)
            return fail_invalid(loader, "it holds %zu UHI histograms, and a result is one", count);
    }
    reader.info = json_object_get(json_object_get(reader.histogram, "writer_info"), "clhist");
    /* Without a version of the format, it only says that clhist was on the histogram's way. */
    return json_object_get(reader.info, "format_version")
               ? read_histogram(&reader)
               : uhi_read_foreign(reader.histogram, loader);
}

static bool fail_too_large(result_loader *loader) {
    return fail_input(loader->error,
                      "%s is past the limit of %d MiB for a JSON result; save large ones as .npz",
                      loader->path, JSON_MAX_MEBIBYTES);
}

static bool read_text(FILE *stream, result_loader *loader, buffer *text, size_t *size) {
    enum {
        STEP = 1 << 16
    };
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && status.st_size > JSON_MAX_SIZE)
        return fail_too_large(loader);
    do {
        if (!buffer_reserve(text, *size + STEP, 1, loader->error))
            return false;
        *size += fread((char *)text->data + *size, 1, STEP, stream);
        if (ferror(stream))
            return fail_errno(loader->error, "cannot read %s", loader->path);
    } while (!feof(stream) && *size <= JSON_MAX_SIZE);
    return *size <= JSON_MAX_SIZE || fail_too_large(loader);
}

/* Jansson reads past its buffer if that cannot grow for a long token, so it must not run out. These
 * bound what it takes for each part of a document, and for a token and its growing buffer. */
static bool has_room_to_parse(const char *text, size_t size) {
    static const uint16_t bytes_for[UINT8_MAX + 1] = {
        ['{'] = 256, ['['] = 192, [','] = 64, ['"'] = 64};
    size_t needed = 5 * size;
    for (size_t i = 0; i < size; i++)
        needed += bytes_for[(uint8_t)text[i]];
    void *volatile room = malloc(needed);
    bool has_room = room != NULL;
    free(room);
    return has_room;
}

static bool parse_text(char *text, size_t size, result_loader *loader) {
    /* Parsing someone else's large file would take seconds, only to find this. */
    static const char ours[] = "\"writer_info\"", anyones[] = "\"uhi_schema\"";
    if (!memmem(text, size, anyones, sizeof anyones - 1) &&
        !memmem(text, size, ours, sizeof ours - 1))
        return fail_invalid(loader, "it has no writer_info, so it is cut short or clhist did not "
                                    "write it");
    quote_special_numbers(text, size);
    if (!has_room_to_parse(text, size))
        return fail_memory_in(loader);
    json_error_t cause;
    json_t *root = json_loadb(text, size, JSON_REJECT_DUPLICATES, &cause);
    if (!root && (!cause.text[0] || json_error_code(&cause) == json_error_out_of_memory))
        return fail_memory_in(loader);
    if (!root)
        return fail_invalid(loader, "line %d, column %d: %s", cause.line, cause.column, cause.text);
    bool ok = read_document(root, loader);
    json_decref(root);
    return ok;
}

bool json_read(FILE *stream, result_loader *loader) {
    buffer text = {0};
    size_t size = 0;
    bool ok = read_text(stream, loader, &text, &size) && parse_text(text.data, size, loader);
    free(text.data);
    return ok;
}

#else

bool json_read(FILE *stream, result_loader *loader) {
    (void)stream;
    return fail_feature(loader->error, "a JSON reader", "libjansson-dev");
}

#endif
