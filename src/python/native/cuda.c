/* Ranges, fills and results in a GPU's memory. Addresses and streams come as integers. */
#include "python/native/native.h"

#include "clhist_cuda.h"

static int read_address(PyObject *number, void *address) {
    *(void **)address = PyLong_AsVoidPtr(number);
    return !PyErr_Occurred();
}

static int read_column(PyObject *tuple, void *address) {
    clhist_column *column = address;
    int type;
    long long stride;
    if (tuple == Py_None)
        return true;
    if (!PyArg_ParseTuple(tuple, "O&iL", read_address, &column->data, &type, &stride))
        return false;
    column->type = (clhist_type)type;
    column->stride = stride;
    return true;
}

PyObject *find_extremes_on_gpu(PyObject *Py_UNUSED(module), PyObject *arguments) {
    clhist_context *context;
    clhist_cuda_stream stream;
    unsigned long long rows;
    PyObject *runs;
    if (!PyArg_ParseTuple(arguments, "O&O&KO!", read_address, &context, read_address, &stream,
                          &rows, &PyList_Type, &runs))
        return NULL;
    clhist_range range = {0};
    for (Py_ssize_t r = 0; r < PyList_Size(runs); r++) {
        clhist_column run = {0};
        if (PyErr_CheckSignals() < 0 || !read_column(PyList_GetItem(runs, r), &run))
            return NULL;
        PyThreadState *thread = PyEval_SaveThread();
        clhist_status status = clhist_cuda_range_update(context, &range, &run, NULL, rows, stream);
        PyEval_RestoreThread(thread);
        if (status != CLHIST_OK)
            return raise_status(status);
    }
    return Py_BuildValue("Kdd", (unsigned long long)range.count, range.lo, range.hi);
}

PyObject *move_to_gpu(PyObject *object, PyObject *address) {
    clhist_context *context;
    if (!read_address(address, &context))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    clhist_status status = clhist_cuda_histogram_move(((cells *)object)->histogram, context);
    PyEval_RestoreThread(thread);
    return status == CLHIST_OK ? Py_NewRef(Py_None) : raise_status(status);
}

PyObject *fill_from_gpu(PyObject *object, PyObject *arguments) {
    cells *self = (cells *)object;
    clhist_column coordinates[CLHIST_MAX_RANK] = {{0}};
    clhist_batch batch = {.size = sizeof batch, .coordinates = coordinates};
    clhist_cuda_stream stream;
    unsigned long long rows, rows_to_follow, count = 0;
    long long stride = 0;
    PyObject *list;
    if (!PyArg_ParseTuple(arguments, "O&KKO!O&O&O&|(IKL)", read_address, &stream, &rows,
                          &rows_to_follow, &PyList_Type, &list, read_column, &batch.weights,
                          read_column, &batch.values, read_column, &batch.mask, &batch.across.axis,
                          &count, &stride))
        return NULL;
    for (Py_ssize_t a = 0; a < PyList_Size(list) && a < CLHIST_MAX_RANK; a++)
        if (!read_column(PyList_GetItem(list, a), &coordinates[a]))
            return NULL;
    batch.rows = rows;
    batch.across.count = count;
    batch.across.stride = stride;
    PyThreadState *thread = PyEval_SaveThread();
    clhist_status status = clhist_cuda_histogram_fill(self->histogram, &batch, stream);
    PyEval_RestoreThread(thread);
    if (status != CLHIST_OK)
        return raise_status(status);
    self->rows_to_follow = rows_to_follow;
    return Py_NewRef(Py_None);
}

PyObject *read_to_gpu(PyObject *object, PyObject *arguments) {
    clhist_histogram *histogram = ((cells *)object)->histogram;
    clhist_cuda_stream stream;
    const char *what;
    void *output;
    unsigned long long capacity;
    unsigned number = 0;
    int given_type = 0;
    if (!PyArg_ParseTuple(arguments, "O&sO&K|Ii", read_address, &stream, &what, read_address,
                          &output, &capacity, &number, &given_type))
        return NULL;
    clhist_type type = (clhist_type)given_type;
    clhist_status status;
    PyThreadState *thread = PyEval_SaveThread();
    if (strcmp(what, "counts") == 0)
        status = clhist_cuda_histogram_read_counts(histogram, number, output, capacity, stream);
    else if (strcmp(what, "edges") == 0)
        status =
            clhist_cuda_histogram_read_edges(histogram, number, type, output, capacity, stream);
    else if (strcmp(what, "distinct") == 0)
        status = clhist_cuda_histogram_read_distinct(histogram, &type, output, capacity, stream);
    else if (strcmp(what, "variances") == 0)
        status = clhist_cuda_histogram_read_variances(histogram, number, output, capacity, stream);
    else
        status = clhist_cuda_histogram_read_values(histogram, number, output, capacity, stream);
    PyEval_RestoreThread(thread);
    return status == CLHIST_OK ? Py_NewRef(Py_None) : raise_status(status);
}
