#include "io/saved/json.h"

#ifdef HAVE_JANSSON

#include "io/buffer.h"
#include "io/number.h"

#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

typedef struct json_reader {
    result_loader *loader;
    const json_t *histogram;
    const json_t *info; /* our part of writer_info */
} json_reader;

static bool fail_member(json_reader *reader, const char *key) {
    return fail_invalid(reader->loader, "'%s' is missing or has the wrong form", key);
}

static bool read_integer(json_reader *reader, const char *key, json_int_t least, json_int_t most,
                         json_int_t *value) {
    const json_t *member = json_object_get(reader->info, key);
    *value = json_integer_value(member);
    return (json_is_integer(member) && *value >= least && *value <= most) ||
           fail_member(reader, key);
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
    return *text || fail_member(reader, key);
}

static bool store_number(const number *value, clhist_type type, void *array, uint64_t index) {
    int64_t whole = (int64_t)value->whole;
    if (type == CLHIST_F64)
        ((double *)array)[index] = value->real;
    else if (type == CLHIST_U64 && value->kind == NUMBER_SIGNED && whole >= 0)
        ((uint64_t *)array)[index] = value->whole;
    else if (type == CLHIST_I32 && value->kind == NUMBER_SIGNED && whole == (int32_t)whole)
        ((int32_t *)array)[index] = (int32_t)whole;
    else
        return false;
    return true;
}

/* A string of numbers with one space between each two. */
static bool read_packed(json_reader *reader, const char *key, clhist_type type, const void **data,
                        uint64_t *count) {
    const char *text = NULL;
    if (!read_string(reader, reader->info, key, &text))
        return false;
    *count = 1;
    for (const char *next = text; *next; next++)
        *count += *next == ' ';
    result_loader *loader = reader->loader;
    void *array = arena_allocate(&loader->memory, *count, clhist_type_size(type), loader->error);
    for (uint64_t i = 0; array && i < *count; i++) {
        size_t length = strcspn(text, " ");
        number value;
        if (!number_parse(text, length, &value) || !store_number(&value, type, array, i))
            return fail_member(reader, key);
        text += length + 1;
    }
    *data = array;
    return array != NULL;
}

static bool read_description(json_reader *reader) {
    result_loader *loader = reader->loader;
    uint64_t version = 0;
    const char *text = NULL;
    bool ok =
        read_count(reader, "format_version", &version) && loader_set_version(loader, version) &&
        read_string(reader, reader->info, "statistic", &text) && loader_set_statistic(loader, text);
    field_list fields = loader_fields(loader);
    for (size_t i = 0; ok && i < TEXT_FIELD_COUNT; i++)
        if (json_object_get(reader->info, fields.texts[i].name))
            ok = read_string(reader, reader->info, fields.texts[i].name, &text) &&
                 loader_keep_name(loader, text, fields.texts[i].value);
    for (size_t i = 0; ok && i < fields.flag_count; i++) {
        const json_t *flag = json_object_get(reader->info, fields.flags[i].name);
        *fields.flags[i].value = json_is_true(flag);
        ok = json_is_boolean(flag) || fail_member(reader, fields.flags[i].name);
    }
    for (size_t i = 0; ok && i < ROW_FIELD_COUNT; i++)
        ok = read_count(reader, fields.rows[i].name, fields.rows[i].value);
    return ok;
}

static bool read_axis(json_reader *reader, const json_t *object, uint32_t index) {
    result_loader *loader = reader->loader;
    char key[MEMBER_NAME_SIZE];
    const char *name = NULL, *kind = NULL;
    const void *edges = NULL;
    uint64_t count = 0;
    if (!read_string(reader, json_object_get(object, "metadata"), "name", &name) ||
        !loader_keep_name(loader, name, &loader->names[index]) ||
        !read_string(reader, reader->info, axis_member_name(key, "axis_kind", index), &kind) ||
        !loader_set_axis_kind(loader, index, kind) ||
        !read_packed(reader, axis_member_name(key, "edges", index), CLHIST_F64, &edges, &count))
        return false;
    loader->axes[index].edges = edges;
    loader->axes[index].bins = count - 1;
    return count >= 2 || fail_member(reader, key);
}

static bool has_shape(const result_loader *loader, const json_t *array, uint32_t axis) {
    if (axis == loader->options.rank)
        return json_is_number(array);
    bool ok = json_array_size(array) == loader_axis_cells(loader, axis);
    for (size_t i = 0; ok && i < json_array_size(array); i++)
        ok = has_shape(loader, json_array_get(array, i), axis + 1);
    return ok;
}

