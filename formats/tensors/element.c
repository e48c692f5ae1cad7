#include "formats/tensors/element.h"

#include <string.h>

static const element_type elements[] = {
    {"float32", "F32", 'f', 32},
    {"float16", "F16", 'f', 16},
    {"bfloat16", "BF16", 0, 16},
    {"float64", "F64", 'f', 64},
    {"int8", "I8", 'i', 8},
    {"uint8", "U8", 'u', 8},
    {"int16", "I16", 'i', 16},
    {"uint16", "U16", 'u', 16},
    {"int32", "I32", 'i', 32},
    {"uint32", "U32", 'u', 32},
    {"int64", "I64", 'i', 64},
    {"uint64", "U64", 'u', 64},
    {"bool", "BOOL", 'b', 8},
    {"complex64", "C64", 'c', 64},
    {"float8_e4m3fn", "F8_E4M3", 0, 8},
    {"float8_e5m2", "F8_E5M2", 0, 8},
    {"float8_e4m3fnuz", "F8_E4M3FNUZ", 0, 8},
    {"float8_e5m2fnuz", "F8_E5M2FNUZ", 0, 8},
    {"float8_e8m0fnu", "F8_E8M0", 0, 8},
    {"float6_e2m3fn", "F6_E2M3", 0, 6},
    {"float6_e3m2fn", "F6_E3M2", 0, 6},
    {"float4_e2m1fn", "F4", 0, 4},
    {"q8_0", NULL, 0, 8},
    {"q4_0", NULL, 0, 4},
    {"q4_1", NULL, 0, 4},
    {"q5_0", NULL, 0, 5},
    {"q5_1", NULL, 0, 5},
    {"q2_K", NULL, 0, 2},
    {"q3_K", NULL, 0, 3},
    {"q4_K", NULL, 0, 4},
    {"q5_K", NULL, 0, 5},
    {"q6_K", NULL, 0, 6},
    {"iq4_nl", NULL, 0, 4},
    {"iq4_xs", NULL, 0, 4},
};
static const element_type *const elements_end = elements + sizeof elements / sizeof *elements;

const element_type *element_named(const char *name) {
    for (const element_type *element = elements; element < elements_end; element++)
        if (strcmp(element->name, name) == 0)
            return element;
    return NULL;
}

const element_type *element_from_safetensors(const char *dtype) {
    for (const element_type *element = elements; element < elements_end; element++)
        if (element->safetensors && strcmp(element->safetensors, dtype) == 0)
            return element;
    return NULL;
}

const element_type *element_from_npy(char kind, size_t bytes) {
    for (const element_type *element = elements; element < elements_end; element++)
        if (kind != 0 && element->npy_kind == kind && element->bits / 8 == bytes)
            return element;
    return NULL;
}

const element_type *element_from_library(qnt_type type) {
    return element_named(qnt_type_describe(type)->name);
}

size_t element_size(const element_type *element, size_t count) {
    size_t size = count / 8 * element->bits + count % 8 * element->bits / 8;
    qnt_type type;
    if (element_is_blocks(element, &type))
        qnt_storage_size(type, count, &size);
    return size;
}

bool element_is_blocks(const element_type *element, qnt_type *type) {
    return !element->safetensors && qnt_type_from_name(element->name, type) == QNT_OK;
}

bool element_is_real(const element_type *element, qnt_type *type) {
    return qnt_type_from_name(element->name, type) == QNT_OK &&
           qnt_type_describe(*type)->kind == QNT_KIND_REAL;
}
