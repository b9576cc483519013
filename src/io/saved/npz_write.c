#include "io/saved/npz.h"

#ifdef HAVE_LIBZIP

#include "io/printable.h"
#include "io/read/formats/npy/header.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <zip.h>

enum {
    HEADER_CAPACITY = 1024, /* enough for CLHIST_MAX_RANK dimensions of 20 digits */
    HEADER_PREFIX = 10,
    HEADER_ALIGNMENT = 64,
    SMALL_TEXT_BYTES = 16 << 20,
    MAX_PADDING_RATIO = 32
};

typedef struct npz_writer {
    FILE *stream;
    const char *path;
    failure *error;
    zip_t *archive;
    zip_error_t stream_error;
    arena memory; /* libzip reads the arrays only when the archive is closed */
} npz_writer;

typedef struct npy_array {
    char kind;   /* NumPy's letter */
    size_t size; /* bytes in an element */
    uint32_t rank;
    const uint64_t *shape;
    const void *data;
    const char *unit; /* of times, such as "[ms]" */
} npy_array;

/* Shows the stream to libzip as an empty archive. Given a path, libzip would make a temporary file
 * of its own, which a signal would leave behind. */
static zip_int64_t serve_stream(void *state, void *data, zip_uint64_t size, zip_source_cmd_t call) {
    npz_writer *writer = state;
    const zip_source_args_seek_t *seek = data;
    zip_int64_t answer = 0;
    if (call == ZIP_SOURCE_SUPPORTS)
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
    if (call == ZIP_SOURCE_ERROR)
        return zip_error_to_data(&writer->stream_error, data, size);
    if (call == ZIP_SOURCE_STAT)
        *(zip_stat_t *)data = (zip_stat_t){.valid = ZIP_STAT_SIZE};
    else if (call == ZIP_SOURCE_WRITE)
        answer = fwrite(data, 1, size, writer->stream) == size ? (zip_int64_t)size : -1;
    else if (call == ZIP_SOURCE_SEEK_WRITE)
        answer = fseeko(writer->stream, seek->offset, seek->whence);
    else if (call == ZIP_SOURCE_TELL_WRITE)
        answer = ftello(writer->stream);
    if (answer < 0)
        zip_error_set(&writer->stream_error, ZIP_ER_WRITE, errno);
    return answer;
}

static bool fail_zip(npz_writer *writer, zip_error_t *cause) {
    if (zip_error_code_zip(cause) == ZIP_ER_MEMORY)
        return fail_memory(writer->error);
    int number = zip_error_code_system(&writer->stream_error);
    return fail_input(writer->error, "cannot write %s: %s", writer->path,
                      number ? strerror(number) : zip_error_strerror(cause));
}

/* A version 1 header. Returns its length. */
static size_t format_header(const npy_array *array, char *header) {
    char *end = header + HEADER_PREFIX;
    end +=
        sprintf(end, "{'descr': '%c%c%zu%s', 'fortran_order': False, 'shape': (",
                HOST_IS_BIG_ENDIAN ? '>' : '<', array->kind,
                array->kind == 'U' ? array->size / 4 : array->size, array->unit ? array->unit : "");
    for (uint32_t i = 0; i < array->rank; i++)
        end += sprintf(end, "%" PRIu64 ",", array->shape[i]);
    end += sprintf(end, ")}");
    while ((end + 1 - header) % HEADER_ALIGNMENT != 0)
        *end++ = ' ';
    *end++ = '\n';
    size_t length = (size_t)(end - header);
    memcpy(header, NPY_MAGIC "\x01", sizeof NPY_MAGIC + 1);
    header[8] = (char)((length - HEADER_PREFIX) & 0xFF);
    header[9] = (char)((length - HEADER_PREFIX) >> 8);
    return length;
}

/* Arrays are not compressed, which would take far longer than filling them did. They all bear one
 * date, so that equal results give equal files. */
static bool add_array(npz_writer *writer, const char *name, npy_array array) {
    char *header = arena_allocate(&writer->memory, HEADER_CAPACITY, 1, writer->error);
    if (!header)
        return false;
    uint64_t bytes = array.size;
    for (uint32_t i = 0; i < array.rank; i++)
        bytes *= array.shape[i];
    zip_buffer_fragment_t parts[] = {{(zip_uint8_t *)header, format_header(&array, header)},
                                     {(zip_uint8_t *)array.data, bytes}};
    char member[MEMBER_NAME_SIZE + sizeof ".npy"];
    snprintf(member, sizeof member, "%s.npy", name);
    struct tm date = {.tm_year = 80, .tm_mday = 1, .tm_hour = 12, .tm_isdst = -1};

    zip_t *archive = writer->archive;
    zip_source_t *source = zip_source_buffer_fragment(archive, parts, bytes ? 2 : 1, 0);
    zip_int64_t index = source ? zip_file_add(archive, member, source, 0) : -1;
    if (index < 0)
        zip_source_free(source);
    return (index >= 0 && zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
            zip_file_set_mtime(archive, index, mktime(&date), 0) == 0) ||
           fail_zip(writer, zip_get_error(archive));
}

