#include "backend/host/table.h"

#include <stdlib.h>

#include "core/error.h"
#include "core/util.h"

enum {
    /* With fewer rows, sums are added in the order of the rows, as serial C adds them. */
    FEWEST_ROWS_FOR_COPIES = 1 << 15,
    MOST_BYTES_WITH_COPIES = 1 << 14, /* the rows pass through the first cache too */
    MOST_CELLS_WITH_WIDE_COUNTS = 1 << 17,
    USUAL_LIMBS = 5
};

static slot_form form_of(const schema *shape, accumulator_kind kind, table_layout layout) {
    if (kind == ACCUMULATOR_COUNT)
        return layout.has_narrow_counts ? COUNTS_8 : COUNTS_32;
    return !accumulator_is_sum(kind) ? EXTREMES : schema_sums_exactly(shape) ? DIGITS : SUMS;
}

static uint64_t slot_bytes(slot_form form, int32_t limbs) {
    return form == COUNTS_8    ? 1
           : form == COUNTS_32 ? 4
           : form == DIGITS    ? 8 * (1 + (uint64_t)limbs)
                               : 8;
}

uint64_t table_cell_bytes(const schema *shape, table_layout layout) {
    uint64_t bytes = 0;
    for (uint32_t a = 0; a < shape->accumulator_count; a++)
        bytes += slot_bytes(form_of(shape, shape->accumulators[a], layout), USUAL_LIMBS);
    return bytes << layout.copy_bits;
}

table_layout table_layout_for(const schema *shape, uint64_t row_count) {
    if (shape->sparse)
        return (table_layout){0};
    for (table_layout copied = {MOST_COPY_BITS}; copied.copy_bits; copied.copy_bits--)
        if (row_count >= FEWEST_ROWS_FOR_COPIES &&
            shape->cells * table_cell_bytes(shape, copied) <= MOST_BYTES_WITH_COPIES)
            return copied;
    return (table_layout){.has_narrow_counts = shape->cells > MOST_CELLS_WITH_WIDE_COUNTS};
}

void table_init(host_table *table, const schema *shape, table_layout layout) {
    *table = (host_table){.copy_bits = layout.copy_bits, .array_count = shape->accumulator_count};
    for (uint32_t a = 0; a < shape->accumulator_count; a++)
        table->arrays[a] =
            (slot_array){form_of(shape, shape->accumulators[a], layout), shape->accumulators[a]};
}

static clhist_status allocate_slots(uint64_t slots, uint64_t bytes, void **data) {
    TRY(check_cells_fit(slots, bytes, bytes > sizeof(double)));
    *data = calloc(slots, bytes);
    prefer_large_pages(*data, slots * bytes);
    return *data ? CLHIST_OK : OUT_OF_MEMORY("the cells");
}

clhist_status table_grow(host_table *table, uint64_t cells) {
    uint64_t slots = cells << table->copy_bits;
    for (slot_array *array = table->arrays; array < table->arrays + table->array_count; array++) {
        uint64_t bytes = slot_bytes(array->form, array->span.limbs);
        void *data;
        TRY(allocate_slots(slots, bytes, &data));
        if (table->slots)
            memcpy(data, array->data, table->slots * bytes);
        free(array->data);
        array->data = data;
    }
    table->slots = slots;
    return CLHIST_OK;
}

clhist_status table_widen(slot_array *digits, uint64_t slots, window span) {
    window old = digits->span;
    span = window_union(old, span);
    void *data;
    TRY(allocate_slots(slots, slot_bytes(DIGITS, span.limbs), &data));
    const int64_t *from = digits->data;
    for (int64_t *to = data; slots-- > 0; to += 1 + span.limbs, from += 1 + old.limbs)
        for (int word = 0; word <= old.limbs; word++)
            if (from[word]) /* so that the pages of empty cells stay untouched */
                to[word ? word + old.first - span.first : 0] = from[word];
    free(digits->data);
    digits->data = data;
    digits->span = span;
    return CLHIST_OK;
}

void table_clear(host_table *table) {
    for (slot_array *array = table->arrays; array < table->arrays + table->array_count; array++)
        memset(array->data, 0, table->slots * slot_bytes(array->form, array->span.limbs));
}

void table_free(host_table *table) {
    for (uint32_t a = 0; a < table->array_count; a++)
        free(table->arrays[a].data);
    *table = (host_table){0};
}

clhist_status table_make_room(const host_table *table, store *into) {
    for (uint32_t a = 0; a < table->array_count; a++)
        TRY(accumulator_cover(&into->accumulators[a], into->capacity,
                              window_with_headroom(table->arrays[a].span)));
    return CLHIST_OK;
}

#define FOLD_AS(from_type, to_type)                                                                \
    do {                                                                                           \
        const from_type *restrict slots = (const from_type *)array->data + first;                  \
        typedef to_type cell;                                                                      \
        cell *restrict cells = (cell *)into->data + to;                                            \
        if (copy_bits == 0)                                                                        \
            for (uint64_t i = 0; i < count; i++)                                                   \
                cells[i] += slots[i];                                                              \
        else                                                                                       \
            for (uint64_t i = 0; i < count; i++)                                                   \
                cells[i >> copy_bits] += slots[i];                                                 \
    } while (0)

/* `first` and `count` are of slots. */
static void fold_array(const slot_array *array, uint32_t copy_bits, uint64_t first, uint64_t count,
                       accumulator *into, uint64_t to) {
    switch (array->form) {
    case COUNTS_8:
        FOLD_AS(uint8_t, uint64_t);
        break;
    case COUNTS_32:
        FOLD_AS(uint32_t, uint64_t);
        break;
    case SUMS:
        FOLD_AS(double, double);
        break;
    case DIGITS:
        for (uint64_t i = 0; i < count; i++)
            exact_add_digits(accumulator_words(into, to + (i >> copy_bits)), into->span,
                             (const int64_t *)array->data +
                                 (first + i) * (uint64_t)(1 + array->span.limbs),
                             array->span);
        break;
    case EXTREMES:
        for (uint64_t i = 0; i < count; i++) {
            uint64_t key = ((const uint64_t *)array->data)[first + i];
            double value = scalar_of_key(key, CLHIST_F64).f64;
            if (key)
                accumulator_add_extreme(into, to + (i >> copy_bits),
                                        array->kind == ACCUMULATOR_MIN ? -value : value);
        }
        break;
    }
}

void table_fold(const host_table *table, uint64_t first, uint64_t count, store *into, uint64_t to) {
    uint32_t bits = table->copy_bits;
    for (uint32_t a = 0; a < table->array_count; a++)
        fold_array(&table->arrays[a], bits, first << bits, count << bits, &into->accumulators[a],
                   to);
}
