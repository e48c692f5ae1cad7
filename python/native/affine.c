/* quantkern/quantize.h, and the calibration of one tensor. */
#include "python/native/call.h"
#include "python/native/screen.h"

#include <stdlib.h>
#include <string.h>

/* The arguments that most functions here share. */
typedef struct affine_call {
    qnt_tensor x;
    qnt_encoding encoding;
    qnt_threads threads;
    size_t elements, groups;
    float *scales;
    int32_t *zero_points;
    void *out;
    borrowed held;
} affine_call;

/* As in quantkern/_verdict.py. */
typedef enum outcome { SURVIVES, NOT_FINITE, TOO_LARGE, DOUBTFUL } outcome;

static bool count_parts(affine_call *call) {
    return succeeded(qnt_element_count(&call->x, &call->elements)) &&
           succeeded(qnt_group_count(&call->x, &call->encoding, &call->groups));
}

static bool borrow_reals(affine_call *call, PyObject *x, int type) {
    call->held.count = 0;
    return borrow_tensor(&call->held, x, type, &call->x) && count_parts(call);
}

static bool borrow_params(affine_call *call, PyObject *scales, PyObject *zero_points) {
    return borrow_input(&call->held, scales, false, call->groups, QNT_FLOAT32, &call->scales) &&
           borrow_input(&call->held, zero_points, false, call->groups, QNT_INT32, &call->zero_points);
}

static PyObject *encoding(PyObject *Py_UNUSED(module), PyObject *args) {
    int type, scheme, granularity, axis, ties, reciprocal;
    Py_ssize_t block;
    if (!PyArg_ParseTuple(args, "iiiinip", &type, &scheme, &granularity, &axis, &block, &ties, &reciprocal))
        return NULL;
    qnt_encoding made;
    memset(&made, 0, sizeof made);
    made.type = (qnt_type)type;
    made.scheme = (qnt_scheme)scheme;
    made.granularity = (qnt_granularity)granularity;
    made.axis = axis;
    made.block = (size_t)block;
    made.ties = (qnt_ties)ties;
    made.reciprocal = reciprocal;
    return PyBytes_FromStringAndSize((const char *)&made, sizeof made);
}

/* The commonest calls start with the same arguments. They do without PyArg_ParseTuple, which is slow once a
 * large tensor has pushed it out of the caches. */
enum { REALS, REAL_TYPE, ENCODING, SCALES, ZERO_POINTS, CODES_OR_OUT, THREADS, COMMON_ARGUMENTS };

static bool start(affine_call *call, PyObject *const *args, Py_ssize_t count, Py_ssize_t expected) {
    call->held.count = 0;
    if (count != expected) {
        PyErr_Format(PyExc_TypeError, "expected %zd arguments", expected);
        return false;
    }
    const long type = PyLong_AsLong(args[REAL_TYPE]);
    return (type != -1 || !PyErr_Occurred()) && parse_encoding(args[ENCODING], &call->encoding) &&
           parse_threads(args[THREADS], &call->threads) && borrow_reals(call, args[REALS], (int)type);
}

static PyObject *apply_given_params(PyObject *const *args, Py_ssize_t count, bool fake) {
    affine_call call;
    qnt_status status = QNT_OK;
    if (start(&call, args, count, COMMON_ARGUMENTS) &&
        borrow_params(&call, args[SCALES], args[ZERO_POINTS]) &&
        borrow_output(&call.held, args[CODES_OR_OUT], call.elements, fake ? call.x.type : call.encoding.type,
                      fake ? call.x.data : NULL, &call.out))
        WITHOUT_GIL(status = (fake ? qnt_fake_quantize : qnt_quantize)(&call.x, &call.encoding, call.scales,
                                                                       call.zero_points, call.groups,
                                                                       call.out, &call.threads));
    return finish(&call.held, status);
}

static PyObject *quantize(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
    return apply_given_params(args, count, false);
}

static PyObject *fake_quantize(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
    return apply_given_params(args, count, true);
}

/* An empty tensor gets the parameters of one that is all zeros. */
static qnt_status params_by_method(const affine_call *call, const qnt_calibration *calibration) {
    float *mins = calloc(2 * call->groups + 1, sizeof *mins);
    if (!mins)
        return QNT_ERROR_MEMORY;
    float *maxs = mins + call->groups;
    qnt_status status = QNT_OK;
    if (call->elements > 0)
        status =
            qnt_calibrate(&call->x, calibration, &call->encoding, mins, maxs, call->groups, &call->threads);
    for (size_t i = 0; status == QNT_OK && i < call->groups; i++)
        status =
            qnt_params_from_range(mins[i], maxs[i], &call->encoding, &call->scales[i], &call->zero_points[i]);
    free(mins);
    return status;
}

static size_t row_length(const qnt_tensor *x) { return x->rank > 0 ? x->dims[x->rank - 1] : 1; }

static qnt_status choose_and_encode(const affine_call *call, const qnt_calibration *calibration,
                                    const float *importance) {
    const qnt_tensor *x = &call->x;
    if (importance)
        return qnt_quantize_weighted(x, &call->encoding, importance, row_length(x), call->out,
                                     &call->threads);
    if (calibration->method == QNT_METHOD_MINMAX && call->elements > 0)
        return qnt_quantize_dynamic(x, &call->encoding, call->scales, call->zero_points, call->groups,
                                    call->out, &call->threads);
    const qnt_status status = params_by_method(call, calibration);
    return status != QNT_OK ? status
                            : qnt_quantize(x, &call->encoding, call->scales, call->zero_points, call->groups,
                                           call->out, &call->threads);
}

