#include "models/checkpoint/accuracy.h"

#include <math.h>

#include "quantkern/quantize.h"

accuracy accuracy_of_errors(const void *values, const float *restored, size_t count) {
    qnt_round_trip_error error = {0};
    qnt_measure_error_f32(values, restored, count, &error);
    return (accuracy){.finite = count - error.non_finite,
                      .non_finite = error.non_finite,
                      .signal = error.signal,
                      .noise = error.noise,
                      .largest_error = error.largest};
}

void accuracy_add(accuracy *total, const accuracy *part) {
    total->non_finite += part->non_finite;
    total->clipping_unknown |= part->clipping_unknown;
    total->overflows |= part->overflows;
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
    return result->clipping_unknown ? NAN
           : result->finite         ? (double)result->clipped / (double)result->finite
                                    : 0;
}
