/* The vocabulary in AArch64 NEON. */
#ifndef QNT_KERNELS_SIMD_ARM_NEON_H_PER_TIER
#define QNT_KERNELS_SIMD_ARM_NEON_H_PER_TIER

#include "kernels/simd/partial.h"

typedef float32x4_t vf32;
typedef float64x2_t vf64;
typedef int32x4_t vint;
typedef uint32x4_t vmask;
typedef uint64x2_t vmask64;

/* NEON types its lanes, so a vint is viewed as others and back. None of this is an instruction. */
#define AS_I8 vreinterpretq_s8_s32
#define AS_U8 vreinterpretq_u8_s32
#define AS_I16 vreinterpretq_s16_s32
#define AS_U16 vreinterpretq_u16_s32
#define AS_U32 vreinterpretq_u32_s32
#define AS_U64 vreinterpretq_u64_s32
#define OF_I8 vreinterpretq_s32_s8
#define OF_U8 vreinterpretq_s32_u8
#define OF_I16 vreinterpretq_s32_s16
#define OF_U16 vreinterpretq_s32_u16
#define OF_U32 vreinterpretq_s32_u32
#define OF_U64 vreinterpretq_s32_u64

QNT_INLINE vint v_load(const void *p) { return OF_U8(vld1q_u8(p)); }
QNT_INLINE vint v_load_half(const void *p) { return OF_U8(vcombine_u8(vld1_u8(p), vdup_n_u8(0))); }
QNT_INLINE vint v_load_quarter(const void *p) { return vdupq_n_s32(qnt_load_i32(p, 0)); }
QNT_INLINE vint v_load_table(const void *p) { return v_load(p); }
QNT_INLINE void v_store(void *p, vint v) { vst1q_u8(p, AS_U8(v)); }
QNT_INLINE void v_store_half(void *p, vint v) { vst1_u8(p, vget_low_u8(AS_U8(v))); }
QNT_INLINE void v_store_quarter(void *p, vint v) { qnt_store_i32(p, 0, vgetq_lane_s32(v, 0)); }
/* Arm cores notice a stream of stores by themselves. */
QNT_INLINE void v_stream(void *p, vint v) { v_store(p, v); }
QNT_INLINE void v_stream_fence(void) {}

QNT_INLINE vint v_load_partial(const void *p, size_t bytes) {
    const uint64_t low = qnt_load_few_bytes(p, qnt_min_size(bytes, 8));
    const uint64_t high = bytes > 8 ? qnt_load_few_bytes((const uint8_t *)p + 8, bytes - 8) : 0;
    return OF_U64(vcombine_u64(vdup_n_u64(low), vdup_n_u64(high)));
}

QNT_INLINE void v_store_partial(void *p, vint v, size_t bytes) {
    qnt_store_few_bytes(p, vgetq_lane_u64(AS_U64(v), 0), qnt_min_size(bytes, 8));
    if (bytes > 8)
        qnt_store_few_bytes((uint8_t *)p + 8, vgetq_lane_u64(AS_U64(v), 1), bytes - 8);
}

