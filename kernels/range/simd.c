#include "kernels/range/kernels.h"
#include "kernels/range/words.h"
#include "kernels/simd/groups.h"

/* Adding this to a float64 under 2^51 rounds it to an integer, which then fills the sum's low bits. */
#define RANGE_NO_FRACTION 0x1.8p52
#define RANGE_ROUNDING_LIMIT 0x1p50

/* ---- Float to code ---- */

/* A tie ends in a zero bit. Setting that bit moves it away from zero, and takes nothing else across a tie. */
QNT_INLINE vint TIERED(range_round_and_add)(vf64 x, double addend) {
    const vf64 untied = vf64_from_bits(v_or(vf64_bits(x), TIERED(range_set_i64)(1)));
    return vf64_bits(vf64_add(untied, vf64_set(RANGE_NO_FRACTION + addend)));
}

/* False only for int32 codes over a range that is over 2^18 widths from zero, where float32 has at most 64
 * values. Those are left to scalar code. */
QNT_INLINE bool TIERED(range_can_round)(const qnt_range_encoder *to) {
    return to->origin > -RANGE_ROUNDING_LIMIT && to->origin < RANGE_ROUNDING_LIMIT;
}

QNT_INLINE vint TIERED(range_encode_half)(vf64 x, const qnt_range_encoder *to) {
    const double last = to->origin + ((double)to->highest - to->lowest);
    const vf64 scaled =
        vf64_clamp(vf64_mul(x, vf64_set(to->codes_per_unit)), vf64_set(to->origin), vf64_set(last));
    return TIERED(range_round_and_add)(scaled, to->lowest - to->origin);
}

QNT_INLINE vint TIERED(range_encode)(vf32 x, const qnt_range_encoder *to) {
    const vf32 numbers = vf32_zero_nan(x);
    return TIERED(range_low_halves)(TIERED(range_encode_half)(vf64_from_f32_low(numbers), to),
                                    TIERED(range_encode_half)(vf64_from_f32_high(numbers), to));
}

QNT_INLINE void TIERED(range_quantize)(const float *x, void *codes, size_t n, qnt_range_encoder to,
                                       qnt_type type) {
    V_FOR_EACH(i, count, 0, n,
               vi32_store_code(codes, i, type, count,
                               TIERED(range_encode)(vf32_load_real(x, i, QNT_FLOAT32, count), &to)));
}

/* For 8-bit codes, a float32 product rounds like the float64 one unless it is very near a tie. The further
 * the range is from zero, the more are, so beyond this origin it does not pay. */
#define RANGE_ESTIMATE_ORIGIN 4096

QNT_INLINE bool TIERED(range_can_estimate)(const qnt_range_encoder *to) {
    return to->origin >= -RANGE_ESTIMATE_ORIGIN && to->origin <= RANGE_ESTIMATE_ORIGIN &&
           to->codes_per_unit >= FLT_MIN && to->codes_per_unit <= FLT_MAX;
}

/* *farthest grows to the bits of the distance rounded off, which are greatest for NaN and overflow. */
QNT_INLINE vint TIERED(range_estimate)(const float *x, vf32 codes_per_unit, vint *farthest) {
    const vf32 scaled = vf32_unfused(vf32_mul(vf32_load(x), codes_per_unit));
    const vint rounded = vi32_from_f32_even(scaled);
    *farthest = vi32_max(*farthest, vf32_bits(vf32_abs(vf32_sub(scaled, vf32_from_i32(rounded)))));
    return rounded;
}

QNT_NOINLINE void TIERED(range_quantize_bytes)(const float *x, uint8_t *codes, size_t n,
                                               const qnt_range_encoder *to) {
    TIERED(range_quantize)(x, codes, n, *to, QNT_UINT8);
}

