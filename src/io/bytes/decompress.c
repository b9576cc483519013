#include "io/bytes/decompress.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif
#ifdef HAVE_ZSTD
#include <zstd.h>
#include <zstd_errors.h>
#endif

#if defined(HAVE_ZLIB) || defined(HAVE_ZSTD)

/* One call of a decoder. The sizes are cut down to what it took and gave. */
typedef struct step {
    const char *in;
    void *out;
    size_t in_size, out_size;
} step;

typedef struct decoder decoder;
struct decoder {
    const char *format;
    const char *(*run)(decoder *self, step *work); /* returns what is wrong, or NULL */
    bool between_frames;                           /* a file is one or more, end to end */
    union {
#ifdef HAVE_ZLIB
        z_stream gzip;
#endif
#ifdef HAVE_ZSTD
        ZSTD_DStream *zstd;
#endif
    };
};

static bool read_decoded(void *state, byte_stream *inner, void *buffer, size_t size, size_t *got,
                         failure *error) {
    decoder *self = state;
    for (*got = 0; *got == 0;) {
        step work = {.out = buffer, .out_size = size < INT_MAX ? size : INT_MAX};
        if (!stream_peek(inner, 1, &work.in, &work.in_size, error))
            return false;
        bool at_end = work.in_size == 0;
        if (at_end && self->between_frames)
            break;
        const char *problem = self->run(self, &work);
        if (problem)
            return fail_input(error, "cannot decompress %s as %s: %s", stream_name(inner),
                              self->format, problem);
        stream_skip(inner, work.in_size);
        *got = work.out_size;
        if (at_end && *got == 0 && !self->between_frames)
            return fail_input(error, "%s is truncated: its %s data stops short", stream_name(inner),
                              self->format);
    }
    return true;
}
#endif

#ifdef HAVE_ZLIB
static const char *run_gzip(decoder *self, step *work) {
    z_stream *gzip = &self->gzip;
    if (self->between_frames && work->in[0] == 0) { /* tapes and tar pad with zeros */
        *work = (step){.in_size = 1};
        return NULL;
    }
    if (self->between_frames)
        inflateReset(gzip);
    gzip->next_in = (const Bytef *)work->in;
    gzip->avail_in = (uInt)work->in_size;
    gzip->next_out = work->out;
    gzip->avail_out = (uInt)work->out_size;
    int status = inflate(gzip, Z_NO_FLUSH);
    work->in_size -= gzip->avail_in;
    work->out_size -= gzip->avail_out;
    self->between_frames = status == Z_STREAM_END;
    if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR)
        return NULL;
    return gzip->msg ? gzip->msg : zError(status);
}

static void close_gzip(void *state) {
    inflateEnd(&((decoder *)state)->gzip);
    free(state);
}
#endif

static bool push_gzip(byte_stream **stream, failure *error) {
#ifdef HAVE_ZLIB
    static const stream_filter filter = {read_decoded, close_gzip};
    enum {
        GZIP_WRAPPER = 16
    };
    decoder *self = calloc(1, sizeof *self);
    if (!self || inflateInit2(&self->gzip, MAX_WBITS + GZIP_WRAPPER) != Z_OK) {
        free(self);
        return fail_memory(error);
    }
    self->format = "gzip";
    self->run = run_gzip;
    return stream_push(stream, &filter, self, error);
#else
    (void)stream;
    return fail_feature(error, "gzip input", "zlib1g-dev");
#endif
}

#ifdef HAVE_ZSTD
static const char *run_zstd(decoder *self, step *work) {
    ZSTD_inBuffer in = {work->in, work->in_size, 0};
    ZSTD_outBuffer out = {work->out, work->out_size, 0};
    size_t status = ZSTD_decompressStream(self->zstd, &out, &in);
    work->in_size = in.pos;
    work->out_size = out.pos;
    self->between_frames = status == 0;
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
        return "its window is past the limit of 128 MiB; pipe it through zstd -d --long=31";
    return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
}

static void close_zstd(void *state) {
    ZSTD_freeDStream(((decoder *)state)->zstd);
    free(state);
}
#endif

static bool push_zstd(byte_stream **stream, failure *error) {
#ifdef HAVE_ZSTD
    static const stream_filter filter = {read_decoded, close_zstd};
    decoder *self = calloc(1, sizeof *self);
    if (!self || !(self->zstd = ZSTD_createDStream())) {
        free(self);
        return fail_memory(error);
    }
    self->format = "zstd";
    self->run = run_zstd;
    return stream_push(stream, &filter, self, error);
#else
    (void)stream;
    return fail_feature(error, "zstd input", "libzstd-dev");
#endif
}

bool decompress_if_needed(byte_stream **stream, failure *error) {
    const char *bytes;
    size_t size;
    if (!stream_peek(*stream, 4, &bytes, &size, error))
        return false;
    if (size < 4)
        return true;
    if (memcmp(bytes, "\x1f\x8b\x08", 3) == 0 && (bytes[3] & 0xE0) == 0)
        return push_gzip(stream, error);
    /* pzstd starts with a skippable frame. */
    if (memcmp(bytes, "\x28\xb5\x2f\xfd", 4) == 0 || memcmp(bytes, "\x50\x2a\x4d\x18", 4) == 0)
        return push_zstd(stream, error);
    return true;
}
