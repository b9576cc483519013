/* One pass of a search for quantiles, as a back end sees it: windows on the ordered keys, and what
 * the rows have put in each. */
#ifndef CLHIST_CORE_QUANTILES_TALLY_H
#define CLHIST_CORE_QUANTILES_TALLY_H

#include "core/rows.h"
#include "key_window.h"

/* A batch for a tally has these columns, and those for the mask and for absent rows. */
enum {
    COLUMN_SAMPLE,
    COLUMN_GROUP
};

/* No offset is below `least` or above `greatest`. The closer they are, the fewer the passes. */
typedef struct window_finds {
    uint64_t count, least, greatest;
} window_finds;

#define NO_FINDS ((window_finds){0, UINT64_MAX, 0})

typedef struct key_tally {
    clhist_type type;
    uint32_t groups, window_count;
    key_window *windows; /* by group, then by key; they do not overlap */
    /* Where to look for a window: `starts[i]` is the first that group i could use, or with only one
     * group the first that reaches the keys whose tally_guide() is i. One more entry ends them. */
    uint32_t *starts;
    uint32_t start_count, guide_shift;
    window_finds *finds; /* a count may pass a window's room, though nothing is kept past it */
    uint64_t *counters, *kept;
    uint64_t counter_count, kept_count;
} key_tally;

/* The type whose keys these samples have. */
static inline clhist_type type_of_keys(clhist_type type) {
    return type_is_float(type) && !type_is_wide(type) ? CLHIST_F32 : type;
}

static inline uint64_t tally_guide(const key_tally *pass, uint64_t key) {
    return (key - pass->windows[0].lo) >> pass->guide_shift;
}

static inline void finds_merge(window_finds *into, window_finds from) {
    into->count += from.count;
    into->least = from.least < into->least ? from.least : into->least;
    into->greatest = from.greatest > into->greatest ? from.greatest : into->greatest;
}

/* Adds what was found elsewhere. `slots` has the window's counters, or the offsets that it keeps.
 */
void tally_add_window(key_tally *pass, uint32_t index, window_finds found, const void *slots);

/* Gives its windows their places, and makes the rest. They are the tally's from here on. */
clhist_status tally_open(key_tally *pass, key_window *windows, uint32_t count);
void tally_clear(key_tally *pass);
void tally_close(key_tally *pass);

#endif
