/* Part of an array that is kept unpacked. Where compressed chunks are long in an early dimension,
 * reading in order would otherwise unpack each of them again for every block. */
#ifndef IO_READ_ARRAYS_SLAB_H
#define IO_READ_ARRAYS_SLAB_H

#include "io/read/arrays/layout.h"

/* All zeros for an array that needs none. */
typedef struct slab {
    uint64_t length;     /* the elements that one layer of chunks holds */
    uint64_t period;     /* the layers start afresh after so many */
    uint64_t first, end; /* what it holds now */
    char *elements;
    size_t size;
} slab;

slab slab_plan(const array_layout *layout, const uint64_t *chunk_shape);

/* Finds room: in memory, or if it is large in a temporary file. If there is none, the array is read
 * without a slab, and this is false. */
bool slab_reserve(slab *held, const array_layout *layout);

/* Moves it to the layer that has this element. The caller fills it. */
void slab_move(slab *held, uint64_t element);
void slab_free(slab *held);

#endif
