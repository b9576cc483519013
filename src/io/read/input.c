#include "io/read/input.h"

#include "io/bytes/progress.h"
#include "io/bytes/spool.h"
#include "io/printable.h"
#include "io/read/definitions.h"
#include "io/read/formats/formats.h"
#include "io/read/readings.h"
#include "io/read/values/converted.h"
#include "io/read/values/look_alikes.h"
#include "io/read/values/strays.h"
#include "system/resources.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A file of which this process has a share. */
typedef struct input_file {
    size_t index; /* in the list */
    file_share share;
    double bytes; /* in that share; 0 for a pipe */

    /* What the first pass found. */
    struct stat identity;
    uint64_t rows;
    bool is_empty, is_spooled;
    uint64_t spool_start, spool_end;
} input_file;

struct input {
    input_options options;
    selection chosen;
    size_t first_index; /* of the first file that is not empty, or past the last */
    requested_column *requested;
    read_request request;
    block rows;             /* as it is read: a column for each that is requested */
    size_t *indices;        /* of those, in the selection */
    converted *conversions; /* one for each of them */
    definitions defined;
    block whole; /* with the definitions */

    size_t count, current;
    input_file *files;
    reader *open;       /* the current file's, or NULL */
    uint64_t file_rows; /* read from that one so far */

    bool will_rewind, is_rewound;
    spool kept;
    uint64_t bad_rows;
    failure first_bad_row;

    progress line;
    const char *activity;
    double bytes, bytes_done;
    uint64_t estimated_rows, pass_rows, first_pass_rows;
};

/* Looks at each file now, so that a mistyped name does not cost a pass over the others. */
static bool list_files(input *in, failure *error) {
    const file_list *list = &in->options.files;
    in->files = calloc(list->count, sizeof *in->files);
    if (!in->files)
        return fail_memory(error);
    size_t dashes = 0;
    for (size_t i = 0; i < list->count; i++) {
        input_file file = {i, file_list_share(list, i)};
        if ((dashes += strcmp(list->paths[i], "-") == 0) > 1)
            return fail_usage(error,
                              "standard input can be read only once, and '-' is given twice");
        if (file.share.whole == 0)
            continue;
        if (!file_list_measure(list, i, &file.bytes, error))
            return false;
        file.bytes *= (double)(file.share.end - file.share.start) / file.share.whole;
        in->bytes += file.bytes;
        in->files[in->count++] = file;
    }
    return true;
}

static bool open_file(input *in, size_t index, failure *error) {
    const input_options *options = &in->options;
    byte_stream *stream;
    const input_format *format;
    reader *opened = NULL;
    bool ok = format_detect(options->files.paths[index], &options->read, options->files.count == 1,
                            &stream, &format, error) &&
              reader_open(format, stream, &options->read, &opened, error);
    in->open = opened;
    return ok;
}

static void close_file(input *in) {
    reader_close(in->open);
    in->open = NULL;
}

/* If all are empty, the last stays open. */
static bool open_first_file(input *in, failure *error) {
    for (size_t i = 0; i < in->options.files.count; i++) {
        double bytes;
        close_file(in);
        if (!file_list_measure(&in->options.files, i, &bytes, error) || !open_file(in, i, error))
            return false;
        if (in->open->column_count > 0)
            break;
        in->first_index++;
    }
    return selection_start(&in->chosen, in->open, error) &&
           readings_declare(&in->chosen, &in->options.read, error) &&
           definitions_read(&in->defined, &in->options.read, &in->chosen, error);
}

bool input_open(const input_options *options, input **opened, failure *error) {
    input *in = *opened = calloc(1, sizeof *in);
    if (!in)
        return fail_memory(error);
    in->options = *options;
    in->line = progress_start(options->progress);
    in->activity = "reading";
    if (list_files(in, error) && open_first_file(in, error))
        return true;
    input_close(in);
    *opened = NULL;
    return false;
}

