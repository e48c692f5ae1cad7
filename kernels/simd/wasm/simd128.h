/* Memory, floats and 32-bit lanes in WebAssembly. */
#ifndef QNT_KERNELS_SIMD_WASM_SIMD128_H_PER_TIER
#define QNT_KERNELS_SIMD_WASM_SIMD128_H_PER_TIER

#include "kernels/simd/partial.h"

typedef v128_t vf32;
typedef v128_t vf64;
typedef v128_t vint;
typedef v128_t vmask;
typedef v128_t vmask64;

QNT_INLINE vint v_load(const void *p) { return wasm_v128_load(p); }
QNT_INLINE vint v_load_half(const void *p) { return wasm_v128_load64_zero(p); }
QNT_INLINE vint v_load_quarter(const void *p) { return wasm_v128_load32_zero(p); }
QNT_INLINE vint v_load_table(const void *p) { return v_load(p); }
QNT_INLINE void v_store(void *p, vint v) { wasm_v128_store(p, v); }
QNT_INLINE void v_store_half(void *p, vint v) { wasm_v128_store64_lane(p, v, 0); }
QNT_INLINE void v_store_quarter(void *p, vint v) { wasm_v128_store32_lane(p, v, 0); }
QNT_INLINE void v_stream(void *p, vint v) { v_store(p, v); }
QNT_INLINE void v_stream_fence(void) {}

QNT_INLINE vint v_load_partial(const void *p, size_t bytes) {
    const uint64_t low = qnt_load_few_bytes(p, qnt_min_size(bytes, 8));
    const uint64_t high = bytes > 8 ? qnt_load_few_bytes((const uint8_t *)p + 8, bytes - 8) : 0;
    return wasm_i64x2_make((int64_t)low, (int64_t)high);
}

QNT_INLINE void v_store_partial(void *p, vint v, size_t bytes) {
    qnt_store_few_bytes(p, (uint64_t)wasm_i64x2_extract_lane(v, 0), qnt_min_size(bytes, 8));
    if (bytes > 8)
        qnt_store_few_bytes((uint8_t *)p + 8, (uint64_t)wasm_i64x2_extract_lane(v, 1), bytes - 8);
}

/* clang would move a count out of a loop as a vector, and then shift each lane on its own. */
QNT_INLINE uint32_t shift_count(int bits) {
#ifndef QNT_EMULATED
    if (!__builtin_constant_p(bits))
        __asm__ volatile("" : "+r"(bits));
#endif
    return (uint32_t)bits;
}

QNT_INLINE vint v_and(vint a, vint b) { return wasm_v128_and(a, b); }
QNT_INLINE vint v_or(vint a, vint b) { return wasm_v128_or(a, b); }
QNT_INLINE vint v_xor(vint a, vint b) { return wasm_v128_xor(a, b); }
QNT_INLINE vint vi32_set(int32_t x) { return wasm_i32x4_splat(x); }
QNT_INLINE vint vi32_add(vint a, vint b) { return wasm_i32x4_add(a, b); }
QNT_INLINE vint vi32_sub(vint a, vint b) { return wasm_i32x4_sub(a, b); }
QNT_INLINE vint vi32_mul(vint a, vint b) { return wasm_i32x4_mul(a, b); }
QNT_INLINE vint vi32_min(vint a, vint b) { return wasm_i32x4_min(a, b); }
QNT_INLINE vint vi32_max(vint a, vint b) { return wasm_i32x4_max(a, b); }
QNT_INLINE vint vu32_max(vint a, vint b) { return wasm_u32x4_max(a, b); }
QNT_INLINE vint vi32_abs(vint x) { return wasm_i32x4_abs(x); }
QNT_INLINE vint vi32_shift_left(vint x, int bits) { return wasm_i32x4_shl(x, shift_count(bits)); }
QNT_INLINE vint vi32_shift_right(vint x, int bits) { return wasm_i32x4_shr(x, shift_count(bits)); }
QNT_INLINE vint vu32_shift_right(vint x, int bits) { return wasm_u32x4_shr(x, shift_count(bits)); }
QNT_INLINE vmask vi32_less(vint a, vint b) { return wasm_i32x4_lt(a, b); }
QNT_INLINE vmask vi32_equal(vint a, vint b) { return wasm_i32x4_eq(a, b); }
QNT_INLINE vint vi32_select(vmask m, vint yes, vint no) { return wasm_v128_bitselect(yes, no, m); }

QNT_INLINE vmask vmask_and(vmask a, vmask b) { return v_and(a, b); }
QNT_INLINE vmask vmask_or(vmask a, vmask b) { return v_or(a, b); }
QNT_INLINE bool vmask_any(vmask m) { return wasm_v128_any_true(m); }
QNT_INLINE uint32_t vmask_bits(vmask m) { return (uint32_t)wasm_i32x4_bitmask(m); }
QNT_INLINE vint vi32_count_where(vint counts, vmask m) { return vi32_sub(counts, m); }

