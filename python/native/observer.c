/* quantkern/calibrate.h. The Python class lets one thread at a time use an observer. */
#include "python/native/call.h"

#include <stdlib.h>

#include "models/calibration/guard.h"

static const char observer_name[] = "quantkern.observer";

static void free_observer(PyObject *capsule) {
    qnt_observer_free(PyCapsule_GetPointer(capsule, observer_name));
}

static int parse_observer(PyObject *capsule, void *observer) {
    return (*(qnt_observer **)observer = PyCapsule_GetPointer(capsule, observer_name)) != NULL;
}

static PyObject *own(qnt_observer *observer) {
    PyObject *capsule = PyCapsule_New(observer, observer_name, free_observer);
    if (!capsule)
        qnt_observer_free(observer);
    return capsule;
}

static PyObject *observer_create(PyObject *Py_UNUSED(module), PyObject *tuple) {
    qnt_calibration calibration;
    qnt_observer *observer;
    return parse_calibration(tuple, &calibration) && succeeded(qnt_observer_create(&calibration, &observer))
               ? own(observer)
               : NULL;
}

static PyObject *observer_load(PyObject *Py_UNUSED(module), PyObject *state) {
    char *bytes;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(state, &bytes, &size) != 0)
        return NULL;
    qnt_observer *observer;
    qnt_status status;
    WITHOUT_GIL(status = qnt_observer_load(bytes, (size_t)size, &observer));
    return succeeded(status) ? own(observer) : NULL;
}

static PyObject *observer_save(PyObject *Py_UNUSED(module), PyObject *capsule) {
    qnt_observer *observer;
    size_t size;
    if (!parse_observer(capsule, &observer) || !succeeded(qnt_observer_save(observer, NULL, 0, &size)))
        return NULL;
    PyObject *state = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size);
    if (!state)
        return NULL;
    char *bytes = PyBytes_AsString(state);
    qnt_status status;
    WITHOUT_GIL(status = qnt_observer_save(observer, bytes, size, &size));
    if (!succeeded(status))
        Py_CLEAR(state);
    return state;
}

static PyObject *observer_channels(PyObject *Py_UNUSED(module), PyObject *capsule) {
    qnt_observer *observer;
    return parse_observer(capsule, &observer) ? PyLong_FromSize_t(qnt_observer_channels(observer)) : NULL;
}

/* The library has no type of 64-bit integers, so the size is given in bytes. */
static bool borrow_counts(borrowed *held, PyObject *array, size_t channels, magnitude_counts **counts) {
    return borrow_output(held, array, channels * sizeof **counts, QNT_UINT8, NULL, counts);
}

static qnt_status observe_and_count(qnt_observer *observer, const qnt_tensor *x, magnitude_counts *counts,
                                    size_t channels, const qnt_threads *threads) {
    size_t n = 0;
    qnt_status status = qnt_observe(observer, x, threads);
    if (status == QNT_OK)
        status = qnt_element_count(x, &n);
    if (status != QNT_OK || n == 0)
        return status;
    return channels == qnt_observer_channels(observer) ? guard_count(counts, observer, x, 0, n)
                                                       : QNT_ERROR_SHAPE;
}

static PyObject *observe(PyObject *Py_UNUSED(module), PyObject *args) {
    qnt_observer *observer;
    PyObject *array, *count_array;
    int type;
    qnt_threads threads;
    if (!PyArg_ParseTuple(args, "O&OiOO&", parse_observer, &observer, &array, &type, &count_array,
                          parse_threads, &threads))
        return NULL;
    const Py_ssize_t channels = PyObject_Length(count_array);
    borrowed held = {0};
    qnt_tensor x;
    magnitude_counts *counts;
    qnt_status status = QNT_OK;
    if (channels >= 0 && borrow_tensor(&held, array, type, &x) &&
        borrow_counts(&held, count_array, (size_t)channels, &counts))
        WITHOUT_GIL(status = observe_and_count(observer, &x, counts, (size_t)channels, &threads));
    return finish(&held, status);
}

static PyObject *observer_merge(PyObject *Py_UNUSED(module), PyObject *args) {
    qnt_observer *into, *from;
    if (!PyArg_ParseTuple(args, "O&O&", parse_observer, &into, parse_observer, &from))
        return NULL;
    qnt_status status;
    WITHOUT_GIL(status = qnt_observer_merge(into, from));
    return succeeded(status) ? Py_NewRef(Py_None) : NULL;
}

static qnt_status find_params(const qnt_observer *observer, const qnt_encoding *encoding, float *mins,
                              float *scales, int32_t *zero_points, const qnt_threads *threads) {
    const size_t count = qnt_observer_channels(observer);
    float *maxs = mins + count;
    qnt_status status = qnt_observer_ranges(observer, encoding, mins, maxs, count, threads);
    for (size_t i = 0; status == QNT_OK && i < count; i++)
        status = qnt_params_from_range(mins[i], maxs[i], encoding, &scales[i], &zero_points[i]);
    return status;
}

