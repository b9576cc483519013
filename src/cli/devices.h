#ifndef CLI_DEVICES_H
#define CLI_DEVICES_H

#include "io/error.h"

/* `clhist devices`: lists the OpenCL devices, and says what to do about a kind that is missing. */
bool devices_run(failure *error);

#endif
