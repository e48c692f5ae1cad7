/* The words that every instruction set defines. Each name carries its tier once expanded. */
#ifndef QNT_KERNELS_SIMD_VOCABULARY_H
#define QNT_KERNELS_SIMD_VOCABULARY_H

#include "kernels/tier.h"

#define V_BYTES (QNT_ON_AVX512 ? 64U : QNT_ON(avx2) ? 32U : 16U)
#define V_LANES ((size_t)V_BYTES / 4) /* of 32 bits */
#define V_HAS_FMA (!QNT_ON(sse4))
/* Arm saturates a float that does not fit, and makes NaN 0. x86 makes both INT32_MIN. */
#define V_CONVERT_SATURATES QNT_ON_ARM

/* Types. A vint holds integer lanes of any width; a word's prefix says how it reads them. */
#define vf32 TIERED(vf32)
#define vf64 TIERED(vf64) /* V_LANES / 2 doubles */
#define vint TIERED(vint)
#define vmask TIERED(vmask)     /* a truth value for each 32-bit lane */
#define vmask64 TIERED(vmask64) /* a truth value for each 64-bit lane */

/* Memory, at any alignment. A load of less than a register fills its low end. */
#define v_load TIERED(v_load)
#define v_load_half TIERED(v_load_half)       /* the rest is undefined */
#define v_load_quarter TIERED(v_load_quarter) /* the rest is undefined */
#define v_load_partial TIERED(v_load_partial) /* (p, bytes <= V_BYTES); the rest is 0 */
#define v_load_table TIERED(v_load_table)     /* 16 bytes, repeated across the register */
#define v_store TIERED(v_store)
#define v_store_half TIERED(v_store_half)
#define v_store_quarter TIERED(v_store_quarter)
#define v_store_partial TIERED(v_store_partial) /* (p, v, bytes <= V_BYTES) */
#define v_stream TIERED(v_stream)               /* a store past the caches; p must be aligned to V_BYTES */
#define v_stream_fence TIERED(v_stream_fence)   /* must follow the last v_stream */
#define v_read_ahead TIERED(v_read_ahead)
#define vf32_load TIERED(vf32_load)
#define vf32_store TIERED(vf32_store)
#define vf64_load TIERED(vf64_load)
#define vf64_store TIERED(vf64_store)

/* Typed elements, from memory.h: (data, index, type, count <= V_LANES). Missing lanes load as 0. */
#define v_load_elements TIERED(v_load_elements)
#define v_store_elements TIERED(v_store_elements)
#define vf32_load_real TIERED(vf32_load_real)
#define vf32_store_real TIERED(vf32_store_real)
#define vf32_as_real TIERED(vf32_as_real)
#define vi32_load_code TIERED(vi32_load_code)
#define vi32_store_code TIERED(vi32_store_code)

/* float */
#define vf32_set TIERED(vf32_set)
#define vf32_bits TIERED(vf32_bits)
#define vf32_from_bits TIERED(vf32_from_bits)
#define vf32_add TIERED(vf32_add)
#define vf32_sub TIERED(vf32_sub)
#define vf32_mul TIERED(vf32_mul)
#define vf32_div TIERED(vf32_div)
#define vf32_fma TIERED(vf32_fma)         /* a * b + c rounded once; only if V_HAS_FMA */
#define vf32_unfused TIERED(vf32_unfused) /* keeps a product from fusing with the next add */
#define vf32_min TIERED(vf32_min)         /* unspecified for NaN, and in the sign of a zero */
#define vf32_max TIERED(vf32_max)
#define vf32_clamp TIERED(vf32_clamp)
#define vf32_min_skipping_nan TIERED(vf32_min_skipping_nan) /* (x, least so far) */
#define vf32_max_skipping_nan TIERED(vf32_max_skipping_nan)
#define vf32_reduce_min TIERED(vf32_reduce_min)
#define vf32_reduce_max TIERED(vf32_reduce_max)
#define vf32_abs TIERED(vf32_abs)
#define vf32_negate TIERED(vf32_negate)
#define vf32_zero_nan TIERED(vf32_zero_nan)
#define vf32_round TIERED(vf32_round) /* (x, ties_away) */
#define vf32_round_even TIERED(vf32_round_even)
#define vf32_trunc TIERED(vf32_trunc)
#define vf32_toward_away \
    TIERED(vf32_toward_away) /* adds just under a half, so that truncation rounds ties away */
#define vf32_less TIERED(vf32_less)
#define vf32_equal TIERED(vf32_equal)
#define vf32_select TIERED(vf32_select) /* (mask, if true, if false) */

