#include "io/read/arrays/slab.h"

#include "io/bytes/temporary.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALLEST_SIZE = 1 << 20, /* a block is much larger, so little is unpacked twice */
    MEMORY_LIMIT = 256 << 20
};

slab slab_plan(const array_layout *layout, const uint64_t *chunk_shape) {
    uint64_t period = layout->elements;
    for (uint32_t axis = 0; period > 0 && axis < layout->rank; period /= layout->shape[axis++]) {
        uint64_t extent = layout->shape[axis];
        uint64_t depth = chunk_shape[axis] < extent ? chunk_shape[axis] : extent;
        uint64_t length = period / extent * depth;
        if (depth > 1)
            return length * layout->element_size > SMALLEST_SIZE ? (slab){length, period}
                                                                 : (slab){0};
    }
    return (slab){0};
}

/* The file's blocks are claimed first, since a full disk would otherwise raise SIGBUS. */
static void *map_temporary_file(size_t size) {
    int descriptor;
    failure unused;
    if (!temporary_file_create(&descriptor, &unused))
        return MAP_FAILED;
    void *start = posix_fallocate(descriptor, 0, (off_t)size) == 0
                      ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                      : MAP_FAILED;
    close(descriptor);
    return start;
}

bool slab_reserve(slab *held, const array_layout *layout) {
    if (held->length == 0 || held->elements)
        return held->elements != NULL;
    size_t size = held->length * layout->element_size;
    void *start = size > MEMORY_LIMIT ? map_temporary_file(size)
                                      : mmap(NULL, size, PROT_READ | PROT_WRITE,
                                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *held = start == MAP_FAILED
                ? (slab){0}
                : (slab){held->length, held->period, .elements = start, .size = size};
    return held->elements != NULL;
}

void slab_move(slab *held, uint64_t element) {
    uint64_t within = element % held->period, limit = element - within + held->period;
    held->first = element - within % held->length;
    held->end = limit - held->first < held->length ? limit : held->first + held->length;
}

void slab_free(slab *held) {
    if (held->elements)
        munmap(held->elements, held->size);
}