void input_close(input *in) {
    if (!in)
        return;
    progress_clear(&in->line);
    close_file(in);
    for (size_t i = 0; in->conversions && i < in->chosen.count; i++)
        converted_free(&in->conversions[i]);
    free(in->conversions);
    definitions_free(&in->defined);
    selection_free(&in->chosen);
    spool_free(&in->kept);
    free(in->requested);
    free(in->rows.columns);
    free(in->whole.columns);
    free(in->indices);
    free(in->files);
    free(in);
}

selection *input_selection(input *in) {
    return &in->chosen;
}

/* Opens the file, unless it is open, and finds the chosen columns. */
static bool start_file(input *in, input_file *file, failure *error) {
    if (!in->open && !open_file(in, file->index, error))
        return false;
    reader *open = in->open;
    const struct stat *identity = stream_identity(open->stream);
    if (in->is_rewound && !(identity && stream_same_identity(identity, &file->identity)))
        return fail_changed(error, stream_name(open->stream));
    if (identity)
        file->identity = *identity;
    file->is_empty = open->column_count == 0;
    in->file_rows = 0;
    in->request.share = file->share;
    return file->is_empty || (selection_match(&in->chosen, open, in->requested, error) &&
                              open->format->methods->start(open, &in->request, error));
}

static bool make_request(input *in, failure *error) {
    size_t all = in->chosen.count, count = 0;
    in->requested = calloc(all, sizeof *in->requested);
    in->indices = calloc(all, sizeof *in->indices);
    in->conversions = calloc(all, sizeof *in->conversions);
    in->rows.columns = calloc(all, sizeof(block_column));
    in->whole = (block){.column_count = all, .columns = calloc(all, sizeof(block_column))};
    if (!in->requested || !in->indices || !in->conversions || !in->rows.columns ||
        !in->whole.columns)
        return fail_memory(error);
    for (size_t i = 0; i < all; i++)
        if (!in->chosen.columns[i].is_defined)
            in->indices[count++] = i;
    in->rows.column_count = count;
    in->request = (read_request){count, in->requested, .will_be_widened = count < all};
    return count > 0 || fail_usage(error, "no column of the input is used, only constants");
}

bool input_start(input *in, failure *error) {
    if (!readings_check_used(&in->chosen, error) ||
        !definitions_attach(&in->defined, &in->chosen, error) || !make_request(in, error))
        return false;
    in->chosen.first = NULL;
    for (; in->current < in->count && in->files[in->current].index < in->first_index; in->current++)
        in->files[in->current].is_empty = in->files[in->current].is_spooled = true;
    input_file *next = &in->files[in->current];
    if (in->current == in->count || next->index != in->first_index)
        close_file(in);
    if (in->current == in->count)
        return true;
    if (!start_file(in, next, error))
        return false;
    double scale = next->bytes > 0 ? in->bytes / next->bytes : 1;
    double rows = scale * (double)in->open->estimated_rows;
    in->estimated_rows = rows < 0x1p63 ? (uint64_t)rows : INT64_MAX;
    return true;
}

uint64_t input_estimate_rows(const input *in) {
    return in->estimated_rows;
}

static void encode_block(const void *state, void *record) {
    const input *in = state;
    block_encode(&in->rows, in->options.read.threads, record);
}

/* A file that can be opened again need not be kept after all. */
static bool settle_keeping(input *in, input_file *file, bool is_kept, failure *error) {
    file->is_spooled = is_kept;
    file->spool_end = in->kept.size;
    return is_kept ||
           (stream_identity(in->open->stream) && spool_drop(&in->kept, file->spool_start, error));
}

/* The temporary file is written by one thread, which many that parse outrun. */
static bool is_quicker_to_parse_again(const input *in) {
    const uint32_t enough_threads = 6;
    uint32_t threads = in->options.read.threads ? in->options.read.threads : usable_cores();
    return threads >= enough_threads && in->open->format->is_text &&
           stream_plain_path(in->open->stream);
}

