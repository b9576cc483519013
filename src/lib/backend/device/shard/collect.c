/* Reading a shard's cells back, and checking that they account for every row. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "backend/device/shard/state.h"
#include "core/error.h"
#include "core/util.h"
#include "system/clock.h"

static const uint64_t BYTES_PER_READ = MIB(4);

static clhist_status report_lost_rows(shard *self, const char *what, uint64_t found,
                                      uint64_t expected) {
    /* The launch that went wrong was also to clear the spare state, which others would inherit. */
    self->spare_bytes_cleared = 0;
    return FAIL(CLHIST_ERROR_DEVICE,
                "the kernels on %s %s %" PRIu64 " rows in place of %" PRIu64
                ", so its driver or hardware is faulty; use another device",
                self->task.traits->info.name, what, found, expected);
}

static clhist_status read_totals(shard *self, clhist_totals *totals) {
    state_header header;
    TRY(buffer_read(self->queue, &self->state, 0, sizeof header, &header));
    uint64_t seen = header.totals[ROWS_SEEN];
    uint64_t dropped = header.totals[ROWS_DROPPED];
    uint64_t missing = header.totals[ROWS_MISSING];
    uint64_t rejected = header.totals[ROWS_REJECTED];
    if (seen != self->state_rows)
        return report_lost_rows(self, "saw", seen, self->state_rows);
    if (dropped > seen || missing > dropped || rejected > dropped - missing)
        return report_lost_rows(self, "left out", dropped, seen);
    *totals = (clhist_totals){seen - dropped, dropped - missing - rejected, missing, rejected};
    return CLHIST_OK;
}

static clhist_status check_counted(shard *self, uint64_t counted, const clhist_totals *totals) {
    uint64_t expected = totals->in_range + (self->task.shape->flow ? totals->outside : 0);
    return counted == expected ? CLHIST_OK : report_lost_rows(self, "counted", counted, expected);
}

static uint64_t sum_counts(const uint64_t *counts, uint64_t cells) {
    uint64_t sum = 0;
    for (uint64_t i = 0; i < cells; i++)
        sum += counts[i];
    return sum;
}

static uint64_t word_pair(const uint32_t *words) {
    uint64_t pair;
    memcpy(&pair, words, sizeof pair);
    return pair;
}

static void unpack_accumulator(const shard *self, uint32_t p, const uint32_t *words,
                               accumulator *into, uint64_t cell) {
    scalar value = {.u64 = word_pair(words)};
    if (into->exact) {
        memcpy(accumulator_words(into, cell), words, accumulator_cell_bytes(into));
        return;
    }
    if (into->kind >= ACCUMULATOR_MIN)
        value =
            value.u64 == 0
                ? (scalar){.f64 = NAN}
                : scalar_of_key(into->kind == ACCUMULATOR_MIN ? ~value.u64 : value.u64, CLHIST_F64);
    else if (self->plan.exact_sums && accumulator_is_sum(into->kind))
        value.f64 = exact_round((exact_sum){(const int32_t *)words, self->windows[p]});
    memcpy((scalar *)into->data + cell, &value, sizeof value);
}

/* `index` is the cell's place in the state. False if a sparse state has no cell there. */
static bool read_key(const shard *self, const uint32_t *words, uint64_t index, uint64_t *key) {
    /* In a hash table 0 marks a free slot, and key 0 has the last cell. */
    *key = !self->is_list && index + 1 == self->state_cells ? 0 : word_pair(words);
    return self->is_list || word_pair(words) != 0;
}

static void unpack_cell(const shard *self, const uint32_t *words, uint64_t index, store *into) {
    if (into->sparse) {
        uint64_t key;
        if (!read_key(self, words, index, &key))
            return;
        if (into->key_type)
            key = key_of_scalar(scalar_of_key(key, shard_key_type(self)), into->key_type);
        index = into->count++;
        into->keys[index] = key;
    }
    for (uint32_t p = 0; p < into->accumulator_count; p++)
        unpack_accumulator(self, p, words + self->layout.offsets[p], &into->accumulators[p], index);
}

