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

/* Keys are loaded a run at a time. Some processors hold back every load that follows a store whose
 * address is not yet known. */
static size_t list_offsets(uint64_t lo, uint64_t span, const uint64_t *keys, size_t count,
                           uint64_t *offsets) {
    size_t r = 0, found = 0;
#ifdef __AVX512F__
    for (; r + 64 <= count; r += 64) {
        __m512i run[8];
        __mmask8 are_in[8];
#pragma GCC unroll 8
        for (size_t v = 0; v < 8; v++) {
            run[v] = _mm512_sub_epi64(_mm512_loadu_si512(keys + r + 8 * v),
                                      _mm512_set1_epi64((int64_t)lo));
            are_in[v] = _mm512_cmple_epu64_mask(run[v], _mm512_set1_epi64((int64_t)span));
        }
#pragma GCC unroll 8
        for (size_t v = 0; v < 8; v++) {
            _mm512_storeu_si512(offsets + found,
                                _mm512_mask_compress_epi64(run[v], are_in[v], run[v]));
            found += (size_t)__builtin_popcount(are_in[v]);
        }
    }
#endif
    for (; r + 8 <= count; r += 8) {
        uint64_t run[8];
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            run[i] = keys[r + i] - lo;
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            offsets[found] = run[i];
            found += run[i] <= span;
        }
    }
    for (; r < count; r++) {
        offsets[found] = keys[r] - lo;
        found += keys[r] - lo <= span;
    }
    return found;
}

static window_finds find_offsets(const key_window *wanted, const uint64_t *keys, size_t count,
                                 uint64_t *offsets) {
    window_finds found = NO_FINDS;
    /* A window that keeps its keys has few, so most blocks have none for it. */
    uint64_t lo = wanted->lo, nearest = wanted->keeps ? UINT64_MAX : 0;
    for (size_t r = 0; r < (wanted->keeps ? count : 0); r++)
        nearest = MIN(nearest, keys[r] - lo);
    if (nearest > wanted->span)
        return found;
    found.count = list_offsets(wanted->lo, wanted->span, keys, count, offsets);
    for (size_t i = 0; i < found.count; i++) {
        found.least = MIN(found.least, offsets[i]);
        found.greatest = MAX(found.greatest, offsets[i]);
    }
    return found;
}

static const key_code code_for_keys = {load_keys, load_groups, find_offsets};

#endif
