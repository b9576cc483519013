#include "io/saved/npz.h"

#ifdef HAVE_LIBZIP

#include "io/read/arrays/layout.h"
#include "io/saved/npz_archive.h"

#include <inttypes.h>
#include <string.h>

static bool read_integer(npz_reader *reader, const char *name, uint64_t *value) {
    member array = {name, "iu", 8, 1};
    if (!archive_read(reader, &array))
        return false;
    *value = *(const uint64_t *)array.data;
    return true;
}

static bool read_flag(npz_reader *reader, const char *name, bool *value) {
    member array = {name, "b", 1, 1};
    if (!archive_read(reader, &array))
        return false;
    *value = *(const uint8_t *)array.data != 0;
    return true;
}

static bool read_text(npz_reader *reader, const char *name, const char **text) {
    member array = {name, "U", 0, 1};
    return archive_read(reader, &array) && archive_decode_texts(reader, &array, text);
}

static bool read_field(npz_reader *reader, const char *name, const saved_field *field) {
    if (field->text)
        return !archive_has(reader, name) || read_text(reader, name, field->text);
    return field->flag ? read_flag(reader, name, field->flag)
                       : read_integer(reader, name, field->count);
}

static bool read_description(npz_reader *reader) {
    result_loader *loader = reader->loader;
    uint64_t version = 0;
    const char *statistic = "";
    if (!archive_has(reader, "format_version"))
        return fail_input(loader->error,
                          "%s holds arrays, not a saved result; to bin them, give it as the input",
                          loader->path);
    bool ok = read_integer(reader, "format_version", &version) &&
              loader_set_version(loader, version) && read_text(reader, "statistic", &statistic) &&
              loader_set_statistic(loader, statistic);
    field_list fields = fields_of(&loader->saved);
    for (size_t i = 0; ok && i < fields.count; i++)
        ok = read_field(reader, fields.items[i].name, &fields.items[i]);
    return ok;
}

static bool read_edges(npz_reader *reader, uint32_t index) {
    result_loader *loader = reader->loader;
    const clhist_axis_options *axis = loader_axis(loader, index);
    bool distinct = axis->axis.kind == CLHIST_AXIS_DISTINCT;
    char name[MEMBER_NAME_SIZE];
    member edges = {axis_member_name(name, "edges", index), distinct ? "fiu" : "f", 8, ANY_COUNT};
    if (is_time(axis))
        edges.kinds = axis->time.is_duration ? "m" : "M";
    if (!archive_read(reader, &edges))
        return false;
    if (!distinct)
        return loader_set_edges(loader, index, edges.data, edges.elements) ||
               fail_invalid(loader, "'%s' has fewer than two edges", name);
    loader->state.cells = edges.elements;
    loader->state.keys = edges.data;
    loader->state.key_type = array_field_type(edges.kind, 8);
    return true;
}

/* UTF-8 with a NUL after each label. */
static bool split_labels(npz_reader *reader, const member *array, uint32_t index) {
    const char *text = array->data;
    uint64_t count = 0;
    if (array->size != 1 || array->elements == 0 || text[array->elements - 1] != '\0')
        return fail_invalid(reader->loader, "'%s' is not text", array->name);
    for (uint64_t i = 0; i < array->elements; i++)
        count += text[i] == '\0';
    const char **labels = (const char **)loader_allocate_labels(reader->loader, index, count);
    for (uint64_t i = 0; labels && i < count; i++, text += strlen(text) + 1)
        labels[i] = text;
    return labels != NULL;
}

