/* Ranges and reductions on the host's cores. */
#include <stdlib.h>

#include "backend/host/host.h"
#include "backend/host/vector/code.h"
#include "core/error.h"
#include "core/summary.h"
#include "core/util.h"
#include "system/threads.h"

/* Work is cut into parts by its size alone, so the threads cannot show in a result. */
enum {
    MOST_PARTS = 256,
    PART_VALUES = 1 << 16,
    /* Neighbouring outputs often read the same cache lines, so this many advance together. */
    OUTPUTS_TOGETHER = 16,
    FEWEST_VALUES_FOR_VECTORS = 32
};

static const double SECONDS_PER_BYTE = 0.04e-9;
static const double SECONDS_PER_MOMENT = 0.5e-9;

/* ---- Ranges ---- */

typedef struct range_job {
    const vector_code *code;
    const rows *batch;
    uint64_t part_rows;
    clhist_range *parts;
} range_job;

static void find_range_of_part(void *state, uint64_t index) {
    const range_job *job = state;
    uint64_t first = index * job->part_rows;
    job->parts[index] =
        job->code->find_range(job->batch, first, MIN(job->part_rows, job->batch->count - first));
}

clhist_status host_range(void *settings, const rows *batch, clhist_range *range) {
    const host_settings *host = settings;
    clhist_range parts[MOST_PARTS];
    range_job job = {host->code, batch, round_up(batch->count / MOST_PARTS + 1, PART_VALUES),
                     parts};
    uint64_t count = divide_up(batch->count, job.part_rows);
    double seconds = SECONDS_PER_BYTE * (double)batch->count * (double)MAX(rows_width(batch), 4);
    run_in_parallel(host_threads_for(host, seconds), find_range_of_part, &job, count);
    for (uint64_t p = 0; p < count; p++)
        clhist_range_merge(range, &parts[p]);
    return CLHIST_OK;
}

/* ---- Reductions ---- */

/* The values of an output lie on lines, which are cut into pieces of SUMMARY_ROWS. A task takes a
 * part of the pieces, for a group of outputs. */
typedef struct reduce_job {
    const vector_code *code;
    reduction whole;
    uint64_t length, pieces_in_line, pieces, parts;
    uint64_t task_outputs;
    moments *partial; /* each part of each output, if there are several parts */
    clhist_summary *summaries;
} reduce_job;

static moments moments_of_piece(const reduce_job *job, uint64_t output, uint64_t piece) {
    const loop_nest *reduced = &job->whole.reduced;
    column line = job->whole.origin;
    uint64_t first = piece % job->pieces_in_line * SUMMARY_ROWS;
    uint32_t count = (uint32_t)MIN(job->length - first, SUMMARY_ROWS);
    line.stride = reduced->strides[reduced->depth - 1];
    line.offset += loop_nest_offset(&job->whole.kept, output) +
                   loop_nest_offset(reduced, piece / job->pieces_in_line * job->length);
    moments found;
    if (count >= FEWEST_VALUES_FOR_VECTORS && job->code->find_moments(&line, first, count, &found))
        return found;
    scalar values[SUMMARY_ROWS];
    column_load(&line, first, count, values);
    return moments_of_values(values, count, type_widened(line.type));
}

static void reduce_group(const reduce_job *job, uint64_t first, uint64_t count, uint64_t part) {
    clhist_type wide = type_widened(job->whole.origin.type);
    uint64_t part_pieces = divide_up(job->pieces, job->parts);
    moments totals[OUTPUTS_TOGETHER] = {0};
    for (uint64_t piece = part * part_pieces; piece < MIN((part + 1) * part_pieces, job->pieces);
         piece++)
        for (uint64_t i = 0; i < count; i++) {
            moments found = moments_of_piece(job, first + i, piece);
            moments_merge(&totals[i], &found, wide);
        }
    for (uint64_t i = 0; i < count; i++)
        if (job->partial)
            job->partial[(first + i) * job->parts + part] = totals[i];
        else
            job->summaries[first + i] = summary_of_moments(&totals[i], wide);
}

static void run_task(void *state, uint64_t index) {
    const reduce_job *job = state;
    uint64_t first = index / job->parts * job->task_outputs;
    uint64_t end = MIN(first + job->task_outputs, job->whole.kept.count);
    for (; first < end; first += OUTPUTS_TOGETHER)
        reduce_group(job, first, MIN(end - first, OUTPUTS_TOGETHER), index % job->parts);
}

/* Lines too short for vectors run along the longest loop instead. */
static void choose_lines(loop_nest *loops) {
    uint32_t last = loops->depth - 1;
    bool is_short = loops->lengths[last] < FEWEST_VALUES_FOR_VECTORS;
    for (uint32_t d = 0; is_short && d < last; d++)
        if (loops->lengths[d] > loops->lengths[last]) {
            SWAP(loops->lengths[d], loops->lengths[last]);
            SWAP(loops->strides[d], loops->strides[last]);
        }
}

clhist_status host_reduce(void *settings, const reduction *whole, clhist_summary *summaries) {
    const host_settings *host = settings;
    reduce_job job = {.code = host->code, .whole = *whole, .summaries = summaries};
    loop_nest *reduced = &job.whole.reduced;
    uint64_t outputs = whole->kept.count;
    choose_lines(reduced);
    job.length = reduced->lengths[reduced->depth - 1];
    job.pieces_in_line = divide_up(job.length, SUMMARY_ROWS);
    job.pieces = job.pieces_in_line * (reduced->count / job.length);
    job.task_outputs =
        round_up(PART_VALUES / (reduced->count + SUMMARY_ROWS / 8) + 1, OUTPUTS_TOGETHER);
    uint64_t groups = divide_up(outputs, job.task_outputs);
    job.parts = CLAMP(reduced->count * MIN(outputs, OUTPUTS_TOGETHER) / PART_VALUES, 1,
                      divide_up(MOST_PARTS, groups));
    if (job.parts > 1) {
        job.partial = calloc(outputs * job.parts, sizeof *job.partial);
        if (!job.partial)
            return OUT_OF_MEMORY("the summaries");
    }
    double seconds = SECONDS_PER_MOMENT * (double)outputs * ((double)reduced->count + 128);
    run_in_parallel(host_threads_for(host, seconds), run_task, &job, groups * job.parts);

    clhist_type wide = type_widened(whole->origin.type);
    for (uint64_t output = 0; job.partial && output < outputs; output++) {
        moments total = {0};
        for (uint64_t part = 0; part < job.parts; part++)
            moments_merge(&total, &job.partial[output * job.parts + part], wide);
        summaries[output] = summary_of_moments(&total, wide);
    }
    free(job.partial);
    return CLHIST_OK;
}
