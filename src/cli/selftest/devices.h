/* `clhist devices --check`: every strategy of a device, against serial C. */
#ifndef CLI_SELFTEST_DEVICES_H
#define CLI_SELFTEST_DEVICES_H

#include "cli/options/options.h"
#include "io/error.h"

/* Prints a table for each device, or for those of --device. A failure is the worst that was met. */
bool check_devices(const cli_options *options, failure *error);

#endif
