/* The definitions that turn the files in cl/ into one program. */
#ifndef CLHIST_PLAN_PREAMBLE_H
#define CLHIST_PLAN_PREAMBLE_H

#include "plan/plan.h"

typedef struct recipe {
    char preamble[6144];
    char files[256]; /* separated by spaces */
    char options[64];
} recipe;

void recipe_for_fill(const problem *task, const plan *chosen, recipe *made);

/* For a kernel in `file` that only reads columns. */
void recipe_for_columns(const device_traits *traits, const batch_form *form, const char *file,
                        uint64_t group, uint64_t unroll, recipe *made);

void recipe_define(recipe *made, const char *name, uint64_t value);

#endif
