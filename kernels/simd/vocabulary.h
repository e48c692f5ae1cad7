/* What each architecture's folder defines, besides these ops:
 *
 *   vf32, vf64, vint      a register of floats, of doubles, or of integers as wide as an op's prefix says
 *   vmask, vmask64        a truth value for each 32-bit or 64-bit lane
 *   vtable                256 bytes to look up
 *   V_BYTES               the size of a register
 *   V_CONSTRAINT          a register's letter in inline assembly
 *   V_CONVERT_SATURATES   whether too large a float saturates and NaN gives 0, rather than both INT32_MIN
 *   V_SIGNED_INPUTS       whether `x` is signed in the products of bytes; `w` always is
 *   V_HAS_SATURATING_ADD  whether vi32_add_saturated is one instruction
 *   V_HAS_TIES_AWAY       whether vi32_from_f32_away is
 *   V_HAS_FMA, V_HAS_DOT, V_HAS_WIDENING_LOAD, V_HAS_BYTE_SHIFT   whether the ops under each, below, exist
 */
#ifndef QNT_KERNELS_SIMD_VOCABULARY_H_PER_TIER
#define QNT_KERNELS_SIMD_VOCABULARY_H_PER_TIER

/* Memory, at any alignment. A load of less than a register fills its low end, and leaves the rest undefined.
 */
QNT_INLINE vint v_load(const void *), v_load_half(const void *), v_load_quarter(const void *);
QNT_INLINE void v_store(void *, vint), v_store_half(void *, vint), v_store_quarter(void *, vint);
QNT_INLINE vint v_load_partial(const void *, size_t bytes); /* up to V_BYTES; the rest is 0 */
QNT_INLINE void v_store_partial(void *, vint, size_t bytes);
QNT_INLINE vint v_load_table(const void *); /* 16 bytes, repeated across the register */
/* A store past the caches, to an address aligned to V_BYTES. The fence must follow the last one. */
QNT_INLINE void v_stream(void *, vint), v_stream_fence(void);
/* Block i of 16 bytes is at p + i * stride. They are stored in order, so each may overwrite the last. */
QNT_INLINE vint v_load_blocks(const uint8_t *p, size_t stride);
QNT_INLINE void v_store_blocks(uint8_t *p, size_t stride, vint);

/* float */
QNT_INLINE vf32 vf32_set(float), vf32_from_bits(vint), vf32_abs(vf32), vf32_zero_nan(vf32);
QNT_INLINE vint vf32_bits(vf32);
QNT_INLINE vf32 vf32_add(vf32, vf32), vf32_sub(vf32, vf32), vf32_mul(vf32, vf32), vf32_div(vf32, vf32);
#if V_HAS_FMA
QNT_INLINE vf32 vf32_fma(vf32 a, vf32 b, vf32 c); /* a * b + c, rounded once */
#endif
QNT_INLINE vf32 vf32_min(vf32, vf32), vf32_max(vf32, vf32); /* unspecified for NaN, and in a zero's sign */
/* If x is NaN or equal to the other, as two zeros are, these give the other. */
QNT_INLINE vf32 vf32_min_skipping_nan(vf32 x, vf32 least), vf32_max_skipping_nan(vf32 x, vf32 greatest);
QNT_INLINE float vf32_reduce_min(vf32), vf32_reduce_max(vf32);
QNT_INLINE vf32 vf32_round_even(vf32), vf32_trunc(vf32), vf32_sqrt(vf32);
QNT_INLINE vf32 vf32_toward_away(vf32); /* adds just under a half, so that truncation rounds ties away */
QNT_INLINE vmask vf32_less(vf32, vf32), vf32_equal(vf32, vf32), vf32_either_nan(vf32, vf32);
QNT_INLINE vf32 vf32_select(vmask, vf32 yes, vf32 no);

