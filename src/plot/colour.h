#ifndef PLOT_COLOUR_H
#define PLOT_COLOUR_H

#include <stdint.h>

/* Colours are 0xRRGGBB, in sRGB. */

/* From dark violet at 0 through teal to yellow at 1. Lightness rises evenly, so equal steps look
 * equal, and the order survives grey print and colour blindness. */
uint32_t colour_of_position(double position);

/* The same in the colours that a 256-colour terminal has. The nearest ones would not keep the
 * order.
 */
uint32_t coarse_colour_of_position(double position);

#endif
