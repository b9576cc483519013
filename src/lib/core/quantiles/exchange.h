/* What a pass has found, as bytes for another process that is at the same pass. */
#ifndef CLHIST_CORE_QUANTILES_EXCHANGE_H
#define CLHIST_CORE_QUANTILES_EXCHANGE_H

#include "core/quantiles/tally.h"

/* Returns their number. With NULL, that is all. */
uint64_t tally_write(const key_tally *pass, char *bytes);

/* Bytes that are refused change nothing. */
clhist_status tally_read(key_tally *pass, const char *bytes, uint64_t size, bool replaces);

#endif
