/* How each column of a query is to be read: as numbers, text, times or durations. */
#ifndef IO_QUERY_CONTENTS_H
#define IO_QUERY_CONTENTS_H

#include "io/query/roles.h"

/* Goes by the first file, unless the options say otherwise. Only the coordinates of a histogram can
 * be anything but numbers. */
bool contents_settle(const query_options *options, const column_roles *roles, selection *chosen,
                     failure *error);

#endif
