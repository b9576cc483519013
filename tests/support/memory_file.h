/* A regular file that lives in memory, for feeding the readers. */
#ifndef TESTS_SUPPORT_MEMORY_FILE_H
#define TESTS_SUPPORT_MEMORY_FILE_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct memory_file {
    int descriptor; /* the caller closes it */
    char path[32];
} memory_file;

static inline memory_file memory_file_create(const void *bytes, size_t size) {
    memory_file file = {.descriptor = memfd_create("input", 0)};
    if (file.descriptor < 0 || write(file.descriptor, bytes, size) != (ssize_t)size)
        abort();
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

#endif
