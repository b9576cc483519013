/* Which of a context's devices take part in a shared fill.
 *
 * A device that works in host memory competes, for cores and for bandwidth, with the threads that
 * upload to the others, so both kinds together can be slower than one. Where a context has both,
 * the first pieces of work time each line-up, and the fastest takes the rest. */
#ifndef CLHIST_SCHEDULE_LINEUP_H
#define CLHIST_SCHEDULE_LINEUP_H

#include <stdbool.h>
#include <stdint.h>

typedef enum lineup {
    LINEUP_ALL,
    LINEUP_IN_PLACE,
    LINEUP_UPLOADING,
    LINEUP_COUNT
} lineup;

/* All zeros is a fresh start. */
typedef struct lineup_trials {
    uint64_t piece_rows;
    uint32_t done;
    double rates[LINEUP_COUNT]; /* the best seen, in rows a second */
} lineup_trials;

typedef struct lineup_turn {
    lineup takers;
    uint64_t rows;
    bool is_trial;
} lineup_turn;

/* Who takes how many of the rows that are left. A trial's rows, unless they are the last, are a
 * multiple of 1,024. */
lineup_turn lineup_next(lineup_trials *trials, uint64_t rows_left, uint64_t row_bytes);

/* Records the trial that lineup_next() last gave. One that could not run took INFINITY. */
void lineup_record(lineup_trials *trials, lineup_turn turn, double seconds);

#endif