QNT_INLINE vint v_even_pieces(vint a, vint b, int level) {
    (void)level;
    return wasm_i32x4_shuffle(a, b, 0, 2, 4, 6);
}

QNT_INLINE vint v_odd_pieces(vint a, vint b, int level) {
    (void)level;
    return wasm_i32x4_shuffle(a, b, 1, 3, 5, 7);
}

QNT_INLINE vint swap_halves(vint x) { return wasm_i32x4_shuffle(x, x, 2, 3, 0, 1); }
QNT_INLINE vint join_low_halves(vint a, vint b) { return wasm_i32x4_shuffle(a, b, 0, 1, 4, 5); }

QNT_INLINE vf32 vf32_set(float x) { return wasm_f32x4_splat(x); }
QNT_INLINE vint vf32_bits(vf32 x) { return x; }
QNT_INLINE vf32 vf32_from_bits(vint x) { return x; }
QNT_INLINE vf32 vf32_add(vf32 a, vf32 b) { return wasm_f32x4_add(a, b); }
QNT_INLINE vf32 vf32_sub(vf32 a, vf32 b) { return wasm_f32x4_sub(a, b); }
QNT_INLINE vf32 vf32_mul(vf32 a, vf32 b) { return wasm_f32x4_mul(a, b); }
QNT_INLINE vf32 vf32_div(vf32 a, vf32 b) { return wasm_f32x4_div(a, b); }
QNT_INLINE vf32 vf32_sqrt(vf32 x) { return wasm_f32x4_sqrt(x); }
/* pmin and pmax are one instruction on x86, where min and max take eight. If either operand is NaN they give
 * the first, so a clamp keeps NaN for the saturating conversion to make 0. */
QNT_INLINE vf32 vf32_min(vf32 a, vf32 b) { return wasm_f32x4_pmin(a, b); }
QNT_INLINE vf32 vf32_max(vf32 a, vf32 b) { return wasm_f32x4_pmax(a, b); }
QNT_INLINE vf32 vf32_min_skipping_nan(vf32 x, vf32 least) { return wasm_f32x4_pmin(least, x); }
QNT_INLINE vf32 vf32_max_skipping_nan(vf32 x, vf32 greatest) { return wasm_f32x4_pmax(greatest, x); }
QNT_INLINE vf32 vf32_abs(vf32 x) { return wasm_f32x4_abs(x); }
QNT_INLINE vf32 vf32_round_even(vf32 x) { return wasm_f32x4_nearest(x); }
QNT_INLINE vf32 vf32_trunc(vf32 x) { return wasm_f32x4_trunc(x); }
QNT_INLINE vmask vf32_less(vf32 a, vf32 b) { return wasm_f32x4_lt(a, b); }
QNT_INLINE vmask vf32_equal(vf32 a, vf32 b) { return wasm_f32x4_eq(a, b); }
QNT_INLINE vmask vf32_either_nan(vf32 a, vf32 b) { return v_or(wasm_f32x4_ne(a, a), wasm_f32x4_ne(b, b)); }
QNT_INLINE vf32 vf32_select(vmask m, vf32 yes, vf32 no) { return vi32_select(m, yes, no); }
QNT_INLINE vf32 vf32_zero_nan(vf32 x) { return v_and(x, vf32_equal(x, x)); }
QNT_INLINE vf32 vf32_toward_away(vf32 x) {
    return vf32_add(x, v_or(v_and(x, vi32_set(INT32_MIN)), vf32_set(0x1.fffffep-2F)));
}

/* Leaves the result in every lane. */
QNT_INLINE vint reduce_lanes(vint x, vint (*join)(vint, vint)) {
    const vint pairs = join(x, swap_halves(x));
    return join(pairs, wasm_i32x4_shuffle(pairs, pairs, 1, 0, 3, 2));
}

QNT_INLINE float vf32_reduce_min(vf32 x) { return wasm_f32x4_extract_lane(reduce_lanes(x, vf32_min), 0); }
QNT_INLINE float vf32_reduce_max(vf32 x) { return wasm_f32x4_extract_lane(reduce_lanes(x, vf32_max), 0); }
QNT_INLINE int32_t vi32_reduce_add(vint x) { return wasm_i32x4_extract_lane(reduce_lanes(x, vi32_add), 0); }
QNT_INLINE int32_t vi32_reduce_min(vint x) { return wasm_i32x4_extract_lane(reduce_lanes(x, vi32_min), 0); }
QNT_INLINE int32_t vi32_reduce_max(vint x) { return wasm_i32x4_extract_lane(reduce_lanes(x, vi32_max), 0); }