static bool flatten(const json_t *item, clhist_type type, void *array, uint64_t *cell) {
    if (json_is_number(item)) {
        number value = {json_is_integer(item) ? NUMBER_SIGNED : NUMBER_REAL,
                        json_number_value(item), (uint64_t)json_integer_value(item)};
        return store_number(&value, type, array, (*cell)++);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(item); i++)
        ok = flatten(json_array_get(item, i), type, array, cell);
    return ok;
}

/* NULL, with a failure, unless the array is shaped as the axes are. */
static const json_t *find_storage(json_reader *reader, const char *key) {
    const json_t *array = json_object_get(json_object_get(reader->histogram, "storage"), key);
    if (has_shape(reader->loader, array, 0))
        return array;
    loader_complain(reader->loader, "its %s are not one number for each cell", key);
    return NULL;
}

static bool read_from_storage(json_reader *reader, clhist_accumulator *raw) {
    result_loader *loader = reader->loader;
    const char *key = strcmp(raw->name, "ww") == 0 ? "variances" : "values";
    const json_t *nested = find_storage(reader, key);
    void *array =
        nested ? arena_allocate(&loader->memory, loader->state.cells, 8, loader->error) : NULL;
    uint64_t cell = 0;
    raw->data = array;
    return array && (flatten(nested, raw->type, array, &cell) || fail_member(reader, key));
}

static bool read_from_info(json_reader *reader, clhist_accumulator *raw) {
    char key[MEMBER_NAME_SIZE];
    uint64_t count = 0, cells = reader->loader->state.cells;
    if (!read_packed(reader, raw_member_name(key, raw, ""), raw->type, &raw->data, &count))
        return false;
    if (count % cells != 0 || count / cells > UINT32_MAX)
        return fail_member(reader, key);
    raw->width = (uint32_t)(count / cells);
    json_int_t exponent = 0;
    bool ok =
        raw->type != CLHIST_I32 || read_integer(reader, raw_member_name(key, raw, "_exponent"),
                                                INT32_MIN, INT32_MAX, &exponent);
    raw->exponent = (int32_t)exponent;
    return ok;
}

static bool read_histogram(json_reader *reader) {
    result_loader *loader = reader->loader;
    const json_t *axes = json_object_get(reader->histogram, "axes");
    bool ok = read_description(reader) && loader_set_rank(loader, json_array_size(axes));
    for (uint32_t axis = 0; ok && axis < loader->options.rank; axis++)
        ok = read_axis(reader, json_array_get(axes, axis), axis);
    if (!ok || !find_storage(reader, "values"))
        return false;
    if (loader->options.sparse || loader->options.exact)
        return fail_invalid(loader, "JSON holds neither sparse cells nor exact sums");
    loader->state.cells = loader_dense_cells(loader);
    bool apart = json_needs_raw(&loader->shown, &loader->options);
    ok = loader_create(loader);
    for (uint32_t i = 0; ok && i < loader->state.accumulator_count; i++)
        ok = (apart ? read_from_info : read_from_storage)(reader, &loader->state.accumulators[i]);
    return ok && loader_import(loader);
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

static bool parse_text(const char *text, size_t size, result_loader *loader) {
    /* Parsing someone else's large file would take seconds, only to find this. */
    static const char landmark[] = "\"writer_info\"";
    if (!memmem(text, size, landmark, sizeof landmark - 1))
        return fail_invalid(loader, "it has no writer_info, so it is cut short or clhist did not "
                                    "write it");
    json_error_t cause;
    json_t *root = json_loadb(text, size, JSON_REJECT_DUPLICATES, &cause);
    if (!root && (!cause.text[0] || json_error_code(&cause) == json_error_out_of_memory))
        return fail_input(loader->error, "out of memory while reading %s", loader->path);
    if (!root)
        return fail_invalid(loader, "line %d, column %d: %s", cause.line, cause.column, cause.text);
    json_reader reader = {.loader = loader, .histogram = json_object_get(root, "histogram")};
    reader.info = json_object_get(json_object_get(reader.histogram, "writer_info"), "clhist");
    bool ok = reader.info ? read_histogram(&reader)
                          : fail_invalid(loader, "clhist did not write it, so it lacks the exact "
                                                 "edges and the row totals");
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
