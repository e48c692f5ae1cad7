/* Writing what a case gave. */
#include <stdio.h>
#include <stdlib.h>

#include "kernels/scalar.h"
#include "verify/known_answers/op.h"

json_t *op_error(qnt_status status) {
    const char *kind = "argument";
    if (status == QNT_ERROR_EMPTY)
        kind = "empty";
    else if (status == QNT_ERROR_FORMAT)
        kind = "format";
    else if (status == QNT_OK || status == QNT_ERROR_MEMORY)
        kind = qnt_status_string(status);
    return json_pack("{ss}", "error", kind);
}

json_t *op_real(double value) {
    return isfinite(value) ? json_real(value)
                           : json_string(isnan(value) ? "nan"
                                         : value > 0  ? "inf"
                                                      : "-inf");
}

json_t *op_float_list(const float *values, size_t n) {
    json_t *list = json_array();
    for (size_t i = 0; i < n; i++)
        json_array_append_new(list, op_real(values[i]));
    return list;
}

json_t *op_code_list(const void *codes, qnt_type type, size_t n) {
    json_t *list = json_array();
    for (size_t i = 0; i < n; i++)
        json_array_append_new(list, json_integer(qnt_load_code(codes, i, type)));
    return list;
}

json_t *op_hex_text(const void *bytes, size_t n) {
    char *text = calloc(2 * n + 1, 1);
    for (size_t i = 0; text && i < n; i++)
        snprintf(text + 2 * i, 3, "%02x", qnt_load_u8(bytes, i));
    json_t *value = json_string(text);
    free(text);
    return value;
}
