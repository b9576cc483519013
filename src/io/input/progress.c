#include "io/input/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define FIRST_DELAY 1.0
#define INTERVAL 0.2
#define CLEAR_LINE "\r\033[K"

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

progress progress_start(bool wanted) {
    return (progress){.is_enabled = wanted && isatty(STDERR_FILENO),
                      .next_seconds = seconds() + FIRST_DELAY};
}

void progress_show(progress *line, const char *activity, uint64_t rows, double fraction) {
    if (!line->is_enabled || seconds() < line->next_seconds)
        return;
    char percent[16] = "";
    if (fraction > 0)
        snprintf(percent, sizeof percent, ", %d%%", fraction < 1 ? (int)(100 * fraction) : 100);
    fprintf(stderr, CLEAR_LINE "%s: %.1f million rows%s", activity, 1e-6 * (double)rows, percent);
    line->is_shown = true;
    line->next_seconds = seconds() + INTERVAL;
}

void progress_clear(progress *line) {
    if (line->is_shown)
        fputs(CLEAR_LINE, stderr);
    line->is_shown = false;
}
