#include "io/input/feed.h"

#include <string.h>
#include <unistd.h>

/* The files lie end to end, each as long as there are shares, and every share takes an equal
 * stretch. So it has whole files where they are many, and part of one where they are few. */
static table_share share_of(const input_options *options, size_t file) {
    uint64_t whole = options->share_count ? options->share_count : 1, origin = file * whole;
    uint64_t start = (uint64_t)options->share_index * options->path_count;
    uint64_t end = start + options->path_count;
    start = start > origin ? start : origin;
    end = end < origin + whole ? end : origin + whole;
    return start < end ? (table_share){start - origin, end - origin, whole} : (table_share){0};
}

static bool measure_file(const input_options *options, const char *path, double *bytes,
                         failure *error) {
    struct stat found;
    bool is_standard_input = strcmp(path, "-") == 0;
    if (is_standard_input ? fstat(STDIN_FILENO, &found) : stat(path, &found))
        return fail_errno(error, "cannot open %s", is_standard_input ? "standard input" : path);
    if (S_ISDIR(found.st_mode))
        return fail_input(error, "%s is a folder; name the files in it", path);
    if (options->share_count > 1 && (is_standard_input || !S_ISREG(found.st_mode)))
        return fail_usage(error, "several processes cannot share %s; save it to a file first",
                          is_standard_input ? "standard input" : path);
    *bytes = S_ISREG(found.st_mode) ? (double)found.st_size : 0;
    return true;
}

/* Looks at each file now, so that a mistyped name does not cost a pass over the others. */
static bool list_files(feed *self, failure *error) {
    const input_options *options = self->options;
    self->files = calloc(options->path_count, sizeof *self->files);
    if (!self->files)
        return fail_memory(error);
    size_t dashes = 0;
    for (size_t i = 0; i < options->path_count; i++) {
        feed_file file = {options->paths[i], share_of(options, i)};
        if ((dashes += strcmp(file.path, "-") == 0) > 1)
            return fail_usage(error,
                              "standard input can be read only once, and '-' is given twice");
        if (file.share.whole == 0)
            continue;
        if (!measure_file(options, file.path, &file.bytes, error))
            return false;
        file.bytes *= (double)(file.share.end - file.share.start) / file.share.whole;
        self->bytes += file.bytes;
        self->files[self->count++] = file;
    }
    return true;
}

/* Opens the file, unless it is open, and finds the chosen columns. */
static bool start_file(feed *self, feed_file *file, failure *error) {
    if (!self->open && !table_open(file->path, self->options, &self->open, error))
        return false;
    table *open = self->open;
    const struct stat *identity = source_identity(open->stream);
    if (self->is_rewound && !(identity && source_same_identity(identity, &file->identity)))
        return fail_changed(error, source_name(open->stream));
    if (identity)
        file->identity = *identity;
    self->file_rows = 0;
    self->request.share = file->share;
    return open->column_count == 0 ||
           (selection_match(&self->chosen, open, self->positions, error) &&
            open->methods->start(open, &self->request, error));
}

static void close_file(feed *self) {
    table_close(self->open);
    self->open = NULL;
}

/* The first file that is not empty settles the columns, for every share alike. */
static bool settle_columns(feed *self, size_t *first, failure *error) {
    const input_options *options = self->options;
    for (*first = 0;; ++*first) {
        double bytes;
        if (!measure_file(options, options->paths[*first], &bytes, error) ||
            !table_open(options->paths[*first], options, &self->open, error))
            return false;
        if (self->open->column_count > 0 || *first + 1 == options->path_count)
            break;
        close_file(self);
    }
    *first += self->open->column_count == 0;
    if (!selection_make(&self->chosen, self->open, options, error))
        return false;
    self->positions = calloc(self->chosen.count, sizeof *self->positions);
    self->request = (table_request){self->chosen.count, self->positions, self->chosen.weights};
    return self->positions || fail_memory(error);
}

/* Of the shares that hold parts of a file, only the first tells of it. */
static void note_empty_file(feed *self, const feed_file *file) {
    if (file->share.start == 0 && self->empty_files++ == 0)
        self->first_empty_path = file->path;
}

/* Drops those of the share that come before the file `first`, which are empty. Returns whether
 * that file is the next. */
