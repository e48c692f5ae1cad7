/* Selection narrows the values down, and recurses. Ranks near an end take a bound from the extremes of
 * blocks, other ranks are bracketed by a sample, and a few values are split by pivots. Luck affects only the
 * time: when it runs out, a radix select finishes in linear time. */
#include "quant/calibrate/select.h"

#include "dispatch/platform.h"
#include "quant/calibrate/list.h"
#include "quant/checks.h"

enum {
    SELECT_FEWEST_SAMPLED = 2048,
    SELECT_MOST_ROUNDS = 12,
    SELECT_MOST_PIVOTS = 24,
    SELECT_SHORTEST_BLOCK = 64,
    SELECT_BUCKETS = 64
};

/* The rank among n > 0 values, or n and above if there is none. */
static size_t select_index(qnt_rank rank, size_t n) {
    const double share = qnt_f64_unfused((double)n * (rank.amount / 100));
    size_t index;
    switch (rank.rule) {
    case QNT_RANK_FROM_BOTTOM: return (size_t)rank.amount;
    case QNT_RANK_FROM_TOP: return n - 1 - (size_t)rank.amount;
    case QNT_RANK_FLOOR: index = (size_t)share; break;
    case QNT_RANK_CEILING: index = (size_t)share + ((double)(size_t)share < share); break;
    default:
        index = n <= (size_t)1 << 24 ? (size_t)qnt_f32_round((float)rank.amount / 100 * (float)(n - 1), true)
                                     : (size_t)qnt_f64_round(rank.amount / 100 * (double)(n - 1), true);
    }
    return qnt_min_size(index, n - 1);
}

static qnt_status select_find_index(qnt_rank rank, size_t finite, size_t *index) {
    QNT_REQUIRE(finite > 0, QNT_ERROR_EMPTY);
    *index = select_index(rank, finite);
    return *index < finite ? QNT_OK : QNT_ERROR_EMPTY;
}

static qnt_rank select_rank_at(size_t index) { return (qnt_rank){QNT_RANK_FROM_BOTTOM, (double)index}; }
static qnt_reals select_list_reals(qnt_list list) { return (qnt_reals){list.items, QNT_FLOAT32, list.count}; }

/* ---- By bits ---- */

/* Keys are ordered like the values. */
static uint64_t select_key(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits ^ ((0 - (bits >> 63)) | (uint64_t)1 << 63);
}

/* Overwrites the keys. Each round spreads those left over the buckets, and keeps one bucket. */
static double select_among_keys(uint64_t *keys, size_t n, size_t index) {
    for (;;) {
        uint64_t least = UINT64_MAX, greatest = 0;
        for (size_t i = 0; i < n; i++) {
            least = keys[i] < least ? keys[i] : least;
            greatest = keys[i] > greatest ? keys[i] : greatest;
        }
        if (least == greatest || index == 0 || index == n - 1) {
            const uint64_t key = index == 0 ? least : greatest;
            const uint64_t bits = key ^ (((key >> 63) - 1) | (uint64_t)1 << 63);
            return qnt_load_f64(&bits, 0) + 0.0;
        }
        int shift = 0;
        for (int step = 32; step > 0; step /= 2)
            shift += (greatest - least) >> (shift + step) >= SELECT_BUCKETS / 2 ? step : 0;
        size_t counts[SELECT_BUCKETS] = {0}, bucket = 0, kept = 0;
        for (size_t i = 0; i < n; i++)
            counts[(keys[i] - least) >> shift]++;
        while (index >= counts[bucket])
            index -= counts[bucket++];
        for (size_t i = 0; i < n; i++) {
            const uint64_t key = keys[i];
            keys[kept] = key;
            kept += (key - least) >> shift == bucket;
        }
        n = kept;
    }
}

static qnt_status select_by_bits(qnt_reals x, qnt_rank rank, float *found) {
    uint64_t *keys = qnt_allocate_array(x.n, sizeof *keys);
    QNT_REQUIRE(keys, QNT_ERROR_MEMORY);
    size_t finite = 0, index = 0;
    for (size_t i = 0; i < x.n; i++) {
        const float value = qnt_load_real(x.data, i, x.type);
        keys[finite] = select_key(value);
        finite += qnt_f32_is_finite(value);
    }
    const qnt_status status = select_find_index(rank, finite, &index);
    if (status == QNT_OK)
        *found = (float)select_among_keys(keys, finite, index);
    qnt_release(keys);
    return status;
}