/* `ends` takes all the minima, and then all the maxima. */
static PyObject *observer_params(PyObject *Py_UNUSED(module), PyObject *args) {
    qnt_observer *observer;
    qnt_encoding encoding;
    PyObject *ends, *scale_array, *zero_point_array;
    qnt_threads threads;
    if (!PyArg_ParseTuple(args, "O&O&OOOO&", parse_observer, &observer, parse_encoding, &encoding, &ends,
                          &scale_array, &zero_point_array, parse_threads, &threads))
        return NULL;
    const size_t count = qnt_observer_channels(observer);
    borrowed held = {0};
    float *mins, *scales;
    int32_t *zero_points;
    qnt_status status = QNT_OK;
    if (borrow_output(&held, ends, 2 * count, QNT_FLOAT32, NULL, &mins) &&
        borrow_output(&held, scale_array, count, QNT_FLOAT32, NULL, &scales) &&
        borrow_output(&held, zero_point_array, count, QNT_INT32, NULL, &zero_points))
        WITHOUT_GIL(status = find_params(observer, &encoding, mins, scales, zero_points, &threads));
    return finish(&held, status);
}

/* The first channel whose range the guard refuses, with its far end and the bound to advise, or None. */
static PyObject *spoiled_channel(PyObject *Py_UNUSED(module), PyObject *args) {
    qnt_encoding encoding;
    PyObject *count_array, *ends, *scale_array, *zero_point_array;
    if (!PyArg_ParseTuple(args, "OO&OOO", &count_array, parse_encoding, &encoding, &ends, &scale_array,
                          &zero_point_array))
        return NULL;
    const Py_ssize_t channels = PyObject_Length(count_array);
    const size_t count = (size_t)channels;
    borrowed held = {0};
    magnitude_counts *counts;
    const float *mins, *scales;
    const int32_t *zero_points;
    if (channels >= 0 && borrow_counts(&held, count_array, count, &counts) &&
        borrow_input(&held, ends, false, 2 * count, QNT_FLOAT32, &mins) &&
        borrow_input(&held, scale_array, false, count, QNT_FLOAT32, &scales) &&
        borrow_input(&held, zero_point_array, false, count, QNT_INT32, &zero_points)) {
        for (size_t i = 0; i < count; i++) {
            const chosen_range range = {&encoding, far_end(mins[i], mins[count + i]), scales[i],
                                        zero_points[i]};
            const float bound = guard_bound(&counts[i], &range);
            if (bound > 0) {
                Py_XDECREF(finish(&held, QNT_OK));
                return Py_BuildValue("ndd", (Py_ssize_t)i, (double)range.far, (double)bound);
            }
        }
    }
    return finish(&held, QNT_OK);
}

static PyObject *magnitude_bins(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
    return PyLong_FromLong(MAGNITUDE_BINS);
}

static PyObject *observer_statistics(PyObject *Py_UNUSED(module), PyObject *args) {
    qnt_observer *observer;
    qnt_encoding encoding;
    qnt_threads threads;
    if (!PyArg_ParseTuple(args, "O&O&O&", parse_observer, &observer, parse_encoding, &encoding, parse_threads,
                          &threads))
        return NULL;
    const size_t count = qnt_observer_channels(observer);
    qnt_statistics *found = calloc(count + 1, sizeof *found);
    qnt_status status = found ? QNT_OK : QNT_ERROR_MEMORY;
    if (found && count > 0)
        WITHOUT_GIL(status = qnt_observer_statistics(observer, &encoding, found, count, &threads));
    PyObject *rows = found && succeeded(status) ? PyList_New((Py_ssize_t)count) : NULL;
    for (size_t i = 0; rows && i < count; i++) {
        const qnt_statistics *s = &found[i];
        PyObject *row =
            Py_BuildValue("dddddnnnn", s->min, s->max, s->lowest, s->highest, s->mean, (Py_ssize_t)s->batches,
                          (Py_ssize_t)s->finite, (Py_ssize_t)s->non_finite, (Py_ssize_t)s->clipped);
        if (!row || PyList_SetItem(rows, (Py_ssize_t)i, row) != 0)
            Py_CLEAR(rows);
    }
    free(found);
    return rows || PyErr_Occurred() ? rows : PyErr_NoMemory();
}

PyMethodDef observer_functions[] = {
    {"observer_create", observer_create, METH_O, NULL},
    {"observer_load", observer_load, METH_O, NULL},
    {"observer_save", observer_save, METH_O, NULL},
    {"observer_channels", observer_channels, METH_O, NULL},
    {"observe", observe, METH_VARARGS, NULL},
    {"observer_merge", observer_merge, METH_VARARGS, NULL},
    {"observer_params", observer_params, METH_VARARGS, NULL},
    {"observer_statistics", observer_statistics, METH_VARARGS, NULL},
    {"spoiled_channel", spoiled_channel, METH_VARARGS, NULL},
    {"magnitude_bins", magnitude_bins, METH_NOARGS, NULL},
    {0},
};
