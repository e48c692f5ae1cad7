/* Codes of 8 and 16 bits in NEON: their fields and their products. */
#ifndef QNT_KERNELS_SIMD_ARM_BYTES_H_PER_TIER
#define QNT_KERNELS_SIMD_ARM_BYTES_H_PER_TIER

QNT_INLINE vint vi8_add_wrapping(vint a, vint b) { return OF_U8(vaddq_u8(AS_U8(a), AS_U8(b))); }
QNT_INLINE vint vi16_add(vint a, vint b) { return OF_U16(vaddq_u16(AS_U16(a), AS_U16(b))); }
QNT_INLINE vint vi16_sub(vint a, vint b) { return OF_U16(vsubq_u16(AS_U16(a), AS_U16(b))); }
QNT_INLINE vint vi16_mul_low(vint a, vint b) {
    return vreinterpretq_s32_u16(vmulq_u16(AS_U16(a), AS_U16(b)));
}

QNT_INLINE vint vu64_join_fields(vint x, unsigned bits) {
    const uint16x8_t bytes = AS_U16(x);
    const uint16x8_t firsts = vandq_u16(bytes, vdupq_n_u16(0xFF));
    const uint32x4_t pairs =
        vreinterpretq_u32_u16(vsraq_n_u16(vshlq_u16(firsts, vdupq_n_s16((int16_t)bits)), bytes, 8));
    const uint32x4_t first_pairs = vandq_u32(pairs, vdupq_n_u32(0xFFFF));
    const uint64x2_t fours = vreinterpretq_u64_u32(
        vsraq_n_u32(vshlq_u32(first_pairs, vdupq_n_s32((int32_t)(2 * bits))), pairs, 16));
    const uint64x2_t first_fours = vandq_u64(fours, vdupq_n_u64(0xFFFFFFFF));
    return vreinterpretq_s32_u64(
        vsraq_n_u64(vshlq_u64(first_fours, vdupq_n_s64((int64_t)bits * 4)), fours, 32));
}

QNT_INLINE vint vi16_from_bytes(vint x) { return OF_U16(vmovl_u8(vget_low_u8(AS_U8(x)))); }
QNT_INLINE vint vi16_from_signed_bytes(vint x) { return OF_I16(vmovl_s8(vget_low_s8(AS_I8(x)))); }
QNT_INLINE vint vu16_shift_right(vint x, int bits) {
    return OF_U16(vshlq_u16(AS_U16(x), vdupq_n_s16((int16_t)-bits)));
}
QNT_INLINE vint vu8_high_nibbles(vint x) { return OF_U8(vshrq_n_u8(AS_U8(x), 4)); }
QNT_INLINE vint vu32_max(vint a, vint b) { return OF_U32(vmaxq_u32(AS_U32(a), AS_U32(b))); }
QNT_INLINE vint vu8_join_pairs(vint a, vint b, int bits) {
    return v_or(OF_U8(vuzp1q_u8(AS_U8(a), AS_U8(b))),
                vi32_shift_left(OF_U8(vuzp2q_u8(AS_U8(a), AS_U8(b))), bits));
}
QNT_INLINE vmask vf32_either_nan(vf32 a, vf32 b) {
    return vmvnq_u32(vandq_u32(vceqq_f32(a, a), vceqq_f32(b, b)));
}

QNT_INLINE vint vi32_multiply_halves(vint a, vint b) {
    return vmlal_s16(vmull_s16(vmovn_s32(a), vmovn_s32(b)), vshrn_n_s32(a, 16), vshrn_n_s32(b, 16));
}

QNT_INLINE vint vi32_weigh_halves(vint x, int16_t low, int16_t high) {
    return vmlal_s16(vmull_s16(vmovn_s32(x), vdup_n_s16(low)), vshrn_n_s32(x, 16), vdup_n_s16(high));
}

QNT_INLINE vint vi8_zip(vint a, vint b, bool high) {
    return OF_I8(high ? vzip2q_s8(AS_I8(a), AS_I8(b)) : vzip1q_s8(AS_I8(a), AS_I8(b)));
}

QNT_INLINE vint vi16_zip(vint a, vint b, bool high) {
    return OF_I16(high ? vzip2q_s16(AS_I16(a), AS_I16(b)) : vzip1q_s16(AS_I16(a), AS_I16(b)));
}

