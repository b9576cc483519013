/* Tells a row of units from a row of names, or of stray words. */
#ifndef IO_READ_FORMATS_TEXT_UNITS_H
#define IO_READ_FORMATS_TEXT_UNITS_H

#include "io/read/formats/text/rows.h"

/* Whether it is in brackets, or made of common symbols, such as "mV" or "kg/m^3". */
bool unit_is_likely(field cell);

/* Without its brackets. It is empty for a mark that there is no unit. */
field unit_text(field cell);

#endif
