/* The context that the options ask for, and what is said about it on standard error. */
#ifndef CLI_STEPS_CONTEXT_H
#define CLI_STEPS_CONTEXT_H

#include "cli/options/options.h"
#include "io/error.h"

/* The device that is meant by a value of --device, or by NULL. */
const char *context_device(const char *device);

/* `device` stands in for --device. `expected_rows` is 0 if there is no telling. Serial C has the
 * NULL context. */
bool context_for(const cli_options *options, const char *device, uint64_t expected_rows,
                 clhist_context **context, failure *error);

/* The names of the open devices, or "host", or "serial C". */
void context_name(clhist_context *context, char *name, size_t capacity);

/* Says why "auto" stayed on the host where it wanted a GPU, if it did. */
void context_print_notice(clhist_context *context);

/* Says that --check found no difference, unless -q. */
void context_print_agreement(const cli_options *options, clhist_context *context);

#endif
