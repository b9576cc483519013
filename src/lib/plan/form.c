#include "plan/form.h"

#include "core/util.h"

enum {
    MOST_INTERLEAVED = 4
};

layout layout_of(clhist_type type, int64_t position, int64_t stride, const tuning *tuned) {
    int64_t size = (int64_t)clhist_type_size(type);
    if (position % size || stride % size)
        return LAYOUT_UNALIGNED;
    int64_t vector = tuned->cpu_like ? size : MAX(size * (int64_t)tuned->width, 16);
    return stride == size && position % vector == 0 ? LAYOUT_DENSE : LAYOUT_STRIDED;
}

static int64_t position_of(const rows *batch, const column *source) {
    return source->offset + (rows_are_on_device(batch) ? 0 : (int64_t)(uintptr_t)source->base);
}

static bool is_interleaved(const rows *batch, uint32_t rank, const tuning *tuned) {
    const column *first = batch->columns;
    int64_t size = (int64_t)clhist_type_size(first->type);
    if (rank < 2 || rank > MOST_INTERLEAVED ||
        layout_of(first->type, position_of(batch, first), size, tuned) != LAYOUT_DENSE)
        return false;
    for (uint32_t a = 0; a < rank; a++) {
        const column *each = &batch->columns[a];
        if (!column_has_memory(each) || each->type != first->type || each->stride != rank * size ||
            (rows_are_on_device(batch) && each->base != first->base) ||
            position_of(batch, each) != position_of(batch, first) + a * size)
            return false;
    }
    return true;
}

batch_form form_of_rows(const rows *batch, uint32_t rank, const tuning *tuned) {
    batch_form form = {.goes_across = batch->across.count > 0,
                       .across_axis = batch->across.count ? batch->across.axis : 0};
    bool is_repacked = !rows_are_on_device(batch) && !tuned->zero_copy;
    for (int c = 0; c < MAX_COLUMNS; c++) {
        const column *source = &batch->columns[c];
        form.types[c] = source->type;
        if (column_is_counter(source))
            form.layouts[c] = source->divisor == 1 ? LAYOUT_REMAINDER : LAYOUT_QUOTIENT;
        else if (source->type && !is_repacked)
            form.layouts[c] =
                layout_of(source->type, position_of(batch, source), source->stride, tuned);
    }
    if (!is_repacked && is_interleaved(batch, rank, tuned))
        for (uint32_t a = 0; a < rank; a++)
            form.layouts[a] = LAYOUT_INTERLEAVED;
    return form;
}

uint64_t form_width(const batch_form *form) {
    uint64_t bytes = 0;
    for (int c = 0; c < MAX_COLUMNS; c++)
        if (form->types[c] && form->layouts[c] < LAYOUT_QUOTIENT)
            bytes += clhist_type_size(form->types[c]);
    return bytes;
}