QNT_INLINE vf64 vf64_set(double x) { return wasm_f64x2_splat(x); }
QNT_INLINE vint vf64_bits(vf64 x) { return x; }
QNT_INLINE vf64 vf64_from_bits(vint x) { return x; }
QNT_INLINE vf64 vf64_add(vf64 a, vf64 b) { return wasm_f64x2_add(a, b); }
QNT_INLINE vf64 vf64_sub(vf64 a, vf64 b) { return wasm_f64x2_sub(a, b); }
QNT_INLINE vf64 vf64_mul(vf64 a, vf64 b) { return wasm_f64x2_mul(a, b); }
QNT_INLINE vf64 vf64_div(vf64 a, vf64 b) { return wasm_f64x2_div(a, b); }
QNT_INLINE vf64 vf64_min(vf64 a, vf64 b) { return wasm_f64x2_pmin(a, b); }
QNT_INLINE vf64 vf64_max(vf64 a, vf64 b) { return wasm_f64x2_pmax(a, b); }
QNT_INLINE vf64 vf64_abs(vf64 x) { return wasm_f64x2_abs(x); }
QNT_INLINE vmask64 vf64_less(vf64 a, vf64 b) { return wasm_f64x2_lt(a, b); }
QNT_INLINE vmask64 vf64_equal(vf64 a, vf64 b) { return wasm_f64x2_eq(a, b); }
QNT_INLINE vf64 vf64_select(vmask64 m, vf64 yes, vf64 no) { return vi32_select(m, yes, no); }

QNT_INLINE vf32 vf32_from_i32(vint x) { return wasm_f32x4_convert_i32x4(x); }
QNT_INLINE vint vi32_from_f32_trunc(vf32 x) { return wasm_i32x4_trunc_sat_f32x4(x); }
QNT_INLINE vint vi32_from_f32_even(vf32 x) { return vi32_from_f32_trunc(vf32_round_even(x)); }
QNT_INLINE vint vi32_from_f32_away(vf32 x) { return vi32_from_f32_trunc(vf32_toward_away(x)); }
QNT_INLINE vint vi32_from_f32_floor(vf32 x) { return vi32_from_f32_trunc(wasm_f32x4_floor(x)); }
QNT_INLINE vf64 vf64_from_f32_low(vf32 x) { return wasm_f64x2_promote_low_f32x4(x); }
QNT_INLINE vf64 vf64_from_f32_high(vf32 x) { return vf64_from_f32_low(swap_halves(x)); }
QNT_INLINE vf64 vf64_from_i32_low(vint x) { return wasm_f64x2_convert_low_i32x4(x); }
QNT_INLINE vf64 vf64_from_i32_high(vint x) { return vf64_from_i32_low(swap_halves(x)); }
QNT_INLINE vf32 vf32_from_f64(vf64 low, vf64 high) {
    return join_low_halves(wasm_f32x4_demote_f64x2_zero(low), wasm_f32x4_demote_f64x2_zero(high));
}
QNT_INLINE vint vi32_from_f64_trunc(vf64 low, vf64 high) {
    return join_low_halves(wasm_i32x4_trunc_sat_f64x2_zero(low), wasm_i32x4_trunc_sat_f64x2_zero(high));
}

/* Shuffles, because after an extension clang goes on with the narrow lanes, and takes those one at a time.
 * A swizzle gives 0 for an index of 0xFF. */
QNT_INLINE vint vi32_widen_u8(vint x) {
    return wasm_i8x16_swizzle(x, v_or(wasm_i32x4_make(0, 1, 2, 3), vi32_set(~0xFF)));
}
QNT_INLINE vint vi32_widen_i8(vint x) {
    return vi32_shift_right(wasm_i8x16_swizzle(x, wasm_i32x4_make(0, 1 << 24, 2 << 24, 3 << 24)), 24);
}
QNT_INLINE vint vi32_widen_u16(vint x) {
    return wasm_i16x8_shuffle(x, vi32_set(0), 0, 8, 1, 9, 2, 10, 3, 11);
}
QNT_INLINE vint vi32_widen_i16(vint x) {
    return vi32_shift_right(wasm_i16x8_shuffle(x, x, 0, 8, 1, 9, 2, 10, 3, 11), 16);
}
QNT_INLINE vint vi32_narrow_8(vint x) { return wasm_i8x16_swizzle(x, vi32_set(0x0C080400)); }
QNT_INLINE vint vi32_narrow_16(vint x) { return wasm_i8x16_swizzle(x, wasm_i64x2_splat(0x0D0C090805040100)); }

#endif