/* double */
QNT_INLINE vf64 vf64_set(double), vf64_from_bits(vint), vf64_abs(vf64);
QNT_INLINE vint vf64_bits(vf64);
QNT_INLINE vf64 vf64_add(vf64, vf64), vf64_sub(vf64, vf64), vf64_mul(vf64, vf64), vf64_div(vf64, vf64);
QNT_INLINE vf64 vf64_min(vf64, vf64), vf64_max(vf64, vf64), vf64_select(vmask64, vf64 yes, vf64 no);
QNT_INLINE vmask64 vf64_less(vf64, vf64), vf64_equal(vf64, vf64);
#if V_HAS_WIDENING_LOAD
QNT_INLINE vint vu64_load_widened(const void *, size_t size); /* V_LANES / 2 elements of 1, 2 or 4 bytes */
QNT_INLINE vf64 vf64_fma(vf64, vf64, vf64);
QNT_INLINE void vf64_store_as_f32(float *, vf64, float most);
#endif

/* Conversions. A float must fit the integer; otherwise see V_CONVERT_SATURATES. */
QNT_INLINE vf32 vf32_from_i32(vint), vf32_from_f64(vf64 low, vf64 high);
QNT_INLINE vint vi32_from_f32_even(vf32), vi32_from_f32_away(vf32), vi32_from_f32_trunc(vf32);
QNT_INLINE vint vi32_from_f32_floor(vf32), vi32_from_f64_trunc(vf64 low, vf64 high);
QNT_INLINE vf64 vf64_from_f32_low(vf32), vf64_from_f32_high(vf32);
QNT_INLINE vf64 vf64_from_i32_low(vint), vf64_from_i32_high(vint);

/* Between 32-bit lanes and V_LANES narrower values at a register's low end. Narrowing truncates. */
QNT_INLINE vint vi32_widen_i8(vint), vi32_widen_u8(vint), vi32_widen_i16(vint), vi32_widen_u16(vint);
QNT_INLINE vint vi32_narrow_8(vint), vi32_narrow_16(vint), vf32_narrow_f16(vf32);
QNT_INLINE vf32 vf32_widen_f16(vint);
#if V_BYTES > 16
/* Loads and widens float16, or integers of 8 or 16 bits. As two ops, gcc adds a shuffle between registers. */
QNT_INLINE vint v_load_widened(const void *, qnt_type);
#endif

/* Bits, and integers of 32 and 64 bits */
QNT_INLINE vint v_and(vint, vint), v_or(vint, vint), v_xor(vint, vint), vi32_set(int32_t), vi32_abs(vint);
QNT_INLINE vint vi32_add(vint, vint), vi32_sub(vint, vint), vi32_mul(vint, vint), vi64_add(vint, vint);
QNT_INLINE vint vi32_min(vint, vint), vi32_max(vint, vint), vu32_max(vint, vint);
QNT_INLINE vint vi32_shift_left(vint, int), vi32_shift_right(vint, int), vu32_shift_right(vint, int);
QNT_INLINE vmask vi32_less(vint, vint), vi32_equal(vint, vint);
QNT_INLINE vint vi32_select(vmask, vint yes, vint no);
QNT_INLINE int32_t vi32_reduce_add(vint), vi32_reduce_min(vint), vi32_reduce_max(vint);
QNT_INLINE vint vi64_low_halves(vint a, vint b); /* of each 64-bit lane of a, then of b */

/* Fixed point */
QNT_INLINE vint vi32_add_saturated(vint, vint);
QNT_INLINE vint vi32_multiply_high(vint a, vint b); /* floor(a * b / 2^32) */
QNT_INLINE vint vi32_multiply_q31(vint a, vint b);  /* floor(a * b / 2^31 + 1/2); not both INT32_MIN */
QNT_INLINE vint vi32_shift_left_saturated(vint, vint counts); /* from 0 to 30 */
/* Ties go away from zero. x > INT32_MIN, and the counts are from 0 to 31. */
QNT_INLINE vint vi32_shift_right_rounded(vint x, vint counts, bool equal_counts);

