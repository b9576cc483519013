/* Reads a fuzzer's bytes as an input file, and aborts where the reader breaks a promise. */
#ifndef TESTS_FUZZ_READ_ALL_H
#define TESTS_FUZZ_READ_ALL_H

#include "input/one_query.h"
#include "support/memory_file.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Touches every value, so that the sanitizer sees a column that runs off its memory. */
static inline uint64_t digest_values(uint64_t digest, const kept_samples *values) {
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

static inline bool digest_pass(one_query *files, uint64_t *digest, failure *error) {
    for (clhist_batch batch; one_query_next(files, &batch, error);) {
        if (batch.rows == 0)
            return true;
        for (size_t column = 0; column < query_coordinate_count(files->asked); column++) {
            kept_samples values;
            if (!query_kept_samples(files->asked, column, &values, error) ||
                values.rows + values.absent > batch.rows)
                abort();
            *digest = digest_values(*digest + batch.rows, &values);
        }
    }
    return false;
}

/* A refusal must have a message, and what is read once must read the same again. Returns the
 * refusal, if there was one. */
static inline failure read_all(const uint8_t *data, size_t size, read_options read,
                               query_options wanted) {
    memory_file file = memory_file_create(data, size);
    const char *path = file.path;
    one_query files;
    failure error = {0};
    uint64_t first = 0, second = 0;
    bool ok = one_query_open((input_options){{&path, 1}, read}, &wanted, &files, &error);
    if (ok)
        input_plan_rewind(files.in);
    if (ok && digest_pass(&files, &first, &error)) {
        if (!input_rewind(files.in, &error) || !digest_pass(&files, &second, &error) ||
            first != second)
            abort();
    } else if (error.status == STATUS_DONE || !error.message[0] || strchr(error.message, '\033')) {
        abort();
    }
    one_query_close(&files);
    close(file.descriptor);
    return error;
}

#endif