QNT_INLINE void TIERED(range_estimate_bytes)(const float *x, uint8_t *codes, size_t n,
                                             const qnt_range_encoder *to) {
    /* Two roundings move a product by under 2^-22 of itself, and a greater one than this saturates. */
    const float greatest = qnt_f32_abs((float)to->origin) + 258;
    const vint trusted = vf32_bits(vf32_set(0.5F - greatest * 0x1p-22F));
    const vf32 codes_per_unit = vf32_set((float)to->codes_per_unit);
    const vint origin = vi16_set((int16_t)-to->origin);
    const vint sign = vi8_set((int8_t)to->lowest);
    V_FOR_EACH_GROUP(i, n, {
        vint farthest = vi32_set(0);
        const vint a = TIERED(range_estimate)(x + i, codes_per_unit, &farthest);
        const vint b = TIERED(range_estimate)(x + i + V_LANES, codes_per_unit, &farthest);
        const vint c = TIERED(range_estimate)(x + i + 2 * V_LANES, codes_per_unit, &farthest);
        const vint d = TIERED(range_estimate)(x + i + 3 * V_LANES, codes_per_unit, &farthest);
        const vint steps = vu8_pack(vi16_add_saturated(vi16_pack(a, b), origin),
                                    vi16_add_saturated(vi16_pack(c, d), origin));
        v_store(codes + i, v_xor(steps, sign));
        if (vmask_any(vi32_less(trusted, farthest)))
            TIERED(range_quantize_bytes)(x + i, codes + i, V_BYTES, to);
    });
}

void KERNEL(range_quantize_f32)(const float *x, void *codes, size_t n, const qnt_range_encoder *to) {
    if (!TIERED(range_can_round)(to)) {
        for (size_t i = 0; i < n; i++)
            qnt_store_code(codes, i, to->type, qnt_range_encode(x[i], to));
        return;
    }
    /* A store does not depend on the sign of its type. */
    switch (qnt_element_size(to->type)) {
    case 1:
        if (n >= V_BYTES && TIERED(range_can_estimate)(to))
            TIERED(range_estimate_bytes)(x, codes, n, to);
        else
            TIERED(range_quantize_bytes)(x, codes, n, to);
        break;
    case 2: TIERED(range_quantize)(x, codes, n, *to, QNT_UINT16); break;
    default: TIERED(range_quantize)(x, codes, n, *to, QNT_INT32);
    }
}

QNT_INLINE vint TIERED(range_unclamped_half)(vf64 x, const qnt_range_encoder *to, vint correction) {
    return TIERED(range_add_i64)(TIERED(range_round_and_add)(vf64_mul(x, vf64_set(to->codes_per_unit)), 0),
                                 correction);
}

void KERNEL(range_quantize_f32_i64)(const float *x, int64_t *codes, size_t n, const qnt_range_encoder *to) {
    const qnt_range_encoder constants = *to;
    const int64_t no_fraction_bits = INT64_C(0x4338) << 48;
    const vint correction = TIERED(range_set_i64)(to->lowest - (int64_t)to->origin - no_fraction_bits);
    const vf32 limit = vf32_set(
        TIERED(range_can_round)(to) ? qnt_f32_from_f64(RANGE_ROUNDING_LIMIT / to->codes_per_unit) : 0);
    const uint32_t all_lanes = (1U << V_LANES) - 1;
    size_t i = 0;
    for (; i + V_LANES <= n; i += V_LANES) {
        const vf32 values = vf32_zero_nan(vf32_load(x + i));
        if (vmask_bits(vf32_less(vf32_abs(values), limit)) == all_lanes) {
            v_store(codes + i,
                    TIERED(range_unclamped_half)(vf64_from_f32_low(values), &constants, correction));
            v_store(codes + i + V_LANES / 2,
                    TIERED(range_unclamped_half)(vf64_from_f32_high(values), &constants, correction));
        } else {
            for (size_t j = i; j < i + V_LANES; j++)
                codes[j] = qnt_range_encode_unclamped(x[j], to);
        }
    }
    for (; i < n; i++)
        codes[i] = qnt_range_encode_unclamped(x[i], to);
}

/* ---- Code to float ---- */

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

