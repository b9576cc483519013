/* Ordered keys, and those of them that lie in a window. */
#ifndef CLHIST_BACKEND_HOST_VECTOR_KEYS_H
#define CLHIST_BACKEND_HOST_VECTOR_KEYS_H

#include "backend/host/vector/lanes.h"
#include "backend/host/vector/load.h"

static void load_keys(const column *source, uint64_t first, size_t count, uint64_t *restrict keys) {
    clhist_type type = source->type;
    if (type == CLHIST_F64) {
        FOR_VALUES(int64_t, source, first, count,
                   keys[r] = (uint64_t)value ^ ((uint64_t)(value >> 63) | SIGN_BIT_64));
    } else if (type_is_wide(type)) {
        uint64_t bias = type == CLHIST_I64 ? SIGN_BIT_64 : 0;
        FOR_VALUES(uint64_t, source, first, count, keys[r] = value ^ bias);
    } else if (!fits_floats(type)) {
        uint32_t bias = type == CLHIST_I32 ? SIGN_BIT_32 : 0;
        FOR_VALUES(uint32_t, source, first, count, keys[r] = value ^ bias);
    } else {
        _Alignas(64) float buffer[BLOCK_ROWS];
        const loose_float *values = load_floats(source, first, count, buffer);
        uint32_t bias = type_is_signed_integer(type) ? SIGN_BIT_32 : 0;
        if (type_is_float(type))
            for (size_t r = 0; r < count; r++) {
                uint32_t bits = bits_of_float(values[r]);
                keys[r] = bits ^ ((uint32_t)((int32_t)bits >> 31) | SIGN_BIT_32);
            }
        else
            for (size_t r = 0; r < count; r++)
                keys[r] = (uint32_t)(int32_t)values[r] ^ bias;
    }
}

static void load_groups(const column *source, uint64_t first, size_t count,
                        uint32_t *restrict groups) {
    _Alignas(64) double buffer[BLOCK_ROWS];
    const loose_double *values = load_doubles(source, first, count, &(rounding){0}, buffer);
    for (size_t r = 0; r < count; r++)
        groups[r] = (uint32_t)(int32_t)CLAMP(values[r], -1, INT32_MAX);
}

static size_t list_offsets(uint64_t lo, uint64_t span, const uint64_t *restrict keys, size_t count,
                           uint64_t *restrict offsets) {
    size_t r = 0, found = 0;
#ifdef __AVX512F__
    for (; r + 8 <= count; r += 8) {
        __m512i some =
            _mm512_sub_epi64(_mm512_loadu_si512(keys + r), _mm512_set1_epi64((int64_t)lo));
        __mmask8 are_in = _mm512_cmple_epu64_mask(some, _mm512_set1_epi64((int64_t)span));
        _mm512_storeu_si512(offsets + found, _mm512_mask_compress_epi64(some, are_in, some));
        found += (size_t)__builtin_popcount(are_in);
    }
#endif
#pragma GCC unroll 4
    for (; r < count; r++) {
        offsets[found] = keys[r] - lo;
        found += keys[r] - lo <= span;
    }
    return found;
}

static window_finds find_offsets(const key_window *window, const uint64_t *keys, size_t count,
                                 uint64_t *offsets) {
    window_finds found = NO_FINDS;
    found.count = list_offsets(window->lo, window->span, keys, count, offsets);
    for (size_t i = 0; i < found.count; i++) {
        found.least = MIN(found.least, offsets[i]);
        found.greatest = MAX(found.greatest, offsets[i]);
    }
    return found;
}

static const key_code code_for_keys = {load_keys, load_groups, find_offsets};

#endif
