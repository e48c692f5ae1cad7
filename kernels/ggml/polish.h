/* The reference's ggml_polished. */
#ifndef QNT_KERNELS_GGML_POLISH_H_PER_TIER
#define QNT_KERNELS_GGML_POLISH_H_PER_TIER

#include "kernels/ggml/lanes.h"

/* The sums of w * x * level and of w * level * level. */
typedef struct ggml_moments {
    vf32 a, b;
} ggml_moments;

QNT_INLINE vf32 ggml_best_scale(ggml_moments m) {
    return vf32_select(ggml_positive(m.b), vf32_div(m.a, m.b), vf32_set(0));
}

/* What an element adds to the moments at that level. */
QNT_INLINE ggml_moments ggml_share(vf32 x, vf32 w, vf32 level) {
    return (ggml_moments){ggml_times(vf32_mul(w, x), level), ggml_times(vf32_mul(w, level), level)};
}

QNT_INLINE ggml_moments ggml_add_moments(ggml_moments m, ggml_moments share) {
    return (ggml_moments){vf32_add(m.a, share.a), vf32_add(m.b, share.b)};
}

QNT_INLINE vf32 ggml_remembered(vf32 level, bool non_negative) {
    return non_negative ? vf32_from_i32(v_and(vi32_from_f32_trunc(level), vi32_set(255))) : level;
}

/* Another level for an element, and the moments of the other elements. */
typedef struct ggml_offer {
    vf32 level;
    ggml_moments rest;
} ggml_offer;

QNT_INLINE ggml_offer ggml_make_offer(const ggml_batch *batch, size_t i, ggml_moments all, int32_t n,
                                      bool non_negative) {
    const ggml_moments share = ggml_share(batch->x[i], batch->w[i], batch->levels[i]),
                       rest = {vf32_sub(all.a, share.a), vf32_sub(all.b, share.b)};
    const vint nearest = ggml_nearest(vf32_div(vf32_mul(batch->x[i], rest.b), rest.a));
    return (ggml_offer){
        vf32_from_i32(non_negative ? vi32_min(nearest, vi32_set(n)) : ggml_clamp(nearest, -n, n - 1)), rest};
}

/* Takes the offer in the lanes where it is better, and gives those lanes. */
QNT_INLINE vmask ggml_take_offer(ggml_batch *batch, size_t i, ggml_offer offer, ggml_moments *all,
                                 bool non_negative) {
    const vf32 old = batch->levels[i];
    const ggml_moments next = ggml_add_moments(offer.rest, ggml_share(batch->x[i], batch->w[i], offer.level));
    /* All three must be positive. A NaN among them fails the other test. */
    const vf32 least = vf32_min(vf32_min(offer.rest.a, non_negative ? offer.rest.b : next.b),
                                vf32_abs(vf32_sub(offer.level, old)));
    const vmask better =
        vf32_less(vf32_mul(vf32_mul(all->a, all->a), next.b), vf32_mul(vf32_mul(next.a, next.a), all->b));
    const vmask moves = vmask_and(ggml_positive(least), better);
    *all = (ggml_moments){vf32_select(moves, next.a, all->a), vf32_select(moves, next.b, all->b)};
    batch->levels[i] = vf32_select(moves, ggml_remembered(offer.level, non_negative), old);
    return moves;
}

/* The passes after the first, for one set. Few offers now differ from the old level, and branching on that
 * lets the next element start before this one's division ends. Once every element has refused the same
 * moments, all would again, so the steps end a whole pass after the last move. */
QNT_INLINE ggml_moments ggml_later_passes(ggml_batch *batch, size_t set, ggml_moments all, size_t end,
                                          int32_t n, bool non_negative) {
    const size_t length = batch->length; /* a power of two */
    for (size_t step = length; step < end; step++) {
        const size_t i = set * length + (step & (length - 1));
        const ggml_offer offer = ggml_make_offer(batch, i, all, n, non_negative);
        if ((vmask_bits(ggml_positive(offer.rest.a)) &
             ~vmask_bits(vf32_equal(offer.level, batch->levels[i]))) &&
            vmask_any(ggml_take_offer(batch, i, offer, &all, non_negative)))
            end = qnt_min_size(step + 1 + length, 5 * length);
    }
    return all;
}

/* Rounds a set to the levels that polishing starts from, and gives their moments. */
QNT_INLINE ggml_moments ggml_first_levels(ggml_batch *batch, size_t set, vf32 factor, vf32 origin, int32_t n,
                                          bool non_negative) {
    const size_t length = batch->length;
    const vf32 *x = batch->x + set * length, *w = batch->w + set * length;
    vf32 *levels = batch->levels + set * length;
    ggml_moments m = {vf32_set(0), vf32_set(0)};
    for (size_t i = 0; i < length; i++) {
        /* With two sides, the factor takes the peak to -n, so nothing wraps or falls below it. */
        const vf32 value = x[i], scaled = vf32_mul(factor, vf32_sub(value, origin));
        const vf32 level = non_negative ? vf32_from_i32(vi32_min(ggml_nearest(scaled), vi32_set(n)))
                                        : vf32_min(vf32_round_even(scaled), vf32_set((float)(n - 1)));
        m = ggml_add_moments(m, ggml_share(value, w[i], level));
        levels[i] = ggml_remembered(level, non_negative);
    }
    return m;
}

/* Finds a batch's levels and improves its scales, from group `first` of `fits` on. A scale of 0 stays. */
QNT_INLINE void ggml_polish(ggml_batch *batch, ggml_fits *fits, size_t first, int32_t n, bool non_negative) {
    float *scales = fits->scale + first;
    const size_t length = batch->length, sets = batch->sets;
    ggml_moments all[GGML_MOST_SETS];
    vmask fitted[GGML_MOST_SETS];
    vint moved[GGML_MOST_SETS]; /* the last element that moved, or -1 */
    for (size_t set = 0; set < sets; set++) {
        const size_t j = first + set * V_LANES;
        ggml_moments m = ggml_first_levels(batch, set, vf32_load(fits->factor + j),
                                           vf32_load(fits->origin + j), n, non_negative);
        fitted[set] = ggml_positive(vf32_abs(vf32_load(scales + set * V_LANES)));
        m.a = vf32_select(fitted[set], m.a, vf32_set(-INFINITY)); /* which rules out any move */
        all[set] = m;
        moved[set] = vi32_set(-1);
    }
    /* The first pass moves too often to branch on. An element waits for the one before, so the sets take
     * turns. */
    for (size_t i = 0; i < length; i++) {
        ggml_offer offers[GGML_MOST_SETS];
        for (size_t set = 0; set < sets; set++)
            offers[set] = ggml_make_offer(batch, set * length + i, all[set], n, non_negative);
        for (size_t set = 0; set < sets; set++) {
            const vmask moves =
                ggml_take_offer(batch, set * length + i, offers[set], &all[set], non_negative);
            moved[set] = vi32_select(moves, vi32_set((int32_t)i), moved[set]);
        }
    }
    for (size_t set = 0; set < sets; set++) {
        const size_t end = length + (size_t)(vi32_reduce_max(moved[set]) + 1);
        const ggml_moments m = ggml_later_passes(batch, set, all[set], end, n, non_negative);
        vf32_store(scales + set * V_LANES, vf32_select(fitted[set], ggml_best_scale(m), vf32_set(0)));
    }
}

#endif
