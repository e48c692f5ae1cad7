/* Percentiles of a histogram. */
#include "quant/calibrate/distribution.h"

static float percentile_value(const qnt_distribution *d, double percent) {
    const uint64_t last = d->total - 1;
    uint64_t rank = (uint64_t)qnt_f64_round(percent / 100 * (double)last, true);
    if (rank == 0)
        return d->extremes.min;
    if (rank >= last || percent == 100)
        return d->extremes.max;
    size_t i = 0;
    while (rank >= d->counts[i])
        rank -= d->counts[i++];
    return d->values[i];
}

/* The k-th smallest |x| for k = ceil(n * percent / 100), with the percentage taken to six decimals. */
static float percentile_magnitude(const qnt_distribution *d, double percent) {
    const uint64_t whole = 100000000, parts = (uint64_t)qnt_f64_round(percent * 1e6, false);
    const uint64_t k = d->total / whole * parts + (d->total % whole * parts + whole - 1) / whole;
    if (k == d->total)
        return qnt_interval_magnitude(d->extremes);
    uint64_t larger = d->total - k;
    for (size_t low = 0, high = d->size - 1;;) {
        const size_t i = qnt_f32_abs(d->values[low]) > qnt_f32_abs(d->values[high]) ? low++ : high--;
        if (larger < d->counts[i])
            return qnt_f32_abs(d->values[i]);
        larger -= d->counts[i];
    }
}

qnt_interval qnt_search_percentile(const qnt_distribution *distribution, double percentile, bool symmetric) {
    const qnt_interval range = symmetric ? qnt_interval_within(distribution->extremes,
                                                               percentile_magnitude(distribution, percentile))
                                         : (qnt_interval){percentile_value(distribution, 100 - percentile),
                                                          percentile_value(distribution, percentile)};
    return range.min == 0 && range.max == 0 ? distribution->extremes : range;
}
