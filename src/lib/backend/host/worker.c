#include "backend/host/worker.h"

#include "backend/host/accumulate.h"
#include "backend/host/across.h"
#include "core/error.h"
#include "core/util.h"
#include "system/resources.h"

enum {
    /* Between these sizes, a sparse table grows only while that pays. */
    KEYS_IN_ANY_CASE = 1 << 20,
    MOST_KEYS = 1 << 24,
    BLOCKS_AHEAD = 2,
    FEWEST_ROWS_TO_READ_AHEAD = 1 << 18,
    WIDEST_STREAM = 32 /* bytes a row */
};

clhist_status worker_open(host_worker *worker, const schema *shape, table_layout layout) {
    table_init(&worker->table, shape, layout);
    store_init(&worker->spilled, shape);
    clhist_status status =
        table_grow(&worker->table, (shape->sparse ? 0 : shape->cells) + SPARE_CELLS);
    if (status != CLHIST_OK)
        worker_close(worker);
    return status;
}

void worker_close(host_worker *worker) {
    table_free(&worker->table);
    key_index_free(&worker->index);
    store_free(&worker->spilled);
    worker->rows = 0;
}

clhist_status worker_spill(host_worker *worker) {
    store *into = &worker->spilled;
    uint32_t count = worker->index.count;
    if (count == 0)
        return CLHIST_OK;
    TRY(store_reserve(into, count));
    TRY(table_make_room(&worker->table, into));
    key_index_take_keys(&worker->index, into->keys + into->count);
    table_fold(&worker->table, SPARE_CELLS, count, into, into->count);
    into->count += count;
    table_clear(&worker->table);
    return CLHIST_OK;
}

/* Where keys seldom repeat, a larger table would only put off sorting them. */
static bool may_grow(const host_worker *worker) {
    uint64_t capacity = worker->index.capacity;
    uint64_t cells = worker->index.count + worker->spilled.count;
    /* Many threads may each ask for some hundred bytes a key. */
    return capacity < KEYS_IN_ANY_CASE ||
           (capacity < MOST_KEYS && worker->rows > cells + cells / 8 &&
            memory_free_bytes() > KIB(2) * capacity);
}

static clhist_status find_sparse_cells(host_worker *worker, const schema *shape, row_block *block) {
    key_index *index = &worker->index;
    worker->rows += block->count;
    if (index->count + block->count > index->capacity && !may_grow(worker))
        TRY(worker_spill(worker));
    uint32_t needed = index->count + block->count;
    if (needed > index->capacity) {
        uint32_t capacity = UINT32_C(1) << bit_length(needed - 1);
        TRY(table_grow(&worker->table, SPARE_CELLS + capacity));
        TRY(key_index_grow(index, capacity));
    }
    key_index_find(index, shape->flow ? ROW_OUTSIDE : ROW_IN_RANGE, block);
    return CLHIST_OK;
}

/* Columns that are interleaved make one stream. A small batch is likely to be in the cache. */
static read_ahead streams_of(const rows *batch, uint64_t row) {
    read_ahead ahead = {0};
    if (batch->count < FEWEST_ROWS_TO_READ_AHEAD)
        return ahead;
    for (int c = 0; c < COLUMN_MASK && ahead.count < MOST_STREAMS; c++) {
        const column *source = &batch->columns[c];
        if (!column_has_memory(source) || source->stride < 4 || source->stride > WIDEST_STREAM)
            continue;
        uintptr_t address =
            (uintptr_t)source->base + (uintptr_t)source->offset + row * (uintptr_t)source->stride;
        if (ahead.count && address - ahead.streams[ahead.count - 1].address < WIDEST_STREAM)
            continue;
        ahead.streams[ahead.count].address = address;
        ahead.streams[ahead.count++].row_bytes = (uint64_t)source->stride;
    }
    return ahead;
}

static void advance(read_ahead *ahead, uint64_t row_count) {
    for (uint32_t s = 0; s < ahead->count; s++)
        ahead->streams[s].address += row_count * ahead->streams[s].row_bytes;
}

static clhist_status add_block(worker_job *job, row_block *block, const read_ahead *ahead) {
    const schema *shape = job->finder.shape;
    if (shape->sparse)
        TRY(find_sparse_cells(job->worker, shape, block));
    return accumulate_block(&job->worker->table, shape, job->batch, block, ahead, job->home);
}

static clhist_status add_block_across(worker_job *job, row_block *block) {
    if (add_rows_across(job, block))
        return CLHIST_OK;
    for (uint64_t j = 0; j < job->batch->across.count; j++) {
        turn_to_weight(job, j, block);
        TRY(add_block(job, block, &(read_ahead){0}));
    }
    return CLHIST_OK;
}

clhist_status worker_fill(worker_job *job, uint64_t first, uint64_t count) {
    if (count_bytes(job, first, count))
        return CLHIST_OK;
    const schema *shape = job->finder.shape;
    host_worker *worker = job->worker;
    if (schema_is_distinct(shape))
        worker->spilled.key_type = type_widened(job->batch->columns[0].type);
    read_ahead ahead = streams_of(job->batch, first + BLOCKS_AHEAD * BLOCK_ROWS);
    bool are_whole = has_whole_numbers(job);
    row_block block;
    block.weights = block.values = NULL;
    for (uint64_t row = first, end = first + count; row < end; row += block.count) {
        block.first = row + (are_whole ? add_whole_numbers(job, row, end - row) : 0);
        if (block.first == end)
            break;
        advance(&ahead, block.first - row);
        row = block.first;
        block.count = (uint32_t)MIN(end - row, BLOCK_ROWS);
        job->code->find_cells(&job->finder, job->batch, &block);
        TRY(job->batch->across.count ? add_block_across(job, &block)
                                     : add_block(job, &block, &ahead));
        advance(&ahead, block.count);
    }
    return CLHIST_OK;
}
