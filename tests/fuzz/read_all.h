/* Reads a fuzzer's bytes as an input file, and aborts where the reader breaks a promise. */
#ifndef TESTS_FUZZ_READ_ALL_H
#define TESTS_FUZZ_READ_ALL_H

#include "io/input/input.h"
#include "support/memory_file.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Touches every value, so that the sanitizer sees a column that runs off its memory. */
static inline uint64_t digest_values(uint64_t digest, const input_values *values) {
    size_t size = clhist_type_size(values->column.type);
    int64_t stride = values->column.stride ? values->column.stride : (int64_t)size;
    if (size == 0)
        abort();
    for (uint64_t row = 0; row < values->rows; row++) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)values->column.data + (int64_t)row * stride, size);
        digest = digest * 31 + bits;
    }
    return digest + values->absent;
}

static inline bool digest_pass(input *in, uint64_t *digest, failure *error) {
    for (clhist_batch batch; input_next(in, &batch, error);) {
        if (batch.rows == 0)
            return true;
        for (size_t column = 0; column < input_column_count(in); column++) {
            input_values values;
            if (!input_column_values(in, column, &values, error) ||
                values.rows + values.absent > batch.rows)
                abort();
            *digest = digest_values(*digest + batch.rows, &values);
        }
    }
    return false;
}

/* A refusal must have a message, and what is read once must read the same again. */
static inline void read_all(const uint8_t *data, size_t size, input_options options) {
    memory_file file = memory_file_create(data, size);
    const char *path = file.path;
    options.paths = &path;
    options.path_count = 1;
    input *in;
    failure error = {0};
    uint64_t first = 0, second = 0;
    bool ok = input_open(&options, &in, &error);
    if (ok)
        input_plan_rewind(in);
    if (ok && digest_pass(in, &first, &error)) {
        if (!input_rewind(in, &error) || !digest_pass(in, &second, &error) || first != second)
            abort();
    } else if (error.status == STATUS_DONE || !error.message[0] || strchr(error.message, '\033')) {
        abort();
    }
    input_close(in);
    close(file.descriptor);
}

#endif
