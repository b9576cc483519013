/* clhist._native: the calls whose fixed cost shows beside a few thousand rows. The package reaches
 * the rest of the library through ctypes. Arrays come by the buffer protocol, so NumPy's headers
 * are not needed. */
#ifndef CLHIST_PYTHON_NATIVE_H
#define CLHIST_PYTHON_NATIVE_H

#include <patchlevel.h>
#include <pyconfig.h>

/* The limited API has buffers from 3.11, and only with the GIL. build_hook.py tags wheels alike. */
#if PY_VERSION_HEX >= 0x030B0000 && !defined(Py_GIL_DISABLED)
#define Py_LIMITED_API 0x030B0000 /* NOLINT(bugprone-reserved-identifier) */
#endif
#include <Python.h>
#include <stdlib.h>
#include <string.h>

#include "clhist.h"

/* ---- module.c ---- */

/* Raises the exception for a status that is not CLHIST_OK, with the library's message. NULL. */
PyObject *raise_status(clhist_status status);

/* ---- arrays.c ---- */

/* The columns of one call, which cannot be freed or resized until they are released. */
typedef struct held_columns {
    int count;
    Py_ssize_t rows;
    Py_buffer views[CLHIST_MAX_RANK + 4];
} held_columns;

typedef enum holding {
    HOLDING_FAILED = -1, /* with an exception set */
    HOLDING_UNREADABLE,  /* not 1-D, of a type that the library lacks, or one value repeated */
    HOLDING_DONE
} holding;

/* Set `held->count` to 0 first. NULL and None give an unused column. */
holding hold_column(held_columns *held, PyObject *array, clhist_column *column);
void release_columns(held_columns *held);

/* A new 1-D NumPy array of CLHIST_I64 or CLHIST_F64, and where its values go. */
PyObject *new_array(uint64_t length, clhist_type type, void **data);
bool arrays_set_up(void);

/* ---- bincount.c ---- */

PyObject *bincount(PyObject *module, PyObject *arguments);

/* ---- cells.c ---- */

typedef struct cells {
    PyObject base;
    clhist_histogram *histogram;
    unsigned long long rows_to_follow;
    unsigned forks; /* before it was made */
} cells;

PyObject *cells_type_create(void);

/* A new NumPy array of what `read_reals` gives or, without it, of the counts. */
typedef clhist_status real_reader(clhist_histogram *, uint32_t, double *, uint64_t);
PyObject *read_to_array(clhist_histogram *histogram, uint32_t flags, real_reader *read_reals);

/* ---- cuda.c ---- */

PyObject *find_extremes_on_gpu(PyObject *module, PyObject *arguments);

/* Methods of Cells. */
PyObject *move_to_gpu(PyObject *object, PyObject *address);
PyObject *fill_from_gpu(PyObject *object, PyObject *arguments);
PyObject *read_to_gpu(PyObject *object, PyObject *arguments);

/* ---- edges.c ---- */

PyObject *find_extremes(PyObject *module, PyObject *arguments);
PyObject *space_evenly(PyObject *module, PyObject *arguments);

#endif
