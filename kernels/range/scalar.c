#include "kernels/range/kernels.h"

/* The constants are copied so that the compiler need not reload them after each store. */

QNT_INLINE void range_quantize(const float *x, void *codes, size_t n, qnt_range_encoder to, qnt_type type) {
    for (size_t i = 0; i < n; i++)
        qnt_store_code(codes, i, type, qnt_range_encode(x[i], &to));
}

void KERNEL(range_quantize_f32)(const float *x, void *codes, size_t n, const qnt_range_encoder *to) {
    QNT_FOR_RANGE_TYPE(to->type, range_quantize, x, codes, n, *to);
}

void KERNEL(range_quantize_f32_i64)(const float *x, int64_t *codes, size_t n, const qnt_range_encoder *to) {
    for (size_t i = 0; i < n; i++)
        codes[i] = qnt_range_encode_unclamped(x[i], to);
}

QNT_INLINE void range_dequantize(const void *codes, float *x, size_t n, qnt_range_decoder from,
                                 qnt_type type) {
    for (size_t i = 0; i < n; i++)
        x[i] = qnt_range_decode(qnt_load_code(codes, i, type), &from);
}

void KERNEL(range_dequantize_f32)(const void *codes, float *x, size_t n, const qnt_range_decoder *from) {
    QNT_FOR_RANGE_TYPE(from->type, range_dequantize, codes, x, n, *from);
}

void KERNEL(range_requantize_bytes)(const void *codes, void *result, size_t n, const qnt_range_decoder *from,
                                    const qnt_range_encoder *to) {
    const qnt_range_decoder decoder = *from;
    const qnt_range_encoder encoder = *to;
    for (size_t i = 0; i < n; i++) {
        const int32_t code =
            decoder.type == QNT_INT8 ? qnt_load_code(codes, i, QNT_INT8) : qnt_load_u8(codes, i);
        qnt_store_u8(result, i, (uint8_t)qnt_range_encode(qnt_range_decode(code, &decoder), &encoder));
    }
}

void KERNEL(range_requantize_fixed)(const void *codes, uint8_t *result, size_t n,
                                    const qnt_range_fixed *how) {
    const qnt_range_fixed constants = *how;
    for (size_t i = 0; i < n; i++)
        result[i] = qnt_range_recode_fixed(qnt_load_i32(codes, i), &constants);
}

void KERNEL(range_minmax_i32)(const int32_t *codes, size_t n, int32_t *min, int32_t *max) {
    int32_t least = INT32_MAX;
    int32_t greatest = INT32_MIN;
    for (size_t i = 0; i < n; i++) {
        least = codes[i] < least ? codes[i] : least;
        greatest = codes[i] > greatest ? codes[i] : greatest;
    }
    *min = least;
    *max = greatest;
}
