#ifndef CLHIST_SYSTEM_CLOCK_H
#define CLHIST_SYSTEM_CLOCK_H

#include <time.h>

/* Seconds since some fixed moment. They never run backwards. */
static inline double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
