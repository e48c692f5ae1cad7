/* quantkern/linear.h, and the matrix product of quantkern/layers.h. */
#include "python/native/call.h"

#include <stdlib.h>

static const char matrix_name[] = "quantkern.matrix";

/* Packed weights [n][k], in `memory`. One of the two handles is set. */
typedef struct packed_matrix {
    size_t n, k, bytes;
    qnt_linear *linear;
    qnt_weights *weights;
    char memory[];
} packed_matrix;

static void free_matrix(PyObject *capsule) { free(PyCapsule_GetPointer(capsule, matrix_name)); }

static int parse_matrix(PyObject *capsule, void *matrix) {
    return (*(packed_matrix **)matrix = PyCapsule_GetPointer(capsule, matrix_name)) != NULL;
}

static packed_matrix *allocate(size_t n, size_t k, size_t bytes) {
    packed_matrix *matrix = bytes < SIZE_MAX / 2 ? malloc(sizeof *matrix + bytes) : NULL;
    if (matrix)
        *matrix = (packed_matrix){.n = n, .k = k, .bytes = bytes};
    else
        PyErr_NoMemory();
    return matrix;
}

static PyObject *finish_packing(borrowed *held, qnt_status status, packed_matrix *matrix) {
    PyObject *done = finish(held, status);
    PyObject *capsule = done ? PyCapsule_New(matrix, matrix_name, free_matrix) : NULL;
    Py_XDECREF(done);
    if (!capsule)
        free(matrix);
    return capsule;
}

static bool count_elements(size_t rows, size_t columns, size_t *count) {
    return succeeded(qnt_element_count(&(qnt_tensor){.rank = 2, .dims = {rows, columns}}, count));
}

static PyObject *linear_pack(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *codes, *scales, *zero_points, *bias;
    int type;
    Py_ssize_t n, k, group, groups;
    qnt_threads threads;
    if (!PyArg_ParseTuple(args, "OinnnnOOOO&", &codes, &type, &n, &k, &group, &groups, &scales, &zero_points,
                          &bias, parse_threads, &threads))
        return NULL;
    qnt_linear_spec spec = {.n = (size_t)n,
                            .k = (size_t)k,
                            .weight_type = (qnt_type)type,
                            .group = (size_t)group,
                            .scale_count = (size_t)groups};
    borrowed held = {0};
    size_t count, bytes;
    packed_matrix *matrix = NULL;
    qnt_status status = QNT_OK;
    if (count_elements(spec.n, spec.k, &count) &&
        borrow_input(&held, codes, false, count, spec.weight_type, &spec.weights) &&
        borrow_input(&held, scales, true, spec.scale_count, QNT_FLOAT32, &spec.scales) &&
        borrow_input(&held, zero_points, true, spec.scale_count, QNT_INT32, &spec.zero_points) &&
        borrow_input(&held, bias, true, spec.n, QNT_FLOAT32, &spec.bias) &&
        succeeded(qnt_linear_size(&spec, &bytes)))
        matrix = allocate(spec.n, spec.k, bytes);
    if (matrix)
        WITHOUT_GIL(status = qnt_linear_create(&spec, matrix->memory, bytes, &threads, &matrix->linear));
    return finish_packing(&held, status, matrix);
}

static bool borrow_rows(borrowed *held, const packed_matrix *matrix, size_t m, PyObject *x_array,
                        qnt_type x_type, const void **x, PyObject *y_array, qnt_type y_type, void **y) {
    size_t inputs, outputs;
    return count_elements(m, matrix->k, &inputs) && count_elements(m, matrix->n, &outputs) &&
           borrow_input(held, x_array, false, inputs, x_type, (void *)x) &&
           borrow_output(held, y_array, outputs, y_type, NULL, (void *)y);
}

static qnt_status run_in_new_workspace(const qnt_linear *linear, const void *x, qnt_type x_type, size_t m,
                                       void *y, qnt_type y_type, const qnt_threads *threads) {
    size_t bytes;
    qnt_status status = qnt_linear_workspace_size(linear, m, &bytes);
    if (status != QNT_OK)
        return status;
    void *workspace = malloc(bytes ? bytes : 1);
    status = workspace ? qnt_linear_run(linear, x, x_type, m, 0, y, y_type, 0, workspace, bytes, threads)
                       : QNT_ERROR_MEMORY;
    free(workspace);
    return status;
}

