/* The value of --edges. */
#ifndef CLI_OPTIONS_EDGES_H
#define CLI_OPTIONS_EDGES_H

#include "cli/options/arguments.h"

typedef struct edge_list {
    double *edges;
    size_t count, capacity;
} edge_list;

/* Reads E0,E1,... or @FILE into a zeroed list: at least two edges, none below the one before.
 * Free `edges` after a failure too. */
bool edges_read(span text, edge_list *list, failure *error);

#endif