/* Masks */
QNT_INLINE vmask vmask_and(vmask, vmask), vmask_or(vmask, vmask);
QNT_INLINE bool vmask_any(vmask);
QNT_INLINE uint32_t vmask_bits(vmask);                /* lane i in bit i */
QNT_INLINE vint vi32_count_where(vint counts, vmask); /* adds 1 to the picked lanes */
QNT_INLINE vint vi32_compress(vint, uint32_t bits);   /* the picked lanes in order, then anything */

/* Saturating packs. vi16_pack leaves a tier's own lane order; a byte pack of two such results, followed by
 * v_restore_order, undoes it. */
QNT_INLINE vint vi16_pack(vint, vint), vi8_pack_unordered(vint, vint), vu8_pack_unordered(vint, vint);
QNT_INLINE vint v_restore_order(vint);
#if V_BYTES > 16
QNT_INLINE vint v_restore_halves(vint); /* the same after a byte pack of 16-bit lanes that were in order */
#endif

/* Integers of 16 and 8 bits */
QNT_INLINE vint vi16_set(int16_t), vi16_add_saturated(vint, vint), vi16_mul_low(vint, vint);
QNT_INLINE vint vi16_add(vint, vint), vi16_sub(vint, vint), vi16_min(vint, vint), vu16_shift_right(vint, int);
QNT_INLINE bool vi16_any_equal(vint, vint);
QNT_INLINE vint vi16_from_bytes(vint), vi16_from_signed_bytes(vint); /* those of the low half */
QNT_INLINE vint vi32_weigh_halves(vint, int16_t low, int16_t high);  /* signed halves times these, added */
QNT_INLINE vint vi8_set(int8_t), vi8_add_wrapping(vint, vint);
QNT_INLINE vint vi8_min(vint, vint), vi8_max(vint, vint), vu8_min(vint, vint), vu8_max(vint, vint);
/* Halves two vectors of bytes below 2^bits, by putting each odd one above the one before it. */
QNT_INLINE vint vu8_join_pairs(vint, vint, int bits);
/* Strings each 8 bytes of bits < 8 together in their 64-bit lane, the first one highest. */
QNT_INLINE vint vu64_join_fields(vint, unsigned bits);
QNT_INLINE vint vi32_multiply_halves(vint, vint); /* the products of signed halves, added */
/* For the low or high half of each 16 bytes, x[0] * w0 + x[1] * w1, or only the first if `count` is 1; added
 * to `sum` unless that is NULL. The weights fill two vectors at `w`, each where v_pair_slot says. */
QNT_INLINE vint vi16_add_pair(const vint *sum, const vint x[2], size_t count, const uint8_t *w, bool high);
QNT_INLINE size_t v_pair_slot(size_t byte, size_t which);
/* Adds a + factor * b, for the low or high half of each 8 int16. */
QNT_INLINE vint vi32_add_weighed(vint sum, vint a, vint b, int16_t factor, bool high);
#if V_HAS_BYTE_SHIFT
QNT_INLINE vint vu8_high_nibbles(vint x);
#endif
#if V_HAS_DOT
/* Adds four products of bytes to each lane. */
QNT_INLINE vint vi32_add_dot(vint sum, vint x, vint w);
#endif

/* Interleave the low or high halves of each 16 bytes of two vectors. */
QNT_INLINE vint vi8_zip(vint, vint, bool high), vi16_zip(vint, vint, bool high);
/* Every other piece of a, then of b. At level 0 a piece is a lane, within each 128 bits; at level 1, which
 * only wider registers have, it is 128 bits. */
QNT_INLINE vint v_even_pieces(vint a, vint b, int level), v_odd_pieces(vint a, vint b, int level);

/* Lookups of bytes */
QNT_INLINE vint vi8_lookup(vint table, vint indices); /* from v_load_table; indices below 16 */
QNT_INLINE vtable vtable_load(const uint8_t entries[256]);
QNT_INLINE vint vtable_look_up(const vtable *, vint indices);

#endif