/* double */
#define vf64_set TIERED(vf64_set)
#define vf64_bits TIERED(vf64_bits)
#define vf64_from_bits TIERED(vf64_from_bits)
#define vf64_add TIERED(vf64_add)
#define vf64_sub TIERED(vf64_sub)
#define vf64_mul TIERED(vf64_mul)
#define vf64_div TIERED(vf64_div)
#define vf64_unfused TIERED(vf64_unfused)
#define vf64_min TIERED(vf64_min)
#define vf64_max TIERED(vf64_max)
#define vf64_clamp TIERED(vf64_clamp)
#define vf64_abs TIERED(vf64_abs)
#define vf64_less TIERED(vf64_less)
#define vf64_equal TIERED(vf64_equal)
#define vf64_select TIERED(vf64_select)

/* Conversions. A float must fit the integer; otherwise see V_CONVERT_SATURATES. */
#define vf32_from_i32 TIERED(vf32_from_i32)
#define vi32_from_f32_even TIERED(vi32_from_f32_even)
#define vi32_from_f32_away TIERED(vi32_from_f32_away)
#define vi32_from_f32_trunc TIERED(vi32_from_f32_trunc)
#define vi32_from_f32 TIERED(vi32_from_f32) /* (x, ties_away) */
#define vf64_from_f32_low TIERED(vf64_from_f32_low)
#define vf64_from_f32_high TIERED(vf64_from_f32_high)
#define vf64_from_i32_low TIERED(vf64_from_i32_low)
#define vf64_from_i32_high TIERED(vf64_from_i32_high)
#define vf32_from_f64 TIERED(vf32_from_f64)             /* (low, high) */
#define vi32_from_f64_trunc TIERED(vi32_from_f64_trunc) /* (low, high) */

/* Between 32-bit lanes and V_LANES narrower values at a register's low end. Narrowing truncates. */
#define vi32_widen_i8 TIERED(vi32_widen_i8)
#define vi32_widen_u8 TIERED(vi32_widen_u8)
#define vi32_widen_i16 TIERED(vi32_widen_i16)
#define vi32_widen_u16 TIERED(vi32_widen_u16)
#define vf32_widen_f16 TIERED(vf32_widen_f16)
#define vi32_narrow_8 TIERED(vi32_narrow_8)
#define vi32_narrow_16 TIERED(vi32_narrow_16)
#define vf32_narrow_f16 TIERED(vf32_narrow_f16)

/* Bits, and 32-bit integers */
#define v_and TIERED(v_and)
#define v_or TIERED(v_or)
#define v_xor TIERED(v_xor)
#define vi32_set TIERED(vi32_set)
#define vi32_lane_index TIERED(vi32_lane_index)
#define vi32_add TIERED(vi32_add)
#define vi32_sub TIERED(vi32_sub)
#define vi32_mul TIERED(vi32_mul)
#define vi32_min TIERED(vi32_min)
#define vi32_max TIERED(vi32_max)
#define vi32_abs TIERED(vi32_abs)
#define vi32_shift_left TIERED(vi32_shift_left)
#define vi32_shift_right TIERED(vi32_shift_right) /* arithmetic */
#define vu32_shift_right TIERED(vu32_shift_right) /* logical */
#define vi32_less TIERED(vi32_less)
#define vi32_equal TIERED(vi32_equal)
#define vi32_select TIERED(vi32_select)
#define vi32_reduce_add TIERED(vi32_reduce_add)
#define vi32_reduce_min TIERED(vi32_reduce_min)
#define vi32_reduce_max TIERED(vi32_reduce_max)

/* Masks */
#define vmask_first TIERED(vmask_first) /* true in the first `count` lanes */
#define vmask_and TIERED(vmask_and)
#define vmask_or TIERED(vmask_or)
#define vmask_any TIERED(vmask_any)
#define vmask_bits TIERED(vmask_bits) /* lane i in bit i */

/* Saturating packs. vi16_pack leaves a tier's own lane order; a byte pack of two such results undoes it. */
#define vi16_pack TIERED(vi16_pack)
#define vi8_pack TIERED(vi8_pack)
#define vu8_pack TIERED(vu8_pack)
#define vi8_pack_unordered TIERED(vi8_pack_unordered) /* v_restore_order of this is vi8_pack */
#define vu8_pack_unordered TIERED(vu8_pack_unordered)
#define v_restore_order TIERED(v_restore_order)
#define vi16_set TIERED(vi16_set)
#define vi16_add_saturated TIERED(vi16_add_saturated)
#define vi16_min TIERED(vi16_min)
#define vi16_any_equal TIERED(vi16_any_equal)
#define vi8_set TIERED(vi8_set)
#define vi8_min TIERED(vi8_min)
#define vi8_max TIERED(vi8_max)
#define vu8_min TIERED(vu8_min)
#define vu8_max TIERED(vu8_max)
#define vi8_lookup TIERED(vi8_lookup) /* (v_load_table, indices below 16) */

#endif
