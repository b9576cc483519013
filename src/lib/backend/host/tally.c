/* A pass of a search for quantiles, on the host's cores. */
#include <stdatomic.h>
#include <stdlib.h>

#include "backend/host/host.h"
#include "backend/host/vector/code.h"
#include "core/error.h"
#include "core/util.h"
#include "system/threads.h"

enum {
    PIECE_ROWS = 1 << 16,
    PREFETCH_BYTES = 4096,
    /* The threads' own counters may take this part of the bytes that they read, or LEAST_ROOM. */
    INPUT_PER_OWN_BYTE = 16,
    LEAST_ROOM = 1 << 21
};

static const double SECONDS_PER_ROW = 0.6e-9;

/* What one thread adds to. The first has the tally's own; all share the kept offsets. */
typedef struct own_tally {
    window_finds *finds;
    uint64_t *counters;
} own_tally;

typedef struct tally_job {
    const key_code *code;
    const rows *batch;
    key_tally *pass;
    uint64_t *others; /* the other threads' finds and counters */
    uint64_t own_words;
    _Atomic uint64_t next_row;
} tally_job;

typedef struct key_block {
    _Alignas(64) uint64_t keys[BLOCK_ROWS];
    uint32_t groups[BLOCK_ROWS];
    size_t count;
} key_block;

static void drop_flagged_rows(const rows *batch, uint64_t first, key_block *block) {
    static const char yes = 1, no = 0;
    const column *mask = &batch->columns[COLUMN_MASK], *absent = &batch->columns[COLUMN_ABSENT];
    const char *is_kept = mask->type ? column_address(mask, first) : &yes;
    const char *is_absent = absent->type ? column_address(absent, first) : &no;
    size_t count = 0;
    for (int64_t r = 0; r < (int64_t)block->count; r++) {
        block->keys[count] = block->keys[r];
        block->groups[count] = block->groups[r];
        count += (is_kept[r * mask->stride] != 0) & (is_absent[r * absent->stride] == 0);
    }
    block->count = count;
}

static void load_block(const tally_job *job, uint64_t first, size_t count, key_block *block) {
    const column *columns = job->batch->columns, *samples = &columns[COLUMN_SAMPLE];
    /* The arithmetic between blocks would leave the memory idle. */
    if (samples->stride > 0 && samples->stride <= 8)
        for (uint64_t byte = 0; byte < count * (uint64_t)samples->stride; byte += 64)
            __builtin_prefetch(column_address(samples, first) + PREFETCH_BYTES + byte, 0, 2);
    block->count = count;
    job->code->load_keys(samples, first, count, block->keys);
    if (columns[COLUMN_GROUP].type)
        job->code->load_groups(&columns[COLUMN_GROUP], first, count, block->groups);
    if (columns[COLUMN_MASK].type || columns[COLUMN_ABSENT].type)
        drop_flagged_rows(job->batch, first, block);
}

static void keep_offsets(key_tally *pass, uint32_t index, const uint64_t *offsets, uint64_t count) {
    const key_window *wanted = &pass->windows[index];
    uint64_t used = __atomic_fetch_add(&pass->finds[index].count, count, __ATOMIC_RELAXED);
    for (uint64_t i = 0; i < count && used + i < wanted->room; i++)
        pass->kept[wanted->first + used + i] = offsets[i];
}

static void add_to_window(const tally_job *job, own_tally own, uint32_t index,
                          const key_block *block) {
    const key_window *wanted = &job->pass->windows[index];
    _Alignas(64) uint64_t offsets[BLOCK_ROWS];
    window_finds found = job->code->find_offsets(wanted, block->keys, block->count, offsets);
    if (found.count == 0)
        return;
    if (wanted->keeps) {
        keep_offsets(job->pass, index, offsets, found.count);
        return;
    }
    finds_merge(&own.finds[index], found);
    uint64_t *counters = own.counters + wanted->first;
    unsigned shift = wanted->shift;
    /* Ties and sorted rows would otherwise queue for one counter. */
    if (found.least >> shift == found.greatest >> shift) {
        counters[found.least >> shift] += found.count;
        return;
    }
    /* In runs, as list_offsets() loads its keys. */
    uint64_t i = 0;
    for (; i + 8 <= found.count; i += 8) {
        uint64_t run[8];
#pragma GCC unroll 8
        for (size_t k = 0; k < 8; k++)
            run[k] = offsets[i + k] >> shift;
#pragma GCC unroll 8
        for (size_t k = 0; k < 8; k++)
            counters[run[k]]++;
    }
    for (; i < found.count; i++)
        counters[offsets[i] >> shift]++;
}

