#include "backend/host/accumulate.h"

#include "core/error.h"
#include "core/util.h"

enum {
    STEP = 16, /* rows between two requests for memory */
    CACHE_LINE = 64,
    TO_SECOND_CACHE = 2 /* which takes more requests at once, and leaves the first to the table */
};

SPECIALISED void ask_ahead(const read_ahead *ahead, size_t row) {
    for (uint32_t s = 0; s < ahead->count; s++) {
        uintptr_t address = ahead->streams[s].address + row * ahead->streams[s].row_bytes;
        uintptr_t end = address + STEP * ahead->streams[s].row_bytes;
        for (; address < end; address += CACHE_LINE)
            /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            __builtin_prefetch((const void *)address, 0, TO_SECOND_CACHE);
    }
}

/* Runs `statement` for each row `r` of the block. */
#define ADD_ROWS(statement)                                                                        \
    do {                                                                                           \
        size_t row = 0;                                                                            \
        for (; row + STEP <= count; row += STEP) {                                                 \
            ask_ahead(&ahead, row);                                                                \
            _Pragma("GCC unroll 16") for (size_t i = 0; i < STEP; i++) {                           \
                size_t r = row + i;                                                                \
                statement;                                                                         \
            }                                                                                      \
        }                                                                                          \
        for (size_t r = row; r < count; r++) {                                                     \
            statement;                                                                             \
        }                                                                                          \
    } while (0)

/* Rows that all have one slot would each wait for the one before. */
static bool has_one_slot(const row_block *block) {
    if (block->cells[0] != block->cells[block->count - 1])
        return false;
    uint32_t differences = 0;
    for (size_t r = 0; r < block->count; r++)
        differences |= block->cells[r] ^ block->cells[0];
    return differences == 0;
}

static void pay_store(store *home, uint32_t cell, uint64_t amount) {
    if (cell < home->count)
        __atomic_fetch_add((uint64_t *)home->accumulators[0].data + cell, amount, __ATOMIC_RELAXED);
}

static void add_narrow_counts(uint8_t *restrict counts, const row_block *block, read_ahead ahead,
                              store *home) {
    const uint32_t *restrict cells = block->cells;
    size_t count = block->count;
    if (has_one_slot(block))
        pay_store(home, cells[0], count);
    else
        ADD_ROWS(if (__builtin_expect(++counts[cells[r]] == 0, 0))
                     pay_store(home, cells[r], UINT8_MAX + 1));
}

static void add_counts(uint32_t *restrict counts, const row_block *block, read_ahead ahead) {
    const uint32_t *restrict cells = block->cells;
    size_t count = block->count;
    if (has_one_slot(block))
        counts[cells[0]] += block->count;
    else
        ADD_ROWS(counts[cells[r]]++);
}

static void add_sums(double *restrict sums, accumulator_kind kind, bool is_weighted,
                     const row_block *block, read_ahead ahead) {
    const uint32_t *restrict cells = block->cells;
    size_t count = block->count;
    const loose_double *restrict terms = is_weighted ? block->weights : block->values;
    const loose_double *factors = kind == ACCUMULATOR_WW ? block->weights : block->values;
    if (kind == ACCUMULATOR_W || !is_weighted)
        ADD_ROWS(sums[cells[r]] += terms[r]);
    else
        ADD_ROWS(sums[cells[r]] += terms[r] * factors[r]);
}

static void add_extremes(uint64_t *restrict keys, accumulator_kind kind, const row_block *block,
                         read_ahead ahead) {
    const uint32_t *restrict cells = block->cells;
    const loose_double *restrict values = block->values;
    size_t count = block->count;
    uint64_t sign = kind == ACCUMULATOR_MIN ? SIGN_BIT_64 : 0;
    ADD_ROWS({
        uint64_t key =
            key_of_scalar((scalar){.u64 = (scalar){.f64 = values[r]}.u64 ^ sign}, CLHIST_F64);
        if (key > keys[cells[r]])
            keys[cells[r]] = key;
    });
}

clhist_status accumulate_block(host_table *table, const schema *shape, const rows *batch,
                               const row_block *block, const read_ahead *wanted, store *home) {
    read_ahead ahead = *wanted;
    for (slot_array *array = table->arrays; array < table->arrays + table->array_count; array++) {
        uint32_t first_spare = shape->sparse ? 0 : (uint32_t)shape->cells << table->copy_bits;
        switch (array->form) {
        case COUNTS_8:
            add_narrow_counts(array->data, block, ahead, home);
            break;
        case COUNTS_32:
            add_counts(array->data, block, ahead);
            break;
        case SUMS:
            add_sums(array->data, array->kind, shape->weighted, block, ahead);
            break;
        case DIGITS:
            TRY(accumulate_exactly(array, table->slots, shape, batch, block, first_spare,
                                   first_spare + (SPARE_CELLS << table->copy_bits)));
            break;
        case EXTREMES:
            add_extremes(array->data, array->kind, block, ahead);
            break;
        }
        ahead.count = 0;
    }
    return CLHIST_OK;
}
