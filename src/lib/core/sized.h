/* Structs that begin with their own size, so that they can grow between releases. */
#ifndef CLHIST_CORE_SIZED_H
#define CLHIST_CORE_SIZED_H

#include "clhist.h"

/* Members that the caller's struct is too short for read as zero. */
clhist_status sized_read(void *ours, size_t our_size, const void *theirs, const char *name);

/* Writes as much as the caller's struct holds, to item `index` of an array. Each gets the size of
 * the first. */
clhist_status sized_write(void *theirs, size_t index, const void *ours, size_t our_size,
                          const char *name);

#define SIZED_READ(ours, theirs) sized_read(&(ours), sizeof(ours), theirs, #theirs)
/* From an array whose items all have the size of the first. */
#define SIZED_READ_ITEM(ours, theirs, index)                                                       \
    sized_read(&(ours), sizeof(ours), (const char *)(theirs) + (index) * (theirs)->size, #theirs)
#define SIZED_WRITE(theirs, ours) sized_write(theirs, 0, &(ours), sizeof(ours), #theirs)
#define SIZED_WRITE_ITEM(theirs, index, ours)                                                      \
    sized_write(theirs, index, &(ours), sizeof(ours), #theirs)

#endif
