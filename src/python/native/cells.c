/* Cells, the owner of a clhist_histogram: creating, filling and reading it. */
#include "python/native/native.h"

#include <pthread.h>
#include <structmember.h>

static unsigned forks;

static void count_fork(void) {
    forks++;
}

/* Takes the histogram over, even on failure. */
static PyObject *own(PyTypeObject *type, clhist_histogram *histogram) {
    cells *self = (cells *)PyType_GenericAlloc(type, 0);
    if (!self) {
        clhist_histogram_destroy(histogram);
        return NULL;
    }
    self->histogram = histogram;
    self->forks = forks;
    return &self->base;
}

static void destroy(PyObject *object) {
    cells *self = (cells *)object;
    /* A forked child leaves its parent's alone: another thread may have been using them. */
    if (self->forks == forks) {
        PyThreadState *thread = PyEval_SaveThread();
        clhist_histogram_destroy(self->histogram);
        PyEval_RestoreThread(thread);
    }
    PyTypeObject *type = Py_TYPE(object);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}

static PyObject *adopt(PyObject *type, PyObject *address) {
    clhist_histogram *histogram = PyLong_AsVoidPtr(address);
    return PyErr_Occurred() ? NULL : own((PyTypeObject *)type, histogram);
}

/* Adds the axis's edges, if it has any, to `held`. */
static bool read_axis(PyObject *tuple, clhist_axis_options *options, held_columns *held) {
    clhist_axis *axis = &options->axis;
    int kind;
    unsigned long long bins;
    PyObject *edges = Py_None;
    *options = (clhist_axis_options){.size = sizeof *options};
    if (!PyArg_ParseTuple(tuple, "iKdd|Oy", &kind, &bins, &axis->lo, &axis->hi, &edges,
                          &options->name))
        return false;
    axis->kind = (clhist_axis_kind)kind;
    axis->bins = bins;
    if (edges == Py_None)
        return true;
    Py_buffer *view = &held->views[held->count];
    if (PyObject_GetBuffer(edges, view, PyBUF_FORMAT) < 0)
        return false;
    held->count++;
    axis->edges = view->buf;
    if (strcmp(view->format, "d") == 0 && view->len / sizeof(double) > bins)
        return true;
    PyErr_SetString(PyExc_ValueError, "edges must be aligned float64, one more than the bins");
    return false;
}

static bool has_room_for(Py_ssize_t rank) {
    if (rank > CLHIST_MAX_RANK)
        PyErr_Format(PyExc_ValueError, "a histogram has 1 to %d axes, not %zd", CLHIST_MAX_RANK,
                     rank);
    return rank >= 0 && rank <= CLHIST_MAX_RANK;
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    static char *names[] = {"context", "axes",   "weighted",  "exact",  "variance",
                            "flow",    "sparse", "statistic", "method", NULL};
    PyObject *address, *list;
    int weighted = 0, exact = 0, variance = 0, flow = 0, sparse = 0, statistic = 0;
    const char *method = NULL;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "OO|pppppiz", names, &address, &list,
                                     &weighted, &exact, &variance, &flow, &sparse, &statistic,
                                     &method))
        return NULL;
    clhist_context *context = PyLong_AsVoidPtr(address);
    if (PyErr_Occurred())
        return NULL;
    Py_ssize_t rank = PyList_Size(list);
    clhist_axis_options axes[CLHIST_MAX_RANK];
    held_columns held;
    held.count = 0;
    bool is_read = has_room_for(rank);
    for (Py_ssize_t a = 0; a < rank && is_read; a++)
        is_read = read_axis(PyList_GetItem(list, a), &axes[a], &held);
    clhist_histogram_options options = {.size = sizeof options,
                                        .rank = (uint32_t)rank,
                                        .axis_options = axes,
                                        .statistic = (clhist_statistic)statistic,
                                        .weighted = weighted,
                                        .variance = variance,
                                        .exact = exact,
                                        .flow = flow,
                                        .sparse = sparse,
                                        .method = method};
    clhist_histogram *histogram = NULL;
    clhist_status status = CLHIST_OK;
    if (is_read) {
        PyThreadState *thread = PyEval_SaveThread();
        status = clhist_histogram_create(context, &options, &histogram);
        PyEval_RestoreThread(thread);
    }
    release_columns(&held);
    if (status != CLHIST_OK)
        return raise_status(status);
    return is_read ? own(type, histogram) : NULL;
}

