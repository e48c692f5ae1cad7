#include "quant/calibrate/distribution.h"

#include "dispatch/platform.h"
#include "quant/checks.h"

/* Bins rise with the magnitude, and the negative ones come last. */
static qnt_status distribution_arrange(const qnt_bin_count *bins, size_t used, qnt_distribution *d) {
    d->size = used + 1;
    d->counts = qnt_allocate_array(d->size, sizeof *d->counts + sizeof *d->values);
    QNT_REQUIRE(d->counts, QNT_ERROR_MEMORY);
    d->values = (float *)(void *)(d->counts + d->size);
    size_t positive = used;
    while (positive > 0 && bins[positive - 1].bin >= QNT_BINS / 2)
        positive--;
    d->zeros_at = used - positive;
    uint64_t zeros = d->total;
    for (size_t i = 0; i < used; i++) {
        const size_t at = i < positive ? d->zeros_at + 1 + i : used - 1 - i;
        d->values[at] = qnt_interval_clamp(d->extremes, qnt_f32_from_bits(bins[i].bin << QNT_BIN_SHIFT));
        d->counts[at] = bins[i].count;
        zeros -= bins[i].count;
    }
    d->values[d->zeros_at] = qnt_interval_clamp(d->extremes, 0);
    d->counts[d->zeros_at] = zeros;
    return QNT_OK;
}

qnt_status qnt_distribution_make(const qnt_histogram *histogram, uint64_t total, qnt_interval extremes,
                                 qnt_distribution *distribution) {
    *distribution = (qnt_distribution){.extremes = extremes, .total = total};
    qnt_list bins = {0};
    qnt_status status = qnt_histogram_list(histogram, &bins);
    if (status == QNT_OK)
        status = distribution_arrange(bins.items, bins.count, distribution);
    qnt_list_free(&bins);
    return status;
}

void qnt_distribution_free(qnt_distribution *distribution) {
    qnt_release(distribution->counts);
    *distribution = (qnt_distribution){0};
}

double qnt_distribution_mean(const qnt_distribution *distribution) {
    double sum = 0;
    for (size_t i = 0; i < distribution->size; i++)
        sum += qnt_f64_unfused((double)distribution->counts[i] * distribution->values[i]);
    return sum / (double)distribution->total;
}

uint64_t qnt_distribution_outside(const qnt_distribution *distribution, qnt_interval range) {
    uint64_t outside = 0;
    for (size_t i = 0; i < distribution->size; i++) {
        if (distribution->values[i] < range.min || distribution->values[i] > range.max)
            outside += distribution->counts[i];
    }
    return outside;
}