void KERNEL(range_dequantize_f32)(const void *codes, float *x, size_t n, const qnt_range_decoder *from) {
    QNT_FOR_RANGE_TYPE(from->type, TIERED(range_dequantize), codes, x, n, *from);
}

/* ---- Bytes to bytes ---- */

#define RANGE_BYTE_VALUES 256

QNT_NOINLINE void TIERED(range_recode_bytes)(const void *codes, void *result, size_t n,
                                             const qnt_range_decoder *from, const qnt_range_encoder *to) {
    float x[RANGE_BYTE_VALUES];
    KERNEL(range_dequantize_f32)(codes, x, n, from);
    KERNEL(range_quantize_f32)(x, result, n, to);
}

/* Works out the result of each of the 256 codes once, and looks the elements up. */
void KERNEL(range_requantize_bytes)(const void *codes, void *result, size_t n, const qnt_range_decoder *from,
                                    const qnt_range_encoder *to) {
    if (n <= RANGE_BYTE_VALUES) {
        TIERED(range_recode_bytes)(codes, result, n, from, to);
        return;
    }
    uint8_t results[RANGE_BYTE_VALUES];
    for (size_t code = 0; code < RANGE_BYTE_VALUES; code++)
        results[code] = (uint8_t)code;
    TIERED(range_recode_bytes)(results, results, RANGE_BYTE_VALUES, from, to);
    const TIERED(range_table) table = TIERED(range_make_table)(results);
    V_FOR_EACH_GROUP(
        i, n,
        v_store((uint8_t *)result + i, TIERED(range_look_up)(&table, v_load((const uint8_t *)codes + i))));
}

/* ---- The fixed-point path ----
 *
 * Where code * gain fits int64, its upper half p fits a lane. The result is then (p - base) >> 16, one less
 * if p + offset is negative. Limiting p to a window around the base keeps that difference from wrapping. */

typedef struct {
    vint gain_low, gain_high;
    vint window_min, window_max;
    vint base, base_if_negative, negative_below;
    vint safe_min, safe_max;
} TIERED(range_fixed);

QNT_INLINE vint TIERED(range_set_saturated)(int64_t x) {
    return vi32_set((int32_t)qnt_i64_clamp(x, INT32_MIN, INT32_MAX));
}

QNT_INLINE TIERED(range_fixed) TIERED(range_prepare_fixed)(const qnt_range_fixed *how) {
    const int64_t one_code = 65536;
    const int64_t window = 512 * one_code;
    const int64_t base = qnt_i64_clamp(how->origin * one_code - how->offset - one_code / 2,
                                       INT32_MIN - window, INT32_MAX + window);
    const bool always_negative = -how->offset > INT32_MAX;
    const int32_t gain_low = (int32_t)how->gain;
    return (TIERED(range_fixed)){
        .gain_low = vi32_set(gain_low),
        .gain_high = vi32_set((int32_t)((how->gain - gain_low) >> 32)),
        .window_min = TIERED(range_set_saturated)(base - window),
        .window_max = TIERED(range_set_saturated)(base + window),
        .base = vi32_set((int32_t)(always_negative ? base + one_code : base)),
        .base_if_negative = vi32_set((int32_t)(base + one_code)),
        .negative_below = TIERED(range_set_saturated)(-how->offset),
        .safe_min = vi32_set(how->safe_min),
        .safe_max = vi32_set(how->safe_max),
    };
}

/* From -513 to 512, so still to be clamped. */
QNT_INLINE vint TIERED(range_fixed_step)(vint codes, const TIERED(range_fixed) * c) {
    const vint p = vi32_add(vi32_multiply_high(codes, c->gain_low), vi32_mul(codes, c->gain_high));
    const vint base = vi32_select(vi32_less(p, c->negative_below), c->base_if_negative, c->base);
    return vi32_shift_right(vi32_sub(vi32_min(vi32_max(p, c->window_min), c->window_max), base), 16);
}

QNT_INLINE vmask TIERED(range_fixed_unsafe)(vint least, vint greatest, const TIERED(range_fixed) * c) {
    return vmask_or(vi32_less(least, c->safe_min), vi32_less(c->safe_max, greatest));
}

