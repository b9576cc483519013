/* Contexts on the host back end, which start threads for the least work. */
#ifndef TESTS_ENGINE_HOST_CONTEXT_H
#define TESTS_ENGINE_HOST_CONTEXT_H

#include "engine/fixture.h"

enum {
    INSTRUCTION_SETS = 3,
    HOST_THREADS = 5
};

/* From the narrowest instructions to the widest; those that the processor lacks repeat the last.
 * Kept until the program ends. */
clhist_context *host_context(int instruction_set);

#endif
