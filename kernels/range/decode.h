/* The vector steps from code to float. */
#ifndef QNT_KERNELS_RANGE_DECODE_H_PER_TIER
#define QNT_KERNELS_RANGE_DECODE_H_PER_TIER

#include "kernels/range/kernels.h"
#include "kernels/range/words.h"

QNT_INLINE vf64 TIERED(range_decode_half)(vf64 codes, const qnt_range_decoder *from, qnt_type type) {
    const vf64 steps = type == QNT_INT32 ? vf64_sub(codes, vf64_set(INT32_MIN)) : codes;
    return vf64_add(vf64_set(from->min), vf64_unfused(vf64_mul(steps, vf64_set(from->step))));
}

QNT_INLINE vf32 TIERED(range_decode)(vint codes, const qnt_range_decoder *from, qnt_type type) {
    const bool small_signed = type == QNT_INT8 || type == QNT_INT16;
    const vint raised = small_signed ? vi32_sub(codes, vi32_set(from->lowest)) : codes;
    const vf32 x = vf32_from_f64(TIERED(range_decode_half)(vf64_from_i32_low(raised), from, type),
                                 TIERED(range_decode_half)(vf64_from_i32_high(raised), from, type));
    /* No result is below min, so only the upper end can overflow. */
    return vf32_min(x, vf32_set(FLT_MAX));
}

#if QNT_ON(avx2)

/* Conversions and moves between a register's halves are what limits range_decode here. This widens the codes
 * as it loads them, and puts them in the low bits of 2^52, which the FMA takes off again exactly. */
QNT_INLINE void TIERED(range_decode_four)(const void *codes, float *x, const qnt_range_decoder *from,
                                          qnt_type type) {
    const size_t size = qnt_element_size(type);
    const vint wide = size == 1   ? _mm256_cvtepu8_epi64(_mm_cvtsi32_si128(qnt_load_i32(codes, 0)))
                      : size == 2 ? _mm256_cvtepu16_epi64(_mm_loadl_epi64(codes))
                                  : _mm256_cvtepu32_epi64(_mm_loadu_si128(codes));
    const vf64 raised = vf64_from_bits(v_xor(wide, vf64_bits(vf64_set(0x1p52 - from->lowest))));
    const vf64 excess = vf64_set(qnt_f64_with_sign_of(0x1p52 * from->step, -1));
    const vf64 above_min = _mm256_fmadd_pd(raised, vf64_set(from->step), excess);
    _mm_storeu_ps(
        x, _mm_min_ps(_mm256_cvtpd_ps(vf64_add(vf64_set(from->min), above_min)), _mm_set1_ps(FLT_MAX)));
}

#endif

QNT_INLINE void TIERED(range_dequantize)(const void *codes, float *x, size_t n, qnt_range_decoder from,
                                         qnt_type type) {
    size_t done = 0;
#if QNT_ON(avx2)
    for (; done + V_LANES <= n; done += V_LANES) {
        TIERED(range_decode_four)(qnt_source_at(codes, done, type), x + done, &from, type);
        TIERED(range_decode_four)(qnt_source_at(codes, done + 4, type), x + done + 4, &from, type);
    }
#endif
    V_FOR_EACH(i, count, done, n,
               vf32_store_real(x, i, QNT_FLOAT32, count,
                               TIERED(range_decode)(vi32_load_code(codes, i, type, count), &from, type)));
}

#endif
