/* A description, to the outputs that the options name. */
#ifndef CLI_DESCRIBE_OUTPUT_H
#define CLI_DESCRIBE_OUTPUT_H

#include "cli/options/options.h"
#include "io/describe/description.h"

/* Whether any output is a picture. */
bool description_is_drawn(const cli_options *options);

/* Before any input is read. */
bool description_check_outputs(const cli_options *options, failure *error);

bool description_write(const cli_options *options, const description *all, failure *error);

#endif
