/* The folder of --outdir. */
#ifndef CLI_FOLDER_H
#define CLI_FOLDER_H

#include "io/error.h"

#include <limits.h>

/* With its parents. One that exists is left as it is. */
bool folder_create(const char *folder, failure *error);

bool folder_path(const char *folder, const char *name, char path[PATH_MAX], failure *error);

#endif
