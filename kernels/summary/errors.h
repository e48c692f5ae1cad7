/* The sums of qnt_error_sums. */
#ifndef QNT_KERNELS_SUMMARY_ERRORS_H_PER_TIER
#define QNT_KERNELS_SUMMARY_ERRORS_H_PER_TIER

#include "kernels/simd/simd.h"
#include "kernels/summary/kernels.h"

enum { ERRORS_STEP = 16, ERRORS_VECTORS = QNT_ERROR_LANES / (V_LANES / 2) };

typedef struct errors_lanes {
    vf64 signal[ERRORS_VECTORS], noise[ERRORS_VECTORS], largest[2];
    size_t non_finite;
} errors_lanes;

/* Adds `count` <= ERRORS_STEP elements from `first`. Unless `general`, all must be finite. */
QNT_INLINE void errors_add(errors_lanes *lanes, const void *x, const void *restored, size_t first,
                           size_t count, bool general) {
    for (size_t v = 0; v * V_LANES < count; v++) {
        const size_t i = first + v * V_LANES, present = qnt_min_size(count - v * V_LANES, V_LANES);
        vf32 values = vf32_load_real(x, i, QNT_FLOAT32, present);
        vf32 others = vf32_load_real(restored, i, QNT_FLOAT32, present);
        if (general) {
            const vmask finite = vf32_less(vf32_abs(values), vf32_set(INFINITY));
            others = vf32_select(vf32_equal(others, others), others, vf32_set(INFINITY));
            others = vf32_select(finite, others, vf32_set(0));
            values = vf32_select(finite, values, vf32_set(0));
            lanes->non_finite += V_LANES - (size_t)vi32_reduce_add(vi32_count_where(vi32_set(0), finite));
        }
        for (size_t half = 0; half < 2; half++) {
            const size_t k = (2 * v + half) % ERRORS_VECTORS;
            const vf64 value = half ? vf64_from_f32_high(values) : vf64_from_f32_low(values);
            const vf64 error = vf64_sub(value, half ? vf64_from_f32_high(others) : vf64_from_f32_low(others));
            lanes->signal[k] = vf64_add(lanes->signal[k], vf64_mul(value, value));
            lanes->noise[k] = vf64_add(lanes->noise[k], vf64_unfused(vf64_mul(error, error)));
            lanes->largest[half] = vf64_max(lanes->largest[half], vf64_abs(error));
        }
    }
}

QNT_INLINE void errors_sum(const void *x, const void *restored, size_t n, qnt_error_sums *sums,
                           bool general) {
    errors_lanes lanes;
    for (size_t k = 0; k < ERRORS_VECTORS; k++) {
        lanes.signal[k] = vf64_load(sums->signal + k * V_LANES / 2);
        lanes.noise[k] = vf64_load(sums->noise + k * V_LANES / 2);
    }
    lanes.largest[0] = lanes.largest[1] = vf64_set(sums->largest);
    lanes.non_finite = 0;
    const size_t whole = n / ERRORS_STEP * ERRORS_STEP;
    for (size_t i = 0; i < whole; i += ERRORS_STEP)
        errors_add(&lanes, x, restored, i, ERRORS_STEP, general);
    if (general)
        errors_add(&lanes, x, restored, whole, n - whole, true);
    for (size_t k = 0; k < ERRORS_VECTORS; k++) {
        vf64_store(sums->signal + k * V_LANES / 2, lanes.signal[k]);
        vf64_store(sums->noise + k * V_LANES / 2, lanes.noise[k]);
    }
    double largest[V_LANES / 2];
    vf64_store(largest, vf64_max(lanes.largest[0], lanes.largest[1]));
    for (size_t k = 0; k < V_LANES / 2; k++)
        sums->largest = largest[k] > sums->largest ? largest[k] : sums->largest;
    sums->non_finite += lanes.non_finite;
}

/* Squares of float32 values cannot overflow float64, so the noise is finite exactly if all values are. */
QNT_INLINE void errors_sum_any(const void *x, const void *restored, size_t n, qnt_error_sums *sums) {
    qnt_error_sums fast = *sums;
    errors_sum(x, restored, n, &fast, false);
    double noise = 0;
    for (size_t k = 0; k < QNT_ERROR_LANES; k++)
        noise += fast.noise[k];
    const size_t done = noise <= DBL_MAX ? n / ERRORS_STEP * ERRORS_STEP : 0;
    if (done > 0)
        *sums = fast;
    if (done < n)
        errors_sum(qnt_source_at(x, done, QNT_FLOAT32), qnt_source_at(restored, done, QNT_FLOAT32), n - done,
                   sums, true);
}

#endif
