#include "kernels/simd/simd.h"
#include "kernels/summary/columns.h"
#include "kernels/summary/errors.h"
#include "kernels/summary/kernels.h"

#define SUMMARY_DOUBLES (V_LANES / 2)
#define SUMMARY_VECTORS (QNT_SUM_LANES / SUMMARY_DOUBLES)
#define SUMMARY_BLOCK 2048

QNT_INLINE void summary_widen(qnt_summary *summary, double min, double max) {
    summary->min = (min < summary->min ? min : summary->min) + 0.0;
    summary->max = (max > summary->max ? max : summary->max) + 0.0;
}

/* n is a multiple of QNT_SUM_LANES. Floats cannot overflow a sum of doubles, so a sum that is not finite
 * betrays a NaN or an infinity. Then, unless it is `general`, this changes nothing and returns false. */
QNT_INLINE bool summary_add_f32(const void *x, size_t n, qnt_summary *summary, bool general) {
    vf64 sums[SUMMARY_VECTORS];
    for (size_t v = 0; v < SUMMARY_VECTORS; v++)
        sums[v] = vf64_load(summary->sums + v * SUMMARY_DOUBLES);
    vf32 min = vf32_set(INFINITY), max = vf32_set(-INFINITY);
    vint finite = vi32_set(0);
    for (size_t i = 0; i < n; i += QNT_SUM_LANES) {
        vf32 least = min, greatest = max;
        for (size_t v = 0; v < SUMMARY_VECTORS / 2; v++) {
            vf32 values = vf32_load_real(x, i + v * V_LANES, QNT_FLOAT32, V_LANES);
            if (general) {
                values = vf32_add(values, vf32_sub(values, values)); /* an infinity becomes NaN */
                finite = vi32_count_where(finite, vf32_equal(values, values));
                least = vf32_min_skipping_nan(values, least);
                greatest = vf32_max_skipping_nan(values, greatest);
                values = vf32_zero_nan(values);
            } else {
                least = v == 0 ? values : vf32_min(values, least);
                greatest = v == 0 ? values : vf32_max(values, greatest);
            }
            sums[2 * v] = vf64_add(sums[2 * v], vf64_from_f32_low(values));
            sums[2 * v + 1] = vf64_add(sums[2 * v + 1], vf64_from_f32_high(values));
        }
        min = general ? least : vf32_min(least, min);
        max = general ? greatest : vf32_max(greatest, max);
    }
    if (general) {
        summary->non_finite += n - (size_t)vi32_reduce_add(finite);
    } else {
        vf64 total = sums[0];
        for (size_t v = 1; v < SUMMARY_VECTORS; v++)
            total = vf64_add(total, sums[v]);
        const vf64 zero_or_nan = vf64_sub(total, total);
        const vf32 narrowed = vf32_from_f64(zero_or_nan, zero_or_nan);
        if (vmask_bits(vf32_equal(narrowed, narrowed)) != (1U << V_LANES) - 1)
            return false;
    }
    for (size_t v = 0; v < SUMMARY_VECTORS; v++)
        vf64_store(summary->sums + v * SUMMARY_DOUBLES, sums[v]);
    summary_widen(summary, vf32_reduce_min(min), vf32_reduce_max(max));
    return true;
}

/* n is a multiple of QNT_SUM_LANES. */
QNT_INLINE void summary_add_f64(const void *x, size_t n, qnt_summary *summary) {
    vf64 sums[SUMMARY_VECTORS];
    for (size_t v = 0; v < SUMMARY_VECTORS; v++)
        sums[v] = vf64_load(summary->sums + v * SUMMARY_DOUBLES);
    const vf64 zero = vf64_set(0), infinity = vf64_set(INFINITY), minus_infinity = vf64_set(-INFINITY);
    vf64 min = infinity, max = minus_infinity;
    vint skipped = vi32_set(0);
    for (size_t i = 0; i < n; i += QNT_SUM_LANES) {
        for (size_t v = 0; v < SUMMARY_VECTORS; v++) {
            const vf64 values = vf64_load(qnt_source_at(x, i + v * SUMMARY_DOUBLES, QNT_FLOAT64));
            const vmask64 finite = vf64_less(vf64_abs(values), infinity);
            sums[v] = vf64_add(sums[v], vf64_select(finite, values, zero));
            min = vf64_min(min, vf64_select(finite, values, infinity));
            max = vf64_max(max, vf64_select(finite, values, minus_infinity));
            /* Both 32-bit halves of a skipped lane count. */
            skipped = vi32_add(skipped, vf64_bits(vf64_select(finite, zero, vf64_from_bits(vi32_set(1)))));
        }
    }
    for (size_t v = 0; v < SUMMARY_VECTORS; v++)
        vf64_store(summary->sums + v * SUMMARY_DOUBLES, sums[v]);
    summary->non_finite += (size_t)vi32_reduce_add(skipped) / 2;
    double mins[SUMMARY_DOUBLES], maxs[SUMMARY_DOUBLES];
    vf64_store(mins, min);
    vf64_store(maxs, max);
    for (size_t lane = 0; lane < SUMMARY_DOUBLES; lane++)
        summary_widen(summary, mins[lane], maxs[lane]);
}

QNT_INLINE void summarize(const void *x, size_t n, qnt_summary *summary, qnt_type real) {
    const size_t tail = n % QNT_SUM_LANES, whole = n - tail;
    for (size_t i = 0; i < whole; i += SUMMARY_BLOCK) {
        const void *block = qnt_source_at(x, i, real);
        const size_t length = qnt_min_size(SUMMARY_BLOCK, whole - i);
        if (real == QNT_FLOAT64)
            summary_add_f64(block, length, summary);
        else if (!summary_add_f32(block, length, summary, false))
            summary_add_f32(block, length, summary, true);
    }
    if (tail == 0)
        return;
    /* All ones is a NaN in either type. */
    uint8_t padded[QNT_SUM_LANES * sizeof(double)];
    memset(padded, 0xFF, sizeof padded);
    memcpy(padded, qnt_source_at(x, whole, real), tail * qnt_element_size(real));
    if (real == QNT_FLOAT64)
        summary_add_f64(padded, QNT_SUM_LANES, summary);
    else
        summary_add_f32(padded, QNT_SUM_LANES, summary, true);
    summary->non_finite -= QNT_SUM_LANES - tail;
}

void KERNEL(summarize_f32)(const void *x, size_t n, qnt_summary *summary) {
    summarize(x, n, summary, QNT_FLOAT32);
}

void KERNEL(summarize_f64)(const void *x, size_t n, qnt_summary *summary) {
    summarize(x, n, summary, QNT_FLOAT64);
}

void KERNEL(summarize_columns)(const void *x, const qnt_column_summaries *summaries) {
    if (summaries->real == QNT_FLOAT16)
        summary_add_columns(x, *summaries, QNT_FLOAT16);
    else if (summaries->real == QNT_BFLOAT16)
        summary_add_columns(x, *summaries, QNT_BFLOAT16);
    else
        summary_add_columns(x, *summaries, QNT_FLOAT32);
}

void KERNEL(sum_errors_f32)(const void *x, const void *restored, size_t n, qnt_error_sums *sums) {
    errors_sum_any(x, restored, n, sums);
}
