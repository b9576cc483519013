#include "io/bytes/stream.h"

#include "io/bytes/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    READ_AHEAD = 64 << 10,
    PIPE_SIZE = 1 << 20, /* the default of 64 KiB costs a context switch for each */
    CANCEL_MILLISECONDS = 50
};

typedef struct file {
    const char *name;
    int descriptor;
    bool is_standard_input;
    bool is_regular; /* and read from its start */
    struct stat identity;
    atomic_uint_fast64_t position;
    atomic_bool cancelled;
} file;

struct byte_stream {
    file *file; /* at the bottom of the stack */
    byte_stream *inner;
    const stream_filter *filter;
    void *state;
    char *ahead;
    size_t ahead_start, ahead_end, ahead_capacity;
    uint64_t produced;
    bool ended;
    int copy; /* a temporary file, or -1 */
};

static bool read_file(void *state, byte_stream *inner, void *buffer, size_t size, size_t *got,
                      failure *error) {
    file *self = state;
    (void)inner;
    while (!self->cancelled) {
        struct pollfd waiting = {.fd = self->descriptor, .events = POLLIN};
        if (!self->is_regular && poll(&waiting, 1, CANCEL_MILLISECONDS) == 0)
            continue;
        ssize_t count = read(self->descriptor, buffer, size);
        if (count >= 0) {
            *got = (size_t)count;
            self->position += *got;
            return true;
        }
        if (errno != EINTR && errno != EAGAIN)
            return fail_errno(error, "cannot read %s", self->name);
    }
    return fail_input(error, "reading %s was cancelled", self->name);
}

static void close_file(void *state) {
    file *self = state;
    if (!self->is_standard_input && self->descriptor >= 0)
        close(self->descriptor);
    else if (self->is_regular) /* so that it can be opened again */
        lseek(self->descriptor, 0, SEEK_SET);
    free(self);
}

const char *stream_path_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static bool open_file(file *self, const char *path, failure *error) {
    self->is_standard_input = strcmp(path, "-") == 0;
    self->name = stream_path_name(path);
    self->descriptor = self->is_standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (self->descriptor < 0 || fstat(self->descriptor, &self->identity) != 0)
        return fail_errno(error, "cannot open %s", self->name);
    /* Files under /proc claim to be regular and empty. */
    self->is_regular = S_ISREG(self->identity.st_mode) && self->identity.st_size > 0 &&
                       lseek(self->descriptor, 0, SEEK_CUR) == 0;
#ifdef F_SETPIPE_SZ
    if (S_ISFIFO(self->identity.st_mode))
        fcntl(self->descriptor, F_SETPIPE_SZ, PIPE_SIZE);
#endif
    return true;
}

bool stream_open(const char *path, byte_stream **opened, failure *error) {
    static const stream_filter filter = {read_file, close_file};
    *opened = NULL;
    file *self = calloc(1, sizeof *self);
    if (!self)
        return fail_memory(error);
    if (!open_file(self, path, error)) {
        close_file(self);
        return false;
    }
    return stream_push(opened, &filter, self, error);
}

bool stream_push(byte_stream **stream, const stream_filter *filter, void *state, failure *error) {
    byte_stream *top = malloc(sizeof *top);
    if (!top) {
        filter->close(state);
        return fail_memory(error);
    }
    *top = (byte_stream){.file = *stream ? (*stream)->file : state,
                         .inner = *stream,
                         .filter = filter,
                         .state = state,
                         .copy = -1};
    *stream = top;
    return true;
}

void stream_close(byte_stream *stream) {
    while (stream) {
        byte_stream *inner = stream->inner;
        stream->filter->close(stream->state);
        if (stream->copy >= 0)
            close(stream->copy);
        free(stream->ahead);
        free(stream);
        stream = inner;
    }
}

const char *stream_name(const byte_stream *stream) {
    return stream->file->name;
}

static bool produce(byte_stream *stream, char *buffer, size_t size, size_t *total, failure *error) {
    size_t got = 0;
    if (!stream->filter->read(stream->state, stream->inner, buffer, size, &got, error))
        return false;
    stream->ended = got == 0;
    stream->produced += got;
    *total += got;
    return true;
}

bool stream_read(byte_stream *stream, void *buffer, size_t size, size_t *got, failure *error) {
    size_t held = stream->ahead_end - stream->ahead_start;
    *got = held < size ? held : size;
    if (*got > 0)
        memcpy(buffer, stream->ahead + stream->ahead_start, *got);
    stream->ahead_start += *got;
    while (*got < size && !stream->ended)
        if (!produce(stream, (char *)buffer + *got, size - *got, got, error))
            return false;
    return true;
}

