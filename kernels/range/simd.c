#include "kernels/range/decode.h"
#include "kernels/range/encode.h"
#include "kernels/range/fixed.h"

void KERNEL(range_quantize_f32)(const float *x, void *codes, size_t n, const qnt_range_encoder *to) {
    if (!range_can_round(to)) {
        for (size_t i = 0; i < n; i++)
            qnt_store_code(codes, i, to->type, qnt_range_encode(x[i], to));
        return;
    }
    /* A store does not depend on the sign of its type. */
    switch (qnt_element_size(to->type)) {
    case 1:
        if (n >= V_BYTES && range_can_estimate(to))
            range_estimate_bytes(x, codes, n, to);
        else
            range_quantize_bytes(x, codes, n, to);
        break;
    case 2: range_quantize(x, codes, n, *to, QNT_UINT16); break;
    default: range_quantize(x, codes, n, *to, QNT_INT32);
    }
}

QNT_INLINE vint range_unclamped_half(vf64 x, const qnt_range_encoder *to, vint correction) {
    return vi64_add(range_round_and_add(vf64_mul(x, vf64_set(to->codes_per_unit)), 0), correction);
}

void KERNEL(range_quantize_f32_i64)(const float *x, int64_t *codes, size_t n, const qnt_range_encoder *to) {
    const qnt_range_encoder constants = *to;
    const int64_t no_fraction_bits = INT64_C(0x4338) << 48;
    const vint correction = vi64_set(to->lowest - (int64_t)to->origin - no_fraction_bits);
    const vf32 limit =
        vf32_set(range_can_round(to) ? qnt_f32_from_f64(RANGE_ROUNDING_LIMIT / to->codes_per_unit) : 0);
    const uint32_t all_lanes = (1U << V_LANES) - 1;
    size_t i = 0;
    for (; i + V_LANES <= n; i += V_LANES) {
        const vf32 values = vf32_zero_nan(vf32_load(x + i));
        if (vmask_bits(vf32_less(vf32_abs(values), limit)) == all_lanes) {
            v_store(codes + i, range_unclamped_half(vf64_from_f32_low(values), &constants, correction));
            v_store(codes + i + V_LANES / 2,
                    range_unclamped_half(vf64_from_f32_high(values), &constants, correction));
        } else {
            for (size_t j = i; j < i + V_LANES; j++)
                codes[j] = qnt_range_encode_unclamped(x[j], to);
        }
    }
    for (; i < n; i++)
        codes[i] = qnt_range_encode_unclamped(x[i], to);
}

void KERNEL(range_dequantize_f32)(const void *codes, float *x, size_t n, const qnt_range_decoder *from) {
    QNT_FOR_RANGE_TYPE(from->type, range_dequantize, codes, x, n, *from);
}

#define RANGE_BYTE_VALUES 256

QNT_NOINLINE void range_recode_bytes(const void *codes, void *result, size_t n, const qnt_range_decoder *from,
                                     const qnt_range_encoder *to) {
    float x[RANGE_BYTE_VALUES];
    KERNEL(range_dequantize_f32)(codes, x, n, from);
    KERNEL(range_quantize_f32)(x, result, n, to);
}

/* Works out the result of each of the 256 codes once, and looks the elements up. */
void KERNEL(range_requantize_bytes)(const void *codes, void *result, size_t n, const qnt_range_decoder *from,
                                    const qnt_range_encoder *to) {
    if (n <= RANGE_BYTE_VALUES) {
        range_recode_bytes(codes, result, n, from, to);
        return;
    }
    uint8_t results[RANGE_BYTE_VALUES];
    for (size_t code = 0; code < RANGE_BYTE_VALUES; code++)
        results[code] = (uint8_t)code;
    range_recode_bytes(results, results, RANGE_BYTE_VALUES, from, to);
    const vtable table = vtable_load(results);
    V_FOR_EACH_GROUP(
        i, n, v_store((uint8_t *)result + i, vtable_look_up(&table, v_load((const uint8_t *)codes + i))));
}

void KERNEL(range_requantize_fixed)(const void *codes, uint8_t *result, size_t n,
                                    const qnt_range_fixed *how) {
    const range_fixed constants = range_prepare_fixed(how);
    for (size_t i = 0; i < n;) {
        while (n - i >= V_BYTES && range_fixed_group(codes, result, i, &constants))
            i += V_BYTES;
        const size_t end = qnt_min_size(n, i + 4 * (size_t)V_BYTES);
        range_fixed_guarded(codes, result, i, end, &constants, how);
        i = end;
    }
}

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
