/* What "auto" does: stay in serial C until a device would repay its start-up. */
#ifndef CLHIST_SCHEDULE_AUTOMATIC_H
#define CLHIST_SCHEDULE_AUTOMATIC_H

#include "api/context.h"

typedef struct workload {
    uint64_t rows, bytes;
    double serial_seconds; /* what serial C is expected to take */
    double setup_seconds;  /* what a device would spend before its first row, besides building */
} workload;

/* The number of the context's device to use, opened if need be, or -1 for serial C. `may_build`
 * says whether the work would also repay building a program. */
int automatic_choose(clhist_context *context, const workload *work, bool *may_build);

/* Work done in serial C counts toward opening a device or building a program, so that many small
 * calls cost at most about twice what the best choice would have. */
void automatic_charge(clhist_context *context, uint64_t row_count, double serial_seconds);

/* Takes time that was spent on building off those charges. */
void automatic_settle_charges(clhist_context *context, double seconds);

/* Keeps this thread's last error as the reason for running serial C. */
void automatic_note_failure(clhist_context *context);
const char *automatic_notice(clhist_context *context);

#endif