static clhist_status unpack_state(shard *self, uint32_t *words, uint64_t per_read, store *into) {
    uint64_t cell_words = self->layout.words;
    for (uint64_t first = 0; first < self->state_cells; first += per_read) {
        uint64_t count = MIN(per_read, self->state_cells - first);
        TRY(buffer_read(self->queue, &self->state, state_bytes(self, first),
                        count * cell_words * sizeof *words, words));
        uint64_t filled = 0;
        for (uint64_t i = 0, key; into->sparse && i < count; i++)
            filled += read_key(self, words + i * cell_words, first + i, &key);
        TRY(store_make_space(into, filled));
        for (uint64_t i = 0; i < count; i++)
            unpack_cell(self, words + i * cell_words, first + i, into);
    }
    return CLHIST_OK;
}

static bool state_is_plain(const shard *self) {
    const schema *shape = self->task.shape;
    return !shape->sparse && shape->accumulator_count == 1 && !self->plan.exact_sums &&
           shape->accumulators[0] < ACCUMULATOR_MIN;
}

static clhist_status read_state(shard *self, store *into) {
    const schema *shape = self->task.shape;
    TRY(read_totals(self, &into->totals));
    if (schema_is_distinct(shape))
        into->key_type = type_widened(self->task.form.types[0]);
    for (uint32_t p = 0; p < into->accumulator_count; p++)
        if (into->accumulators[p].exact)
            into->accumulators[p].span = self->windows[p];
    TRY(store_allocate(into, shape));
    TRY(store_make_space(into, self->filled_cells));
    prefer_large_pages(into->keys, into->capacity * sizeof *into->keys);
    for (uint32_t p = 0; p < into->accumulator_count; p++)
        prefer_large_pages(into->accumulators[p].data,
                           into->capacity * accumulator_cell_bytes(&into->accumulators[p]));
    if (state_is_plain(self))
        return buffer_read(self->queue, &self->state, sizeof(state_header),
                           shape->cells * sizeof(uint64_t), into->accumulators[0].data);
    uint64_t per_read = CLAMP(self->state_cells, 1, BYTES_PER_READ / (4 * self->layout.words));
    uint32_t *words = calloc(per_read, self->layout.words * sizeof *words);
    if (!words)
        return OUT_OF_MEMORY("reading the cells");
    clhist_status status = unpack_state(self, words, per_read, into);
    free(words);
    TRY(status);
    return store_settle(into);
}

clhist_status shard_collect(shard *self) {
    if (!self->is_cleared)
        return CLHIST_OK;
    TRY(shard_settle(self));
    TRY(shard_list_cells(self));
    store cells;
    store_init(&cells, self->task.shape);
    clhist_status status = read_state(self, &cells);
    if (status == CLHIST_OK)
        status = store_absorb(&self->held, self->task.shape, &cells);
    store_free(&cells);
    self->is_cleared = status != CLHIST_OK;
    return status;
}

clhist_status shard_drain(shard *self, store *into) {
    store *held = &self->held;
    double start = seconds_now();
    TRY(shard_collect(self));
    if (self->plan.runner && self->plan.runner->launcher->drained)
        self->plan.runner->launcher->drained(self);
    if (totals_rows(&held->totals) != self->rows_pending)
        return report_lost_rows(self, "saw", totals_rows(&held->totals), self->rows_pending);
    if (held->accumulators[0].kind == ACCUMULATOR_COUNT)
        TRY(check_counted(self, sum_counts(held->accumulators[0].data, held->count),
                          &held->totals));
    TRY(store_absorb(into, self->task.shape, held));
    self->rows_pending = 0;
    self->times.download_seconds += seconds_now() - start;
    return CLHIST_OK;
}

/* ---- Reading without leaving the device ---- */

bool shard_holds_cells_in_order(const shard *self, uint64_t *cells) {
    *cells = self->state_cells;
    return self->is_cleared && self->state_rows == self->rows_pending &&
           (!self->task.shape->sparse || self->is_list);
}

clhist_status shard_verify(shard *self) {
    clhist_totals totals;
    TRY(shard_settle(self));
    return read_totals(self, &totals);
}