/* The window that holds a key, if there is one, is the last that starts at or below it. */
static void add_row(key_tally *pass, own_tally own, uint32_t group, uint64_t key) {
    uint64_t entry = pass->groups > 1 ? group : tally_guide(pass, key);
    if (entry >= pass->start_count)
        return;
    uint32_t index = pass->starts[entry];
    uint32_t end = MIN(pass->starts[entry + 1] + (pass->groups == 1), pass->window_count);
    if (index == end)
        return;
    for (uint32_t count = end - index; count > 1; count -= count / 2)
        index += pass->windows[index + count / 2].lo <= key ? count / 2 : 0;
    const key_window *wanted = &pass->windows[index];
    uint64_t offset = key - wanted->lo;
    if (offset > wanted->span || wanted->group != group)
        return;
    if (wanted->keeps) {
        keep_offsets(pass, index, &offset, 1);
        return;
    }
    finds_merge(&own.finds[index], (window_finds){1, offset, offset});
    own.counters[wanted->first + (offset >> wanted->shift)]++;
}

static void add_block(const tally_job *job, own_tally own, const key_block *block) {
    key_tally *pass = job->pass;
    uint32_t group = block->groups[0], differences = 0;
    if (job->batch->columns[COLUMN_GROUP].type)
        for (size_t r = 0; r < block->count; r++)
            differences |= block->groups[r] ^ group;
    if (!differences && group < pass->groups) {
        uint32_t first = pass->groups > 1 ? pass->starts[group] : 0;
        uint32_t end = pass->groups > 1 ? pass->starts[group + 1] : pass->window_count;
        if (end - first <= FEW_WINDOWS) {
            for (uint32_t w = first; w < end; w++)
                add_to_window(job, own, w, block);
            return;
        }
    }
    for (size_t r = 0; r < block->count; r++)
        add_row(pass, own, block->groups[r], block->keys[r]);
}

static own_tally tally_of_thread(const tally_job *job, uint64_t thread) {
    if (thread == 0)
        return (own_tally){job->pass->finds, job->pass->counters};
    uint64_t *words = job->others + (thread - 1) * job->own_words;
    return (own_tally){(window_finds *)(words + job->pass->counter_count), words};
}

static void run_thread(void *state, uint64_t thread) {
    tally_job *job = state;
    own_tally own = tally_of_thread(job, thread);
    for (uint32_t w = 0; thread > 0 && w < job->pass->window_count; w++)
        own.finds[w] = NO_FINDS;
    key_block block = {0};
    uint64_t total = job->batch->count;
    for (uint64_t row; (row = atomic_fetch_add(&job->next_row, PIECE_ROWS)) < total;)
        for (uint64_t end = MIN(row + PIECE_ROWS, total); row < end; row += BLOCK_ROWS) {
            load_block(job, row, MIN(end - row, BLOCK_ROWS), &block);
            add_block(job, own, &block);
        }
}

clhist_status host_tally(void *settings, const rows *batch, key_tally *pass) {
    const host_settings *host = settings;
    tally_job job = {host->code->keys, batch, pass};
    /* Whole cache lines keep the threads apart. */
    job.own_words = round_up(
        pass->counter_count + pass->window_count * sizeof(window_finds) / sizeof(uint64_t) + 8, 8);
    uint64_t room = MAX(batch->count * rows_width(batch) / INPUT_PER_OWN_BYTE, LEAST_ROOM);
    uint64_t threads = MIN(host_threads_for(host, SECONDS_PER_ROW * (double)batch->count),
                           1 + MIN(room / sizeof(uint64_t), batch->count) / job.own_words);
    if (threads > 1 && !(job.others = calloc((threads - 1) * job.own_words, sizeof *job.others)))
        return OUT_OF_MEMORY("the quantiles' counters");
    run_in_parallel((uint32_t)threads, run_thread, &job, threads);
    for (uint64_t thread = 1; thread < threads; thread++) {
        own_tally own = tally_of_thread(&job, thread);
        for (uint32_t w = 0; w < pass->window_count; w++)
            if (!pass->windows[w].keeps)
                tally_add_window(pass, w, own.finds[w], own.counters + pass->windows[w].first);
    }
    free(job.others);
    return CLHIST_OK;
}
