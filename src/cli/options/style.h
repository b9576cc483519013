/* What the options say of plots. */
#ifndef CLI_OPTIONS_STYLE_H
#define CLI_OPTIONS_STYLE_H

#include "cli/options/options.h"
#include "plot/plot.h"

bool plot_style_read(const cli_options *options, plot_style *style, failure *error);

#endif