QNT_INLINE vf32 vf32_set(float x) { return vdupq_n_f32(x); }
QNT_INLINE vint vf32_bits(vf32 x) { return vreinterpretq_s32_f32(x); }
QNT_INLINE vf32 vf32_from_bits(vint x) { return vreinterpretq_f32_s32(x); }
QNT_INLINE vf32 vf32_add(vf32 a, vf32 b) { return vaddq_f32(a, b); }
QNT_INLINE vf32 vf32_sub(vf32 a, vf32 b) { return vsubq_f32(a, b); }
QNT_INLINE vf32 vf32_mul(vf32 a, vf32 b) { return vmulq_f32(a, b); }
QNT_INLINE vf32 vf32_div(vf32 a, vf32 b) { return vdivq_f32(a, b); }
QNT_INLINE vf32 vf32_sqrt(vf32 x) { return vsqrtq_f32(x); }
QNT_INLINE vf32 vf32_fma(vf32 a, vf32 b, vf32 c) { return vfmaq_f32(c, a, b); }
QNT_INLINE vf32 vf32_min(vf32 a, vf32 b) { return vminq_f32(a, b); }
QNT_INLINE vf32 vf32_max(vf32 a, vf32 b) { return vmaxq_f32(a, b); }
QNT_INLINE float vf32_reduce_min(vf32 x) { return vminvq_f32(x); }
QNT_INLINE float vf32_reduce_max(vf32 x) { return vmaxvq_f32(x); }
QNT_INLINE vf32 vf32_abs(vf32 x) { return vabsq_f32(x); }
QNT_INLINE vf32 vf32_round_even(vf32 x) { return vrndnq_f32(x); }
QNT_INLINE vf32 vf32_trunc(vf32 x) { return vrndq_f32(x); }
QNT_INLINE vmask vf32_less(vf32 a, vf32 b) { return vcltq_f32(a, b); }
QNT_INLINE vmask vf32_equal(vf32 a, vf32 b) { return vceqq_f32(a, b); }
QNT_INLINE vf32 vf32_select(vmask m, vf32 yes, vf32 no) { return vbslq_f32(m, yes, no); }
QNT_INLINE vf32 vf32_zero_nan(vf32 x) {
    return vf32_from_bits(vandq_s32(vf32_bits(x), OF_U32(vf32_equal(x, x))));
}
QNT_INLINE vf32 vf32_toward_away(vf32 x) {
    return vf32_add(x, vf32_select(vdupq_n_u32(QNT_F32_SIGN), x, vf32_set(0x1.fffffep-2F)));
}
/* FMINNM will not do: a signalling NaN wipes out the other operand. clang would turn a plain comparison and
 * selection into it, so the mask is hidden from the compiler. */
QNT_INLINE vf32 neon_select_opaquely(vmask mask, vf32 if_set, vf32 if_clear) {
#if defined(__clang__) && !defined(QNT_EMULATED)
    __asm__("" : "+w"(mask));
#endif
    return vf32_select(mask, if_set, if_clear);
}
QNT_INLINE vf32 vf32_min_skipping_nan(vf32 x, vf32 least) {
    return neon_select_opaquely(vf32_less(x, least), x, least);
}
QNT_INLINE vf32 vf32_max_skipping_nan(vf32 x, vf32 greatest) {
    return neon_select_opaquely(vf32_less(greatest, x), x, greatest);
}

QNT_INLINE vf64 vf64_set(double x) { return vdupq_n_f64(x); }
QNT_INLINE vint vf64_bits(vf64 x) { return vreinterpretq_s32_f64(x); }
QNT_INLINE vf64 vf64_from_bits(vint x) { return vreinterpretq_f64_s32(x); }
QNT_INLINE vf64 vf64_add(vf64 a, vf64 b) { return vaddq_f64(a, b); }
QNT_INLINE vf64 vf64_sub(vf64 a, vf64 b) { return vsubq_f64(a, b); }
QNT_INLINE vf64 vf64_mul(vf64 a, vf64 b) { return vmulq_f64(a, b); }
QNT_INLINE vf64 vf64_div(vf64 a, vf64 b) { return vdivq_f64(a, b); }
QNT_INLINE vf64 vf64_min(vf64 a, vf64 b) { return vminq_f64(a, b); }
QNT_INLINE vf64 vf64_max(vf64 a, vf64 b) { return vmaxq_f64(a, b); }
QNT_INLINE vf64 vf64_abs(vf64 x) { return vabsq_f64(x); }
QNT_INLINE vmask64 vf64_less(vf64 a, vf64 b) { return vcltq_f64(a, b); }
QNT_INLINE vmask64 vf64_equal(vf64 a, vf64 b) { return vceqq_f64(a, b); }
QNT_INLINE vf64 vf64_select(vmask64 m, vf64 yes, vf64 no) { return vbslq_f64(m, yes, no); }

