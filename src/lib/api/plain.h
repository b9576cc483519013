/* Back ends know only plain grids: axes of numbers, which all have flow cells or all have none. Any
 * other histogram fills a plain one, whose cells it takes over when it is read.
 *
 * There a category or time axis is an integer axis of bin numbers. Labels keep the numbers that
 * they came with, on an axis with room to spare, so that a new one moves no cell until they are
 * read. */
#ifndef CLHIST_API_PLAIN_H
#define CLHIST_API_PLAIN_H

#include "api/histogram.h"

/* The labels of a histogram at some moment, to which a call that is refused returns. */
typedef struct label_mark {
    uint32_t counts[CLHIST_MAX_RANK];
    clhist_label_type types[CLHIST_MAX_RANK];
} label_mark;

label_mark mark_labels(const clhist_histogram *histogram);
void restore_labels(clhist_histogram *histogram, const label_mark *mark);

/* Labels wait from when they come until they are sorted into their axis. */
bool labels_are_waiting(const grid_axis *axis);
bool has_waiting_labels(const clhist_histogram *histogram);

/* Makes the plain histogram, or a larger one, so that it has a bin for every label. */
clhist_status plain_make_room(clhist_histogram *histogram);

/* Sorts the labels that wait into the axes, and takes over the plain histogram's cells. */
clhist_status plain_take_over(clhist_histogram *histogram);

/* Adds checked rows. `encodings` is NULL or has one for each axis. */
clhist_status fill_through_plain(clhist_histogram *histogram, const rows *batch,
                                 const clhist_encoding *encodings);

#endif
