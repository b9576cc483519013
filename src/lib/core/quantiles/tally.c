#include "core/quantiles/tally.h"

#include <stdlib.h>

#include "core/error.h"
#include "core/util.h"

enum {
    GUIDE_BITS = 14
};

void tally_add_window(key_tally *pass, uint32_t index, window_finds found, const void *slots) {
    const key_window *window = &pass->windows[index];
    uint64_t used = MIN(pass->finds[index].count, window->room);
    if (found.count == 0)
        return;
    finds_merge(&pass->finds[index], found);
    if (window->keeps) {
        memcpy(pass->kept + window->first + used, slots,
               MIN(found.count, window->room - used) * sizeof *pass->kept);
        return;
    }
    for (uint64_t i = found.least >> window->shift; i <= found.greatest >> window->shift; i++) {
        uint64_t count;
        memcpy(&count, (const char *)slots + i * sizeof count, sizeof count);
        pass->counters[window->first + i] += count;
    }
}

static void write_starts(key_tally *pass) {
    uint32_t next = 0;
    for (uint32_t w = 0; w < pass->window_count; w++) {
        const key_window *window = &pass->windows[w];
        uint64_t last =
            pass->groups > 1 ? window->group : tally_guide(pass, window->lo + window->span);
        for (; next <= last; next++)
            pass->starts[next] = w;
    }
    for (; next <= pass->start_count; next++)
        pass->starts[next] = pass->window_count;
}

clhist_status tally_open(key_tally *pass, key_window *windows, uint32_t count) {
    *pass = (key_tally){pass->type, pass->groups, count, windows, .start_count = pass->groups};
    for (key_window *window = windows; window < windows + count; window++) {
        uint64_t *total = window->keeps ? &pass->kept_count : &pass->counter_count;
        window->first = *total;
        *total += window->room;
    }
    if (pass->groups == 1 && count > 0) {
        uint64_t last = windows[count - 1].lo + windows[count - 1].span;
        int bits = count > FEW_WINDOWS ? GUIDE_BITS : 1;
        pass->guide_shift = (uint32_t)MAX(bit_length(last - windows[0].lo) - bits, 0);
        pass->start_count = (uint32_t)tally_guide(pass, last) + 1;
    }
    pass->starts = calloc(pass->start_count + 1, sizeof *pass->starts);
    pass->finds = calloc(count + 1, sizeof *pass->finds);
    pass->counters = calloc(pass->counter_count + 1, sizeof *pass->counters);
    pass->kept = calloc(pass->kept_count + 1, sizeof *pass->kept);
    if (!pass->starts || !pass->finds || !pass->counters || !pass->kept)
        return OUT_OF_MEMORY("the quantiles' counters");
    write_starts(pass);
    for (uint32_t w = 0; w < count; w++)
        pass->finds[w] = NO_FINDS;
    return CLHIST_OK;
}

void tally_clear(key_tally *pass) {
    memset(pass->counters, 0, pass->counter_count * sizeof *pass->counters);
    for (uint32_t w = 0; w < pass->window_count; w++)
        pass->finds[w] = NO_FINDS;
}

void tally_close(key_tally *pass) {
    free(pass->windows);
    free(pass->starts);
    free(pass->finds);
    free(pass->counters);
    free(pass->kept);
    *pass = (key_tally){pass->type, pass->groups};
}
