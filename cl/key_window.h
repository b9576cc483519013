/* What the host and the kernel share in a search for quantiles. It follows interface.h. */
#ifndef CLHIST_KEY_WINDOW_H
#define CLHIST_KEY_WINDOW_H

/* Up to this many, trying every window on a row is quicker than looking for its own. */
#define FEW_WINDOWS 8

/* The keys of one group from `lo` to `lo + span`. A key's offset is its distance from `lo`. It is
 * either counted in counter `first + (offset >> shift)`, or kept, from place `first` on. */
typedef struct key_window {
    uint64_t lo, span;
    uint64_t first, room; /* among the counters or the kept offsets */
    uint32_t group, shift;
    uint32_t keeps;
    uint32_t padding;
} key_window;

#endif