/* ---- By pivots ---- */

/* The median of three values. */
static float select_pivot(const float *values, size_t n) {
    const float a = values[n / 4], b = values[n / 2], c = values[n - 1 - n / 4];
    return qnt_f32_clamp(c, a < b ? a : b, a < b ? b : a);
}

/* Quickselect for fewer than SELECT_FEWEST_SAMPLED values. The filter keeps one side of the pivot, so it is
 * given the likelier side first. */
QNT_NOINLINE qnt_status select_by_pivots(const qnt_kernels *kernels, qnt_reals x, qnt_rank rank,
                                         float *found) {
    _Alignas(64) float buffers[2][SELECT_FEWEST_SAMPLED];
    qnt_band band = {.low = -INFINITY, .high = INFINITY};
    size_t index;
    size_t n = kernels->select_filter_f32(qnt_reals_as_f32(kernels, x, buffers[1]), x.n, &band, buffers[0]);
    QNT_TRY(select_find_index(rank, n, &index));
    for (size_t round = 0; round < SELECT_MOST_PIVOTS; round++) {
        const float *values = buffers[round % 2], pivot = select_pivot(values, n);
        float *kept = buffers[1 - round % 2];
        const qnt_band below = {.low = -INFINITY, .high = pivot}, above = {.low = pivot, .high = INFINITY};
        const bool tried_below = index < n / 2;
        band = tried_below ? below : above;
        const size_t count = kernels->select_filter_f32(values, n, &band, kept);
        const size_t less = tried_below ? count : (size_t)band.below_low;
        const size_t greater = tried_below ? (size_t)band.above_high : count;
        const bool is_below = index < less;
        if (!is_below && index < n - greater) {
            *found = pivot;
            return QNT_OK;
        }
        band = is_below ? below : above;
        if (is_below != tried_below)
            kernels->select_filter_f32(values, n, &band, kept);
        index -= is_below ? 0 : n - greater;
        n = is_below ? less : greater;
    }
    return select_by_bits((qnt_reals){buffers[SELECT_MOST_PIVOTS % 2], QNT_FLOAT32, n}, select_rank_at(index),
                          found);
}

/* ---- By a sample ---- */

static qnt_status select_one(const qnt_kernels *kernels, qnt_reals x, qnt_rank rank, int round, float *found);

static qnt_status select_filter(const qnt_kernels *kernels, qnt_reals x, qnt_band *band, qnt_list *kept) {
    float buffer[QNT_REALS_AT_ONCE];
    for (size_t first = 0; first < x.n; first += QNT_REALS_AT_ONCE) {
        const qnt_reals part = qnt_reals_part(x, first, QNT_REALS_AT_ONCE);
        QNT_TRY(qnt_list_reserve(kept, part.n, sizeof(float)));
        kept->count += kernels->select_filter_f32(qnt_reals_as_f32(kernels, part, buffer), part.n, band,
                                                  (float *)kept->items + kept->count);
    }
    return QNT_OK;
}

/* Takes root^2 values, one from each stretch of x. The wanted value's place among them has a standard
 * deviation of at most root / 2, and the band reaches three of those to each side. */
static qnt_status select_bracket(const qnt_kernels *kernels, qnt_reals x, qnt_rank rank, size_t root,
                                 int round, qnt_band *band) {
    const size_t count = root * root, stretch = x.n / count, margin = root * 3 / 2;
    float *sample = qnt_allocate_array(count, sizeof *sample);
    QNT_REQUIRE(sample, QNT_ERROR_MEMORY);
    size_t finite = 0;
    uint64_t random = (uint64_t)round;
    for (size_t i = 0; i < count; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        const size_t offset = (size_t)((random >> 32) * stretch >> 32);
        sample[finite] = qnt_load_real(x.data, i * stretch + offset, x.type);
        finite += qnt_f32_is_finite(sample[finite]);
    }
    const double share = (double)qnt_min_size(select_index(rank, x.n), x.n) / (double)x.n;
    const size_t middle = (size_t)(share * (double)finite);
    const qnt_reals values = {sample, QNT_FLOAT32, finite};
    qnt_status status = QNT_OK;
    if (middle >= margin)
        status = select_one(kernels, values, select_rank_at(middle - margin), round + 1, &band->low);
    if (status == QNT_OK && middle + margin < finite)
        status = select_one(kernels, values, select_rank_at(middle + margin), round + 1, &band->high);
    qnt_release(sample);
    return status;
}