static qnt_status encode_and_screen(const affine_call *call, const qnt_calibration *calibration,
                                    const float *importance, bool check, outcome *found) {
    size_t non_finite = 0;
    qnt_status status = check ? qnt_count_nonfinite(&call->x, &non_finite, &call->threads) : QNT_OK;
    if (non_finite > 0) {
        *found = NOT_FINITE;
        return status;
    }
    if (status == QNT_OK)
        status = choose_and_encode(call, calibration, importance);
    if (status == QNT_ERROR_SCALE) {
        *found = TOO_LARGE;
        return QNT_OK;
    }
    if (status == QNT_OK && check && call->elements > 0 &&
        !surely_survives(&call->x, &call->encoding, call->scales, call->groups, call->out))
        *found = DOUBTFUL;
    return status;
}

static PyObject *choose_and_quantize(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
    enum { METHOD = COMMON_ARGUMENTS, IMPORTANCE, CHECK, ALL_ARGUMENTS };
    affine_call call;
    qnt_calibration calibration = {0};
    const float *importance;
    outcome found = SURVIVES;
    qnt_status status = QNT_OK;
    if (start(&call, args, count, ALL_ARGUMENTS) &&
        (args[METHOD] == Py_None || parse_calibration(args[METHOD], &calibration)) &&
        borrow_input(&call.held, args[IMPORTANCE], true, row_length(&call.x), QNT_FLOAT32, &importance) &&
        borrow_output(&call.held, args[SCALES], call.groups, QNT_FLOAT32, NULL, &call.scales) &&
        borrow_output(&call.held, args[ZERO_POINTS], call.groups, QNT_INT32, NULL, &call.zero_points) &&
        borrow_output(&call.held, args[CODES_OR_OUT], call.elements, call.encoding.type, NULL, &call.out)) {
        const bool check = args[CHECK] != Py_False;
        WITHOUT_GIL(status = encode_and_screen(&call, &calibration, importance, check, &found));
    }
    return finish_with(&call.held, status, found);
}

/* Here the reals are the output. They give the shape, which packed codes do not show. */
static PyObject *dequantize(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
    affine_call call;
    qnt_status status = QNT_OK;
    if (start(&call, args, count, COMMON_ARGUMENTS)) {
        const qnt_type real = call.x.type;
        PyBuffer_Release(&call.held.views[--call.held.count]); /* to be borrowed again, for writing */
        call.x.type = call.encoding.type;
        if (borrow_input(&call.held, args[CODES_OR_OUT], false, call.elements, call.x.type, &call.x.data) &&
            borrow_params(&call, args[SCALES], args[ZERO_POINTS]) &&
            borrow_output(&call.held, args[REALS], call.elements, real, NULL, &call.out))
            WITHOUT_GIL(status = qnt_dequantize(&call.x, &call.encoding, call.scales, call.zero_points,
                                                call.groups, real, call.out, &call.threads));
    }
    return finish(&call.held, status);
}

/* `ends` takes all the minima, and then all the maxima. */
static PyObject *calibrate(PyObject *Py_UNUSED(module), PyObject *args) {
    affine_call call;
    qnt_calibration calibration;
    PyObject *x, *method, *ends;
    int type;
    if (!PyArg_ParseTuple(args, "OiO&OOO&", &x, &type, parse_encoding, &call.encoding, &method, &ends,
                          parse_threads, &call.threads) ||
        (method != Py_None && !parse_calibration(method, &calibration)))
        return NULL;
    float *mins;
    qnt_status status = QNT_OK;
    if (borrow_reals(&call, x, type) &&
        borrow_output(&call.held, ends, 2 * call.groups, QNT_FLOAT32, NULL, &mins))
        WITHOUT_GIL(status = method == Py_None
                                 ? qnt_minmax(&call.x, &call.encoding, mins, mins + call.groups, call.groups,
                                              &call.threads)
                                 : qnt_calibrate(&call.x, &calibration, &call.encoding, mins,
                                                 mins + call.groups, call.groups, &call.threads));
    return finish(&call.held, status);
}

static PyObject *percentile_range(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *array, *ends;
    int type;
    double lower, upper;
    if (!PyArg_ParseTuple(args, "OiddO", &array, &type, &lower, &upper, &ends))
        return NULL;
    borrowed held = {0};
    qnt_tensor x;
    float *found;
    qnt_status status = QNT_OK;
    if (borrow_tensor(&held, array, type, &x) && borrow_output(&held, ends, 2, QNT_FLOAT32, NULL, &found))
        WITHOUT_GIL(status = qnt_percentile_range(&x, lower, upper, found, found + 1));
    return finish(&held, status);
}

#define FAST(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL

PyMethodDef affine_functions[] = {
    {"encoding", encoding, METH_VARARGS, NULL},
    {"quantize", FAST(quantize), NULL},
    {"fake_quantize", FAST(fake_quantize), NULL},
    {"choose_and_quantize", FAST(choose_and_quantize), NULL},
    {"dequantize", FAST(dequantize), NULL},
    {"calibrate", calibrate, METH_VARARGS, NULL},
    {"percentile_range", percentile_range, METH_VARARGS, NULL},
    {0},
};