QNT_INLINE int8x8_t low_bytes(vint x) { return vget_low_s8(AS_I8(x)); }

/* Arm only: the int16 products of the low or high eight bytes. */
QNT_INLINE vint vi16_product(vint a, vint b, bool high) {
    return OF_I16(high ? vmull_high_s8(AS_I8(a), AS_I8(b)) : vmull_s8(low_bytes(a), low_bytes(b)));
}

QNT_INLINE vint vi16_add_product(vint sum, vint a, vint b, bool high) {
    return OF_I16(high ? vmlal_high_s8(AS_I16(sum), AS_I8(a), AS_I8(b))
                       : vmlal_s8(AS_I16(sum), low_bytes(a), low_bytes(b)));
}

QNT_INLINE vint vi16_subtract_product(vint sum, vint a, vint b, bool high) {
    return OF_I16(high ? vmlsl_high_s8(AS_I16(sum), AS_I8(a), AS_I8(b))
                       : vmlsl_s8(AS_I16(sum), low_bytes(a), low_bytes(b)));
}

QNT_INLINE vint vi16_add_pair(const vint *sum, const vint x[2], size_t count, const uint8_t *w, bool high) {
    const vint first =
        sum ? vi16_add_product(*sum, x[0], v_load(w), high) : vi16_product(x[0], v_load(w), high);
    return count == 1 ? first : vi16_add_product(first, x[1], v_load(w + V_BYTES), high);
}

QNT_INLINE size_t v_pair_slot(size_t byte, size_t which) { return which * V_BYTES + byte; }

QNT_INLINE vint vi32_add_weighed(vint sum, vint a, vint b, int16_t factor, bool high) {
    const int16x8_t first = AS_I16(a), second = AS_I16(b), by = vdupq_n_s16(factor);
    return high ? vmlal_high_s16(vaddw_high_s16(sum, first), second, by)
                : vmlal_s16(vaddw_s16(sum, vget_low_s16(first)), vget_low_s16(second), vget_low_s16(by));
}

/* Assembly, because clang 14 hides its SDOT intrinsics from a target pragma. */
#if V_HAS_DOT
QNT_INLINE vint vi32_add_dot(vint sum, vint x, vint w) {
#ifdef QNT_EMULATED
    sum = vdotq_s32(sum, AS_I8(x), AS_I8(w));
#else
    __asm__("sdot %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(x), "w"(w));
#endif
    return sum;
}
#endif

/* Arm only. A vector is a pair: two rows, or two columns, of eight bytes each. */
#if QNT_HAS(I8MM)
/* Lane 2 * r + c gains the eight products of row r and column c. */
QNT_INLINE vint vi32_add_pairs(vint sum, vint rows, vint columns) {
#ifdef QNT_EMULATED
    sum = vmmlaq_s32(sum, AS_I8(rows), AS_I8(columns));
#else
    __asm__("smmla %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(rows), "w"(columns));
#endif
    return sum;
}

QNT_INLINE vint v_load_twice(const uint8_t *eight) {
    int64_t bytes;
    memcpy(&bytes, eight, sizeof bytes);
    return vreinterpretq_s32_s64(vdupq_n_s64(bytes));
}

/* Swaps the second half of a for the first of b. That makes pairs of two rows, and rows of two pairs' sums.
 */
QNT_INLINE void v_swap_halves(vint *a, vint *b) {
    const int64x2_t first = vreinterpretq_s64_s32(*a), second = vreinterpretq_s64_s32(*b);
    *a = vreinterpretq_s32_s64(vzip1q_s64(first, second));
    *b = vreinterpretq_s32_s64(vzip2q_s64(first, second));
}

/* The same along n bytes of two rows in memory, rounded up to whole vectors. */
QNT_INLINE void v_pair_rows(uint8_t *a, uint8_t *b, size_t n) {
    for (size_t i = 0; i < n; i += V_BYTES) {
        vint first = v_load(a + i), second = v_load(b + i);
        v_swap_halves(&first, &second);
        v_store(a + i, first);
        v_store(b + i, second);
    }
}
#endif

#endif
