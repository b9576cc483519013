/* Time by stage, for --profile. */
#ifndef CLI_STEPS_PROFILE_H
#define CLI_STEPS_PROFILE_H

#include "system/clock.h"

#include <clhist.h>

/* The seconds since `*mark`, which becomes now. */
double clock_lap(double *mark);

/* These print on standard error. */
void profile_print_text(const char *label, const char *text);
void profile_print_seconds(const char *stage, double seconds);
void profile_print(const clhist_profile *profile);

#endif
