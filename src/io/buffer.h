/* Memory that grows on demand and keeps its contents. Zero it to start. */
#ifndef IO_BUFFER_H
#define IO_BUFFER_H

#include "io/error.h"

#include <stdlib.h>

typedef struct buffer {
    void *data;
    size_t capacity; /* in bytes */
} buffer;

/* Makes room for `count` items. `data` is then not NULL, even for none. */
static inline bool buffer_reserve(buffer *memory, size_t count, size_t item_size, failure *error) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 2)
        return fail_memory(error);
    if (memory->data && size <= memory->capacity)
        return true;
    size_t grown = memory->capacity + memory->capacity / 2 + 16;
    size = size > grown ? size : grown;
    void *data = realloc(memory->data, size);
    if (!data)
        return fail_memory(error);
    *memory = (buffer){data, size};
    return true;
}

#endif
