#include "core/sized.h"

#include <string.h>

#include "core/error.h"
#include "core/util.h"

enum {
    LARGEST_STRUCT = 1 << 16
};

static clhist_status size_of(const void *theirs, const char *name, size_t *size) {
    REQUIRE(theirs, "`%s` is NULL", name);
    memcpy(size, theirs, sizeof *size);
    REQUIRE(*size >= sizeof *size && *size <= LARGEST_STRUCT,
            "`%s->size` is %zu; set it to the struct's sizeof", name, *size);
    return CLHIST_OK;
}

clhist_status sized_read(void *ours, size_t our_size, const void *theirs, const char *name) {
    size_t size;
    TRY(size_of(theirs, name, &size));
    for (size_t i = our_size; i < size; i++)
        REQUIRE(((const char *)theirs)[i] == 0,
                "`%s` sets a member that clhist " CLHIST_VERSION " does not have", name);
    memset(ours, 0, our_size);
    memcpy(ours, theirs, MIN(size, our_size));
    return CLHIST_OK;
}

clhist_status sized_write(void *theirs, size_t index, const void *ours, size_t our_size,
                          const char *name) {
    size_t size;
    TRY(size_of(theirs, name, &size));
    char *item = (char *)theirs + index * size;
    memset(item, 0, size);
    memcpy(item, ours, MIN(size, our_size));
    memcpy(item, &size, sizeof size);
    return CLHIST_OK;
}
