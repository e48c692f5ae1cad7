#include "cli/quantize/accuracy.h"

#include "kernels/scalar.h"
#include "quantkern/quantize.h"

/* The compiler's generic vectors: the baseline of every CPU, and one order of summation. */
typedef float lanes __attribute__((vector_size(16)));

enum { LANES = sizeof(lanes) / sizeof(float), STREAMS = 4, STRIDE = LANES * STREAMS, SPAN = 4096 };

static accuracy measure_in_float64(const void *values, const float *restored, size_t count) {
    accuracy result = {.min = INFINITY, .max = -INFINITY};
    for (size_t i = 0; i < count; i++) {
        const float value = qnt_load_f32(values, i) + 0.0F;
        if (!isfinite(value))
            continue;
        /* A finite value comes back as NaN from a block that an infinity has spoiled. */
        const double error = isnan(restored[i]) ? INFINITY : fabs((double)value - restored[i]);
        result.finite++;
        result.min = value < result.min ? value : result.min;
        result.max = value > result.max ? value : result.max;
        result.signal += (double)value * value;
        result.noise += error * error;
        result.largest_error = error > result.largest_error ? error : result.largest_error;
    }
    result.non_finite = count - result.finite;
    return result;
}

static lanes load_lanes(const void *floats, size_t i) {
    lanes loaded;
    memcpy(&loaded, (const char *)floats + i * sizeof(float), sizeof loaded);
    return loaded;
}

static double sum_of(const lanes sums[STREAMS]) {
    const lanes sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    return ((double)sum[0] + sum[1]) + ((double)sum[2] + sum[3]);
}

/* Below this, squares may have lost their bits to underflow. */
static bool is_sound(double sum_of_squares, double largest) {
    return isfinite(sum_of_squares) && (largest == 0 || largest > 0x1p-50);
}

/* `count` is a multiple of STRIDE, and at most SPAN. False if float32 could not hold the sums, which is also
 * how NaNs and infinities show. */
static bool measure_in_float32(const void *values, const float *restored, size_t count, uintptr_t upcoming,
                               accuracy *result) {
    _Alignas(64) float errors[SPAN];
    lanes signal[STREAMS] = {0};
    lanes noise[STREAMS] = {0};
    for (size_t i = 0; i < count; i += STRIDE) {
        __builtin_prefetch((const void *)(upcoming + i * sizeof(float)), 0, 2);
        for (size_t stream = 0; stream < STREAMS; stream++) {
            const lanes value = load_lanes(values, i + stream * LANES);
            const lanes error = value - load_lanes(restored, i + stream * LANES);
            memcpy(&errors[i + stream * LANES], &error, sizeof error);
            signal[stream] += value * value;
            noise[stream] += error * error;
        }
    }
    *result = (accuracy){.finite = count, .signal = sum_of(signal), .noise = sum_of(noise)};
    float lowest_error;
    float highest_error;
    if (qnt_minmax_f32(errors, count, &lowest_error, &highest_error) != QNT_OK ||
        qnt_minmax_f32(values, count, &result->min, &result->max) != QNT_OK)
        return false;
    result->largest_error = -lowest_error > highest_error ? -lowest_error : highest_error;
    return is_sound(result->noise, result->largest_error) &&
           is_sound(result->signal, -result->min > result->max ? -result->min : result->max);
}

accuracy accuracy_measure(const void *values, const float *restored, size_t count, const void *upcoming) {
    accuracy total = {0};
    for (size_t done = 0, step; done < count; done += step) {
        const size_t whole_strides = qnt_min_size(count - done, SPAN) / STRIDE * STRIDE;
        const void *span = qnt_source_at(values, done, QNT_FLOAT32);
        step = whole_strides ? whole_strides : count - done;
        accuracy part;
        if (!whole_strides || !measure_in_float32(span, restored + done, step,
                                                  (uintptr_t)upcoming + done * sizeof(float), &part))
            part = measure_in_float64(span, restored + done, step);
        accuracy_add(&total, &part);
    }
    return total;
}

void accuracy_add(accuracy *total, const accuracy *part) {
    total->non_finite += part->non_finite;
    if (part->finite == 0)
        return;
    total->min = total->finite == 0 || part->min < total->min ? part->min : total->min;
    total->max = total->finite == 0 || part->max > total->max ? part->max : total->max;
    total->finite += part->finite;
    total->clipped += part->clipped;
    total->signal += part->signal;
    total->noise += part->noise;
    if (part->largest_error > total->largest_error)
        total->largest_error = part->largest_error;
}

double accuracy_sqnr(const accuracy *result) { return 10 * log10(result->signal / result->noise); }

double accuracy_clipped_share(const accuracy *result) {
    return result->finite ? (double)result->clipped / (double)result->finite : 0;
}
