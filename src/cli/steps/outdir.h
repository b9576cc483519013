/* The folder of --outdir. */
#ifndef CLI_STEPS_OUTDIR_H
#define CLI_STEPS_OUTDIR_H

#include "io/error.h"

#include <limits.h>

/* With its parents. One that exists is left as it is. */
bool outdir_create(const char *folder, failure *error);

bool outdir_path(const char *folder, const char *name, char path[PATH_MAX], failure *error);

#endif
