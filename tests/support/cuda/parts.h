/* What the stand-in's files share. */
#ifndef TESTS_SUPPORT_CUDA_PARTS_H
#define TESTS_SUPPORT_CUDA_PARTS_H

#include <stdlib.h>
#include <string.h>

#include "support/cuda/stand_in.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define DECLARE_SYMBOL(name, ending, ...) int cu##name##ending(__VA_ARGS__);
FOR_CUDA_CALLS(DECLARE_SYMBOL)

enum {
    INVALID_VALUE = 1,
    INVALID_CONTEXT = 201,
    INVALID_PTX = 218,
    UNKNOWN_ERROR = 999
};

extern cuda_controls cuda_stand_in;

int take_lock(void);
void drop_lock(const int *unused);

/* The code that this call is to fail with, or 0. */
int begin_call(const char *name, bool needs_context);

/* Calls take turns. Those that release something cannot be made to fail. */
#define LOCKED __attribute__((cleanup(drop_lock), unused)) int held = take_lock()
#define BEGIN_IF(needs_context)                                                                    \
    LOCKED;                                                                                        \
    int refusal = begin_call(__func__, needs_context);                                             \
    if (refusal)                                                                                   \
    return refusal
#define BEGIN BEGIN_IF(true)

void *new_object(size_t size);
void delete_object(void *object);
int current_gpu(void);

/* `run` gets a copy of the state. */
void enqueue(cuda_stream stream, void (*run)(void *state), const void *state, size_t size);
void run_all_streams(void);

#endif
