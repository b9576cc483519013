#include "engine/host_context.h"

#include <stdlib.h>

#include "schedule/context.h"

clhist_context *host_context(int instruction_set) {
    static const char *const names[INSTRUCTION_SETS] = {"baseline", "avx2", "avx512"};
    static clhist_context *contexts[INSTRUCTION_SETS];
    clhist_context **context = &contexts[instruction_set];
    if (*context)
        return *context;
    clhist_context_options options = {sizeof options, "host", .threads = HOST_THREADS};
    setenv("CLHIST_VECTORS", names[instruction_set], 1);
    ASSERT_OK(clhist_context_create(&options, context));
    unsetenv("CLHIST_VECTORS");
    (*context)->host.thread_seconds = 1e-6;
    return *context;
}
