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

void array_layout_free(array_layout *layout) {
    for (size_t i = 0; i < layout->field_count; i++)
        free(layout->fields[i].name);
    free(layout->fields);
    *layout = (array_layout){0};
}
