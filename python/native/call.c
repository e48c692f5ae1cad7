#include "python/native/call.h"

#include <string.h>

static bool refuse(const char *cause) {
    PyErr_SetString(PyExc_ValueError, cause);
    return false;
}

bool succeeded(qnt_status status) {
    PyObject *kind = PyExc_ValueError;
    switch (status) {
    case QNT_OK: return true;
    case QNT_ERROR_MEMORY: kind = PyExc_MemoryError; break;
    case QNT_ERROR_FLOAT_MODE:
    case QNT_ERROR_SELF_TEST: kind = PyExc_RuntimeError; break;
    default: break;
    }
    PyErr_SetString(kind, qnt_status_string(status));
    return false;
}

static const Py_buffer *borrow(borrowed *held, PyObject *array, int flags) {
    Py_buffer *view = &held->views[held->count];
    if (PyObject_GetBuffer(array, view, flags) != 0)
        return NULL;
    held->count++;
    return view;
}

/* The view keeps a copy alive. */
static const Py_buffer *borrow_dense(borrowed *held, PyObject *array) {
    const Py_buffer *view = borrow(held, array, PyBUF_STRIDES);
    if (!view || PyBuffer_IsContiguous(view, 'C'))
        return view;
    PyBuffer_Release(&held->views[--held->count]);
    PyObject *copy = PyObject_CallMethod(array, "copy", "s", "C");
    view = copy ? borrow(held, copy, PyBUF_ND) : NULL;
    Py_XDECREF(copy);
    return view;
}

static bool holds(const Py_buffer *view, size_t count, qnt_type type) {
    size_t bytes = 0;
    if (!succeeded(qnt_storage_size(type, count, &bytes)))
        return false;
    if ((size_t)view->len != bytes)
        PyErr_Format(PyExc_ValueError, "%zu values of %s take %zu bytes, but the array has %zd", count,
                     qnt_type_describe(type)->name, bytes, view->len);
    return (size_t)view->len == bytes;
}

bool borrow_tensor(borrowed *held, PyObject *array, int type, qnt_tensor *tensor) {
    const Py_buffer *view = borrow_dense(held, array);
    if (!view)
        return false;
    if (view->ndim > QNT_MAX_RANK)
        return refuse("a tensor may have at most 8 axes");
    *tensor = (qnt_tensor){.data = view->buf, .type = (qnt_type)type, .rank = (size_t)view->ndim};
    for (int axis = 0; axis < view->ndim; axis++)
        tensor->dims[axis] = (size_t)view->shape[axis];
    return holds(view, (size_t)(view->len / view->itemsize), tensor->type);
}

bool borrow_input(borrowed *held, PyObject *array, bool optional, size_t count, qnt_type type, void *data) {
    void *start = NULL;
    if (!optional || array != Py_None) {
        const Py_buffer *view = borrow_dense(held, array);
        if (!view || !holds(view, count, type))
            return false;
        start = view->buf;
    }
    memcpy(data, &start, sizeof start);
    return true;
}

bool borrow_output(borrowed *held, PyObject *array, size_t count, qnt_type type, const void *in_place,
                   void *data) {
    const Py_buffer *view = borrow(held, array, PyBUF_WRITABLE);
    if (!view || !holds(view, count, type))
        return false;
    const uintptr_t start = (uintptr_t)view->buf;
    for (const Py_buffer *other = held->views; other < view; other++) {
        const uintptr_t other_start = (uintptr_t)other->buf;
        const bool same = other->buf == in_place && view->buf == in_place && other->len == view->len;
        if (!same && start < other_start + (size_t)other->len && other_start < start + (size_t)view->len)
            return refuse("out overlaps an input");
    }
    memcpy(data, &view->buf, sizeof view->buf);
    return true;
}

static bool release(borrowed *held, qnt_status status) {
    while (held->count > 0)
        PyBuffer_Release(&held->views[--held->count]);
    return !PyErr_Occurred() && succeeded(status);
}

PyObject *finish(borrowed *held, qnt_status status) {
    return release(held, status) ? Py_NewRef(Py_None) : NULL;
}

PyObject *finish_with(borrowed *held, qnt_status status, size_t result) {
    return release(held, status) ? PyLong_FromSize_t(result) : NULL;
}

/* The struct itself, as _native.encoding made it, so that a call has nothing to parse. */
int parse_encoding(PyObject *packed, void *encoding) {
    char *bytes = NULL;
    Py_ssize_t size = 0;
    if (PyBytes_AsStringAndSize(packed, &bytes, &size) != 0)
        return 0;
    if ((size_t)size != sizeof(qnt_encoding))
        return refuse("that is not an encoding");
    memcpy(encoding, bytes, sizeof(qnt_encoding));
    return 1;
}

int parse_calibration(PyObject *tuple, void *calibration) {
    int method, rule, axis, per_channel, count_clipped;
    unsigned bins;
    double percentile, alpha;
    if (!PyArg_ParseTuple(tuple, "iiddIipp", &method, &rule, &percentile, &alpha, &bins, &axis, &per_channel,
                          &count_clipped))
        return 0;
    *(qnt_calibration *)calibration = (qnt_calibration){.method = (qnt_method)method,
                                                        .rule = (qnt_percentile_rule)rule,
                                                        .percentile = percentile,
                                                        .alpha = alpha,
                                                        .bins = bins,
                                                        .axis = axis,
                                                        .per_channel = per_channel,
                                                        .count_clipped = count_clipped};
    return 1;
}
