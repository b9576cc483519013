/* A description for people: a table that fits the terminal. */
#ifndef CLI_DESCRIBE_TABLE_H
#define CLI_DESCRIBE_TABLE_H

#include "io/describe/description.h"

/* The caller checks the stream for errors. */
void description_write_table(const description *all, FILE *stream);

#endif
