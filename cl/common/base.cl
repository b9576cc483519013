/* Types and macros for all kernels. A work-item handles WIDTH rows at a time, as a vector.
 *
 * The host defines every other name in capitals that is not defined in these files. Parameters
 * declared `const int` are known when the program is built, so their branches cost nothing. */

#pragma OPENCL FP_CONTRACT OFF

#define F32 1
#define F64 2
#define I8 3
#define U8 4
#define I16 5
#define U16 6
#define I32 7
#define U32 8
#define I64 9
#define U64 10
#define BOOL 11
#define F16 12
#define BF16 13
/* A 16-bit float becomes a float32 as it is loaded. */
#define IS_SHORT_FLOAT(type) ((type) == F16 || (type) == BF16)
#define IS_SINGLE(type) ((type) == F32 || IS_SHORT_FLOAT(type))
#define IS_FLOAT(type) (IS_SINGLE(type) || (type) == F64)
#define IS_WIDE(type) ((type) == F64 || (type) == I64 || (type) == U64)
#define IS_SIGNED_INTEGER(type) ((type) == I8 || (type) == I16 || (type) == I32 || (type) == I64)
#define TYPE_BYTES(type)                                                                           \
    (IS_WIDE(type)                                            ? 8                                  \
     : (type) == F32 || (type) == I32 || (type) == U32        ? 4                                  \
     : (type) == I16 || (type) == U16 || IS_SHORT_FLOAT(type) ? 2                                  \
                                                              : 1)

#define SIGN_32 0x80000000u
#define SIGN_64 0x8000000000000000ul
#define INFINITY_32 0x7f800000u
#define INFINITY_64 0x7ff0000000000000ul

#if UNOPTIMISED
#define INLINE static
#define UNROLLED
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")
#endif
#define ROLLED _Pragma("unroll 1")
#if CPU_LIKE
#define UNROLLED_ON_GPU ROLLED
#else
#define UNROLLED_ON_GPU UNROLLED
#endif
#define KERNEL(size) kernel __attribute__((reqd_work_group_size(size, 1, 1))) void

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define VECTOR(type) JOIN(type, WIDTH)

typedef VECTOR(int) ints;
typedef VECTOR(uint) uints;
typedef VECTOR(long) longs;
typedef VECTOR(ulong) ulongs;
typedef VECTOR(float) floats;
#if HAS_FP64
typedef VECTOR(double) doubles;
#endif

#define AS(type, value) JOIN(as_, VECTOR(type))(value)
#define ELEMENT(type, value, index) (((private type *)&(value))[index])
/* A subscript, which Clang allows, keeps a vector in registers where a cast might not. */
#ifdef __clang__
#define LANE(type, value, index) ((value)[index])
#else
#define LANE ELEMENT
#endif
#define FOR_LANES(lane)                                                                            \
    UNROLLED                                                                                       \
    for (int lane = 0; lane < WIDTH; lane++)
/* For a long body. */
#if COMPACT
#define FOR_ROWS(lane)                                                                             \
    ROLLED                                                                                         \
    for (int lane = 0; lane < WIDTH; lane++)
#else
#define FOR_ROWS FOR_LANES
#endif

#if BUILTINS
#define CONVERT(type, value) __builtin_convertvector(value, VECTOR(type))
#if __has_builtin(__builtin_reduce_or)
#define ANY(mask) (__builtin_reduce_or(mask) < 0)
#endif
#else
#define CONVERT(type, value) JOIN(convert_, VECTOR(type))(value)
#endif
#ifndef ANY
#define ANY(mask) any(mask)
#endif

/* For CPUs. On a GPU, prefetching gains nothing or evicts what is still needed. */
#if BUILTINS
#define PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address))
#else
#define PREFETCH(address)
#endif

/* A plain prefetch leaves a line shared with other cores, and an atomic then waits to own it.
 * Clang emits this instruction only for the newer of the processors that accept it. */
#if BUILTINS && defined(__x86_64__)
#define PREFETCH_TO_WRITE(address) __asm__("prefetchw (%0)" : : "r"((size_t)(address)))
#elif BUILTINS
#define PREFETCH_TO_WRITE(address) __builtin_prefetch((const void *)(size_t)(address), 1)
#else
#define PREFETCH_TO_WRITE(address)
#endif

#define LOWER(a, b) ((a) < (b) ? (a) : (b))
#define HIGHER(a, b) ((a) > (b) ? (a) : (b))

#define ITEM ((uint)get_local_id(0))
/* PoCL runs code twice around a barrier that is under a condition, and PoCL 7 around one in a
 * group of one too. So no barrier is under an `if`, and a group of one, which needs none, has none.
 */
#define SYNC_GROUP_OF(size) ((size) > 1 ? barrier(CLK_LOCAL_MEM_FENCE) : (void)0)
#define SYNC() SYNC_GROUP_OF(GROUP)
#define FOR_GROUP(index, count) for (uint index = ITEM; index < (count); index += GROUP)

/* The share of `count` things, from .x up to .y, that falls to one of `parts`. */
INLINE uint2 share_of(uint count, uint part, uint parts) {
    uint each = count / parts + (count % parts != 0);
    uint first = (uint)min((ulong)part * each, (ulong)count);
    return (uint2)(first, first + min(each, count - first));
}

/* Visits 0 to count - 1 with all work-items: in runs on a CPU, and side by side on a GPU. */
#if CPU_LIKE
#define FOR_GRID(index, count)                                                                     \
    for (uint index = share_of(count, get_global_id(0), get_global_size(0)).x,                     \
              index##_end = share_of(count, get_global_id(0), get_global_size(0)).y;               \
         index < index##_end; index++)
#else
#define FOR_GRID(index, count)                                                                     \
    for (uint index = get_global_id(0); index < (count); index += get_global_size(0))
#endif

INLINE uints lane_numbers(void) {
    uints numbers;
    FOR_LANES (lane)
        LANE(uint, numbers, lane) = lane;
    return numbers;
}

/* Counts the true lanes of masks: lane by lane on a CPU, and in one register on a GPU. */
#if CPU_LIKE
typedef ints lane_count;
#else
typedef int lane_count;
#endif

INLINE int sum_lanes(ints values) {
    int sum = 0;
    FOR_LANES (lane)
        sum += LANE(int, values, lane);
    return sum;
}

INLINE void count_lanes(lane_count *count, ints mask) {
#if CPU_LIKE
    *count -= mask;
#else
    *count -= sum_lanes(mask);
#endif
}

INLINE uint lanes_counted(lane_count count) {
#if CPU_LIKE
    return sum_lanes(count);
#else
    return count;
#endif
}
