#ifndef PLOT_COLOUR_H
#define PLOT_COLOUR_H

#include <stddef.h>
#include <stdint.h>

/* Colours are 0xRRGGBB, in sRGB. */

/* From dark violet at 0 through teal to yellow at 1. Lightness rises evenly, so equal steps look
 * equal, and the order survives grey print and colour blindness. */
uint32_t colour_of_position(double position);

/* The same in the colours that a 256-colour terminal has. The nearest ones would not keep the
 * order.
 */
uint32_t coarse_colour_of_position(double position);

/* Series go through the colours, and then through them again with each kind of dashes. */
enum {
    LOOK_COLOURS = 7,
    LOOK_DASHES = 4
};

uint32_t colour_of_look(size_t look);

/* 0 is a solid line. */
static inline size_t dash_of_look(size_t look) {
    return look / LOOK_COLOURS % LOOK_DASHES;
}

#endif
