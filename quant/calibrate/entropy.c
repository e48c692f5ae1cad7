/* The threshold of least Kullback-Leibler divergence.
 *
 * Q is constant within a group, so a candidate's divergence is sum(P ln P) less, for each group,
 * sum(P) ln(Q). Prefix sums give each of those at once, and successive candidates share most groups. */
#include "dispatch/platform.h"
#include "quant/calibrate/distribution.h"
#include "quant/checks.h"

/* Of the bins before this one. */
typedef struct entropy_prefix {
    uint64_t count, occupied;
    double count_log_count;
} entropy_prefix;

/* sum(P) ln(Q) of the group that starts at some bin. A candidate's groups have two successive lengths. */
typedef struct entropy_memo {
    size_t length;
    double term;
} entropy_memo;

typedef struct entropy_search {
    size_t bins, levels;
    entropy_prefix *before;
    entropy_memo *memos[2]; /* by the length's parity */
} entropy_search;

/* For normal x > 0. C libraries differ in the last bit, so this uses only operations that IEEE 754 fixes:
 * ln(m) = 2 atanh((m - 1) / (m + 1)) as a series, with m within a factor sqrt(2) of 1. */
static double entropy_log(double x) {
    const uint64_t root_of_half = 0x3FE6A09E667F3BCDU, bias = 1024;
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const uint64_t biased = (bits + (bias << 52) - root_of_half) >> 52;
    bits -= (biased - bias) << 52;
    const double m = qnt_load_f64(&bits, 0), s = (m - 1) / (m + 1), square = s * s;
    static const double coefficients[] = {2.0 / 21, 2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11,
                                          2.0 / 9,  2.0 / 7,  2.0 / 5,  2.0 / 3,  2.0};
    double series = 0;
    for (size_t i = 0; i < sizeof coefficients / sizeof *coefficients; i++)
        series = qnt_f64_unfused(series * square) + coefficients[i];
    return qnt_f64_unfused(((double)biased - (double)bias) * 0x1.62e42fefa39efp-1) +
           qnt_f64_unfused(s * series);
}

static double entropy_weighted_log(uint64_t weight, double x) {
    return weight ? qnt_f64_unfused((double)weight * entropy_log(x)) : 0;
}

static void entropy_fold(const qnt_distribution *d, const entropy_search *search) {
    const double magnitude = qnt_interval_magnitude(d->extremes);
    entropy_prefix *before = search->before;
    for (size_t i = 0; i < d->size; i++) {
        const size_t bin = (size_t)(qnt_f32_abs(d->values[i]) / magnitude * (double)search->bins);
        before[qnt_min_size(bin, search->bins - 1) + 1].count += i == d->zeros_at ? 0 : d->counts[i];
    }
    for (size_t bin = 0; bin < search->bins; bin++) {
        const uint64_t count = before[bin + 1].count;
        before[bin + 1] =
            (entropy_prefix){before[bin].count + count, before[bin].occupied + (count > 0),
                             before[bin].count_log_count + entropy_weighted_log(count, (double)count)};
    }
}

static double entropy_group_term(uint64_t own, uint64_t clipped, uint64_t occupied) {
    return occupied ? entropy_weighted_log(own + clipped, (double)(own ? own : 1) / (double)occupied) : 0;
}

static double entropy_divergence(const entropy_search *search, size_t kept) {
    const entropy_prefix *before = search->before;
    const size_t levels = search->levels, shorter = kept / levels, remainder = kept % levels;
    double cross = 0;
    size_t start = 0; /* of group g: ceil(g * kept / levels) */
    for (size_t group = 0, excess = levels - 1; group < levels - 1; group++) {
        const bool longer = excess + remainder >= levels;
        excess += remainder - (longer ? levels : 0);
        const size_t length = shorter + longer;
        entropy_memo *memo = &search->memos[length % 2][start];
        if (memo->length != length) {
            const entropy_prefix *from = &before[start], *to = from + length;
            *memo = (entropy_memo){
                length, entropy_group_term(to->count - from->count, 0, to->occupied - from->occupied)};
        }
        cross += memo->term;
        start += length;
    }
    const uint64_t total = before[search->bins].count, last = total - before[kept - 1].count;
    cross += entropy_group_term(before[kept].count - before[start].count, total - before[kept].count,
                                before[kept - 1].occupied - before[start].occupied + (last > 0));
    return before[kept - 1].count_log_count + entropy_weighted_log(last, (double)last) - cross;
}

/* Candidates that are equal on paper differ here by rounding, so a smaller one must win by more than that. */
static size_t entropy_best_candidate(const entropy_search *search) {
    const entropy_prefix all = search->before[search->bins];
    const double rounding = qnt_f64_unfused((all.count_log_count + (double)all.count) * 0x1p-42);
    size_t best = search->bins;
    double least = INFINITY;
    for (size_t kept = search->bins; kept >= search->levels; kept--) {
        const double divergence = entropy_divergence(search, kept);
        if (divergence < least - rounding) {
            least = divergence;
            best = kept;
        }
    }
    return best;
}

qnt_status qnt_search_entropy(const qnt_distribution *distribution, size_t bins, uint64_t levels,
                              qnt_interval *range) {
    const double magnitude = qnt_interval_magnitude(distribution->extremes);
    *range = distribution->extremes;
    if (levels >= bins || magnitude == 0)
        return QNT_OK;
    entropy_search search = {bins,
                             (size_t)levels,
                             qnt_allocate_array(bins + 1, sizeof(entropy_prefix)),
                             {qnt_allocate_array(2 * bins, sizeof(entropy_memo))}};
    const bool allocated = search.before && search.memos[0];
    if (allocated) {
        search.memos[1] = search.memos[0] + bins;
        entropy_fold(distribution, &search);
        const double threshold = (double)entropy_best_candidate(&search) * magnitude / (double)bins;
        *range = qnt_interval_within(distribution->extremes, (float)threshold);
    }
    qnt_release(search.before);
    qnt_release(search.memos[0]);
    return allocated ? QNT_OK : QNT_ERROR_MEMORY;
}
