#include "io/input/encoding.h"

#include "io/utf8.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum {
    SNIFF_SIZE = 4096,
    LONGEST_CHARACTER = 4
};

typedef struct converter {
    iconv_t handle;
    const char *encoding;
    /* A read may ask for less than a character, so the output waits here. */
    char out[64 << 10];
    size_t start, end;
} converter;

static bool open_iconv(const char *encoding, iconv_t *handle) {
    *handle = iconv_open("UTF-8", encoding);
    return (intptr_t)*handle != -1;
}

static bool convert_more(converter *self, source *inner, failure *error) {
    const char *bytes;
    size_t size;
    if (!source_peek(inner, LONGEST_CHARACTER, &bytes, &size, error))
        return false;
    char *in = (char *)bytes, *out = self->out;
    size_t in_left = size, out_left = sizeof self->out;
    iconv(self->handle, &in, &in_left, &out, &out_left);
    if (size > 0 && in_left == size)
        return fail_input(error, "%s is truncated, or is not valid %s", source_name(inner),
                          self->encoding);
    source_skip(inner, size - in_left);
    self->start = 0;
    self->end = sizeof self->out - out_left;
    return true;
}

static bool read_converted(void *state, source *inner, void *buffer, size_t size, size_t *got,
                           failure *error) {
    converter *self = state;
    if (self->start == self->end && !convert_more(self, inner, error))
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

static bool push_converter(source **stream, const char *encoding, failure *error) {
    static const source_filter filter = {read_converted, close_converter};
    converter *self = calloc(1, sizeof *self);
    if (!self || !open_iconv(encoding, &self->handle)) {
        free(self);
        return fail_errno(error, "cannot convert %s from %s", source_name(*stream), encoding);
    }
    self->encoding = encoding;
    return source_push(stream, &filter, self, error);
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

static const char *skip_byte_order_mark(source *stream, const char *bytes, size_t size) {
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
            source_skip(stream, marks[i].size);
            return marks[i].encoding;
        }
    return guess_encoding(bytes, size < SNIFF_SIZE ? size : SNIFF_SIZE);
}

/* Exports pad text with NULs, so those count only when they are most of it. */
static bool looks_binary(const char *bytes, size_t size) {
    size_t controls = 0, zeros = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)bytes[i];
        zeros += c == 0;
        controls += (c > 0 && c < '\t') || (c > '\r' && c < 0x1A);
    }
    bool has_line_end = memchr(bytes, '\n', size) || memchr(bytes, '\r', size);
    return controls * 50 > size || zeros * 2 > size || (zeros > 0 && !has_line_end);
}

bool encoding_normalize(source **stream, char delimiter, failure *error) {
    const char *bytes;
    size_t size;
    if (!source_peek(*stream, SNIFF_SIZE, &bytes, &size, error))
        return false;
    const char *encoding = skip_byte_order_mark(*stream, bytes, size);
    if (encoding && !push_converter(stream, encoding, error))
        return false;
    if (!source_peek(*stream, SNIFF_SIZE, &bytes, &size, error))
        return false;
    if (!delimiter && looks_binary(bytes, size < SNIFF_SIZE ? size : SNIFF_SIZE))
        return fail_input(error,
                          "%s is not text, .npy, .npz or HDF5; if it is raw binary, give its type, "
                          "such as --type f32",
                          source_name(*stream));
    return true;
}

static bool is_utf8(const char *text, size_t size) {
    uint32_t character;
    for (size_t length; size > 0; text += length, size -= length)
        if ((length = utf8_decode(text, size, &character)) == 0)
            return false;
    return true;
}

char *encoding_copy_as_utf8(const char *text, size_t size) {
    if (is_utf8(text, size))
        return strndup(text, size);
    size_t out_left = 3 * size;
    char *copy = malloc(out_left + 1), *out = copy, *in = (char *)text;
    if (!copy)
        return NULL;
    iconv_t handle;
    bool can_convert = open_iconv("CP1252", &handle);
    while (size > 0) {
        if (can_convert)
            iconv(handle, &in, &size, &out, &out_left);
        if (size > 0) { /* five bytes have no meaning in Windows-1252: read them as Latin-1 */
            size_t length = utf8_encode((unsigned char)*in++, out);
            out += length;
            out_left -= length;
            size--;
        }
    }
    if (can_convert)
        iconv_close(handle);
    *out = '\0';
    return copy;
}
