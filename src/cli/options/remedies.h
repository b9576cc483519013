/* The options that mend what the lower layers report. */
#ifndef CLI_OPTIONS_REMEDIES_H
#define CLI_OPTIONS_REMEDIES_H

#include "io/error.h"

/* Words each cause of a failure, warning or note into its message. None is left afterwards. */
void remedies_add(failure *report);

#endif