static qnt_status select_in_band(const qnt_kernels *kernels, qnt_reals x, qnt_rank rank, qnt_band band,
                                 int round, qnt_list *kept, float *found) {
    size_t index;
    kept->count = 0;
    QNT_TRY(select_filter(kernels, x, &band, kept));
    QNT_TRY(select_find_index(rank, (size_t)band.finite, &index));
    /* After a misleading sample, everything on the right side is searched. */
    if (index < band.below_low)
        return select_in_band(kernels, x, rank, (qnt_band){.low = -INFINITY, .high = band.low}, round, kept,
                              found);
    if (index >= band.finite - band.above_high)
        return select_in_band(kernels, x, rank, (qnt_band){.low = band.high, .high = INFINITY}, round, kept,
                              found);
    const size_t before = (size_t)(band.finite - band.above_low);
    if (index >= before && index - before < kept->count)
        return select_one(kernels, select_list_reals(*kept), select_rank_at(index - before), round + 1,
                          found);
    *found = index < before ? band.low : band.high;
    return QNT_OK;
}

static qnt_status select_one(const qnt_kernels *kernels, qnt_reals x, qnt_rank rank, int round,
                             float *found) {
    if (x.n < SELECT_FEWEST_SAMPLED)
        return select_by_pivots(kernels, x, rank, found);
    if (round >= SELECT_MOST_ROUNDS)
        return select_by_bits(x, rank, found);
    size_t root = 16; /* about the cube root, which balances the sample's size against the band's */
    while (4 * root * root < x.n / root)
        root *= 2;
    qnt_band band = {.low = -INFINITY, .high = INFINITY};
    qnt_list kept = {0};
    QNT_TRY(select_bracket(kernels, x, rank, root, round, &band));
    qnt_status status = qnt_list_reserve(&kept, x.n / root * 4 + QNT_REALS_AT_ONCE, sizeof(float));
    if (status == QNT_OK)
        status = select_in_band(kernels, x, rank, band, round, &kept, found);
    qnt_list_free(&kept);
    return status;
}

/* ---- By the extremes of blocks ---- */

typedef struct select_blocks {
    size_t length, count, finite;
    float *mins, *maxs;
} select_blocks;

/* The longest blocks of which only a small share is read twice; 0 if the rank is too far from both ends. */
static size_t select_block_length(qnt_rank rank, size_t n) {
    const size_t index = select_index(rank, n), depth = qnt_min_size(index + 1, n - index);
    if (n < SELECT_FEWEST_SAMPLED || n / depth < (size_t)4 * SELECT_SHORTEST_BLOCK)
        return 0;
    size_t length = SELECT_SHORTEST_BLOCK;
    while (length < QNT_REALS_AT_ONCE && n / depth >= 32 * length)
        length *= 2;
    return length;
}

static qnt_status select_scan_blocks(const qnt_kernels *kernels, qnt_reals x, select_blocks *blocks) {
    blocks->count = qnt_divide_up(x.n, blocks->length);
    blocks->mins = qnt_allocate_array(2 * blocks->count, sizeof(float));
    QNT_REQUIRE(blocks->mins, QNT_ERROR_MEMORY);
    blocks->maxs = blocks->mins + blocks->count;
    float buffer[QNT_REALS_AT_ONCE];
    const size_t at_once = x.type == QNT_FLOAT32 ? x.n : QNT_REALS_AT_ONCE;
    for (size_t first = 0; first < x.n; first += at_once) {
        const qnt_reals part = qnt_reals_part(x, first, at_once);
        const size_t block = first / blocks->length;
        blocks->finite +=
            kernels->select_bounds_f32(qnt_reals_as_f32(kernels, part, buffer), part.n, blocks->length,
                                       blocks->mins + block, blocks->maxs + block);
    }
    return QNT_OK;
}