static bool make_room(byte_stream *stream, size_t size, failure *error) {
    if (size > stream->ahead_capacity) {
        char *ahead = realloc(stream->ahead, size);
        if (!ahead)
            return fail_memory(error);
        stream->ahead = ahead;
        stream->ahead_capacity = size;
    }
    stream->ahead_end -= stream->ahead_start;
    memmove(stream->ahead, stream->ahead + stream->ahead_start, stream->ahead_end);
    stream->ahead_start = 0;
    return true;
}

bool stream_peek(byte_stream *stream, size_t size, const char **bytes, size_t *got,
                 failure *error) {
    if (stream->ahead_end - stream->ahead_start < size) {
        if (!make_room(stream, size > READ_AHEAD ? size : READ_AHEAD, error))
            return false;
        while (stream->ahead_end < size && !stream->ended)
            if (!produce(stream, stream->ahead + stream->ahead_end,
                         stream->ahead_capacity - stream->ahead_end, &stream->ahead_end, error))
                return false;
    }
    *bytes = stream->ahead + stream->ahead_start;
    *got = stream->ahead_end - stream->ahead_start;
    return true;
}

void stream_skip(byte_stream *stream, size_t peeked) {
    stream->ahead_start += peeked;
}

bool stream_defer(byte_stream *stream, size_t size, uint64_t *offset) {
    uint64_t file_size;
    int descriptor = stream_plain_file(stream, &file_size);
    *offset = stream->produced;
    if (descriptor < 0 || stream->ahead_start < stream->ahead_end || *offset + size > file_size ||
        lseek(descriptor, (off_t)(*offset + size), SEEK_SET) < 0)
        return false;
    stream->produced += size;
    stream->file->position += size;
    return true;
}

bool stream_fetch(const byte_stream *stream, uint64_t offset, void *buffer, size_t size,
                  failure *error) {
    return file_read_at(stream->file->descriptor, offset, buffer, size, stream->file->name, error);
}

bool file_read_at(int descriptor, uint64_t offset, void *buffer, size_t size, const char *name,
                  failure *error) {
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pread(descriptor, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (count == 0)
            return fail_changed(error, name);
        if (count < 0 && errno != EINTR)
            return fail_errno(error, "cannot read %s", name);
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

int stream_plain_file(const byte_stream *stream, uint64_t *size) {
    if (stream->inner || !stream->file->is_regular)
        return -1;
    *size = (uint64_t)stream->file->identity.st_size;
    return stream->file->descriptor;
}

const char *stream_plain_path(const byte_stream *stream) {
    const file *self = stream->file;
    return !stream->inner && self->is_regular && !self->is_standard_input ? self->name : NULL;
}

bool stream_make_file(byte_stream *stream, int *descriptor, failure *error) {
    uint64_t size;
    *descriptor = stream_plain_file(stream, &size);
    if (*descriptor >= 0)
        return true;
    if (!temporary_file_create(&stream->copy, error))
        return false;
    *descriptor = stream->copy;
    for (size_t got = 1; got > 0; stream_skip(stream, got)) {
        const char *bytes;
        if (!stream_peek(stream, READ_AHEAD, &bytes, &got, error) ||
            !temporary_file_write(stream->copy, bytes, got, error))
            return false;
    }
    return true;
}

uint64_t stream_estimate_size(const byte_stream *stream) {
    if (stream->ended)
        return stream->produced;
    if (!stream->inner)
        return stream->file->is_regular ? (uint64_t)stream->file->identity.st_size : 0;
    const byte_stream *inner = stream->inner;
    uint64_t consumed = inner->produced - (inner->ahead_end - inner->ahead_start);
    double size = (double)stream_estimate_size(inner) * stream->produced / (consumed + 1.0);
    return size < 0x1p62 ? (uint64_t)size : UINT64_C(1) << 62;
}

const struct stat *stream_identity(const byte_stream *stream) {
    const file *self = stream->file;
    return self->is_regular ? &self->identity : NULL;
}

bool stream_same_identity(const struct stat *first, const struct stat *second) {
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino &&
           first->st_size == second->st_size && first->st_mtim.tv_sec == second->st_mtim.tv_sec &&
           first->st_mtim.tv_nsec == second->st_mtim.tv_nsec;
}

bool stream_check_unchanged(const byte_stream *stream, failure *error) {
    const file *self = stream->file;
    struct stat now;
    if (!self->is_regular ||
        (fstat(self->descriptor, &now) == 0 && stream_same_identity(&now, &self->identity)))
        return true;
    return fail_changed(error, self->name);
}

double stream_fraction_read(const byte_stream *stream) {
    file *self = stream->file;
    return self->is_regular ? (double)self->position / (double)self->identity.st_size : 0;
}

void stream_cancel(byte_stream *stream) {
    stream->file->cancelled = true;
}