static bool is_worth_keeping(input *in, double size) {
    return spool_fits_in_memory(&in->kept, size) ||
           (!is_quicker_to_parse_again(in) &&
            spool_has_room(&in->kept, size, in->options.files.share_count));
}

/* A pipe has to be kept. A slow format is worth keeping, if all of it is likely to find room. */
static bool keep_block(input *in, input_file *file, failure *error) {
    bool can_reopen = stream_identity(in->open->stream) != NULL;
    size_t size = block_record_size(&in->rows);
    double blocks = 1;
    if (in->file_rows == 0) {
        file->is_spooled = !can_reopen || in->open->format->is_slow;
        file->spool_start = in->kept.size;
        blocks = fmax(1, (double)in->open->estimated_rows / (double)in->rows.rows);
    }
    if (!file->is_spooled)
        return true;
    bool is_wanted = !can_reopen || is_worth_keeping(in, blocks * (double)size);
    return settle_keeping(
        in, file, is_wanted && spool_write(&in->kept, size, encode_block, in, error), error);
}

static void keep_findings(input *in) {
    const reader *open = in->open;
    if (open->bad_rows > 0 && in->bad_rows == 0)
        in->first_bad_row = open->first_bad_row;
    in->bad_rows += open->bad_rows;
    for (note_kind kind = 0; kind < NOTE_KINDS; kind++)
        if (notes_have(&open->notes, kind) && !notes_have(&in->chosen.notes, kind))
            in->chosen.notes.items[kind] = open->notes.items[kind];
    for (size_t i = 0; open->column_count > 0 && i < in->request.count; i++)
        in->chosen.columns[in->indices[i]].is_spoilt |=
            open->columns[in->requested[i].position].is_spoilt;
}

static bool finish_file(input *in, input_file *file, failure *error) {
    const reader *open = in->open;
    if (!stream_check_unchanged(open->stream, error))
        return false;
    if (in->is_rewound && in->file_rows != file->rows)
        return fail_changed(error, stream_name(open->stream));
    if (!in->is_rewound) {
        keep_findings(in);
        if (file->is_spooled && !settle_keeping(in, file, spool_flush(&in->kept, error), error))
            return false;
    }
    file->rows = in->file_rows;
    file->is_spooled |= file->rows == 0;
    in->bytes_done += file->bytes;
    close_file(in);
    return true;
}

/* What the user says of a column's numbers, which is the same for every format. */
static bool convert_numbers(input *in, size_t index, failure *error) {
    const typed_names *marks = &in->options.read.absent_marks;
    const column_reading *as = &in->chosen.columns[in->indices[index]].as;
    converted *memory = &in->conversions[index];
    block_column *column = &in->rows.columns[index];
    if (!converted_mark_all(memory, column, in->rows.rows, marks, error))
        return false;
    return !as->epoch_unit ||
           converted_ticks(memory, column, in->rows.rows, &(time_scale){as->epoch_unit}, as->tick,
                           error) ||
           reader_fail_in_column(in->open, in->requested[index].position, error);
}

static bool read_file(input *in, input_file *file, failure *error) {
    if (!in->open && !start_file(in, file, error))
        return false;
    reader *open = in->open;
    if (!file->is_empty && !open->format->methods->read(open, &in->rows, error)) {
        stream_check_unchanged(open->stream, error); /* if it changed, that is the cause */
        return false;
    }
    if (in->rows.rows == 0)
        return finish_file(in, file, error);
    for (size_t i = 0; i < in->request.count; i++)
        if (in->requested[i].as.content == COLUMN_NUMBERS && !convert_numbers(in, i, error))
            return false;
    if (in->will_rewind && !in->is_rewound && !keep_block(in, file, error))
        return false;
    in->file_rows += in->rows.rows;
    return true;
}

static bool read_spool(input *in, const input_file *file, failure *error) {
    const void *record;
    if (in->kept.position >= file->spool_end)
        return true;
    if (!spool_read(&in->kept, &record, error))
        return false;
    block_decode(record, &in->rows);
    return true;
}

