/* Type descriptions and tensor sizes. */
#include "quantkern/tensor.h"

#include "dispatch/platform.h"
#include "quant/checks.h"

static const qnt_type_info type_infos[] = {
    [QNT_INT8] = {"int8", QNT_KIND_INTEGER, 8, INT8_MIN, INT8_MAX, 0},
    [QNT_UINT8] = {"uint8", QNT_KIND_INTEGER, 8, 0, UINT8_MAX, 0},
    [QNT_INT16] = {"int16", QNT_KIND_INTEGER, 16, INT16_MIN, INT16_MAX, 0},
    [QNT_UINT16] = {"uint16", QNT_KIND_INTEGER, 16, 0, UINT16_MAX, 0},
    [QNT_INT32] = {"int32", QNT_KIND_INTEGER, 32, INT32_MIN, INT32_MAX, 0},
    [QNT_INT4] = {"int4", QNT_KIND_INTEGER, 4, -8, 7, 0},
    [QNT_UINT4] = {"uint4", QNT_KIND_INTEGER, 4, 0, 15, 0},
    [QNT_INT2] = {"int2", QNT_KIND_INTEGER, 2, -2, 1, 0},
    [QNT_UINT2] = {"uint2", QNT_KIND_INTEGER, 2, 0, 3, 0},
    [QNT_FLOAT32] = {"float32", QNT_KIND_REAL, 32, 0, 0, 0},
    [QNT_FLOAT16] = {"float16", QNT_KIND_REAL, 16, 0, 0, 0},
    [QNT_BFLOAT16] = {"bfloat16", QNT_KIND_REAL, 16, 0, 0, 0},
    [QNT_FLOAT64] = {"float64", QNT_KIND_REAL, 64, 0, 0, 0},
    [QNT_FLOAT8_E4M3FN] = {"float8_e4m3fn", QNT_KIND_MINIFLOAT, 8, -448, 448, 0},
    [QNT_FLOAT8_E5M2] = {"float8_e5m2", QNT_KIND_MINIFLOAT, 8, -57344, 57344, 0},
    [QNT_FLOAT4_E2M1FN] = {"float4_e2m1fn", QNT_KIND_MINIFLOAT, 4, -6, 6, 0},
    [QNT_MXFP8] = {"mxfp8", QNT_KIND_MICROSCALED, 8, -448, 448, 32},
    [QNT_MXFP4] = {"mxfp4", QNT_KIND_MICROSCALED, 4, -6, 6, 32},
    [QNT_Q8_0] = {"q8_0", QNT_KIND_SELF_SCALED, 8, -127, 127, 32},
    [QNT_Q4_0] = {"q4_0", QNT_KIND_SELF_SCALED, 4, -8, 7, 32},
};

const qnt_type_info *qnt_type_describe(qnt_type type) {
    return (size_t)type < sizeof type_infos / sizeof type_infos[0] ? &type_infos[type] : NULL;
}

qnt_status qnt_type_from_name(const char *name, qnt_type *type) {
    QNT_REQUIRE(name && type, QNT_ERROR_NULL);
    for (qnt_type candidate = 0; qnt_type_describe(candidate); candidate++) {
        if (qnt_same_text(name, type_infos[candidate].name)) {
            *type = candidate;
            return QNT_OK;
        }
    }
    return QNT_ERROR_TYPE;
}

/* So that the bytes of any tensor, and differences of pointers into it, are representable. */
#define QNT_MOST_ELEMENTS ((size_t)PTRDIFF_MAX / sizeof(double))

qnt_status qnt_storage_size(qnt_type type, size_t n, size_t *bytes) {
    const qnt_type_info *info = qnt_type_describe(type);
    QNT_REQUIRE(bytes, QNT_ERROR_NULL);
    QNT_REQUIRE(info, QNT_ERROR_TYPE);
    QNT_REQUIRE(n <= QNT_MOST_ELEMENTS, QNT_ERROR_TOO_LARGE);
    QNT_REQUIRE(!info->block || n % info->block == 0, QNT_ERROR_BLOCK);
    const size_t bits = (size_t)info->bits;
    const size_t scale_bytes = info->kind == QNT_KIND_SELF_SCALED ? n / info->block * sizeof(uint16_t) : 0;
    *bytes = n / 8 * bits + qnt_divide_up(n % 8 * bits, 8) + scale_bytes;
    return QNT_OK;
}

qnt_status qnt_element_count(const qnt_tensor *tensor, size_t *n) {
    QNT_REQUIRE(tensor && n, QNT_ERROR_NULL);
    QNT_REQUIRE(tensor->rank <= QNT_MAX_RANK, QNT_ERROR_SHAPE);
    /* An extent of 0 does not excuse the others: callers multiply subsets of them. */
    size_t product = 1;
    bool empty = false;
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        empty |= tensor->dims[axis] == 0;
        QNT_REQUIRE(qnt_multiply_sizes(product, qnt_max_size(tensor->dims[axis], 1), &product),
                    QNT_ERROR_TOO_LARGE);
    }
    QNT_REQUIRE(product <= QNT_MOST_ELEMENTS, QNT_ERROR_TOO_LARGE);
    *n = empty ? 0 : product;
    return QNT_OK;
}

qnt_status qnt_check_real_tensor(const qnt_tensor *x, size_t *n) {
    QNT_TRY(qnt_element_count(x, n));
    const qnt_type_info *info = qnt_type_describe(x->type);
    QNT_REQUIRE(info && info->kind == QNT_KIND_REAL, QNT_ERROR_TYPE);
    return x->data || *n == 0 ? QNT_OK : QNT_ERROR_NULL;
}
