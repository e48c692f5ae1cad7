/* NumPy reads every DLPack tensor that we take, except those of bfloat16. It is given these as uint16. */
#include "python/native/call.h"

/* The leading fields of DLPack's DLTensor and DLManagedTensorVersioned. DLManagedTensor starts with the
 * former. */
typedef struct dlpack_tensor {
    void *data;
    int32_t device_type, device_id, rank;
    uint8_t type_code, bits;
    uint16_t lanes;
} dlpack_tensor;

typedef struct dlpack_versioned {
    uint32_t major, minor;
    void *manager;
    void (*deleter)(void *);
    uint64_t flags;
    dlpack_tensor tensor;
} dlpack_versioned;

enum { DLPACK_MAJOR = 1, DLPACK_UINT = 1, DLPACK_BFLOAT = 4 };

static PyObject *relabel_bfloat16(PyObject *Py_UNUSED(module), PyObject *capsule) {
    dlpack_tensor *tensor = NULL;
    if (PyCapsule_IsValid(capsule, "dltensor")) {
        tensor = PyCapsule_GetPointer(capsule, "dltensor");
    } else if (PyCapsule_IsValid(capsule, "dltensor_versioned")) {
        dlpack_versioned *managed = PyCapsule_GetPointer(capsule, "dltensor_versioned");
        tensor = managed->major == DLPACK_MAJOR ? &managed->tensor : NULL;
    }
    const bool is_bfloat16 = tensor && tensor->type_code == DLPACK_BFLOAT && tensor->bits == 16;
    if (is_bfloat16)
        tensor->type_code = DLPACK_UINT;
    return PyBool_FromLong(is_bfloat16);
}

PyMethodDef dlpack_functions[] = {{"relabel_bfloat16", relabel_bfloat16, METH_O, NULL}, {0}};
