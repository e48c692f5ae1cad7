#include "models/calibration/guard.h"

#include <math.h>
#include <string.h>

enum { AT_ONCE = 16384, LANES = 4, EXPONENTS = 256, LONG_RUN = 1024 };

static unsigned exponent_of(const float *value) {
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits << 1 >> 24;
}

static int bin_of(unsigned exponent) {
    const int bin = (int)exponent - 127 - LEAST_POWER;
    return bin < 0 ? 0 : bin < MAGNITUDE_BINS ? bin : MAGNITUDE_BINS - 1;
}

static int magnitude_bin(float value) { return bin_of(exponent_of(&value)); }

static void add(magnitude_counts *counts, unsigned exponent, unsigned times) {
    counts->bins[bin_of(exponent)] += exponent - 1 < EXPONENTS - 2 ? times : 0;
}

/* Neighbours take turns among several tallies, or each increment would wait for the one before. */
static void count_long_run(magnitude_counts *counts, const float *values, size_t n) {
    uint32_t tallies[EXPONENTS][LANES] = {{0}};
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++)
            tallies[exponent_of(&values[i + lane])][lane]++;
    }
    for (; i < n; i++)
        tallies[exponent_of(&values[i])][0]++;
    for (unsigned e = 0; e < EXPONENTS; e++)
        add(counts, e, tallies[e][0] + tallies[e][1] + tallies[e][2] + tallies[e][3]);
}

/* The channels take turns of `run` elements, and `values` starts at element `first`. */
static void count_runs(magnitude_counts *counts, size_t channels, size_t run, size_t first,
                       const float *values, size_t n) {
    size_t channel = first / run % channels;
    for (size_t left = run - first % run; n > 0; left = run) {
        const size_t length = left < n ? left : n;
        if (length >= LONG_RUN)
            count_long_run(&counts[channel], values, length);
        for (size_t i = 0; length < LONG_RUN && i < length; i++)
            add(&counts[channel], exponent_of(&values[i]), 1);
        values += length;
        n -= length;
        channel = channel + 1 < channels ? channel + 1 : 0;
    }
}

qnt_status guard_count(magnitude_counts *counts, const qnt_observer *observer, const qnt_tensor *x,
                       size_t first, size_t n) {
    const size_t channels = qnt_observer_channels(observer);
    const int32_t axis = qnt_observer_calibration(observer)->axis;
    size_t run = channels > 1 ? 1 : SIZE_MAX;
    for (size_t later = (size_t)(axis < 0 ? axis + (int32_t)x->rank : axis) + 1;
         channels > 1 && later < x->rank; later++)
        run *= x->dims[later];
    const size_t width = (size_t)qnt_type_describe(x->type)->bits / 8;
    for (size_t done = 0; done < n; done += AT_ONCE) {
        const qnt_tensor part = {
            (const char *)x->data + done * width, x->type, 1, {n - done < AT_ONCE ? n - done : AT_ONCE}};
        float values[AT_ONCE];
        const qnt_status status = qnt_convert(&part, QNT_FLOAT32, values, NULL);
        if (status != QNT_OK)
            return status;
        count_runs(counts, channels, run, first + done, values, part.dims[0]);
    }
    return QNT_OK;
}

bool guard_reaches(const magnitude_counts *counts, float far) {
    bool found = false;
    for (int bin = magnitude_bin(far); bin < MAGNITUDE_BINS; bin++)
        found |= counts->bins[bin] > 0;
    return found;
}

/* Probabilities and the like are mostly tiny by nature, so smaller ranges are never doubted. */
static const float least_suspect = 100;

/* Just under the 10000 of BERT's masks. From here on less proof is needed. */
static const float least_stand_in = 9000;

/* Gaps are in empty bins. Stand-ins and their sums fill few adjacent bins, where real data fills many. */
enum { ENOUGH_VALUES = 16, GAP = 2, GAP_FOR_FEW = 8, WIDEST_CLUSTER = 3 };

/* What ordinary data does more often than this proves nothing: a model has millions of channels. */
static const double least_chance = 1e-12;

