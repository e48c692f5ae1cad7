/* What the functions of quantkern._native share. They check only what memory safety needs: the package's
 * Python code checks the rest first, where it can name the cause. */
#ifndef QNT_PYTHON_CALL_H
#define QNT_PYTHON_CALL_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "quantkern.h"

/* The arrays of one call, which cannot be resized or freed until it ends. Start it with `count` 0. */
typedef struct borrowed {
    int count;
    Py_buffer views[6];
} borrowed;

/* These set an exception if they give false. An input that is not dense and row-major is copied. */
bool borrow_tensor(borrowed *held, PyObject *array, int type, qnt_tensor *tensor);
/* None gives NULL if `optional`. */
bool borrow_input(borrowed *held, PyObject *array, bool optional, size_t count, qnt_type type, void *data);
/* An output may not overlap what was borrowed before it, except that it may be exactly `in_place`. */
bool borrow_output(borrowed *held, PyObject *array, size_t count, qnt_type type, const void *in_place,
                   void *data);

/* Releases the arrays. Gives NULL if an exception is set or the status calls for one, and otherwise None. */
PyObject *finish(borrowed *held, qnt_status status);
/* The same, with a number in place of None. */
PyObject *finish_with(borrowed *held, qnt_status status, size_t result);

/* Sets the exception that stands for a failure. */
bool succeeded(qnt_status status);

/* Converters for PyArg_ParseTuple's "O&". */
int parse_encoding(PyObject *packed, void *encoding);
int parse_calibration(PyObject *tuple, void *calibration);
int parse_threads(PyObject *count, void *threads);

/* Runs a statement while other Python threads run too. */
#define WITHOUT_GIL(statement)                      \
    do {                                            \
        PyThreadState *saved = PyEval_SaveThread(); \
        statement;                                  \
        PyEval_RestoreThread(saved);                \
    } while (0)

extern PyMethodDef affine_functions[], dlpack_functions[], layer_functions[], observer_functions[];

#endif
