#include "plot/colour.h"

#include <math.h>

static uint32_t encode(double linear) {
    linear = fmin(fmax(linear, 0), 1);
    double encoded = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
    return (uint32_t)lround(255 * encoded);
}

static double cube(double value) {
    return value * value * value;
}

/* The matrices are those that define Oklab (Bjorn Ottosson, 2020). */
static uint32_t from_oklab(double lightness, double a, double b) {
    double l = cube(lightness + 0.3963377774 * a + 0.2158037573 * b);
    double m = cube(lightness - 0.1055613458 * a - 0.0638541728 * b);
    double s = cube(lightness - 0.0894841775 * a - 1.2914855480 * b);
    return encode(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 16 |
           encode(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 8 |
           encode(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
}

/* A spiral in Oklab. Its chroma dips in the blues, where sRGB has little to give. */
uint32_t colour_of_position(double position) {
    double hue = (305 - 203 * position) * M_PI / 180;
    double chroma = 0.092 + 0.225 * (position - 0.38) * (position - 0.38);
    return from_oklab(0.30 + 0.60 * position, chroma * cos(hue), chroma * sin(hue));
}

uint32_t coarse_colour_of_position(double position) {
    static const uint32_t steps[] = {0x5F005F, 0x5F00AF, 0x005FAF, 0x0087AF,
                                     0x00AF87, 0x5FD75F, 0xD7D700, 0xFFFF5F};
    return steps[(int)fmin(position * 8, 7)];
}

/* Okabe and Ito's, which stay apart under colour blindness. Their yellow is too pale for lines. */
uint32_t colour_of_look(size_t look) {
    static const uint32_t colours[LOOK_COLOURS] = {0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7,
                                                   0xE69F00, 0x56B4E9, 0x000000};
    return colours[look % LOOK_COLOURS];
}
