#include "io/read/arrays/layout.h"

#include <stdlib.h>

clhist_type array_field_type(char kind, uint64_t size) {
    static const struct {
        char kind;
        unsigned size;
        clhist_type type;
    } types[] = {{'f', 4, CLHIST_F32}, {'f', 8, CLHIST_F64}, {'i', 1, CLHIST_I8},
                 {'u', 1, CLHIST_U8},  {'i', 2, CLHIST_I16}, {'u', 2, CLHIST_U16},
                 {'i', 4, CLHIST_I32}, {'u', 4, CLHIST_U32}, {'i', 8, CLHIST_I64},
                 {'u', 8, CLHIST_U64}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (types[i].kind == kind && types[i].size == size)
            return types[i].type;
    return 0;
}

bool array_layout_set_shape(array_layout *layout, uint32_t rank, const uint64_t *shape) {
    int64_t bytes = layout->element_size ? (int64_t)layout->element_size : 1;
    layout->rank = rank;
    layout->elements = 1;
    for (uint32_t axis = 0; axis < rank; axis++) {
        layout->shape[axis] = shape[axis];
        layout->elements *= shape[axis];
        if (shape[axis] && __builtin_mul_overflow(bytes, shape[axis], &bytes))
            return false;
    }
    return true;
}

bool array_layout_set_scalar(array_layout *layout, char kind, uint64_t size, failure *error) {
    layout->fields = malloc(sizeof *layout->fields);
    if (!layout->fields)
        return fail_memory(error);
    *layout->fields =
        (array_field){.kind = kind, .size = size, .type = array_field_type(kind, size)};
    layout->field_count = 1;
    layout->element_size = size;
    return true;
}

uint64_t array_layout_find_box(const array_layout *layout, uint64_t first, uint64_t count,
                               uint64_t *start, uint64_t *extent) {
    uint64_t held = 1, index = first;
    bool is_growing = true;
    for (uint32_t axis = layout->rank; axis-- > 0;) {
        uint64_t length = layout->shape[axis];
        start[axis] = index % length;
        index /= length;
        uint64_t room = length - start[axis];
        extent[axis] = !is_growing ? 1 : count / held < room ? count / held : room;
        held *= extent[axis];
        is_growing &= extent[axis] == length;
    }
    return held;
}

void array_layout_free(array_layout *layout) {
    for (size_t i = 0; i < layout->field_count; i++)
        free(layout->fields[i].name);
    free(layout->fields);
    *layout = (array_layout){0};
}