static float bin_start(int bin) { return ldexpf(1, bin + LEAST_POWER); }

static bool is_lost(const chosen_range *range, float magnitude) {
    const float values[] = {-magnitude, magnitude};
    float restored[2];
    return qnt_fake_quantize(&(qnt_tensor){values, QNT_FLOAT32, 1, {2}}, range->encoding, &range->scale,
                             &range->zero_point, 1, restored, NULL) == QNT_OK &&
           restored[0] == 0 && restored[1] == 0;
}

/* Whether ordinary data could leave `gap` empty bins between its `low` least values and its `high` greatest.
 * The product is that chance for Laplace data, and exceeds it for normal and uniform data. `alike` says that
 * the high ones share a bin, which is unlikely in itself if they are most of the values. */
static bool could_be_chance(uint64_t low, uint64_t high, int gap, bool alike) {
    const double all = (double)(low + high), surplus = (double)high - (double)low;
    const double stretch = (double)high * (ldexp(1, gap) - 1);
    double chance = alike && surplus > 0 ? ldexp(1, -(int)fmin(surplus * surplus / (2 * all), 64)) : 1;
    for (uint64_t i = high + 1; high > 0 && i <= high + low && chance >= least_chance; i++)
        chance *= (double)i / ((double)i + stretch);
    return chance >= least_chance;
}

float guard_bound(const magnitude_counts *counts, const chosen_range *range) {
    if (fabsf(range->far) < least_suspect)
        return 0;
    const uint64_t *bins = counts->bins;
    uint64_t below[MAGNITUDE_BINS + 1] = {0};
    for (int bin = 0; bin < MAGNITUDE_BINS; bin++)
        below[bin + 1] = below[bin] + bins[bin];
    const int top = magnitude_bin(range->far);
    int kept = 0; /* the first bin that does not wholly become 0 */
    while (kept < top && is_lost(range, bin_start(kept + 1)))
        kept++;

    /* Without a gap, nearly all must be lost. */
    const int small = kept < top - 3 ? kept : top - 3;
    const uint64_t all = below[MAGNITUDE_BINS], ordinary = below[top - 1], tiny = below[small];
    const bool crushed = ordinary >= ENOUGH_VALUES && 100 * tiny >= 99 * ordinary &&
                         !could_be_chance(tiny, all - ordinary, top - 1 - small, false);
    float bound = crushed ? bin_start(top - 1) : 0;

    /* The lowest gap counts, since there may be several stand-ins. */
    const bool stand_in = fabsf(range->far) >= least_stand_in;
    for (int bin = top - 1, last = top, cluster = 1, widest = 1; bin >= 0; bin--) {
        if (bins[bin] == 0)
            continue;
        const int gap = last - bin - 1;
        const uint64_t bulk = below[bin + 1], lost = below[kept <= bin ? kept : bin + 1];
        const bool apart = bulk >= ENOUGH_VALUES ? gap >= GAP : stand_in && gap >= GAP_FOR_FEW;
        const bool strays = widest <= WIDEST_CLUSTER || below[top + 1] - bulk <= bulk / 16;
        const bool alike = bins[last] == all - bulk && last < MAGNITUDE_BINS - 1;
        if (apart && strays && lost > bulk / (stand_in ? 4 : 2) &&
            !could_be_chance(bulk, all - bulk, gap, alike))
            bound = bin_start(last - 1);
        cluster = gap ? 1 : cluster + 1;
        widest = cluster > widest ? cluster : widest;
        last = bin;
    }
    return bound;
}

/* Of a state only the extremes are known, so the far one must be a usual stand-in: -1e4, or -5e4 and less. */
float guard_bound_from_extremes(float highest, const chosen_range *range) {
    const float depth = -range->far;
    const bool stand_in = fabsf(depth - 1e4F) <= 1e4F - least_stand_in || depth >= 5e4F;
    return stand_in && highest > 0 && highest < depth / 16 && is_lost(range, highest / 8) ? depth / 4 : 0;
}
