/* One line on the terminal that says how far a long run has come. */
#ifndef IO_BYTES_PROGRESS_H
#define IO_BYTES_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    bool is_enabled, is_shown;
    double next_seconds;
} progress;

/* It stays silent unless it is wanted and standard error is a terminal. */
progress progress_start(bool wanted);

/* `fraction` is 0 where the end is unknown. */
void progress_show(progress *line, const char *activity, uint64_t rows, double fraction);
void progress_clear(progress *line);

#endif
