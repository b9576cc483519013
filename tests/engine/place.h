/* The places where a histogram can be filled: serial C, the host, and on a device the planner's
 * choice and each method.
 *
 *     for (place at = first_place(context); at.name; next_place(&at)) */
#ifndef TESTS_ENGINE_PLACE_H
#define TESTS_ENGINE_PLACE_H

#include "engine/fixture.h"

typedef struct place {
    const char *name; /* "serial", "host", "auto" or a method; NULL past the last */
    clhist_context *context;
    bool is_on_device;
    clhist_context *device;
    uint32_t turn;
} place;

place first_place(clhist_context *device);
void next_place(place *at);
bool is_at(const place *at, const char *name);

/* Creates a histogram there, sparse for the hash table, and fills it. NULL if the method is not for
 * such work, after checking that it says so. */
clhist_histogram *fill_at(const place *at, clhist_histogram_options options,
                          const clhist_batch *batch);
#define OPTIONS(...) ((clhist_histogram_options){0, __VA_ARGS__})

/* Names the place if the condition is false. */
bool holds_at(const place *at, const char *what, bool condition);

#endif
