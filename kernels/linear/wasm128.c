/* 6 rows by 8 columns. The only dot product is of int16, so the even and the odd bytes take one each. */
#include "kernels/simd/simd.h"

#define LINEAR_VECTORS 2U
#define LINEAR_HALVES 0
#define LINEAR_BYTE_STEPS 8U

/* 256 times the sum: activations stay in the high bytes, which keeps their signs without another shift. */
typedef vint linear_part;

QNT_INLINE linear_part linear_start(int32_t seed) { return vi32_shift_left(vi32_set(seed), 8); }

QNT_INLINE linear_part linear_product(vint w, vint x, bool bytes) {
    (void)bytes;
    return vi32_add(vi32_multiply_halves(v_and(w, vi16_set(0xFF)), wasm_i16x8_shl(x, 8)),
                    vi32_multiply_halves(vu16_shift_right(w, 8), v_and(x, vi16_set(-256))));
}

QNT_INLINE linear_part linear_add(linear_part part, vint w, vint x, bool bytes) {
    return vi32_add(part, linear_product(w, x, bytes));
}

QNT_INLINE linear_part linear_now(linear_part part) { return v_computed_now(part); }

QNT_INLINE vint linear_sum(linear_part part, bool bytes) {
    (void)bytes;
    return vi32_shift_right(part, 8);
}

QNT_INLINE vint linear_spread(vint multipliers) { return multipliers; }
QNT_INLINE vint linear_weigh(linear_part part, vint spread) {
    return vi32_mul(linear_sum(part, false), spread);
}

#include "kernels/linear/blocking.h"
