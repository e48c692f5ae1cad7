/* The module quantkern._native, and its functions about the library itself. */
#include "python/native/call.h"

static PyObject *version(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
    return PyUnicode_FromString(qnt_version());
}

static PyObject *describe_type(PyObject *Py_UNUSED(module), PyObject *args) {
    int type;
    if (!PyArg_ParseTuple(args, "i", &type))
        return NULL;
    const qnt_type_info *info = qnt_type_describe((qnt_type)type);
    return info ? Py_BuildValue("siiiinn", info->name, (int)info->kind, info->bits, info->min, info->max,
                                (Py_ssize_t)info->block, (Py_ssize_t)info->block_bytes)
                : Py_NewRef(Py_None);
}

static PyObject *isa(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
    return PyUnicode_FromString(qnt_isa());
}

static PyObject *supported_isa(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_ssize_t index;
    return PyArg_ParseTuple(args, "n", &index) ? Py_BuildValue("z", qnt_supported_isa((size_t)index)) : NULL;
}

static PyObject *set_isa(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *tier;
    return PyArg_ParseTuple(args, "z", &tier) && succeeded(qnt_set_isa(tier)) ? Py_NewRef(Py_None) : NULL;
}

/* It keeps the GIL, so that no other thread sets the tier while it tries each tier. */
static PyObject *self_test(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
    return succeeded(qnt_self_test()) ? Py_NewRef(Py_None) : NULL;
}

static PyMethodDef library_functions[] = {
    {"version", version, METH_NOARGS, NULL},
    {"describe_type", describe_type, METH_VARARGS, NULL},
    {"isa", isa, METH_NOARGS, NULL},
    {"supported_isa", supported_isa, METH_VARARGS, NULL},
    {"set_isa", set_isa, METH_VARARGS, NULL},
    {"self_test", self_test, METH_NOARGS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "quantkern._native", .m_size = -1,
                                 .m_methods = library_functions};

PyMODINIT_FUNC PyInit__native(void) {
    PyMethodDef *const groups[] = {affine_functions, dlpack_functions, layer_functions, observer_functions};
    PyObject *module = PyModule_Create(&definition);
    for (size_t i = 0; module && i < sizeof groups / sizeof groups[0]; i++)
        if (PyModule_AddFunctions(module, groups[i]) != 0)
            Py_CLEAR(module);
    return module;
}
