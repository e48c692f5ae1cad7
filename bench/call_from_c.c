/* The C side of bench/python/call_cost.py: each function repeats the library calls of one Python call, with
 * the same allocation. They give false if a call fails. */
#include <stdlib.h>

#include "quantkern.h"

typedef bool job(const void *in, size_t n, void *out);

static const qnt_encoding symmetric = {.type = QNT_INT8, .scheme = QNT_SYMMETRIC};
static const float given_scale = 0.03125F;

static bool repeat(job *run, const void *in, size_t n, size_t bytes, size_t times) {
    bool ok = true;
    for (size_t i = 0; ok && i < times; i++) {
        void *out = malloc(bytes);
        ok = out && run(in, n, out);
        free(out);
    }
    return ok;
}

static bool unchecked(const void *x, size_t n, void *codes) {
    float scale;
    return qnt_quantize_dynamic(&(qnt_tensor){x, QNT_FLOAT32, 1, {n}}, &symmetric, &scale, NULL, 1, codes,
                                NULL) == QNT_OK;
}

static bool checked(const void *x, size_t n, void *codes) {
    size_t non_finite;
    return qnt_count_nonfinite(&(qnt_tensor){x, QNT_FLOAT32, 1, {n}}, &non_finite, NULL) == QNT_OK &&
           non_finite == 0 && unchecked(x, n, codes);
}

static bool with_scale(const void *x, size_t n, void *codes) {
    return qnt_quantize_f32_i8(x, codes, n, given_scale, 0) == QNT_OK;
}

static bool restore(const void *codes, size_t n, void *x) {
    return qnt_dequantize_i8_f32(codes, x, n, given_scale, 0) == QNT_OK;
}

bool quantize(const void *x, size_t n, size_t times) { return repeat(checked, x, n, n, times); }

bool quantize_unchecked(const void *x, size_t n, size_t times) { return repeat(unchecked, x, n, n, times); }

bool quantize_with_scale(const void *x, size_t n, size_t times) { return repeat(with_scale, x, n, n, times); }

bool dequantize(const void *codes, size_t n, size_t times) {
    return repeat(restore, codes, n, n * sizeof(float), times);
}
