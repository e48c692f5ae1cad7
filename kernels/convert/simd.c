#include "kernels/simd/simd.h"
#include "kernels/convert/kernels.h"

/* The first `count` doubles at p, or all that a vector holds, pulled into float32's finite range. */
QNT_INLINE vf64 convert_load_f64(const void *p, size_t count) {
    const vf64 x =
        count < V_LANES / 2 ? vf64_from_bits(v_load_partial(p, count * sizeof(double))) : vf64_load(p);
    const vmask64 finite = vf64_less(vf64_abs(x), vf64_set(INFINITY));
    return vf64_select(finite, vf64_clamp(x, vf64_set(-FLT_MAX), vf64_set(FLT_MAX)), x);
}

QNT_INLINE void convert_store_f64(void *p, size_t count, vf64 x) {
    if (count < V_LANES / 2)
        v_store_partial(p, vf64_bits(x), count * sizeof(double));
    else
        vf64_store(p, x);
}

QNT_INLINE void convert_vector(const void *in, void *out, size_t i, size_t count, qnt_type from,
                               qnt_type to) {
    const size_t half = V_LANES / 2;
    vf32 x;
    if (from == QNT_FLOAT64) {
        const vf64 low = convert_load_f64(qnt_source_at(in, i, from), count);
        x = vf32_from_f64(
            low, count > half ? convert_load_f64(qnt_source_at(in, i + half, from), count - half) : low);
    } else {
        x = vf32_load_real(in, i, from, count);
    }
    x = vf32_select(vf32_equal(x, x), x, vf32_from_bits(vi32_set(QNT_F32_QUIET_NAN)));
    if (to == QNT_FLOAT64) {
        convert_store_f64(qnt_target_at(out, i, to), count, vf64_from_f32_low(x));
        if (count > half)
            convert_store_f64(qnt_target_at(out, i + half, to), count - half, vf64_from_f32_high(x));
    } else {
        vf32_store_real(out, i, to, count, x);
    }
}

/* Four vectors at a time, for as long as they hold no NaN to be replaced. Returns where it stopped. */
QNT_INLINE size_t convert_numbers(const void *in, void *out, size_t i, size_t n, qnt_type from, qnt_type to) {
    for (; i + 4 * V_LANES <= n; i += 4 * V_LANES) {
        const vf32 a = vf32_load_real(in, i, from, V_LANES),
                   b = vf32_load_real(in, i + V_LANES, from, V_LANES),
                   c = vf32_load_real(in, i + 2 * V_LANES, from, V_LANES),
                   d = vf32_load_real(in, i + 3 * V_LANES, from, V_LANES);
        if (vmask_any(vmask_or(vf32_either_nan(a, b), vf32_either_nan(c, d))))
            break;
        vf32_store_real(out, i, to, V_LANES, a);
        vf32_store_real(out, i + V_LANES, to, V_LANES, b);
        vf32_store_real(out, i + 2 * V_LANES, to, V_LANES, c);
        vf32_store_real(out, i + 3 * V_LANES, to, V_LANES, d);
    }
    return i;
}

QNT_INLINE void convert(const void *in, void *out, size_t n, qnt_type from, qnt_type to) {
    /* Data with one NaN tends to have more, so this many elements after it are not tried quickly. */
    const size_t after_nan = 2048;
    const bool wide = from == QNT_FLOAT64 || to == QNT_FLOAT64;
    for (size_t begin = 0, end = 0; end < n;) {
        begin = wide ? end : convert_numbers(in, out, end, n, from, to);
        end = wide ? n : begin + qnt_min_size(after_nan, n - begin);
        V_FOR_EACH(i, count, begin, end, convert_vector(in, out, i, count, from, to));
    }
}

#define QNT_DEFINE_CONVERT(pair, from, to) \
    void KERNEL(convert_##pair)(const void *in, void *out, size_t n) { convert(in, out, n, from, to); }
QNT_CONVERT_PAIRS(QNT_DEFINE_CONVERT)
