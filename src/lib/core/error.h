/* The sentence behind clhist_last_error(). */
#ifndef CLHIST_CORE_ERROR_H
#define CLHIST_CORE_ERROR_H

#include "clhist.h"

enum {
    MESSAGE_BYTES = 1024
};

/* Replaces this thread's message. The arguments may include the old one. */
__attribute__((format(printf, 1, 2))) void set_message(const char *format, ...);

/* Passes a status on, and if it is a failure notes that it was about this axis. */
clhist_status blame_axis(uint32_t index, clhist_status status);

/* A macro, so that static analysis sees which status comes back. */
#define FAIL(status, ...) (set_message(__VA_ARGS__), (status))
#define OUT_OF_MEMORY(what) FAIL(CLHIST_ERROR_MEMORY, "out of host memory for %s", what)

#define TRY(call)                                                                                  \
    do {                                                                                           \
        clhist_status tried = (call);                                                              \
        if (tried != CLHIST_OK)                                                                    \
            return tried;                                                                          \
    } while (0)

#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return FAIL(CLHIST_ERROR_ARGUMENT, __VA_ARGS__);                                       \
    } while (0)

#define REQUIRE_POINTER(pointer) REQUIRE(pointer, "`%s` is NULL", #pointer)

#endif
