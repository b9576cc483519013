/* The saved results that operands and options name. The command reaches them through libclhist_io.
 */
#ifndef CLI_OPTIONS_SAVED_H
#define CLI_OPTIONS_SAVED_H

#include "io/result/result.h"

#include <clhist_io.h>

/* Whether a call succeeded. If not, takes its message and the exit status that fits. */
bool saved_ok(clhist_io_status status, failure *error);

/* "-" is standard input. Needs no OpenCL device. The caller destroys the histogram, which is NULL
 * after a failure. */
bool saved_load(const char *path, result *loaded, failure *error);

#endif
