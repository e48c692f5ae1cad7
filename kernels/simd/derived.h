/* The ops that are made of other ops, the same way on every tier. */
#ifndef QNT_KERNELS_SIMD_DERIVED_H_PER_TIER
#define QNT_KERNELS_SIMD_DERIVED_H_PER_TIER

#include "kernels/simd/compress_tables.h"

QNT_INLINE vf32 vf32_load(const void *p) { return vf32_from_bits(v_load(p)); }
QNT_INLINE void vf32_store(void *p, vf32 x) { v_store(p, vf32_bits(x)); }
QNT_INLINE vf64 vf64_load(const void *p) { return vf64_from_bits(v_load(p)); }
QNT_INLINE void vf64_store(void *p, vf64 x) { v_store(p, vf64_bits(x)); }

/* An emulated vector may not fit a register, and its build always has contraction switched off. */
QNT_INLINE vf32 vf32_unfused(vf32 product) {
#ifndef QNT_EMULATED
    QNT_KEEP_ROUNDED(product);
#endif
    return product;
}

QNT_INLINE vf64 vf64_unfused(vf64 product) {
#ifndef QNT_EMULATED
    QNT_KEEP_ROUNDED(product);
#endif
    return product;
}

QNT_INLINE vf32 vf32_clamp(vf32 x, vf32 low, vf32 high) { return vf32_min(vf32_max(x, low), high); }
QNT_INLINE vf64 vf64_clamp(vf64 x, vf64 low, vf64 high) { return vf64_min(vf64_max(x, low), high); }
QNT_INLINE vf32 vf32_negate(vf32 x) { return vf32_from_bits(v_xor(vf32_bits(x), vi32_set(INT32_MIN))); }

QNT_INLINE vf32 vf32_round(vf32 x, bool ties_away) {
    return ties_away ? vf32_trunc(vf32_toward_away(vf32_unfused(x))) : vf32_round_even(x);
}

QNT_INLINE vint vi32_from_f32(vf32 x, bool ties_away) {
    return ties_away ? vi32_from_f32_away(vf32_unfused(x)) : vi32_from_f32_even(x);
}

QNT_INLINE vint vi8_pack(vint a, vint b) { return v_restore_order(vi8_pack_unordered(a, b)); }
QNT_INLINE vint vu8_pack(vint a, vint b) { return v_restore_order(vu8_pack_unordered(a, b)); }

QNT_INLINE vint vi32_lane_index(void) {
    static const int32_t indices[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return v_load(indices);
}

QNT_INLINE vmask vmask_first(size_t count) { return vi32_less(vi32_lane_index(), vi32_set((int32_t)count)); }

QNT_INLINE vint vi64_set(int64_t x) { return vf64_bits(vf64_set(qnt_load_f64(&x, 0))); }

/* Returns its argument in a register. That stops the compiler from regrouping a chain of sums, which would
 * need more registers than there are. */
QNT_INLINE vint v_pinned(vint x) {
#ifndef QNT_EMULATED
    QNT_KEEP_ROUNDED(x);
#endif
    return x;
}

/* The same, and in the order of such calls. A compiler may otherwise take all products before any sum. */
QNT_INLINE vint v_computed_now(vint x) {
#if defined(V_CONSTRAINT) && !defined(QNT_EMULATED)
    __asm__ volatile("" : "+" V_CONSTRAINT(x));
#endif
    return x;
}

#if V_BYTES == 16
QNT_INLINE vint vi32_compress(vint x, uint32_t bits) { return vi8_lookup(x, v_load(qnt_picked_of_4[bits])); }

QNT_INLINE vint v_load_blocks(const uint8_t *p, size_t stride) {
    (void)stride;
    return v_load(p);
}

QNT_INLINE void v_store_blocks(uint8_t *p, size_t stride, vint v) {
    (void)stride;
    v_store(p, v);
}
#endif

#endif
