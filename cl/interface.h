/* The data that the host and the kernels share. This file is compiled as C and as OpenCL C. */
#ifndef CLHIST_INTERFACE_H
#define CLHIST_INTERFACE_H

#ifdef __OPENCL_C_VERSION__
#define int32_t int
#define uint32_t uint
#define int64_t long
#define uint64_t ulong
#else
#include <stdint.h>
#endif

/* Rows are dropped if they are not in range, for any reason. */
enum {
    ROWS_SEEN,
    ROWS_DROPPED,
    ROWS_MISSING,
    ROWS_REJECTED,
    ROW_TOTALS
};

/* The state of a histogram on a device is this header, then the cells. All zeros is empty.
 * Rusticl loses the stride of a pointer that is cast to a struct's first member, so that member
 * is an array. */
typedef struct state_header {
    uint64_t totals[ROW_TOTALS];
    uint32_t tickets; /* pieces of work that have been handed out */
    uint32_t filled;  /* slots of a hash table */
    uint64_t padding[11];
} state_header;

/* Where each accumulator lies in a cell, in 32-bit words. A sparse cell starts with its key. */
typedef struct cell_layout {
    uint32_t words;
    uint32_t offsets[4];
    int32_t first_limbs[4], limbs[4]; /* the windows of exact sums */
} cell_layout;

/* How samples of one type find their slot on an axis. Slot 0 is below the first edge, slot i + 1
 * is bin i, and the last slot is above the last edge.
 *
 * A sample's position is (x - origin) * scale, held between `low` and `high`; these are the bits
 * of floats or doubles. For a table on the key's bits, they are keys, and `shift` is the scale. */
typedef struct axis_guide {
    uint64_t origin, scale, low, high;
    uint64_t trust; /* a position nearer than this to a whole number has that for its slot */
    uint64_t top;   /* the last edge, as a double */
    uint64_t first, step, past_top; /* a formula's terms, and the least value above the bins */
    uint64_t last_keys; /* the word in the tables at which each slot's greatest key is listed */
    uint32_t entries;   /* the word at which the look-up table starts */
    uint32_t fraction_bits, shift;
    uint32_t bins;
} axis_guide;

/* With up to this many axes the guides are a kernel's arguments, and need no upload. */
#define MOST_GUIDES_AS_ARGUMENTS 4

/* Where the edges come from. A formula's edge i is i * step + first. */
enum {
    EDGES_LISTED, /* as keys in the tables */
    EDGES_IN_FLOAT64,
    EDGES_ROUNDED,   /* the sum is rounded to float32 */
    EDGES_IN_FLOAT32 /* and so is the product */
};

/* An entry of a look-up table covers 2^fraction_bits positions. From the top, it has a flag for
 * holding several edges, the slot of its first position, and in fraction_bits + 1 bits the place
 * of its one edge, which is past its end if it has none. */
#define ENTRY_IS_CROWDED 0x80000000u

/* The table for 8- and 16-bit samples gives each value's cell. */
#define VALUE_IS_OUTSIDE 0x80000000u
#define VALUE_HAS_NO_CELL 0x7fffffffu

/* A term goes into a local fixed-point sum with a shift of at most FIXED_RANGE bits, which leaves
 * over ten bits of headroom. */
#define FIXED_RANGE 29
#define FIXED_LIMBS(term_bits) (((term_bits) + FIXED_RANGE + 11 + 31) / 32)

/* Atomics on nearby addresses queue for one part of the cache. So a bucket's totals have a sector
 * to themselves, and where the buckets are few they are spread further. */
#define BUCKET_SPACING(max_buckets) ((max_buckets) < 2048 ? 2048 / (max_buckets) : 1)
typedef struct bucket_totals {
    uint32_t segments, packets;
    uint32_t padding[6];
} bucket_totals;

typedef struct sort_progress {
    uint32_t ones[2], zeros[2]; /* the bits that are 1 in some key, and 0 in some key */
    uint32_t length;
    uint32_t is_unfinished; /* sorting by the leading bits was not enough */
} sort_progress;

/* What is read from each cell. A number is an accumulator as a double. */
enum {
    READS_WORD,
    READS_DISTINCT,
    READS_NUMBER,
    READS_MEAN,
    READS_DEVIATION
};

/* How an accumulator is held. */
enum {
    HOLDS_COUNT,
    HOLDS_DOUBLE,
    HOLDS_EXACT_SUM,
    HOLDS_MINIMUM,
    HOLDS_MAXIMUM
};

typedef struct cell_reading {
    uint32_t holds[4];
    uint32_t reads;
    uint32_t which;    /* the word, the accumulator, or the type of distinct values */
    uint32_t is_exact; /* a mean is the quotient of exact sums, and not of rounded ones */
    uint32_t padding;
    uint64_t expected_rows;
} cell_reading;

/* Keys of a column's finite values. */
typedef struct key_range {
    uint64_t rows, count;
    uint64_t lowest, highest;
    uint64_t lowest_positive, highest_negative; /* on the wrong side of zero if there is none */
} key_range;

/* A summary in the making. The mean is pivot + offset, where the pivot is one of the values, so
 * that data such as 1e9 plus small noise lose no digits. */
#if !defined(__OPENCL_C_VERSION__) || HAS_FP64
typedef struct moments {
    uint64_t count, missing;
    uint64_t min_key, max_key;
    double sum, absolute_sum;
    double pivot, offset;
    double squares; /* of the distances from the mean */
} moments;
#endif

/* Nested loops over an array, innermost first. */
#define KERNEL_LOOPS 6
typedef struct kernel_loops {
    uint64_t depth;
    uint64_t lengths[KERNEL_LOOPS];
    int64_t strides[KERNEL_LOOPS];
} kernel_loops;

#endif