QNT_INLINE vf32 vf32_from_i32(vint x) { return vcvtq_f32_s32(x); }
QNT_INLINE vint vi32_from_f32_even(vf32 x) { return vcvtnq_s32_f32(x); }
QNT_INLINE vint vi32_from_f32_away(vf32 x) { return vcvtaq_s32_f32(x); }
QNT_INLINE vint vi32_from_f32_floor(vf32 x) { return vcvtmq_s32_f32(x); }
QNT_INLINE vint vi32_from_f32_trunc(vf32 x) { return vcvtq_s32_f32(x); }
QNT_INLINE vf64 vf64_from_f32_low(vf32 x) { return vcvt_f64_f32(vget_low_f32(x)); }
QNT_INLINE vf64 vf64_from_f32_high(vf32 x) { return vcvt_f64_f32(vget_high_f32(x)); }
QNT_INLINE vf64 vf64_from_i32_low(vint x) { return vcvtq_f64_s64(vmovl_s32(vget_low_s32(x))); }
QNT_INLINE vf64 vf64_from_i32_high(vint x) { return vcvtq_f64_s64(vmovl_s32(vget_high_s32(x))); }
QNT_INLINE vf32 vf32_from_f64(vf64 low, vf64 high) {
    return vcombine_f32(vcvt_f32_f64(low), vcvt_f32_f64(high));
}
QNT_INLINE vint vi32_from_f64_trunc(vf64 low, vf64 high) {
    return vuzp1q_s32(vreinterpretq_s32_s64(vcvtq_s64_f64(low)), vreinterpretq_s32_s64(vcvtq_s64_f64(high)));
}

QNT_INLINE vint vi32_widen_i16(vint x) { return vmovl_s16(vget_low_s16(AS_I16(x))); }
QNT_INLINE vint vi32_widen_u16(vint x) { return OF_U32(vmovl_u16(vget_low_u16(AS_U16(x)))); }
QNT_INLINE vint vi32_widen_i8(vint x) { return vi32_widen_i16(OF_I16(vmovl_s8(vget_low_s8(AS_I8(x))))); }
QNT_INLINE vint vi32_widen_u8(vint x) { return vi32_widen_u16(OF_U16(vmovl_u8(vget_low_u8(AS_U8(x))))); }
QNT_INLINE vf32 vf32_widen_f16(vint x) { return vcvt_f32_f16(vreinterpret_f16_u16(vget_low_u16(AS_U16(x)))); }
QNT_INLINE vint vi32_narrow_16(vint x) { return OF_I16(vuzp1q_s16(AS_I16(x), AS_I16(x))); }
QNT_INLINE vint vi32_narrow_8(vint x) { return OF_U8(vqtbl1q_u8(AS_U8(x), AS_U8(vdupq_n_s32(0x0C080400)))); }
QNT_INLINE vint vf32_narrow_f16(vf32 x) {
    return OF_U16(vcombine_u16(vreinterpret_u16_f16(vcvt_f16_f32(x)), vdup_n_u16(0)));
}

