/* The vector steps from code to float. */
#ifndef QNT_KERNELS_RANGE_DECODE_H_PER_TIER
#define QNT_KERNELS_RANGE_DECODE_H_PER_TIER

#include "kernels/range/kernels.h"
#include "kernels/simd/simd.h"

QNT_INLINE vf64 range_decode_half(vf64 codes, const qnt_range_decoder *from, qnt_type type) {
    const vf64 steps = type == QNT_INT32 ? vf64_sub(codes, vf64_set(INT32_MIN)) : codes;
    return vf64_add(vf64_set(from->min), vf64_unfused(vf64_mul(steps, vf64_set(from->step))));
}

QNT_INLINE vf32 range_decode(vint codes, const qnt_range_decoder *from, qnt_type type) {
    const bool small_signed = type == QNT_INT8 || type == QNT_INT16;
    const vint raised = small_signed ? vi32_sub(codes, vi32_set(from->lowest)) : codes;
    const vf32 x = vf32_from_f64(range_decode_half(vf64_from_i32_low(raised), from, type),
                                 range_decode_half(vf64_from_i32_high(raised), from, type));
    /* No result is below min, so only the upper end can overflow. */
    return vf32_min(x, vf32_set(FLT_MAX));
}

#if V_HAS_WIDENING_LOAD

/* Conversions and moves between a register's halves are what limits range_decode here. This widens the codes
 * as it loads them, and puts them in the low bits of 2^52, which the FMA takes off again exactly. */
QNT_INLINE void range_decode_widened(const void *codes, float *x, const qnt_range_decoder *from,
                                     qnt_type type) {
    const vint wide = vu64_load_widened(codes, qnt_element_size(type));
    const vf64 raised = vf64_from_bits(v_xor(wide, vf64_bits(vf64_set(0x1p52 - from->lowest))));
    const vf64 excess = vf64_set(qnt_f64_with_sign_of(0x1p52 * from->step, -1));
    const vf64 above_min = vf64_fma(raised, vf64_set(from->step), excess);
    vf64_store_as_f32(x, vf64_add(vf64_set(from->min), above_min), FLT_MAX);
}

#endif

QNT_INLINE void range_dequantize(const void *codes, float *x, size_t n, qnt_range_decoder from,
                                 qnt_type type) {
    size_t done = 0;
#if V_HAS_WIDENING_LOAD
    for (; done + V_LANES <= n; done += V_LANES) {
        range_decode_widened(qnt_source_at(codes, done, type), x + done, &from, type);
        range_decode_widened(qnt_source_at(codes, done + V_LANES / 2, type), x + done + V_LANES / 2, &from,
                             type);
    }
#endif
    V_FOR_EACH(i, count, done, n,
               vf32_store_real(x, i, QNT_FLOAT32, count,
                               range_decode(vi32_load_code(codes, i, type, count), &from, type)));
}

#endif
