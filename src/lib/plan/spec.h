/* What makes a program: definitions, the files in cl/ that follow them, and its kernels. */
#ifndef CLHIST_PLAN_SPEC_H
#define CLHIST_PLAN_SPEC_H

#include "plan/plan.h"

typedef struct kernel_spec {
    const char *name;
    uint64_t group;
} kernel_spec;

typedef struct program_spec {
    char preamble[6144];
    size_t preamble_length;
    char files[384]; /* separated by spaces */
    char options[64];
    kernel_spec kernels[MAX_KERNELS];
} program_spec;

void spec_for_fill(const problem *task, const plan *chosen, program_spec *made);

/* For a kernel in `file` that only reads columns. */
void spec_for_columns(const device_traits *traits, const batch_form *form, const char *file,
                      kernel_spec kernel, uint64_t unroll, program_spec *made);

/* For `kernels`, up to a NULL, that read cells and no rows. */
void spec_for_results(const device_traits *traits, const char *files, const char *const *kernels,
                      uint64_t group, program_spec *made);

void spec_define(program_spec *made, const char *name, uint64_t value);

#endif
