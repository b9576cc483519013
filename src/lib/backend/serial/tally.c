/* The reference for quantiles: it sorts the rows, and walks along them and the windows together. */
#include <math.h>
#include <stdlib.h>

#include "backend/serial/serial.h"
#include "core/error.h"

typedef struct grouped_key {
    uint64_t group, key;
} grouped_key;

static int compare_rows(const void *a, const void *b) {
    const grouped_key *first = a, *second = b;
    if (first->group != second->group)
        return first->group < second->group ? -1 : 1;
    return (first->key > second->key) - (first->key < second->key);
}

static scalar value_in(const rows *batch, int index, uint64_t row, uint64_t if_unused) {
    scalar value = {.u64 = if_unused};
    if (batch->columns[index].type)
        column_load(&batch->columns[index], row, 1, &value);
    return value;
}

static uint64_t key_of_sample(scalar value, clhist_type type) {
    if (type_is_wide(type))
        return key_of_scalar(value, type);
    if (type_is_float(type))
        return key_of_float((float)value.f64);
    return value.u64 + (type_is_signed_integer(type) ? SIGN_BIT_32 : 0);
}

static uint64_t list_rows(const rows *batch, grouped_key *listed) {
    clhist_type type = batch->columns[COLUMN_SAMPLE].type;
    uint64_t count = 0;
    for (uint64_t row = 0; row < batch->count; row++) {
        scalar value = value_in(batch, COLUMN_SAMPLE, row, 0);
        if (value_in(batch, COLUMN_MASK, row, 1).u64 &&
            !value_in(batch, COLUMN_ABSENT, row, 0).u64 &&
            !(type_is_float(type) && isnan(value.f64)))
            listed[count++] = (grouped_key){value_in(batch, COLUMN_GROUP, row, 0).u64,
                                            key_of_sample(value, type)};
    }
    return count;
}

clhist_status serial_tally(void *place, const rows *batch, key_tally *pass) {
    (void)place;
    grouped_key *sorted = calloc(batch->count, sizeof *sorted);
    if (!sorted)
        return OUT_OF_MEMORY("the sorted rows");
    const grouped_key *row = sorted, *end = sorted + list_rows(batch, sorted);
    qsort(sorted, (size_t)(end - sorted), sizeof *sorted, compare_rows);
    for (uint32_t w = 0; w < pass->window_count; w++) {
        const key_window *wanted = &pass->windows[w];
        window_finds *found = &pass->finds[w];
        grouped_key last = {wanted->group, wanted->lo + wanted->span};
        for (; row < end && compare_rows(row, &last) <= 0; row++) {
            if (row->group != wanted->group || row->key < wanted->lo)
                continue;
            uint64_t offset = row->key - wanted->lo;
            if (!wanted->keeps)
                pass->counters[wanted->first + (offset >> wanted->shift)]++;
            else if (found->count < wanted->room)
                pass->kept[wanted->first + found->count] = offset;
            finds_merge(found, (window_finds){1, offset, offset});
        }
    }
    free(sorted);
    return CLHIST_OK;
}
