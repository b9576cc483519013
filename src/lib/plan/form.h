/* The types and layouts of a batch's columns: all that a program needs to know of it. */
#ifndef CLHIST_PLAN_FORM_H
#define CLHIST_PLAN_FORM_H

#include "core/rows.h"
#include "plan/tuning.h"

/* See cl/common/load.cl. */
typedef enum layout {
    LAYOUT_DENSE,
    LAYOUT_STRIDED,
    LAYOUT_UNALIGNED,
    LAYOUT_INTERLEAVED,
    LAYOUT_QUOTIENT,
    LAYOUT_REMAINDER
} layout;

typedef struct batch_form {
    clhist_type types[MAX_COLUMNS]; /* 0 if unused */
    layout layouts[MAX_COLUMNS];
    uint32_t goes_across, across_axis; /* whose column is then a counter that nothing reads */
} batch_form;

/* Kernels widen a 16-bit float as they load it, so its keys and terms are those of float32. */
static inline clhist_type type_as_loaded(clhist_type type) {
    return type == CLHIST_F16 || type == CLHIST_BF16 ? CLHIST_F32 : type;
}

/* A batch may be cut at any multiple of this many rows without changing its form. */
enum {
    ROW_ALIGNMENT = 64
};

/* The form that the batch has on the device, or will have once it is there. */
batch_form form_of_rows(const rows *batch, uint32_t rank, const tuning *tuned);

/* The layout of values at `position` bytes from an aligned address. */
layout layout_of(clhist_type type, int64_t position, int64_t stride, const tuning *tuned);

/* Bytes in a row. */
uint64_t form_width(const batch_form *form);

#endif
