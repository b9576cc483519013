#include "cli/selftest/bench/log.h"

#include "cli/steps/outdir.h"
#include "io/number.h"
#include "io/write/csv.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const char header[] =
    "work,type,dims,rows,shape,layout,strides,reduced_axis,bins,edges,weighting,distribution,seed,"
    "threads,device,samples,method,status,device_used,method_used,trials,median_seconds,"
    "mean_seconds,min_seconds,max_seconds,std_seconds,total_seconds,samples_per_second,"
    "bytes_per_second,speedup,build_seconds,upload_seconds,kernel_seconds,download_seconds,note\n";

enum {
    MAX_LINE = 4 * FIELD_COUNT * FIELD_SIZE /* an escape takes four bytes */
};

void record_set(record_fields *fields, field column, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fields->text[column], FIELD_SIZE, format, arguments);
    va_end(arguments);
    for (char *newline; (newline = strchr(fields->text[column], '\n'));)
        *newline = ' ';
}

bool record_is(const record *row, field column, const char *text) {
    return strcmp(row->text[column], text) == 0;
}

double record_number(const record *row, field column) {
    number value;
    return number_parse(row->text[column], strlen(row->text[column]), &value) ? value.real : NAN;
}

bool records_match(const record *first, const record *second, field end) {
    for (field column = 0; column < end; column++)
        if (!record_is(first, column, second->text[column]))
            return false;
    return true;
}

bool record_list_add(record_list *list, record *row, failure *error) {
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? 2 * list->capacity : 256;
        record **items = reallocarray(list->items, capacity, sizeof *items);
        if (!items)
            return fail_memory(error);
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = row;
    return true;
}

record *bench_log_find(const bench_log *log, const record_fields *fields) {
    record wanted;
    for (field column = 0; column < FIELD_COUNT; column++)
        wanted.text[column] = fields->text[column];
    for (size_t i = log->records.count; i-- > 0;)
        if (records_match(log->records.items[i], &wanted, FIELD_STATUS))
            return log->records.items[i];
    return NULL;
}

static bool keep(bench_log *log, const record_fields *fields, failure *error) {
    size_t size = sizeof(record);
    for (field column = 0; column < FIELD_COUNT; column++)
        size += strlen(fields->text[column]) + 1;
    record *row = malloc(size);
    if (!row)
        return fail_memory(error);
    char *next = row->storage;
    for (field column = 0; column < FIELD_COUNT; column++) {
        row->text[column] = next;
        next = stpcpy(next, fields->text[column]) + 1;
    }
    if (record_list_add(&log->records, row, error))
        return true;
    free(row);
    return false;
}

/* All of the text, or none. */
static bool append(const bench_log *log, const char *text, size_t size, failure *error) {
    off_t start = lseek(log->descriptor, 0, SEEK_END);
    for (size_t done = 0; done < size;) {
        ssize_t written = write(log->descriptor, text + done, size - done);
        if (written < 0) {
            failure_set_errno(error, "cannot write %s", log->path);
            if (ftruncate(log->descriptor, start) != 0)
                failure_set(error, error->status, "%s; its last row is cut short", error->message);
            return false;
        }
        done += (size_t)written;
    }
    return true;
}

static bool write_row(const bench_log *log, const record_fields *fields, failure *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *line = open_memstream(&text, &size);
    if (!line)
        return fail_memory(error);
    for (field column = 0; column < FIELD_COUNT; column++) {
        csv_write_text(fields->text[column], ',', line);
        fputc(column + 1 < FIELD_COUNT ? ',' : '\n', line);
    }
    bool ok = fclose(line) == 0 ? append(log, text, size, error) : fail_memory(error);
    free(text);
    return ok;
}

bool bench_log_add(bench_log *log, const record_fields *fields, record **added, failure *error) {
    if ((log->has_file && !write_row(log, fields, error)) || !keep(log, fields, error))
        return false;
    *added = log->records.items[log->records.count - 1];
    return true;
}

/* Returns what follows the field. What does not fit is dropped. */
static const char *split_field(const char *next, char text[FIELD_SIZE]) {
    size_t length = 0;
    for (bool quoted = false; *next && (quoted || !strchr(",\r\n", *next)); next++) {
        if (*next == '"' && !(quoted && next[1] == '"')) {
            quoted = !quoted;
            continue;
        }
        next += *next == '"';
        if (length + 1 < FIELD_SIZE && (unsigned char)*next >= ' ')
            text[length++] = *next;
    }
    text[length] = '\0';
    return next;
}

static bool split_row(const char *line, record_fields *fields) {
    for (field column = 0; column < FIELD_COUNT; column++) {
        line = split_field(line, fields->text[column]);
        if ((*line == ',') != (column + 1 < FIELD_COUNT))
            return false;
        line += *line == ',';
    }
    return true;
}

static bool is_header(const char *line) {
    size_t length = strcspn(line, "\r\n");
    return (length == sizeof header - 2 || !line[length]) && strncmp(line, header, length) == 0;
}

/* `complete` becomes the size of the whole lines. */
static bool read_rows(bench_log *log, FILE *file, off_t *complete, failure *error) {
    char line[MAX_LINE];
    record_fields fields;
    for (size_t count = 1; fgets(line, sizeof line, file); count++) {
        bool whole = strchr(line, '\n');
        if (count == 1 && (!line[0] || !is_header(line)))
            return fail_input(error, "%s is not from clhist bench; move it, or change --outdir",
                              log->path);
        if (!whole && feof(file))
            break;
        bool is_row = count > 1 && line[strspn(line, "\r\n")];
        if (!whole || (is_row && !split_row(line, &fields)))
            return fail_input(error, "%s, line %zu: this is not a row of %d fields; delete it",
                              log->path, count, FIELD_COUNT);
        if (is_row && !keep(log, &fields, error))
            return false;
        *complete = ftello(file);
    }
    return !ferror(file) || fail_errno(error, "cannot read %s", log->path);
}

bool bench_log_open(bench_log *log, const char *folder, failure *error) {
    if (!outdir_create(folder, error) || !outdir_path(folder, "bench.csv", log->path, error))
        return false;
    log->descriptor = open(log->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    log->has_file = log->descriptor >= 0;
    if (!log->has_file)
        return fail_errno(error, "cannot write %s", log->path);
    if (flock(log->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail_input(error, "another clhist bench is writing %s; change --outdir", log->path);
    FILE *file = fopen(log->path, "re");
    if (!file)
        return fail_errno(error, "cannot read %s", log->path);
    off_t complete = 0;
    bool ok = read_rows(log, file, &complete, error);
    fclose(file);
    if (ok && ftruncate(log->descriptor, complete) != 0)
        return fail_errno(error, "cannot write %s", log->path);
    return ok && (complete > 0 || append(log, header, sizeof header - 1, error));
}

void bench_log_close(bench_log *log) {
    for (size_t i = 0; i < log->records.count; i++)
        free(log->records.items[i]);
    free(log->records.items);
    if (log->has_file)
        close(log->descriptor);
}
