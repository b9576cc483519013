/* numpy.bincount() of a short line in one call, where each step in Python would show. */
#include "python/native/native.h"

static clhist_status fill_new(clhist_context *context, uint64_t bins, const clhist_batch *batch,
                              clhist_histogram **made) {
    clhist_axis axis = {CLHIST_AXIS_INTEGER, bins, 0, (double)(bins - 1)};
    clhist_histogram_options options = {
        .size = sizeof options, .rank = 1, .axes = &axis, .weighted = batch->weights.type != 0};
    clhist_status status = clhist_histogram_create(context, &options, made);
    return status == CLHIST_OK ? clhist_histogram_fill(*made, batch) : status;
}

static PyObject *count_rows(clhist_context *context, const clhist_batch *batch, uint64_t bins) {
    clhist_range range = {0};
    clhist_histogram *made = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    clhist_status status =
        clhist_range_update(context, &range, batch->coordinates, NULL, batch->rows);
    if (status == CLHIST_OK && range.count && range.lo >= 0 && range.hi < CLHIST_MAX_BINS)
        status = fill_new(context, range.hi < (double)bins ? bins : (uint64_t)range.hi + 1, batch,
                          &made);
    PyEval_RestoreThread(thread);
    PyObject *result =
        status != CLHIST_OK ? raise_status(status)
        : !made             ? Py_NewRef(Py_None)
                : read_to_array(made, 0, batch->weights.type ? clhist_histogram_read_values : NULL);
    clhist_histogram_destroy(made);
    return result;
}

PyObject *bincount(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *address, *samples, *weights;
    unsigned long long least_bins;
    if (!PyArg_ParseTuple(arguments, "OOOK", &address, &samples, &weights, &least_bins))
        return NULL;
    clhist_context *context = PyLong_AsVoidPtr(address);
    if (PyErr_Occurred())
        return NULL;
    clhist_column column;
    clhist_batch batch = {.size = sizeof batch, .coordinates = &column};
    held_columns held;
    held.count = 0;
    held.rows = 0;
    holding state = hold_column(&held, samples, &column);
    if (state == HOLDING_DONE)
        state = hold_column(&held, weights, &batch.weights);
    batch.rows = (uint64_t)held.rows;
    PyObject *result = state == HOLDING_DONE     ? count_rows(context, &batch, least_bins)
                       : state == HOLDING_FAILED ? NULL
                                                 : Py_NewRef(Py_None);
    release_columns(&held);
    return result;
}