/* At least k values reach the k-th greatest of the blocks' maxima, and fewer than k blocks pass it. So the
 * k-th greatest value is that bound, or lies in those blocks. Likewise from the bottom. */
static qnt_status select_near_end(const qnt_kernels *kernels, qnt_reals x, const select_blocks *blocks,
                                  qnt_rank rank, float *found) {
    size_t index;
    QNT_TRY(select_find_index(rank, blocks->finite, &index));
    const bool top = index >= blocks->finite / 2;
    const size_t beyond = top ? blocks->finite - 1 - index : index;
    const qnt_rank from_end = {top ? QNT_RANK_FROM_TOP : QNT_RANK_FROM_BOTTOM, (double)beyond};
    const qnt_reals ends = {top ? blocks->maxs : blocks->mins, QNT_FLOAT32, blocks->count};
    qnt_status status = select_one(kernels, ends, from_end, 0, found);
    if (status == QNT_ERROR_EMPTY) /* too few blocks have a finite value */
        return select_one(kernels, x, rank, 0, found);
    QNT_TRY(status);

    const float bound = *found;
    qnt_band band = {.low = top ? bound : -INFINITY, .high = top ? INFINITY : bound};
    qnt_list kept = {0};
    for (size_t block = 0; block < blocks->count && status == QNT_OK; block++) {
        if (top ? blocks->maxs[block] > bound : blocks->mins[block] < bound)
            status = select_filter(kernels, qnt_reals_part(x, block * blocks->length, blocks->length), &band,
                                   &kept);
    }
    if (status == QNT_OK && kept.count > beyond)
        status = select_one(kernels, select_list_reals(kept), from_end, 0, found);
    qnt_list_free(&kept);
    return status;
}

qnt_status qnt_select_pair(const qnt_kernels *kernels, qnt_reals x, const qnt_rank ranks[2], float found[2]) {
    QNT_REQUIRE(x.n > 0, QNT_ERROR_EMPTY);
    const size_t lengths[2] = {select_block_length(ranks[0], x.n), select_block_length(ranks[1], x.n)};
    select_blocks blocks = {.length = lengths[0] && lengths[1] ? qnt_min_size(lengths[0], lengths[1])
                                                               : lengths[0] + lengths[1]};
    if (blocks.length)
        QNT_TRY(select_scan_blocks(kernels, x, &blocks));
    qnt_status status = QNT_OK;
    for (size_t end = 0; end < 2 && status == QNT_OK; end++) {
        if (end == 1 && ranks[1].rule == ranks[0].rule && ranks[1].amount == ranks[0].amount)
            found[1] = found[0];
        else if (lengths[end])
            status = select_near_end(kernels, x, &blocks, ranks[end], &found[end]);
        else
            status = select_one(kernels, x, ranks[end], 0, &found[end]);
    }
    qnt_release(blocks.mins);
    return status;
}

/* Rounding keeps the order, so the value is among those that round to `rounded`. */
qnt_status qnt_select_unrounded(qnt_reals x, qnt_rank rank, float rounded, double *found) {
    size_t finite = 0, before = 0, ties = 0;
    for (size_t i = 0; i < x.n; i++) {
        const float value = qnt_load_real(x.data, i, QNT_FLOAT64);
        finite += qnt_f32_is_finite(value);
        before += qnt_f32_is_finite(value) & (value < rounded);
        ties += value == rounded;
    }
    uint64_t *keys = qnt_allocate_array(ties, sizeof *keys);
    QNT_REQUIRE(keys, QNT_ERROR_MEMORY);
    for (size_t i = 0, kept = 0; kept < ties; i++) {
        if (qnt_load_real(x.data, i, QNT_FLOAT64) == rounded)
            keys[kept++] = select_key(qnt_load_f64(x.data, i));
    }
    *found = select_among_keys(keys, ties, select_index(rank, finite) - before);
    qnt_release(keys);
    return QNT_OK;
}