static npy_array numbers(clhist_type type, uint32_t rank, const uint64_t *shape, const void *data) {
    return (npy_array){clhist_type_name(type)[0], clhist_type_size(type), rank, shape, data};
}

static bool add_integer(npz_writer *writer, const char *name, int64_t value) {
    int64_t *copy = arena_allocate(&writer->memory, 1, sizeof *copy, writer->error);
    if (copy)
        *copy = value;
    return copy && add_array(writer, name, numbers(CLHIST_I64, 0, NULL, copy));
}

/* In characters, and at least 1. */
static size_t longest_text(const char *const *texts, uint64_t count) {
    size_t width = 1;
    for (uint64_t i = 0; i < count; i++) {
        size_t length = 0;
        uint32_t character = 0;
        for (const char *rest = texts[i]; *rest; length++)
            rest = text_next(rest, &character);
        width = length > width ? length : width;
    }
    return width;
}

/* `rank` is 1, or 0 for a single text. */
static bool add_texts(npz_writer *writer, const char *name, const char *const *texts, uint32_t rank,
                      uint64_t count) {
    size_t width = longest_text(texts, count);
    uint32_t *characters = arena_allocate(&writer->memory, count, width * 4, writer->error);
    for (uint64_t i = 0; characters && i < count; i++) {
        uint32_t *next = characters + i * width;
        for (const char *rest = texts[i]; *rest;)
            rest = text_next(rest, next++);
    }
    return characters &&
           add_array(writer, name, (npy_array){'U', width * 4, rank, &count, characters});
}

static bool add_text(npz_writer *writer, const char *name, const char *text) {
    return !text || add_texts(writer, name, &text, 0, 1);
}

static bool add_field(npz_writer *writer, const char *name, const saved_field *field) {
    static const uint8_t truth[] = {0, 1};
    if (field->text)
        return add_text(writer, name, *field->text);
    if (field->flag)
        return add_array(writer, name, (npy_array){'b', 1, 0, NULL, &truth[*field->flag]});
    return add_integer(writer, name, (int64_t)*field->count);
}

static bool add_description(npz_writer *writer, const result_cells *cells) {
    saved_description saved;
    if (!describe_result(&cells->shown, &saved, writer->error))
        return false;
    uint32_t rank = cells->options.rank;
    const char *names[CLHIST_MAX_RANK], *kinds[CLHIST_MAX_RANK];
    for (uint32_t axis = 0; axis < rank; axis++) {
        names[axis] = saved_axis_name(&cells->shown.axes[axis]);
        kinds[axis] = axis_kind_name(cells->options.axes[axis].kind);
    }
    bool ok = add_integer(writer, "format_version", (int64_t)saved.version) &&
              add_texts(writer, "names", names, 1, rank) &&
              add_texts(writer, "axis_kinds", kinds, 1, rank) &&
              add_text(writer, "quantity", result_quantity(&cells->shown)) &&
              add_text(writer, "statistic", cells->shown.statistic);
    field_list fields = fields_of(&saved);
    for (const saved_field *field = fields.items; ok && field < fields.items + fields.count;
         field++)
        ok = add_field(writer, field->name, field);
    for (uint32_t axis = 0; axis < rank; axis++) {
        char name[MEMBER_NAME_SIZE];
        fields = fields_of_axis(&saved, axis);
        for (size_t i = 0; ok && i < fields.count; i++)
            ok = add_field(writer, axis_member_name(name, fields.items[i].name, axis),
                           &fields.items[i]);
    }
    return ok;
}

/* NumPy pads every text to the longest. Where that would swell a large array, or they are not
 * UTF-8, they are saved as bytes with a NUL after each. */
static bool add_text_labels(npz_writer *writer, const char *name, const clhist_labels *labels) {
    uint64_t bytes = 0, padded = 4 * labels->count * longest_text(labels->strings, labels->count);
    for (uint64_t i = 0; i < labels->count; i++)
        bytes += strlen(labels->strings[i]) + 1;
    if ((padded <= SMALL_TEXT_BYTES || padded / MAX_PADDING_RATIO <= bytes) &&
        labels_are_utf8(labels))
        return add_texts(writer, name, labels->strings, 1, labels->count);
    char *text = arena_allocate(&writer->memory, bytes, 1, writer->error), *end = text;
    for (uint64_t i = 0; text && i < labels->count; i++)
        end = stpcpy(end, labels->strings[i]) + 1;
    return text && add_array(writer, name, numbers(CLHIST_U8, 1, &bytes, text));
}

static bool add_labels(npz_writer *writer, const char *name, const clhist_labels *labels) {
    if (!labels->type || labels->type == CLHIST_LABELS_TEXT)
        return add_text_labels(writer, name, labels);
    if (labels->type != CLHIST_LABELS_BOOL)
        return add_array(writer, name,
                         numbers(labels->type == CLHIST_LABELS_REAL ? CLHIST_F64 : CLHIST_I64, 1,
                                 &labels->count, labels->values.data));
    uint8_t *truths = arena_allocate(&writer->memory, labels->count, 1, writer->error);
    for (uint64_t i = 0; truths && i < labels->count; i++)
        truths[i] = ((const int64_t *)labels->values.data)[i] != 0;
    return truths && add_array(writer, name, (npy_array){'b', 1, 1, &labels->count, truths});
}