static bool read_labels(npz_reader *reader, uint32_t index) {
    static const member forms[] = {{.kinds = "U"},
                                   [CLHIST_LABELS_TEXT] = {.kinds = "Uu"},
                                   [CLHIST_LABELS_INTEGER] = {.kinds = "i", .size = 8},
                                   [CLHIST_LABELS_BOOL] = {.kinds = "b", .size = 1},
                                   [CLHIST_LABELS_REAL] = {.kinds = "f", .size = 8}};
    char name[MEMBER_NAME_SIZE];
    member array = forms[loader_axis(reader->loader, index)->category.labels.type];
    array.name = axis_member_name(name, "categories", index);
    array.elements = ANY_COUNT;
    array.holds_labels = true;
    if (!archive_read(reader, &array))
        return false;
    if (array.kind == 'u')
        return split_labels(reader, &array, index);
    int64_t *labels = loader_allocate_labels(reader->loader, index, array.elements);
    if (array.kind == 'U')
        return labels && archive_decode_texts(reader, &array, (const char **)labels);
    for (uint64_t i = 0; labels && i < array.elements; i++)
        labels[i] = array.kind == 'b' ? ((const uint8_t *)array.data)[i] != 0
                                      : ((const int64_t *)array.data)[i];
    return labels != NULL;
}

static bool read_axis(npz_reader *reader, uint32_t index) {
    result_loader *loader = reader->loader;
    field_list fields = fields_of_axis(&loader->saved, index);
    for (const saved_field *field = fields.items; field < fields.items + fields.count; field++) {
        char name[MEMBER_NAME_SIZE];
        if (!read_field(reader, axis_member_name(name, field->name, index), field))
            return false;
    }
    return loader_apply_fields(loader, index) &&
           (is_category(loader_axis(loader, index)) ? read_labels : read_edges)(reader, index);
}

static bool read_axes(npz_reader *reader) {
    result_loader *loader = reader->loader;
    member saved_names = {"names", "U", 0, ANY_COUNT};
    if (!archive_read(reader, &saved_names) || !loader_set_rank(loader, saved_names.elements))
        return false;
    member saved_kinds = {"axis_kinds", "U", 0, saved_names.elements};
    const char *names[CLHIST_MAX_RANK], *kinds[CLHIST_MAX_RANK];
    bool ok = archive_read(reader, &saved_kinds) &&
              archive_decode_texts(reader, &saved_names, names) &&
              archive_decode_texts(reader, &saved_kinds, kinds);
    for (uint32_t axis = 0; ok && axis < loader->saved.options.rank; axis++) {
        loader_axis(loader, axis)->name = names[axis];
        ok = loader_set_axis_kind(loader, axis, kinds[axis]) && read_axis(reader, axis);
    }
    return ok;
}

static bool read_index(npz_reader *reader) {
    result_loader *loader = reader->loader;
    member index = {"index", "iu", 8, ANY_COUNT};
    if (!archive_read(reader, &index))
        return false;
    uint64_t cells = index.last_extent;
    if (cells > index.elements || cells * loader->saved.options.rank != index.elements)
        return fail_invalid(loader, "'index' has the wrong shape");
    uint64_t *keys = arena_allocate(&loader->memory, cells, sizeof *keys, loader->error);
    const uint64_t *next = index.data;
    for (uint32_t axis = 0; keys && axis < loader->saved.options.rank; axis++) {
        uint64_t extent = cells_along(loader_axis(loader, axis));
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
    if (loader->saved.options.sparse)
        return read_index(reader);
    loader->state.cells = loader_dense_cells(loader);
    return loader->state.cells / MAX_DEFLATE_RATIO <= reader->archive_size / 8 ||
           fail_invalid(loader, "it is too small for the cells of its axes");
}

static bool read_accumulator(npz_reader *reader, clhist_accumulator *raw) {
    char name[MEMBER_NAME_SIZE];
    const char kind[] = {clhist_type_name(raw->type)[0], '\0'};
    member array = {raw_member_name(name, raw, ""), kind, clhist_type_size(raw->type), ANY_COUNT};
    if (!archive_read(reader, &array))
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

bool npz_read(FILE *stream, result_loader *loader) {
    npz_reader reader = {.loader = loader};
    if (!archive_open(stream, &reader))
        return false;
    bool ok = read_description(&reader) && read_axes(&reader) && find_cells(&reader) &&
              loader_create(loader);
    for (uint32_t i = 0; ok && i < loader->state.accumulator_count; i++)
        ok = read_accumulator(&reader, &loader->state.accumulators[i]);
    archive_close(&reader);
    return ok && loader_import(loader);
}

#else

bool npz_read(FILE *stream, result_loader *loader) {
    (void)stream;
    return npz_available(loader->error);
}

#endif