/* 0 if there is no telling. */
static double fraction_done(const input *in) {
    if (in->is_rewound)
        return (double)in->pass_rows / (double)in->first_pass_rows;
    double bytes = in->files[in->current].bytes;
    return bytes > 0 ? (in->bytes_done + bytes * in->open->fraction_read) / in->bytes : 0;
}

/* Definitions are worked out again in each pass, which keeps the spool small. */
static bool complete_block(input *in, failure *error) {
    in->whole.rows = in->rows.rows;
    in->whole.is_good = in->rows.is_good;
    for (size_t i = 0; i < in->request.count; i++)
        in->whole.columns[in->indices[i]] = in->rows.columns[i];
    return definitions_apply(&in->defined, &in->chosen, &in->whole, error);
}

bool input_next(input *in, const block **rows, failure *error) {
    *rows = &in->whole;
    in->whole.rows = 0;
    for (size_t i = 0; i < in->chosen.count; i++)
        if (in->chosen.columns[i].as.strays)
            strays_clear(in->chosen.columns[i].as.strays);
    for (in->rows.rows = 0; in->current < in->count; in->current++) {
        input_file *file = &in->files[in->current];
        if (!(in->is_rewound && file->is_spooled ? read_spool(in, file, error)
                                                 : read_file(in, file, error)))
            return false;
        if (in->rows.rows > 0) {
            in->pass_rows += in->rows.rows;
            progress_show(&in->line, in->activity, in->pass_rows, fraction_done(in));
            return complete_block(in, error);
        }
    }
    progress_clear(&in->line);
    return true;
}

void input_plan_rewind(input *in) {
    in->will_rewind = true;
    in->kept.is_alone = in->options.read.threads == 1;
}

bool input_rewind(input *in, failure *error) {
    if (!in->will_rewind || in->current < in->count)
        return fail_input(error, "the input can be read again only after a whole, planned pass");
    in->is_rewound = true;
    in->first_pass_rows = in->pass_rows;
    in->current = in->pass_rows = in->kept.position = 0;
    return true;
}

void input_name_pass(input *in, const char *activity) {
    in->activity = activity;
}

static bool describe_empty_files(const input *in, failure *warning) {
    size_t count = 0;
    const char *first = NULL;
    /* Of the shares that hold parts of a file, only the first tells of it. */
    for (const input_file *file = in->files; file < in->files + in->count; file++)
        if (file->is_empty && file->share.start == 0 && count++ == 0)
            first = stream_path_name(in->options.files.paths[file->index]);
    if (count == 1)
        failure_set(warning, STATUS_DONE, "%s is empty", PRINTABLE(first));
    else if (count > 1)
        failure_set(warning, STATUS_DONE, "%zu files are empty; the first is %s", count,
                    PRINTABLE(first));
    return count > 0;
}

void input_report(const input *in, void (*report)(const char *kind, failure *message)) {
    failure warning;
    if (describe_empty_files(in, &warning))
        report("warning", &warning);
    for (note_kind kind = 0; kind < NOTE_KINDS; kind++) {
        warning = in->chosen.notes.items[kind];
        if (notes_have(&in->chosen.notes, kind))
            report(kind < WARNING_DOTS_MAY_GROUP ? "note" : "warning", &warning);
    }
    for (size_t i = 0; i < in->chosen.count; i++) {
        const selected_column *column = &in->chosen.columns[i];
        if (column->as.labels && look_alikes_describe(column->as.labels, column->name, &warning))
            report("warning", &warning);
    }
    if (in->bad_rows == 0)
        return;
    warning = in->first_bad_row;
    warning.status = STATUS_DONE;
    failure_prefix(&warning, "skipped %" PRIu64 " bad %s ", in->bad_rows,
                   in->bad_rows == 1 ? "row:" : "rows; the first:");
    report("warning", &warning);
}
