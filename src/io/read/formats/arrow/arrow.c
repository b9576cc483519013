/* The reader of Parquet, Arrow IPC and JSON Lines. It works in rounds: each lane decodes one batch
 * on a thread of its own, and then the batches are given in turn. */
#include "io/bytes/encoding.h"
#include "io/read/formats/arrow/columns.h"
#include "io/read/formats/arrow/lines.h"
#include "io/read/formats/arrow/load.h"
#include "system/resources.h"
#include "system/threads.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_LANES = 32
};

extern const input_format parquet_format, arrow_file_format;

typedef struct lane {
    arrow_scan *scan;
    arrow_batch batch;
    bool failed;
    char message[ARROW_MESSAGE_SIZE];
    buffer lines; /* of JSON, for the next batch */
    size_t size;
    uint64_t first_line;
} lane;

typedef struct arrow_reader {
    reader base;
    const arrow_plugin *plugin;
    arrow_source *source;
    arrow_outline outline;
    const read_request *request;
    arrow_conversion *conversions;
    lane lanes[MAX_LANES];
    size_t lane_count, next_lane;
    uint64_t rows_read, next_line;
} arrow_reader;

static bool fail_to_read(const arrow_reader *self, const char *message, failure *error) {
    return fail_input(error, "cannot read %s as %s: %.*s", stream_name(self->base.stream),
                      self->base.format->name, (int)strcspn(message, "\n"), message);
}

static bool open_lines(arrow_reader *self, char *message, failure *error) {
    const char *bytes;
    size_t size;
    uint64_t count;
    self->next_line = 1;
    if (!encoding_normalize(&self->base.stream, self->base.options->text.encoding, error) ||
        !lines_peek(self->base.stream, 1, &bytes, &size, &count, error))
        return false;
    self->source = self->plugin->open_lines(bytes, size, message);
    self->base.estimated_rows =
        (uint64_t)((double)stream_estimate_size(self->base.stream) / (size + 1.0) * (double)count);
    return true;
}

static bool open_file(arrow_reader *self, char *message, failure *error) {
    const input_format *format = self->base.format;
    int descriptor;
    if (!stream_make_file(self->base.stream, &descriptor, error))
        return false;
    self->source = self->plugin->open_file(format == &parquet_format      ? CONTAINER_PARQUET
                                           : format == &arrow_file_format ? CONTAINER_IPC_FILE
                                                                          : CONTAINER_IPC_STREAM,
                                           descriptor, message);
    return true;
}

static bool open_reader(reader *base, failure *error) {
    arrow_reader *self = (arrow_reader *)base;
    char message[ARROW_MESSAGE_SIZE];
    if (!(self->plugin = arrow_load(base->format->name, error)) ||
        !(arrow_is_json(&self->base) ? open_lines : open_file)(self, message, error))
        return false;
    if (!self->source)
        return fail_to_read(self, message, error);
    self->outline = self->plugin->outline(self->source);
    for (size_t i = 0; i < self->outline.field_count; i++)
        if (!arrow_add_column(base, &self->outline.fields[i], error))
            return false;
    return true;
}

static bool check_column(const arrow_reader *self, const requested_column *wanted, failure *error) {
    const arrow_field *field = &self->outline.fields[wanted->position];
    if (field->kind != ARROW_OTHER)
        return reader_check_content(&self->base, wanted, error);
    return fail_input(error, "column '%s' of %s has the type %s, which cannot be binned",
                      field->name, stream_name(self->base.stream), field->type_name);
}

/* The lanes take the share's groups of rows in turn. */
static bool start_lanes(arrow_reader *self, arrow_choice choice, failure *error) {
    reader *base = &self->base;
    file_share share = self->request->share;
    uint64_t groups = self->outline.groups, threads = base->options->threads;
    if (groups == 1)
        choice.end = share.start == 0;
    else
        file_share_divide(share, groups, &choice.first, &choice.end);
    uint64_t own = choice.end - choice.first;
    threads = threads ? threads : usable_cores();
    threads = threads < MAX_LANES ? threads : MAX_LANES;
    choice.step = own > 0 && (arrow_is_json(&self->base) || threads < own) ? threads : own;
    if (!arrow_is_json(&self->base) || own == 0)
        base->estimated_rows = own ? self->outline.rows / groups * own : 0;
    for (; self->lane_count < choice.step; self->lane_count++, choice.first++) {
        lane *added = &self->lanes[self->lane_count];
        if (!(added->scan = self->plugin->start(self->source, &choice, added->message)))
            return fail_to_read(self, added->message, error);
    }
    self->next_lane = self->lane_count;
    return true;
}

