/* The module's table, and the library's statuses as exceptions. _native.pyi describes each call. */
#include "python/native/native.h"

static PyObject *device_error, *unsupported_error;

static PyObject *exception_for(clhist_status status) {
    switch (status) {
    case CLHIST_ERROR_ARGUMENT:
        return PyExc_ValueError;
    case CLHIST_ERROR_TOO_LARGE:
    case CLHIST_ERROR_MEMORY:
        return PyExc_MemoryError;
    case CLHIST_ERROR_UNSUPPORTED:
        return unsupported_error;
    default:
        return device_error;
    }
}

PyObject *raise_status(clhist_status status) {
    /* Formatting replaces the bytes of a driver's message that are not UTF-8. */
    return PyErr_Format(exception_for(status), "%s", clhist_last_error());
}

static PyObject *check(PyObject *Py_UNUSED(module), PyObject *number) {
    long status = PyLong_AsLong(number);
    if (PyErr_Occurred())
        return NULL;
    return status == CLHIST_OK ? Py_NewRef(Py_None) : raise_status((clhist_status)status);
}

static PyObject *default_device(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    const char *name = getenv("CLHIST_DEVICE");
    return PyUnicode_DecodeFSDefault(name && *name ? name : "auto");
}

static PyMethodDef functions[] = {
    {"bincount", bincount, METH_VARARGS},
    {"check", check, METH_O},
    {"default_device", default_device, METH_NOARGS},
    {"extremes", find_extremes, METH_VARARGS},
    {"extremes_on_gpu", find_extremes_on_gpu, METH_VARARGS},
    {"space_evenly", space_evenly, METH_VARARGS},
    {NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "clhist._native", NULL, -1, functions};

static bool add_exception(PyObject *module, const char *path, const char *meaning, PyObject *base,
                          PyObject **exception) {
    *exception = PyErr_NewExceptionWithDoc(path, meaning, base, NULL);
    return PyModule_AddObjectRef(module, strchr(path, '.') + 1, *exception) == 0;
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = arrays_set_up() ? PyModule_Create(&definition) : NULL;
    PyObject *cells_type = module ? cells_type_create() : NULL;
    bool is_done =
        cells_type && PyModule_AddObjectRef(module, "Cells", cells_type) == 0 &&
        add_exception(module, "clhist.DeviceError", "The device is absent, or it failed.",
                      PyExc_RuntimeError, &device_error) &&
        add_exception(module, "clhist.UnsupportedError",
                      "The device, or the method that was forced, cannot do this.", device_error,
                      &unsupported_error);
    Py_XDECREF(cells_type);
    if (!is_done)
        Py_CLEAR(module);
    return module;
}