static bool add_axis(npz_writer *writer, const clhist_axis_options *axis, uint32_t index) {
    char name[MEMBER_NAME_SIZE];
    if (is_category(axis))
        return add_labels(writer, axis_member_name(name, "categories", index),
                          &axis->category.labels);
    uint64_t count = axis->axis.bins + 1;
    npy_array edges = numbers(CLHIST_F64, 1, &count, axis->axis.edges);
    if (is_time(axis)) {
        uint64_t tick = axis->time.tick;
        edges.kind = axis->time.is_duration ? 'm' : 'M';
        edges.data = axis->time.edges;
        edges.unit = tick == CLHIST_SECOND        ? "[s]"
                     : tick == CLHIST_MILLISECOND ? "[ms]"
                     : tick == CLHIST_MICROSECOND ? "[us]"
                                                  : "[ns]";
    }
    return add_array(writer, axis_member_name(name, "edges", index), edges);
}

static bool add_axes(npz_writer *writer, const result_cells *cells) {
    if (cells->distinct)
        return add_array(writer, "edges_0",
                         numbers(cells->distinct_type, 1, &cells->count, cells->distinct));
    bool ok = true;
    for (uint32_t axis = 0; ok && axis < cells->options.rank; axis++)
        ok = add_axis(writer, &cells->shown.axes[axis], axis);
    return ok;
}

static bool add_index(npz_writer *writer, const result_cells *cells) {
    uint64_t shape[] = {cells->options.rank, cells->count};
    uint64_t *index = arena_allocate(&writer->memory, shape[1], shape[0] * 8, writer->error);
    for (uint64_t cell = 0; index && cell < cells->count; cell++) {
        uint64_t indices[CLHIST_MAX_RANK];
        cells_locate(cells, cell, indices);
        for (uint32_t axis = 0; axis < cells->options.rank; axis++)
            index[axis * cells->count + cell] = indices[axis];
    }
    return index && add_array(writer, "index", numbers(CLHIST_I64, 2, shape, index));
}

static bool add_values(npz_writer *writer, const result_cells *cells) {
    uint32_t rank = cells->options.sparse ? 1 : cells->options.rank;
    const uint64_t *shape = cells->options.sparse ? &cells->count : cells->shape;
    /* Counts are signed, as NumPy's are, so that the difference of two results does not wrap. */
    return add_array(writer, "values",
                     cells->counts ? numbers(CLHIST_I64, rank, shape, cells->counts)
                                   : numbers(CLHIST_F64, rank, shape, cells->values)) &&
           (!cells->variances ||
            add_array(writer, "variances", numbers(CLHIST_F64, rank, shape, cells->variances))) &&
           (!cells->options.sparse || add_index(writer, cells));
}

static bool add_accumulators(npz_writer *writer, const result_cells *cells) {
    clhist_state state = {.size = sizeof state};
    bool ok = library_ok(clhist_histogram_export(cells->shown.histogram, &state), writer->error);
    for (uint32_t i = 0; ok && i < state.accumulator_count; i++) {
        const clhist_accumulator *raw = &state.accumulators[i];
        uint64_t shape[] = {state.cells, raw->width};
        char name[MEMBER_NAME_SIZE];
        ok = add_array(writer, raw_member_name(name, raw, ""),
                       numbers(raw->type, 2, shape, raw->data)) &&
             (raw->type != CLHIST_I32 ||
              add_integer(writer, raw_member_name(name, raw, "_exponent"), raw->exponent));
    }
    return ok;
}

bool npz_available(failure *error) {
    (void)error;
    return true;
}

bool npz_write(const result_cells *cells, FILE *stream, const char *path, failure *error) {
    npz_writer writer = {.stream = stream, .path = path, .error = error};
    zip_error_t cause;
    zip_error_init(&cause);
    zip_error_init(&writer.stream_error);
    zip_source_t *source = zip_source_function_create(serve_stream, &writer, &cause);
    if (source)
        writer.archive = zip_open_from_source(source, ZIP_CREATE | ZIP_TRUNCATE, &cause);
    bool ok = (writer.archive || fail_zip(&writer, &cause)) && add_values(&writer, cells) &&
              add_axes(&writer, cells) && add_description(&writer, cells) &&
              add_accumulators(&writer, cells) &&
              (zip_close(writer.archive) == 0 || fail_zip(&writer, zip_get_error(writer.archive)));
    if (!writer.archive)
        zip_source_free(source);
    else if (!ok)
        zip_discard(writer.archive);
    zip_error_fini(&cause);
    arena_free(&writer.memory);
    return ok;
}

#else

bool npz_available(failure *error) {
    return fail_feature(error, ".npz files", "libzip-dev");
}

bool npz_write(const result_cells *cells, FILE *stream, const char *path, failure *error) {
    (void)cells, (void)stream, (void)path;
    return npz_available(error);
}

#endif
