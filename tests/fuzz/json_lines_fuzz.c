/* The cutting of JSON into pieces. Together they are the input, and each ends with a line. */
#include "io/read/formats/arrow/lines.h"
#include "support/memory_file.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    memory_file file = memory_file_create(data, size);
    byte_stream *stream;
    failure error;
    if (!stream_open(file.path, &stream, &error))
        abort();
    const char *piece;
    uint64_t lines;
    for (size_t done = 0, got; done < size && lines_peek(stream, 1, &piece, &got, &lines, &error);
         stream_skip(stream, got)) {
        if (lines == 0 || got > size - done || memcmp(piece, data + done, got) != 0)
            abort();
        done += got;
        if (done < size && piece[got - 1] != '\n')
            abort();
    }
    stream_close(stream);
    close(file.descriptor);
    return 0;
}