static bool start(reader *base, const read_request *request, failure *error) {
    arrow_reader *self = (arrow_reader *)base;
    size_t count = request->count, *fields = calloc(count, sizeof *fields);
    bool *wants = calloc(2 * count, sizeof *wants);
    self->request = request;
    self->conversions = calloc(count, sizeof *self->conversions);
    bool ok = (fields && wants && self->conversions) || fail_memory(error);
    for (size_t i = 0; ok && i < count; i++) {
        const requested_column *wanted = &request->columns[i];
        fields[i] = wanted->position;
        wants[i] = wanted->as.content != COLUMN_NUMBERS;
        wants[count + i] = wanted->as.keeps_digits;
        ok = check_column(self, wanted, error);
    }
    ok = ok &&
         start_lanes(
             self, (arrow_choice){fields, count, wants, wants + count, base->options->lists_strays},
             error);
    free(fields);
    free(wants);
    return ok;
}

static bool take_lines(arrow_reader *self, lane *into, failure *error) {
    const char *bytes;
    uint64_t count;
    into->first_line = self->next_line;
    if (!lines_peek(self->base.stream, self->next_line, &bytes, &into->size, &count, error) ||
        !buffer_reserve(&into->lines, into->size, 1, error))
        return false;
    memcpy(into->lines.data, bytes, into->size);
    stream_skip(self->base.stream, into->size);
    self->next_line += count;
    return true;
}

static bool decode_lines(const arrow_reader *self, lane *own, size_t start, size_t end) {
    return self->plugin->next(own->scan, (const char *)own->lines.data + start, end - start,
                              &own->batch, own->message);
}

static void decode(void *state, uint64_t index) {
    arrow_reader *self = state;
    lane *own = &self->lanes[index];
    own->batch.rows = 0;
    if (!arrow_is_json(&self->base))
        own->failed = !self->plugin->next(own->scan, NULL, 0, &own->batch, own->message);
    else if (own->size > 0)
        own->failed = !decode_lines(self, own, 0, own->size);
}

/* Arrow does not always say which line of JSON is at fault, so they are tried one by one. */
static bool fail_lane(const arrow_reader *self, lane *own, failure *error) {
    fail_to_read(self, own->message, error);
    const char *text = own->lines.data;
    uint64_t line = own->first_line;
    for (size_t start = 0, end; start < own->size; start = end, line++) {
        const char *newline = memchr(text + start, '\n', own->size - start);
        end = newline ? (size_t)(newline + 1 - text) : own->size;
        if (decode_lines(self, own, start, end))
            continue;
        const char *place = strstr(own->message, " in row 0");
        return fail_input(error, "%s, line %" PRIu64 ": %.*s", stream_name(self->base.stream), line,
                          (int)(place ? place - own->message : ARROW_MESSAGE_SIZE), own->message);
    }
    return false;
}

static bool run_round(arrow_reader *self, bool *has_more, failure *error) {
    for (size_t i = 0; arrow_is_json(&self->base) && i < self->lane_count; i++)
        if (!take_lines(self, &self->lanes[i], error))
            return false;
    run_in_parallel((uint32_t)self->lane_count, decode, self, self->lane_count);
    self->next_lane = 0;
    *has_more = false;
    for (lane *own = self->lanes; own < self->lanes + self->lane_count; own++) {
        if (own->failed)
            return fail_lane(self, own, error);
        *has_more |= own->batch.rows > 0 || own->size > 0;
    }
    return true;
}

static bool read_block(reader *base, block *rows, failure *error) {
    arrow_reader *self = (arrow_reader *)base;
    const arrow_batch *batch = NULL;
    rows->rows = 0;
    rows->is_good = NULL;
    for (bool has_more = self->lane_count > 0; !batch || batch->rows == 0;) {
        if (has_more && self->next_lane == self->lane_count && !run_round(self, &has_more, error))
            return false;
        if (!has_more)
            return true;
        batch = &self->lanes[self->next_lane++].batch;
    }
    for (size_t i = 0; i < self->request->count; i++) {
        const requested_column *wanted = &self->request->columns[i];
        if (!arrow_convert(base, &self->outline.fields[wanted->position], wanted,
                           &batch->columns[i], batch->rows, &self->conversions[i],
                           &rows->columns[i], error))
            return false;
    }
    rows->rows = batch->rows;
    self->rows_read += batch->rows;
    base->fraction_read =
        base->estimated_rows ? (double)self->rows_read / (double)base->estimated_rows : 0;
    return true;
}

static void close_reader(reader *base) {
    arrow_reader *self = (arrow_reader *)base;
    for (size_t i = 0; i < self->lane_count; i++) {
        self->plugin->end(self->lanes[i].scan);
        free(self->lanes[i].lines.data);
    }
    for (size_t i = 0; self->conversions && i < self->request->count; i++)
        arrow_conversion_free(&self->conversions[i]);
    free(self->conversions);
    if (self->source)
        self->plugin->close(self->source);
}

static const reader_methods methods = {sizeof(arrow_reader), open_reader, start, read_block,
                                       close_reader};

const input_format parquet_format = {"Parquet", &methods};
const input_format arrow_file_format = {"Arrow IPC", &methods};
const input_format arrow_stream_format = {"Arrow IPC stream", &methods};
const input_format json_lines_format = {"JSON Lines", &methods, .is_slow = true};
