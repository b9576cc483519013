/* NumPy's arrays as the library's columns, and new arrays for its results. */
#include "python/native/native.h"

static PyObject *numpy_empty, *numpy_int64, *numpy_float64;

bool arrays_set_up(void) {
    PyObject *numpy = PyImport_ImportModule("numpy");
    bool is_done = numpy && (numpy_empty = PyObject_GetAttrString(numpy, "empty")) &&
                   (numpy_int64 = PyObject_CallMethod(numpy, "dtype", "s", "i8")) &&
                   (numpy_float64 = PyObject_CallMethod(numpy, "dtype", "s", "f8"));
    Py_XDECREF(numpy);
    return is_done;
}

PyObject *new_array(uint64_t length, clhist_type type, void **data) {
    PyObject *dtype = type == CLHIST_F64 ? numpy_float64 : numpy_int64;
    PyObject *array = PyObject_CallFunction(numpy_empty, "KO", (unsigned long long)length, dtype);
    Py_buffer view;
    if (!array || PyObject_GetBuffer(array, &view, PyBUF_WRITABLE) < 0) {
        Py_XDECREF(array);
        return NULL;
    }
    /* Nothing else knows the array yet, so its memory stays where it is. */
    *data = view.buf;
    PyBuffer_Release(&view);
    return array;
}

/* 0 if the library has none. Formats are the struct module's; "=" marks an unaligned array. */
static clhist_type type_of(const Py_buffer *view) {
    static const clhist_type SIGNED[] = {
        [1] = CLHIST_I8, [2] = CLHIST_I16, [4] = CLHIST_I32, [8] = CLHIST_I64};
    static const clhist_type UNSIGNED[] = {
        [1] = CLHIST_U8, [2] = CLHIST_U16, [4] = CLHIST_U32, [8] = CLHIST_U64};
    const char *format = view->format;
    if (strcmp(format, "T{H:bfloat16:}") == 0 || strcmp(format, "T{=H:bfloat16:}") == 0)
        return CLHIST_BF16;
    format += *format == '=' || *format == (PY_LITTLE_ENDIAN ? '<' : '>');
    if (!format[0] || format[1] || view->itemsize > 8)
        return 0;
    if (*format == 'e')
        return CLHIST_F16;
    if (*format == 'd' || *format == 'f')
        return *format == 'd' ? CLHIST_F64 : CLHIST_F32;
    if (strchr("bhilq", *format))
        return SIGNED[view->itemsize];
    if (strchr("BHILQ", *format))
        return UNSIGNED[view->itemsize];
    return *format == '?' ? CLHIST_BOOL : 0;
}

holding hold_column(held_columns *held, PyObject *array, clhist_column *column) {
    *column = (clhist_column){0};
    if (!array || array == Py_None)
        return HOLDING_DONE;
    Py_buffer *view = &held->views[held->count];
    if (PyObject_GetBuffer(array, view, PyBUF_RECORDS_RO) < 0)
        return HOLDING_FAILED;
    held->count++;
    clhist_type type = type_of(view);
    /* To the library a stride of 0 means packed. */
    if (!type || view->ndim != 1 || (view->strides[0] == 0 && view->shape[0] > 1))
        return HOLDING_UNREADABLE;
    if (held->count > 1 && view->shape[0] != held->rows) {
        PyErr_SetString(PyExc_ValueError, "the columns differ in length");
        return HOLDING_FAILED;
    }
    held->rows = view->shape[0];
    *column = (clhist_column){view->buf, type, view->strides[0]};
    return HOLDING_DONE;
}

void release_columns(held_columns *held) {
    while (held->count)
        PyBuffer_Release(&held->views[--held->count]);
}
