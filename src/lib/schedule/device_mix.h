/* Which of a context's devices take part in a shared fill.
 *
 * A device that works in host memory competes, for cores and for bandwidth, with the threads that
 * upload to the others, so both kinds together can be slower than one. Where a context has both,
 * the first pieces of work time each mix, and the fastest takes the rest. */
#ifndef CLHIST_SCHEDULE_DEVICE_MIX_H
#define CLHIST_SCHEDULE_DEVICE_MIX_H

#include <stdbool.h>
#include <stdint.h>

typedef enum device_mix {
    MIX_ALL,
    MIX_IN_PLACE,
    MIX_UPLOADING,
    MIX_COUNT
} device_mix;

/* All zeros is a fresh start. */
typedef struct mix_trials {
    uint64_t piece_rows;
    uint32_t done;
    double rates[MIX_COUNT]; /* the best seen, in rows a second */
} mix_trials;

typedef struct mix_turn {
    device_mix takers;
    uint64_t rows;
    bool is_trial;
} mix_turn;

/* Who takes how many of the rows that are left. A trial's rows, unless they are the last, are a
 * multiple of 1,024. */
mix_turn mix_next(mix_trials *trials, uint64_t rows_left, uint64_t row_bytes);

/* Records the trial that mix_next() last gave. One that could not run took INFINITY. */
void mix_record(mix_trials *trials, mix_turn turn, double seconds);

#endif
