/* Vectors as wide as the instructions in use, for the loops that a compiler may not vectorise by
 * itself because that would change the order of their arithmetic. */
#ifndef CLHIST_BACKEND_HOST_VECTOR_LANES_H
#define CLHIST_BACKEND_HOST_VECTOR_LANES_H

#include <stdint.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#define INSTRUCTION(name) _mm512_##name
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#define INSTRUCTION(name) _mm256_##name
#else
#define VECTOR_BYTES 16
#define INSTRUCTION(name) _mm_##name
#endif

typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));
/* Comparing those gives these, with all bits set where it is true. */
typedef int32_t floats_mask __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t doubles_mask __attribute__((vector_size(VECTOR_BYTES)));

#define CHOOSE(type, mask, if_true, if_false)                                                      \
    ((type)(((type##_mask)(if_true) & (type##_mask)(mask)) |                                       \
            ((type##_mask)(if_false) & ~(type##_mask)(mask))))

/* Where `a` is NaN, these give `b`. */
#ifdef __x86_64__
#define LOWER_floats(a, b) INSTRUCTION(min_ps)(a, b)
#define HIGHER_floats(a, b) INSTRUCTION(max_ps)(a, b)
#define LOWER_doubles(a, b) INSTRUCTION(min_pd)(a, b)
#define HIGHER_doubles(a, b) INSTRUCTION(max_pd)(a, b)
#else
#define LOWER_floats(a, b) CHOOSE(floats, (a) < (b), a, b)
#define HIGHER_floats(a, b) CHOOSE(floats, (a) > (b), a, b)
#define LOWER_doubles(a, b) CHOOSE(doubles, (a) < (b), a, b)
#define HIGHER_doubles(a, b) CHOOSE(doubles, (a) > (b), a, b)
#endif
#define LOWER(type, a, b) LOWER_##type(a, b)
#define HIGHER(type, a, b) HIGHER_##type(a, b)

#endif
