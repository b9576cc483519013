#include "core/util.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/error.h"

void prefer_large_pages(void *block, uint64_t bytes) {
    if (!block || bytes < LARGE_BLOCK_BYTES)
        return;
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t lead = round_up((uintptr_t)block, page) - (uintptr_t)block;
    /* This is only advice, so a refusal does not matter. */
    madvise((char *)block + lead, (bytes - lead) / page * page, MADV_HUGEPAGE);
}

clhist_status copy_text(const char *text, char **copy) {
    size_t size = text ? strlen(text) + 1 : 0;
    *copy = text ? malloc(size) : NULL;
    if (*copy)
        memcpy(*copy, text, size);
    return *copy || !text ? CLHIST_OK : OUT_OF_MEMORY("a name");
}

void append_text(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    if (!strchr(format, '%')) {
        strncat(text + used, format, size - used - 1);
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}
