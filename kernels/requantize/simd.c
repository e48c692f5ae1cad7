#include "kernels/simd/simd.h"
#include "kernels/requantize/kernels.h"
#include "kernels/requantize/steps.h"

/* What a loop is compiled for. */
#define REQUANTIZE_Q31 1U
#define REQUANTIZE_CHANNELS 2U
#define REQUANTIZE_BIAS 4U
#define REQUANTIZE_EXTREME 8U
#define REQUANTIZE_ALL_INT8 16U /* the limits are the type's own, which packing applies for free */
#define REQUANTIZE_ALL_UINT8 32U

typedef struct {
    const void *acc, *multipliers, *shifts, *bias;
    vint only_multiplier, only_shift, only_bias;
    qnt_code_limits to;
} requantize_inputs;

QNT_INLINE vint requantize_param(const void *array, vint only, size_t i, size_t count, unsigned flags) {
    return flags & REQUANTIZE_CHANNELS ? v_load_elements(array, i, QNT_INT32, count) : only;
}

QNT_INLINE vint requantize_scale(const requantize_inputs *in, size_t i, size_t count, unsigned flags) {
    vint acc = v_load_elements(in->acc, i, QNT_INT32, count);
    if (flags & REQUANTIZE_BIAS) {
        const vint bias = requantize_param(in->bias, in->only_bias, i, count, flags);
        const vint bounded =
            vi32_min(vi32_max(acc, vi32_set(-QNT_REQUANTIZE_BOUND)), vi32_set(QNT_REQUANTIZE_BOUND));
        acc = (flags & REQUANTIZE_EXTREME) || V_HAS_SATURATING_ADD ? vi32_add_saturated(acc, bias)
                                                                   : vi32_add(bounded, bias);
    }
    const vint multipliers = requantize_param(in->multipliers, in->only_multiplier, i, count, flags);
    if (!(flags & REQUANTIZE_Q31))
        return vi32_scale_by_float(acc, vf32_from_bits(multipliers), flags & REQUANTIZE_EXTREME);
    const vint shifts = requantize_param(in->shifts, in->only_shift, i, count, flags);
    return vi32_scale_by_q31(acc, multipliers, shifts, flags & REQUANTIZE_EXTREME,
                             !(flags & REQUANTIZE_CHANNELS));
}

QNT_INLINE vint requantize_group(const requantize_inputs *in, size_t i, unsigned flags) {
    const vint a = requantize_scale(in, i, V_LANES, flags);
    const vint b = requantize_scale(in, i + V_LANES, V_LANES, flags);
    const vint c = requantize_scale(in, i + 2 * V_LANES, V_LANES, flags);
    const vint d = requantize_scale(in, i + 3 * V_LANES, V_LANES, flags);
    if (!(flags & (REQUANTIZE_ALL_INT8 | REQUANTIZE_ALL_UINT8)))
        return v_pack_codes(a, b, c, d, in->to);
    const vint zero_point = vi16_set((int16_t)in->to.zero_point);
    const vint first = vi16_add_saturated(vi16_pack(a, b), zero_point);
    const vint second = vi16_add_saturated(vi16_pack(c, d), zero_point);
    return flags & REQUANTIZE_ALL_INT8 ? vi8_pack(first, second) : vu8_pack(first, second);
}

QNT_INLINE void requantize_groups(const requantize_inputs *in, uint8_t *codes, size_t n, unsigned flags) {
    V_FOR_EACH_GROUP(i, n, v_store(codes + i, requantize_group(in, i, flags)));
}

QNT_INLINE requantize_inputs requantize_inputs_of(const void *acc, const qnt_requantize_params *p,
                                                  unsigned flags) {
    const void *multipliers = flags & REQUANTIZE_Q31 ? (const void *)p->q31 : p->multipliers;
    return (requantize_inputs){
        .acc = acc,
        .multipliers = multipliers,
        .shifts = p->shifts,
        .bias = p->bias,
        .only_multiplier = vi32_set(qnt_load_i32(multipliers, 0)),
        .only_shift = vi32_set(flags & REQUANTIZE_Q31 ? p->shifts[0] : 0),
        .only_bias = vi32_set(p->bias ? p->bias[0] : 0),
        .to = p->to,
    };
}

/* One loop for any length and any parameters. Here alone the flags are not constants. */
QNT_NOINLINE void requantize_general(const void *acc, uint8_t *codes, size_t n,
                                     const qnt_requantize_params *p, unsigned flags) {
    const requantize_inputs in = requantize_inputs_of(acc, p, flags);
    flags |= REQUANTIZE_EXTREME | (p->bias ? REQUANTIZE_BIAS : 0);
    V_FOR_EACH(i, count, 0, n,
               vi32_store_code(codes, i, QNT_UINT8, count,
                               vi32_limit_codes(requantize_scale(&in, i, count, flags), in.to)));
}

