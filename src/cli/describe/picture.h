/* A description as a picture: a panel for each column. */
#ifndef CLI_DESCRIBE_PICTURE_H
#define CLI_DESCRIBE_PICTURE_H

#include "io/describe/description.h"
#include "plot/plot.h"

/* The caller checks the stream for errors. */
bool description_draw(const description *all, const plot_style *style, picture_format format,
                      FILE *stream, failure *error);

#endif