static bool drop_empty_files(feed *self, size_t first) {
    size_t dropped = 0;
    for (size_t i = 0; i < first; i++)
        dropped += share_of(self->options, i).whole > 0;
    for (size_t i = 0; i < dropped; i++)
        note_empty_file(self, &self->files[i]);
    self->count -= dropped;
    memmove(self->files, self->files + dropped, self->count * sizeof *self->files);
    return self->count > 0 && share_of(self->options, first).whole > 0;
}

bool feed_open(feed *self, const input_options *options, failure *error) {
    *self = (feed){.options = options};
    size_t first;
    if (!list_files(self, error) || !settle_columns(self, &first, error))
        return false;
    if (!drop_empty_files(self, first))
        close_file(self);
    if (self->count == 0)
        return true;
    if (!start_file(self, self->files, error))
        return false;
    double scale = self->files->bytes > 0 ? self->bytes / self->files->bytes : 1;
    double rows = scale * (double)self->open->estimated_rows;
    self->estimated_rows = rows < 0x1p63 ? (uint64_t)rows : INT64_MAX;
    return true;
}

void feed_close(feed *self) {
    close_file(self);
    selection_free(&self->chosen);
    spool_free(&self->kept);
    free(self->positions);
    free(self->files);
}

/* A pipe has to be kept. Text is worth keeping while it fits in memory, to save parsing it again.
 */
static bool keep_block(feed *self, feed_file *file, const block *rows, failure *error) {
    bool can_reopen = source_identity(self->open->stream) != NULL;
    if (self->file_rows == 0) {
        file->is_spooled = !can_reopen || self->open->is_text;
        file->spool_start = self->kept.size;
    }
    if (file->is_spooled && can_reopen &&
        !spool_fits_in_memory(&self->kept, rows, self->chosen.count)) {
        self->kept.size = file->spool_start;
        file->is_spooled = false;
    }
    if (file->is_spooled && !spool_write(&self->kept, rows, self->chosen.count, error))
        return false;
    file->spool_end = self->kept.size;
    return true;
}

static bool finish_file(feed *self, feed_file *file, failure *error) {
    const table *open = self->open;
    if (!source_check_unchanged(open->stream, error))
        return false;
    if (self->is_rewound && self->file_rows != file->rows)
        return fail_changed(error, source_name(open->stream));
    if (!self->is_rewound && open->bad_rows > 0) {
        if (self->bad_rows == 0)
            self->first_bad_row = open->first_bad_row;
        self->bad_rows += open->bad_rows;
    }
    if (!self->is_rewound && open->column_count == 0)
        note_empty_file(self, file);
    file->rows = self->file_rows;
    file->is_spooled |= file->rows == 0;
    self->bytes_done += file->bytes;
    close_file(self);
    return true;
}

static bool read_file(feed *self, feed_file *file, block *rows, failure *error) {
    if (!self->open && !start_file(self, file, error))
        return false;
    table *open = self->open;
    if (open->column_count > 0 && !open->methods->read(open, rows, error)) {
        source_check_unchanged(open->stream, error); /* if it changed, that is the cause */
        return false;
    }
    if (rows->rows == 0)
        return finish_file(self, file, error);
    if (self->will_rewind && !self->is_rewound && !keep_block(self, file, rows, error))
        return false;
    self->file_rows += rows->rows;
    return true;
}

bool feed_next(feed *self, block *rows, failure *error) {
    for (rows->rows = 0; self->current < self->count; self->current++) {
        feed_file *file = &self->files[self->current];
        if (self->is_rewound && file->is_spooled) {
            if (self->kept.position < file->spool_end)
                return spool_read(&self->kept, rows, self->chosen.count, error);
            continue;
        }
        if (!read_file(self, file, rows, error))
            return false;
        if (rows->rows > 0)
            break;
    }
    return true;
}

void feed_rewind(feed *self) {
    self->is_rewound = true;
    self->current = 0;
    self->kept.position = 0;
}

double feed_fraction(const feed *self) {
    if (!self->open || self->files[self->current].bytes == 0)
        return 0;
    return (self->bytes_done + self->files[self->current].bytes * self->open->fraction_read) /
           self->bytes;
}
