#include "cli/selftest/check/column.h"

#include <string.h>

clhist_column column_from(clhist_column column, uint64_t row) {
    if (column.type) {
        int64_t stride = column.stride ? column.stride : (int64_t)clhist_type_size(column.type);
        column.data = (const char *)column.data + (int64_t)row * stride;
    }
    return column;
}

#define LOAD(type) (*(type *)memcpy(&(type){0}, place, sizeof(type)))

long double column_value(clhist_column column, uint64_t row) {
    const void *place = column_from(column, row).data;
    switch (column.type) {
    case CLHIST_F16:
    case CLHIST_BF16: /* readers widen these to float32 */
        break;
    case CLHIST_F32:
        return LOAD(float);
    case CLHIST_F64:
        return LOAD(double);
    case CLHIST_I8:
        return LOAD(int8_t);
    case CLHIST_U8:
        return LOAD(uint8_t);
    case CLHIST_I16:
        return LOAD(int16_t);
    case CLHIST_U16:
        return LOAD(uint16_t);
    case CLHIST_I32:
        return LOAD(int32_t);
    case CLHIST_U32:
        return LOAD(uint32_t);
    case CLHIST_I64:
        return LOAD(int64_t);
    case CLHIST_U64:
        return LOAD(uint64_t);
    case CLHIST_BOOL:
        return LOAD(uint8_t) != 0;
    }
    return 0;
}
