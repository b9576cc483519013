/* Results in the JSON form of the Scikit-HEP Unified Histogram Interface (UHI), schema 1. */
#ifndef IO_SAVED_JSON_H
#define IO_SAVED_JSON_H

#include "io/result/cells.h"
#include "io/saved/loader.h"

#include <clhist_io.h>

enum {
    JSON_MAX_SIZE = CLHIST_IO_MAX_JSON_BYTES, /* the parser's tree takes many times as much */
    JSON_MAX_MEBIBYTES = JSON_MAX_SIZE >> 20
};

/* Whether JSON can carry a histogram with these options, as far as that can be told without its
 * cells. */
bool json_check_options(const result *shown, failure *error);

/* Writes nothing if it cannot carry these cells. The caller checks the stream for errors. */
bool json_write(const result_cells *cells, FILE *stream, failure *error);

bool json_read(FILE *stream, result_loader *loader);

/* Whether the storage holds something other than the accumulators, which are then saved too. */
static inline bool json_needs_raw(const saved_description *saved) {
    return saved->density || saved->fraction || saved->cumulative || saved->options.statistic;
}

#endif
