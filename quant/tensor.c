/* Type descriptions and tensor sizes. */
#include "quantkern/tensor.h"

#include "kernels/ggml/blocks.h"
#include "quant/checks.h"

#define QNT_PLAIN_ROW(type, name, kind, bits, min, max) \
    [type] = {name, QNT_KIND_##kind, bits, min, max, 0, 0, type, QNT_FLOAT32}
#define QNT_MX_ROW(type, name, element, bits, max) \
    [type] = {name, QNT_KIND_MICROSCALED, bits, -(max), max, 32, 32 * (bits) / 8, element, QNT_FLOAT32}
#define QNT_GGML_ROW(type, name, bits, min, max, block) \
    [type] = {#name, QNT_KIND_SELF_SCALED, bits, min, max, block, sizeof(qnt_block_##name), type, QNT_FLOAT16}

static const qnt_type_info type_infos[] = {
    QNT_PLAIN_ROW(QNT_INT8, "int8", INTEGER, 8, INT8_MIN, INT8_MAX),
    QNT_PLAIN_ROW(QNT_UINT8, "uint8", INTEGER, 8, 0, UINT8_MAX),
    QNT_PLAIN_ROW(QNT_INT16, "int16", INTEGER, 16, INT16_MIN, INT16_MAX),
    QNT_PLAIN_ROW(QNT_UINT16, "uint16", INTEGER, 16, 0, UINT16_MAX),
    QNT_PLAIN_ROW(QNT_INT32, "int32", INTEGER, 32, INT32_MIN, INT32_MAX),
    QNT_PLAIN_ROW(QNT_INT4, "int4", INTEGER, 4, -8, 7),
    QNT_PLAIN_ROW(QNT_UINT4, "uint4", INTEGER, 4, 0, 15),
    QNT_PLAIN_ROW(QNT_INT2, "int2", INTEGER, 2, -2, 1),
    QNT_PLAIN_ROW(QNT_UINT2, "uint2", INTEGER, 2, 0, 3),
    QNT_PLAIN_ROW(QNT_FLOAT32, "float32", REAL, 32, 0, 0),
    QNT_PLAIN_ROW(QNT_FLOAT16, "float16", REAL, 16, 0, 0),
    QNT_PLAIN_ROW(QNT_BFLOAT16, "bfloat16", REAL, 16, 0, 0),
    QNT_PLAIN_ROW(QNT_FLOAT64, "float64", REAL, 64, 0, 0),
    QNT_PLAIN_ROW(QNT_FLOAT8_E4M3FN, "float8_e4m3fn", MINIFLOAT, 8, -448, 448),
    QNT_PLAIN_ROW(QNT_FLOAT8_E5M2, "float8_e5m2", MINIFLOAT, 8, -57344, 57344),
    QNT_PLAIN_ROW(QNT_FLOAT4_E2M1FN, "float4_e2m1fn", MINIFLOAT, 4, -6, 6),
    QNT_MX_ROW(QNT_MXFP8, "mxfp8", QNT_FLOAT8_E4M3FN, 8, 448),
    QNT_MX_ROW(QNT_MXFP4, "mxfp4", QNT_FLOAT4_E2M1FN, 4, 6),
    QNT_GGML_ROW(QNT_Q8_0, q8_0, 8, -127, 127, 32),
    QNT_GGML_ROW(QNT_Q4_0, q4_0, 4, -8, 7, 32),
    QNT_GGML_ROW(QNT_Q4_1, q4_1, 4, 0, 15, 32),
    QNT_GGML_ROW(QNT_Q5_0, q5_0, 5, -16, 15, 32),
    QNT_GGML_ROW(QNT_Q5_1, q5_1, 5, 0, 31, 32),
    QNT_GGML_ROW(QNT_Q2_K, q2_K, 2, 0, 3, 256),
    QNT_GGML_ROW(QNT_Q3_K, q3_K, 3, -4, 3, 256),
    QNT_GGML_ROW(QNT_Q4_K, q4_K, 4, 0, 15, 256),
    QNT_GGML_ROW(QNT_Q5_K, q5_K, 5, 0, 31, 256),
    QNT_GGML_ROW(QNT_Q6_K, q6_K, 6, -32, 31, 256),
    QNT_GGML_ROW(QNT_IQ4_NL, iq4_nl, 4, -127, 113, 32),
    QNT_GGML_ROW(QNT_IQ4_XS, iq4_xs, 4, -127, 113, 256),
};

const qnt_type_info *qnt_type_describe(qnt_type type) {
    return (size_t)type < sizeof type_infos / sizeof type_infos[0] ? &type_infos[type] : NULL;
}

/* By hand, since strcasecmp is not C11 and follows the locale. */
static int lower_case(char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; }

static bool same_in_any_case(const char *a, const char *b) {
    for (; *a && lower_case(*a) == lower_case(*b); a++, b++) {
    }
    return *a == *b;
}

qnt_status qnt_type_from_name(const char *name, qnt_type *type) {
    QNT_REQUIRE(name && type, QNT_ERROR_NULL);
    for (qnt_type candidate = 0; qnt_type_describe(candidate); candidate++) {
        if (same_in_any_case(name, type_infos[candidate].name)) {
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
    *bytes =
        info->block ? n / info->block * info->block_bytes : n / 8 * bits + qnt_divide_up(n % 8 * bits, 8);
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
