#include "io/read/formats/arrow/lines.h"

#include "io/read/bounds.h"

#include <inttypes.h>
#include <string.h>

enum {
    PIECE_SIZE = 1 << 20,
    MAX_DEPTH = 100,
    MAX_PIECE_LINES = 50000 /* Arrow's parser takes under 100,000 */
};

static bool is_too_deep(const char *line, const char *end) {
    int depth = 0;
    bool is_in_string = false;
    for (const char *p = line; end - line > MAX_DEPTH && p < end && depth <= MAX_DEPTH; p++) {
        is_in_string ^= *p == '"';
        if (is_in_string)
            p += *p == '\\' && p + 1 < end;
        else
            depth += (*p == '[' || *p == '{') - (depth > 0 && (*p == ']' || *p == '}'));
    }
    return depth > MAX_DEPTH;
}

bool lines_peek(byte_stream *stream, uint64_t first_line, const char **bytes, size_t *size,
                uint64_t *line_count, failure *error) {
    const char *end = NULL;
    for (size_t look = PIECE_SIZE; !end; look *= 2) {
        if (look > MAX_ROW_SIZE)
            return fail_input(error, "%s, line %" PRIu64 " is longer than the limit of %d MiB",
                              stream_name(stream), first_line, MAX_ROW_SIZE >> 20);
        if (!stream_peek(stream, look, bytes, size, error))
            return false;
        const char *newline = *size < look ? NULL : memrchr(*bytes, '\n', look);
        end = *size < look ? *bytes + *size : newline ? newline + 1 : NULL;
    }
    const char *line = *bytes;
    for (*line_count = 0; line < end && *line_count < MAX_PIECE_LINES; ++*line_count) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        const char *next = newline ? newline + 1 : end;
        if (is_too_deep(line, next))
            return fail_input(error, "%s, line %" PRIu64 " is nested more than %d deep",
                              stream_name(stream), first_line + *line_count, MAX_DEPTH);
        line = next;
    }
    *size = (size_t)(line - *bytes);
    return true;
}
