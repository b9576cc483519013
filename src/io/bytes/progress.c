#include "io/bytes/progress.h"

#include "system/clock.h"

#include <stdio.h>
#include <unistd.h>

#define FIRST_DELAY 1.0
#define INTERVAL 0.2
#define CLEAR_LINE "\r\033[K"

progress progress_start(bool wanted) {
    return (progress){.is_enabled = wanted && isatty(STDERR_FILENO),
                      .next_seconds = seconds_now() + FIRST_DELAY};
}

void progress_show(progress *line, const char *activity, uint64_t rows, double fraction) {
    if (!line->is_enabled || seconds_now() < line->next_seconds)
        return;
    char percent[16] = "";
    if (fraction > 0)
        snprintf(percent, sizeof percent, ", %d%%", fraction < 1 ? (int)(100 * fraction) : 100);
    fprintf(stderr, CLEAR_LINE "%s: %.1f million rows%s", activity, 1e-6 * (double)rows, percent);
    line->is_shown = true;
    line->next_seconds = seconds_now() + INTERVAL;
}

void progress_clear(progress *line) {
    if (line->is_shown)
        fputs(CLEAR_LINE, stderr);
    line->is_shown = false;
}