QNT_INLINE void requantize_within_limits(const requantize_inputs *in, uint8_t *codes, size_t n,
                                         unsigned flags) {
    if (in->to.qmin == INT8_MIN && in->to.qmax == INT8_MAX)
        requantize_groups(in, codes, n, flags | REQUANTIZE_ALL_INT8);
    else if (in->to.qmin == 0 && in->to.qmax == UINT8_MAX)
        requantize_groups(in, codes, n, flags | REQUANTIZE_ALL_UINT8);
    else
        requantize_groups(in, codes, n, flags);
}

QNT_INLINE void requantize(const void *acc, void *codes, size_t n, const qnt_requantize_params *p,
                           unsigned flags) {
    if (n == 0)
        return;
    const requantize_inputs in = requantize_inputs_of(acc, p, flags);
    if (n < V_BYTES || p->extreme)
        requantize_general(acc, codes, n, p, flags);
    else if (p->bias)
        requantize_within_limits(&in, codes, n, flags | REQUANTIZE_BIAS);
    else
        requantize_within_limits(&in, codes, n, flags);
}

void KERNEL(requantize_float)(const void *acc, void *codes, size_t n, const qnt_requantize_params *params) {
    requantize(acc, codes, n, params, 0);
}

void KERNEL(requantize_float_channels)(const void *acc, void *codes, size_t n,
                                       const qnt_requantize_params *params) {
    requantize(acc, codes, n, params, REQUANTIZE_CHANNELS);
}

void KERNEL(requantize_q31)(const void *acc, void *codes, size_t n, const qnt_requantize_params *params) {
    requantize(acc, codes, n, params, REQUANTIZE_Q31);
}

void KERNEL(requantize_q31_channels)(const void *acc, void *codes, size_t n,
                                     const qnt_requantize_params *params) {
    requantize(acc, codes, n, params, REQUANTIZE_Q31 | REQUANTIZE_CHANNELS);
}

/* The nearest int32, ties to even. Adds 1 to each lane of *misfits that had none. */
QNT_INLINE vf64 bias_codes(vf64 bias, vf64 input_scale, vf64 weight_scales, vf64 *misfits) {
    const vf64 no_fraction = vf64_set(0x1.8p52);
    const vf64 quotient = vf64_div(bias, vf64_mul(input_scale, weight_scales));
    const vf64 whole = vf64_sub(vf64_add(quotient, no_fraction), no_fraction);
    const vf64 clamped = vf64_clamp(whole, vf64_set(INT32_MIN), vf64_set(INT32_MAX));
    const vf64 codes = vf64_select(vf64_equal(whole, whole), clamped, vf64_set(0));
    *misfits = vf64_add(*misfits, vf64_select(vf64_equal(codes, whole), vf64_set(0), vf64_set(1)));
    return codes;
}

QNT_INLINE vint bias_vector(vf32 bias, vf64 input_scale, vf32 weight_scales, vf64 *misfits) {
    /* Lanes past the end load as 0, and 0 / 0 would count as a misfit. */
    const vf32 scales = vf32_max(weight_scales, vf32_set(FLT_MIN));
    const vf64 low = bias_codes(vf64_from_f32_low(bias), input_scale, vf64_from_f32_low(scales), misfits);
    const vf64 high = bias_codes(vf64_from_f32_high(bias), input_scale, vf64_from_f32_high(scales), misfits);
    return vi32_from_f64_trunc(low, high);
}

size_t KERNEL(quantize_bias)(const float *bias, int32_t *codes, size_t n, float input_scale,
                             const float *weight_scales, bool per_channel) {
    vf64 misfits = vf64_set(0);
    V_FOR_EACH(i, count, 0, n, {
        const vf32 values = vf32_load_real(bias, i, QNT_FLOAT32, count);
        const vf32 scales =
            per_channel ? vf32_load_real(weight_scales, i, QNT_FLOAT32, count) : vf32_set(weight_scales[0]);
        vi32_store_code(codes, i, QNT_INT32, count,
                        bias_vector(values, vf64_set(input_scale), scales, &misfits));
    });
    double lanes[V_LANES / 2];
    vf64_store(lanes, misfits);
    size_t saturated = 0;
    for (size_t lane = 0; lane < V_LANES / 2; lane++)
        saturated += (size_t)lanes[lane];
    return saturated;
}
