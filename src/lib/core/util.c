#include "core/util.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void prefer_large_pages(void *block, uint64_t bytes) {
    if (!block || bytes < LARGE_BLOCK_BYTES)
        return;
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t lead = round_up((uintptr_t)block, page) - (uintptr_t)block;
    /* This is only advice, so a refusal does not matter. */
    madvise((char *)block + lead, (bytes - lead) / page * page, MADV_HUGEPAGE);
}

void append_text(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}