static PyObject *linear_run(PyObject *Py_UNUSED(module), PyObject *args) {
    packed_matrix *matrix;
    PyObject *x_array, *y_array;
    int x_type, y_type;
    Py_ssize_t m;
    qnt_threads threads;
    if (!PyArg_ParseTuple(args, "O&nOiOiO&", parse_matrix, &matrix, &m, &x_array, &x_type, &y_array, &y_type,
                          parse_threads, &threads))
        return NULL;
    borrowed held = {0};
    const void *x;
    void *y;
    qnt_status status = QNT_OK;
    if (borrow_rows(&held, matrix, (size_t)m, x_array, (qnt_type)x_type, &x, y_array, (qnt_type)y_type, &y))
        WITHOUT_GIL(status = run_in_new_workspace(matrix->linear, x, (qnt_type)x_type, (size_t)m, y,
                                                  (qnt_type)y_type, &threads));
    return finish(&held, status);
}

static PyObject *gemm_pack(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *codes, *zero_points;
    int type;
    Py_ssize_t n, k;
    if (!PyArg_ParseTuple(args, "OinnO", &codes, &type, &n, &k, &zero_points))
        return NULL;
    qnt_weights_spec spec = {
        .type = (qnt_type)type, .n = (size_t)n, .k = (size_t)k, .zero_point_count = (size_t)n};
    borrowed held = {0};
    size_t count, bytes;
    packed_matrix *matrix = NULL;
    qnt_status status = QNT_OK;
    if (count_elements(spec.n, spec.k, &count) &&
        borrow_input(&held, codes, false, count, spec.type, &spec.data) &&
        borrow_input(&held, zero_points, false, spec.n, QNT_INT32, &spec.zero_points) &&
        succeeded(qnt_weights_size(&spec, &bytes)))
        matrix = allocate(spec.n, spec.k, bytes);
    if (matrix)
        WITHOUT_GIL(status = qnt_weights_pack(&spec, matrix->memory, bytes, &matrix->weights));
    return finish_packing(&held, status, matrix);
}

static PyObject *gemm_run(PyObject *Py_UNUSED(module), PyObject *args) {
    packed_matrix *matrix;
    PyObject *x_array, *y_array;
    int type, zero_point;
    Py_ssize_t m;
    qnt_threads threads;
    if (!PyArg_ParseTuple(args, "O&nOiiOO&", parse_matrix, &matrix, &m, &x_array, &type, &zero_point,
                          &y_array, parse_threads, &threads))
        return NULL;
    borrowed held = {0};
    const void *x;
    void *y;
    qnt_status status = QNT_OK;
    if (borrow_rows(&held, matrix, (size_t)m, x_array, (qnt_type)type, &x, y_array, QNT_INT32, &y))
        WITHOUT_GIL(
            status = qnt_gemm(x, (qnt_type)type, (size_t)m, 0, zero_point, matrix->weights, y, 0, &threads));
    return finish(&held, status);
}

static PyObject *packed_size(PyObject *Py_UNUSED(module), PyObject *capsule) {
    packed_matrix *matrix;
    return parse_matrix(capsule, &matrix) ? PyLong_FromSize_t(matrix->bytes) : NULL;
}

static PyObject *linear_takes(PyObject *Py_UNUSED(module), PyObject *args) {
    int type;
    if (!PyArg_ParseTuple(args, "i", &type))
        return NULL;
    size_t bytes;
    return PyBool_FromLong(qnt_linear_size(&(qnt_linear_spec){.weight_type = (qnt_type)type}, &bytes) !=
                           QNT_ERROR_TYPE);
}

PyMethodDef layer_functions[] = {
    {"linear_takes", linear_takes, METH_VARARGS, NULL},
    {"linear_pack", linear_pack, METH_VARARGS, NULL},
    {"linear_run", linear_run, METH_VARARGS, NULL},
    {"gemm_pack", gemm_pack, METH_VARARGS, NULL},
    {"gemm_run", gemm_run, METH_VARARGS, NULL},
    {"packed_size", packed_size, METH_O, NULL},
    {0},
};