QNT_INLINE vint v_and(vint a, vint b) { return vandq_s32(a, b); }
QNT_INLINE vint v_or(vint a, vint b) { return vorrq_s32(a, b); }
QNT_INLINE vint v_xor(vint a, vint b) { return veorq_s32(a, b); }
QNT_INLINE vint vi32_set(int32_t x) { return vdupq_n_s32(x); }
/* Unsigned, because compilers may assume that signed lanes do not wrap. */
QNT_INLINE vint vi32_add(vint a, vint b) { return OF_U32(vaddq_u32(AS_U32(a), AS_U32(b))); }
QNT_INLINE vint vi32_sub(vint a, vint b) { return OF_U32(vsubq_u32(AS_U32(a), AS_U32(b))); }
QNT_INLINE vint vi32_mul(vint a, vint b) { return OF_U32(vmulq_u32(AS_U32(a), AS_U32(b))); }
QNT_INLINE vint vi32_min(vint a, vint b) { return vminq_s32(a, b); }
QNT_INLINE vint vi32_max(vint a, vint b) { return vmaxq_s32(a, b); }
QNT_INLINE vint vi32_abs(vint x) { return vabsq_s32(x); }
QNT_INLINE vint vi32_shift_left(vint x, int bits) { return OF_U32(vshlq_u32(AS_U32(x), vi32_set(bits))); }
QNT_INLINE vint vi32_shift_right(vint x, int bits) { return vshlq_s32(x, vi32_set(-bits)); }
QNT_INLINE vint vu32_shift_right(vint x, int bits) { return vi32_shift_left(x, -bits); }
QNT_INLINE vmask vi32_less(vint a, vint b) { return vcltq_s32(a, b); }
QNT_INLINE vmask vi32_equal(vint a, vint b) { return vceqq_s32(a, b); }
QNT_INLINE vint vi32_select(vmask m, vint yes, vint no) { return vbslq_s32(m, yes, no); }
QNT_INLINE int32_t vi32_reduce_add(vint x) { return (int32_t)vaddvq_u32(AS_U32(x)); }
QNT_INLINE int32_t vi32_reduce_min(vint x) { return vminvq_s32(x); }
QNT_INLINE int32_t vi32_reduce_max(vint x) { return vmaxvq_s32(x); }

QNT_INLINE vmask vmask_and(vmask a, vmask b) { return vandq_u32(a, b); }
QNT_INLINE vmask vmask_or(vmask a, vmask b) { return vorrq_u32(a, b); }
QNT_INLINE bool vmask_any(vmask m) { return vmaxvq_u32(m) != 0; }

QNT_INLINE uint32_t vmask_bits(vmask m) {
    static const uint32_t weights[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(m, vld1q_u32(weights)));
}

QNT_INLINE vint vi16_pack(vint a, vint b) { return OF_I16(vcombine_s16(vqmovn_s32(a), vqmovn_s32(b))); }
QNT_INLINE vint vi8_pack_unordered(vint a, vint b) {
    return OF_I8(vcombine_s8(vqmovn_s16(AS_I16(a)), vqmovn_s16(AS_I16(b))));
}
QNT_INLINE vint vu8_pack_unordered(vint a, vint b) {
    return OF_U8(vcombine_u8(vqmovun_s16(AS_I16(a)), vqmovun_s16(AS_I16(b))));
}
QNT_INLINE vint v_restore_order(vint x) { return x; }
QNT_INLINE vint vi16_set(int16_t x) { return OF_I16(vdupq_n_s16(x)); }
QNT_INLINE vint vi16_add_saturated(vint a, vint b) { return OF_I16(vqaddq_s16(AS_I16(a), AS_I16(b))); }
QNT_INLINE vint vi16_min(vint a, vint b) { return OF_I16(vminq_s16(AS_I16(a), AS_I16(b))); }
QNT_INLINE bool vi16_any_equal(vint a, vint b) { return vmaxvq_u16(vceqq_s16(AS_I16(a), AS_I16(b))) != 0; }
QNT_INLINE vint vi8_set(int8_t x) { return OF_I8(vdupq_n_s8(x)); }
QNT_INLINE vint vi8_min(vint a, vint b) { return OF_I8(vminq_s8(AS_I8(a), AS_I8(b))); }
QNT_INLINE vint vi8_max(vint a, vint b) { return OF_I8(vmaxq_s8(AS_I8(a), AS_I8(b))); }
QNT_INLINE vint vu8_min(vint a, vint b) { return OF_U8(vminq_u8(AS_U8(a), AS_U8(b))); }
QNT_INLINE vint vu8_max(vint a, vint b) { return OF_U8(vmaxq_u8(AS_U8(a), AS_U8(b))); }
QNT_INLINE vint vi8_lookup(vint table, vint indices) {
    return OF_U8(vqtbl1q_u8(AS_U8(table), AS_U8(indices)));
}

#endif
