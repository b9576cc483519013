/* Texts that count apart, though a reader may take them for one. */
#ifndef IO_READ_VALUES_LOOK_ALIKES_H
#define IO_READ_VALUES_LOOK_ALIKES_H

#include "io/read/values/labels.h"

/* Whether two labels differ only in case or in how their characters are composed. If so, the
 * warning names the first such pair. A column of very many is taken for identifiers, and passed
 * over. */
bool look_alikes_describe(const label_set *labels, const char *column, failure *warning);

#endif