/* Takes both paths, and chooses for each element. A uint8 encoder can always round. */
QNT_NOINLINE void TIERED(range_fixed_guarded)(const void *codes, uint8_t *result, size_t begin, size_t end,
                                              const TIERED(range_fixed) * c, const qnt_range_fixed *how) {
    V_FOR_EACH(i, count, begin, end, {
        const vint values = v_load_elements(codes, i, QNT_INT32, count);
        const vint by_fixed =
            vi32_min(vi32_max(TIERED(range_fixed_step)(values, c), vi32_set(0)), vi32_set(UINT8_MAX));
        const vint by_float =
            TIERED(range_encode)(TIERED(range_decode)(values, &how->from, QNT_INT32), &how->to);
        vi32_store_code(result, i, QNT_UINT8, count,
                        vi32_select(TIERED(range_fixed_unsafe)(values, values, c), by_float, by_fixed));
    });
}

/* False if the group needs the guarded loop. */
QNT_INLINE bool TIERED(range_fixed_group)(const void *codes, uint8_t *result, size_t i,
                                          const TIERED(range_fixed) * constants) {
    const vint a = v_load_elements(codes, i, QNT_INT32, V_LANES);
    const vint b = v_load_elements(codes, i + V_LANES, QNT_INT32, V_LANES);
    const vint c = v_load_elements(codes, i + 2 * V_LANES, QNT_INT32, V_LANES);
    const vint d = v_load_elements(codes, i + 3 * V_LANES, QNT_INT32, V_LANES);
    const vint least = vi32_min(vi32_min(a, b), vi32_min(c, d));
    const vint greatest = vi32_max(vi32_max(a, b), vi32_max(c, d));
    if (vmask_any(TIERED(range_fixed_unsafe)(least, greatest, constants)))
        return false;
    const vint first =
        vi16_pack(TIERED(range_fixed_step)(a, constants), TIERED(range_fixed_step)(b, constants));
    const vint second =
        vi16_pack(TIERED(range_fixed_step)(c, constants), TIERED(range_fixed_step)(d, constants));
    v_store(result + i, vu8_pack(first, second));
    return true;
}

void KERNEL(range_requantize_fixed)(const void *codes, uint8_t *result, size_t n,
                                    const qnt_range_fixed *how) {
    const TIERED(range_fixed) constants = TIERED(range_prepare_fixed)(how);
    for (size_t i = 0; i < n;) {
        while (n - i >= V_BYTES && TIERED(range_fixed_group)(codes, result, i, &constants))
            i += V_BYTES;
        const size_t end = qnt_min_size(n, i + 4 * (size_t)V_BYTES);
        TIERED(range_fixed_guarded)(codes, result, i, end, &constants, how);
        i = end;
    }
}

/* ---- Extremes ---- */

void KERNEL(range_minmax_i32)(const int32_t *codes, size_t n, int32_t *min, int32_t *max) {
    vint least = vi32_set(INT32_MAX);
    vint greatest = vi32_set(INT32_MIN);
    if (n >= V_BYTES) {
        V_FOR_EACH_GROUP(i, n, {
            const vint a = v_load(codes + i);
            const vint b = v_load(codes + i + V_LANES);
            const vint c = v_load(codes + i + 2 * V_LANES);
            const vint d = v_load(codes + i + 3 * V_LANES);
            least = vi32_min(least, vi32_min(vi32_min(a, b), vi32_min(c, d)));
            greatest = vi32_max(greatest, vi32_max(vi32_max(a, b), vi32_max(c, d)));
        });
    } else {
        V_FOR_EACH(i, count, 0, n, {
            const vint values = vi32_select(vmask_first(count), v_load_elements(codes, i, QNT_INT32, count),
                                            vi32_set(codes[0]));
            least = vi32_min(least, values);
            greatest = vi32_max(greatest, values);
        });
    }
    *min = vi32_reduce_min(least);
    *max = vi32_reduce_max(greatest);
}
