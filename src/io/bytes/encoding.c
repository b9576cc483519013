#include "io/bytes/encoding.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
    SNIFF_SIZE = 4096,
    LONGEST_CHARACTER = 8 /* with any escape before it */
};

typedef struct converter {
    iconv_t handle;
    const char *encoding;
    /* A read may ask for less than a character, so the output waits here. */
    char out[64 << 10];
    size_t start, end;
    bool has_ended;
} converter;

/* Bytes that mean nothing in the encoding stop the conversion, unless they are to be dropped. */
static bool open_iconv(const char *encoding, bool drops_invalid, iconv_t *handle) {
    *handle = iconv_open(drops_invalid ? "UTF-8//IGNORE" : "UTF-8", encoding);
    return (intptr_t)*handle != -1;
}

static bool convert_more(converter *self, byte_stream *inner, failure *error) {
    const char *bytes;
    size_t size;
    if (!stream_peek(inner, LONGEST_CHARACTER, &bytes, &size, error))
        return false;
    char *in = (char *)bytes, *out = self->out;
    size_t in_left = size, out_left = sizeof self->out;
    iconv(self->handle, size > 0 ? &in : NULL, &in_left, &out, &out_left);
    self->has_ended = size == 0;
    if (size > 0 && in_left == size)
        return fail_input(error, "%s is truncated, or is not valid %s", stream_name(inner),
                          self->encoding);
    stream_skip(inner, size - in_left);
    self->start = 0;
    self->end = sizeof self->out - out_left;
    return true;
}

static bool read_converted(void *state, byte_stream *inner, void *buffer, size_t size, size_t *got,
                           failure *error) {
    converter *self = state;
    while (self->start == self->end && !self->has_ended)
        if (!convert_more(self, inner, error))
            return false;
    *got = self->end - self->start < size ? self->end - self->start : size;
    memcpy(buffer, self->out + self->start, *got);
    self->start += *got;
    return true;
}

static void close_converter(void *state) {
    iconv_close(((converter *)state)->handle);
    free(state);
}

static bool push_converter(byte_stream **stream, const char *encoding, failure *error) {
    static const stream_filter filter = {read_converted, close_converter};
    converter *self = calloc(1, sizeof *self);
    if (!self || !open_iconv(encoding, false, &self->handle)) {
        free(self);
        return fail_errno(error, "cannot convert %s from %s", stream_name(*stream), encoding);
    }
    self->encoding = encoding;
    return stream_push(stream, &filter, self, error);
}

/* Without a byte-order mark, UTF-16 shows in the zero byte beside each ASCII character. */
static const char *guess_encoding(const char *bytes, size_t size) {
    size_t little = 0, big = 0;
    for (size_t i = 0; i + 1 < size; i += 2) {
        little += bytes[i] && !bytes[i + 1];
        big += !bytes[i] && bytes[i + 1];
    }
    return little * 4 > size ? "UTF-16LE" : big * 4 > size ? "UTF-16BE" : NULL;
}

/* NULL if the text needs no conversion. */
static const char *settle_encoding(byte_stream *stream, const char *bytes, size_t size,
                                   const char *given) {
    static const struct {
        const char *mark;
        size_t size;
        const char *encoding;
    } marks[] = {{"\xef\xbb\xbf", 3, NULL},
                 {"\xff\xfe\0\0", 4, "UTF-32LE"},
                 {"\0\0\xfe\xff", 4, "UTF-32BE"},
                 {"\xff\xfe", 2, "UTF-16LE"},
                 {"\xfe\xff", 2, "UTF-16BE"}};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (size >= marks[i].size && memcmp(bytes, marks[i].mark, marks[i].size) == 0) {
            stream_skip(stream, marks[i].size);
            return marks[i].encoding;
        }
    return given ? given : guess_encoding(bytes, size < SNIFF_SIZE ? size : SNIFF_SIZE);
}

bool encoding_normalize(byte_stream **stream, const char *given, failure *error) {
    const char *bytes;
    size_t size;
    if (!stream_peek(*stream, SNIFF_SIZE, &bytes, &size, error))
        return false;
    const char *encoding = settle_encoding(*stream, bytes, size, given);
    return !encoding || push_converter(stream, encoding, error);
}

bool encoding_is_known(const char *name) {
    iconv_t handle;
    if (!*name || !open_iconv(name, false, &handle))
        return false;
    iconv_close(handle);
    return true;
}

bool encoding_is_utf8(const char *text, size_t size) {
    utf8proc_int32_t character;
    for (utf8proc_ssize_t length; size > 0; text += length, size -= (size_t)length)
        if ((length = utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)size, &character)) <
            0)
            return false;
    return true;
}

char *encoding_copy_as_utf8(const char *text, size_t size) {
    if (encoding_is_utf8(text, size))
        return strndup(text, size);
    iconv_t handle;
    if (!open_iconv("CP1252", true, &handle))
        return NULL;
    size_t out_left = 3 * size;
    char *copy = calloc(out_left + 1, 1), *out = copy, *in = (char *)text;
    if (copy)
        iconv(handle, &in, &size, &out, &out_left);
    iconv_close(handle);
    return copy;
}
