/* Loops over a column, written once for all the types that readers give but bool. */
#ifndef IO_READ_VALUES_EACH_TYPE_H
#define IO_READ_VALUES_EACH_TYPE_H

#include <clhist.h>
#include <string.h>

#define EACH_WHOLE_TYPE(X)                                                                         \
    X(CLHIST_I8, int8_t)                                                                           \
    X(CLHIST_U8, uint8_t)                                                                          \
    X(CLHIST_I16, int16_t)                                                                         \
    X(CLHIST_U16, uint16_t)                                                                        \
    X(CLHIST_I32, int32_t)                                                                         \
    X(CLHIST_U32, uint32_t)                                                                        \
    X(CLHIST_I64, int64_t)                                                                         \
    X(CLHIST_U64, uint64_t)
#define EACH_REAL_TYPE(X) X(CLHIST_F32, float) X(CLHIST_F64, double)

/* A case of a switch on a column's type, which runs a statement with each row's `value`. It needs
 * `data`, `stride` and `rows`. */
#define EACH_VALUE(name, type, statement)                                                          \
    case name:                                                                                     \
        for (uint64_t row = 0; row < rows; row++) {                                                \
            type value;                                                                            \
            memcpy(&value, data + (int64_t)row * stride, sizeof value);                            \
            statement;                                                                             \
        }                                                                                          \
        break;

#endif
