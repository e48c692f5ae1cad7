#include "kernels/scalar.h"
#include "kernels/summary/kernels.h"

QNT_INLINE void summarize_reference(const void *x, size_t n, qnt_summary *summary, qnt_type real) {
    qnt_summary s = *summary;
    for (size_t i = 0; i < n; i++) {
        const double value = real == QNT_FLOAT64 ? qnt_load_f64(x, i) : qnt_load_f32(x, i);
        if (value >= -DBL_MAX && value <= DBL_MAX) {
            s.sums[i % QNT_SUM_LANES] += value;
            s.min = value < s.min ? value : s.min;
            s.max = value > s.max ? value : s.max;
        } else {
            s.non_finite++;
        }
    }
    s.min += 0.0; /* -0 becomes +0 */
    s.max += 0.0;
    *summary = s;
}

void KERNEL(summarize_f32)(const void *x, size_t n, qnt_summary *summary) {
    summarize_reference(x, n, summary, QNT_FLOAT32);
}

void KERNEL(summarize_f64)(const void *x, size_t n, qnt_summary *summary) {
    summarize_reference(x, n, summary, QNT_FLOAT64);
}

void KERNEL(summarize_columns)(const void *x, const qnt_column_summaries *summaries) {
    const qnt_column_summaries s = *summaries;
    for (size_t row = 0; row < s.rows; row++) {
        for (size_t column = 0; column < s.columns; column++)
            qnt_summarize_in_column(&s, column, qnt_load_real(x, row * s.stride + column, s.real));
    }
}

void KERNEL(sum_errors_f32)(const void *x, const void *restored, size_t n, qnt_error_sums *sums) {
    for (size_t i = 0; i < n; i++) {
        const float value = qnt_load_f32(x, i), other = qnt_load_f32(restored, i);
        if (!qnt_f32_is_finite(value)) {
            sums->non_finite++;
            continue;
        }
        const double error =
            qnt_f32_is_nan(other) ? INFINITY : qnt_f64_with_sign_of((double)value - other, 1);
        sums->signal[i % QNT_ERROR_LANES] += (double)value * value; /* exact, so fusing changes nothing */
        sums->noise[i % QNT_ERROR_LANES] += qnt_f64_unfused(error * error);
        sums->largest = error > sums->largest ? error : sums->largest;
    }
}