static PyObject *fill(PyObject *object, PyObject *arguments) {
    cells *self = (cells *)object;
    PyObject *list, *others[4] = {NULL};
    unsigned long long rows_to_follow = 0;
    if (!PyArg_ParseTuple(arguments, "O|OOOOK", &list, &others[0], &others[1], &others[2],
                          &others[3], &rows_to_follow))
        return NULL;
    /* With too few columns, the library finds that the next has no type. */
    clhist_column coordinates[CLHIST_MAX_RANK] = {{0}};
    clhist_batch batch = {
        .size = sizeof batch, .coordinates = coordinates, .rows_to_follow = rows_to_follow};
    clhist_column *roles[] = {&batch.weights, &batch.values, &batch.mask, &batch.absent};
    held_columns held;
    held.count = 0;
    held.rows = 0;
    Py_ssize_t rank = PyList_Size(list);
    holding state = has_room_for(rank) ? HOLDING_DONE : HOLDING_FAILED;
    for (Py_ssize_t a = 0; a < rank && state == HOLDING_DONE; a++)
        state = hold_column(&held, PyList_GetItem(list, a), &coordinates[a]);
    for (int role = 0; role < 4 && state == HOLDING_DONE; role++)
        state = hold_column(&held, others[role], roles[role]);
    clhist_status status = CLHIST_OK;
    if (state == HOLDING_DONE) {
        batch.rows = (uint64_t)held.rows;
        PyThreadState *thread = PyEval_SaveThread();
        status = clhist_histogram_fill(self->histogram, &batch);
        PyEval_RestoreThread(thread);
    }
    release_columns(&held);
    if (state != HOLDING_DONE)
        return state == HOLDING_FAILED ? NULL : Py_NewRef(Py_False);
    if (status != CLHIST_OK)
        return raise_status(status);
    /* Here, since in Python an interrupt could come between the fill and the record of it. */
    self->rows_to_follow = rows_to_follow;
    return Py_NewRef(Py_True);
}

/* For a clhist_batch that ctypes has laid out. */
static PyObject *fill_batch(PyObject *object, PyObject *address) {
    cells *self = (cells *)object;
    const clhist_batch *batch = PyLong_AsVoidPtr(address);
    if (PyErr_Occurred())
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    clhist_status status = clhist_histogram_fill(self->histogram, batch);
    PyEval_RestoreThread(thread);
    if (status != CLHIST_OK)
        return raise_status(status);
    self->rows_to_follow = batch->rows_to_follow;
    return Py_NewRef(Py_None);
}

static PyObject *reset(PyObject *object, PyObject *Py_UNUSED(nothing)) {
    cells *self = (cells *)object;
    PyThreadState *thread = PyEval_SaveThread();
    clhist_status status = clhist_histogram_reset(self->histogram);
    PyEval_RestoreThread(thread);
    if (status != CLHIST_OK)
        return raise_status(status);
    self->rows_to_follow = 0;
    return Py_NewRef(Py_None);
}

PyObject *read_to_array(clhist_histogram *histogram, uint32_t flags, real_reader *read_reals) {
    uint64_t count;
    PyThreadState *thread = PyEval_SaveThread();
    clhist_status status = clhist_histogram_cells(histogram, &count);
    PyEval_RestoreThread(thread);
    if (status != CLHIST_OK)
        return raise_status(status);
    void *data;
    PyObject *array = new_array(count, read_reals ? CLHIST_F64 : CLHIST_I64, &data);
    if (!array)
        return NULL;
    thread = PyEval_SaveThread();
    status = read_reals ? read_reals(histogram, flags, data, count)
                        : clhist_histogram_read_counts(histogram, flags, data, count);
    PyEval_RestoreThread(thread);
    if (status == CLHIST_OK)
        return array;
    Py_DECREF(array);
    return raise_status(status);
}

static PyObject *read_cells(PyObject *object, PyObject *arguments, real_reader *read_reals) {
    unsigned flags = 0;
    if (!PyArg_ParseTuple(arguments, "|I", &flags))
        return NULL;
    return read_to_array(((cells *)object)->histogram, flags, read_reals);
}

static PyObject *read_counts(PyObject *object, PyObject *arguments) {
    return read_cells(object, arguments, NULL);
}

static PyObject *read_values(PyObject *object, PyObject *arguments) {
    return read_cells(object, arguments, clhist_histogram_read_values);
}

static PyObject *read_variances(PyObject *object, PyObject *arguments) {
    return read_cells(object, arguments, clhist_histogram_read_variances);
}

static PyObject *get_pointer(PyObject *object, void *Py_UNUSED(closure)) {
    return PyLong_FromVoidPtr(((cells *)object)->histogram);
}

PyObject *cells_type_create(void) {
    static PyMethodDef methods[] = {
        {"adopt", adopt, METH_O | METH_CLASS},
        {"fill", fill, METH_VARARGS},
        {"fill_batch", fill_batch, METH_O},
        {"reset", reset, METH_NOARGS},
        {"counts", read_counts, METH_VARARGS},
        {"values", read_values, METH_VARARGS},
        {"variances", read_variances, METH_VARARGS},
        {"move_to_gpu", move_to_gpu, METH_O},
        {"fill_from_gpu", fill_from_gpu, METH_VARARGS},
        {"read_to_gpu", read_to_gpu, METH_VARARGS},
        {NULL},
    };
    static PyMemberDef members[] = {
        {"rows_to_follow", T_ULONGLONG, offsetof(cells, rows_to_follow), READONLY}, {NULL}};
    static PyGetSetDef properties[] = {{"pointer", get_pointer}, {NULL}};
    static PyType_Slot slots[] = {
        {Py_tp_new, create},      {Py_tp_dealloc, destroy},   {Py_tp_methods, methods},
        {Py_tp_members, members}, {Py_tp_getset, properties}, {0},
    };
    static PyType_Spec spec = {"clhist._native.Cells", sizeof(cells), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
    if (pthread_atfork(NULL, NULL, count_fork) != 0)
        return PyErr_NoMemory();
    return PyType_FromSpec(&spec);
}
