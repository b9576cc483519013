/* The two steps to NumPy's edges: the samples' extremes, and numpy.linspace() between them. */
#include "python/native/native.h"

PyObject *find_extremes(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *address, *array;
    if (!PyArg_UnpackTuple(arguments, "extremes", 2, 2, &address, &array))
        return NULL;
    clhist_context *context = PyLong_AsVoidPtr(address);
    if (PyErr_Occurred())
        return NULL;
    held_columns held;
    held.count = 0;
    clhist_column samples;
    holding state = hold_column(&held, array, &samples);
    clhist_range range = {0};
    clhist_status status = CLHIST_OK;
    if (state == HOLDING_DONE) {
        PyThreadState *thread = PyEval_SaveThread();
        status = clhist_range_update(context, &range, &samples, NULL, (uint64_t)held.rows);
        PyEval_RestoreThread(thread);
    }
    release_columns(&held);
    if (state != HOLDING_DONE)
        return state == HOLDING_FAILED ? NULL : Py_NewRef(Py_None);
    if (status != CLHIST_OK)
        return raise_status(status);
    return Py_BuildValue("Kdd", (unsigned long long)range.count, range.lo, range.hi);
}

/* Rounds to `real` after each operation, and then to `stored`, as NumPy does. True if the edges
 * rise, which they do not where NumPy has another formula: a step of 0, or one that overflows. */
#define DEFINE_SPACING(name, real, stored)                                                         \
    static bool name(void *memory, Py_ssize_t bins, real lo, real hi) {                            \
        stored *edges = memory; /* NOLINT(bugprone-macro-parentheses) */                           \
        real step = (hi - lo) / (real)bins;                                                        \
        bool rises = true;                                                                         \
        stored previous = edges[0] = (stored)(0 * step + lo);                                      \
        for (Py_ssize_t i = 1; i < bins; i++) {                                                    \
            stored edge = edges[i] = (stored)((real)i * step + lo);                                \
            rises &= previous < edge;                                                              \
            previous = edge;                                                                       \
        }                                                                                          \
        edges[bins] = (stored)hi;                                                                  \
        return rises && previous < edges[bins];                                                    \
    }

DEFINE_SPACING(space_doubles, double, double)
DEFINE_SPACING(space_doubles_as_floats, double, float)
DEFINE_SPACING(space_floats, float, float)
DEFINE_SPACING(space_floats_as_doubles, float, double)

PyObject *space_evenly(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Py_buffer view;
    double lo, hi;
    int in_floats;
    if (!PyArg_ParseTuple(arguments, "w*ddp", &view, &lo, &hi, &in_floats))
        return NULL;
    bool as_floats = view.itemsize == sizeof(float);
    Py_ssize_t bins = view.len / (as_floats ? sizeof(float) : sizeof(double)) - 1;
    bool rises = false;
    PyThreadState *thread = PyEval_SaveThread();
    if (bins > 0 && in_floats)
        rises = (as_floats ? space_floats : space_floats_as_doubles)(view.buf, bins, lo, hi);
    else if (bins > 0)
        rises = (as_floats ? space_doubles_as_floats : space_doubles)(view.buf, bins, lo, hi);
    PyEval_RestoreThread(thread);
    PyBuffer_Release(&view);
    return PyBool_FromLong(rises);
}
