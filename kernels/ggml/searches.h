/* The searches of reference.h, with a group in each lane. Where that branches, these select. */
#ifndef QNT_KERNELS_GGML_SEARCHES_H_PER_TIER
#define QNT_KERNELS_GGML_SEARCHES_H_PER_TIER

#include "kernels/ggml/affine.h"
#include "kernels/ggml/polish.h"

QNT_INLINE vmask ggml_is_infinite(vf32 x) { return vf32_equal(vf32_abs(x), vf32_set(INFINITY)); }

QNT_INLINE ggml_fit ggml_by_sign(const vf32 *x, size_t length, int32_t n) {
    const vf32 scale = vf32_div(ggml_peak(x, length), vf32_set((float)-n));
    const vf32 inverse = ggml_quotient_or_zero(vf32_set(1), scale);
    return ggml_at_lowest(ggml_is_infinite(inverse), scale, inverse, n);
}

QNT_INLINE ggml_fit ggml_by_range(const vf32 *x, size_t length, int32_t n) {
    vf32 least, greatest;
    ggml_extremes(x, length, x[0], &least, &greatest);
    const vf32 scale = vf32_div(vf32_sub(greatest, least), vf32_set((float)n));
    const vf32 inverse = ggml_quotient_or_zero(vf32_set(1), scale);
    return (ggml_fit){scale, least, vf32_select(ggml_is_infinite(inverse), vf32_set(0), inverse), least};
}

QNT_INLINE ggml_fit ggml_by_top(const vf32 *x, size_t length, int32_t n) {
    const vf32 top = ggml_top(x, length), levels = vf32_set((float)n), zero = vf32_set(0);
    return (ggml_fit){vf32_div(top, levels), zero, ggml_quotient_or_zero(levels, top), zero};
}

QNT_INLINE ggml_fit ggml_by_peak(const vf32 *x, size_t length, int32_t n, float least) {
    const vf32 peak = ggml_peak(x, length), factor = vf32_div(vf32_set((float)-n), peak);
    const vmask tiny = vf32_less(vf32_abs(peak), vf32_set(least));
    return ggml_at_lowest(tiny, vf32_select(tiny, vf32_set(0), vf32_div(vf32_set(1), factor)), factor, n);
}

QNT_INLINE ggml_fit ggml_by_peak_step(const vf32 *x, size_t length, int32_t n) {
    const vf32 scale = vf32_div(ggml_peak(x, length), vf32_set((float)-n)), zero = vf32_set(0);
    return (ggml_fit){scale, zero, ggml_quotient_or_zero(vf32_set(1), scale), zero};
}

/* Clamps values to those that `reach` takes to the levels -n...n - 1. Any reach within 0.45 of it rounds
 * these bounds to the same levels, and so needs no clamp of its own. */
QNT_INLINE void ggml_clamp_values(const vf32 *x, size_t length, int32_t n, float reach, vf32 peak,
                                  vf32 *clamped) {
    const vf32 first = vf32_mul(peak, vf32_set((float)n / reach)),
               last = vf32_mul(peak, vf32_set((float)(1 - n) / reach));
    const vf32 low = vf32_min(first, last), high = vf32_max(first, last);
    for (size_t i = 0; i < length; i++)
        clamped[i] = vf32_clamp(x[i], low, high);
}

enum { GGML_TRIES_AT_ONCE = 3 }; /* which divides the 9 tries on each side of n */

/* The moments for `count` factors. The values are clamped, so no rounding wraps. */
QNT_INLINE void ggml_try_symmetric(const vf32 *clamped, const vf32 *w, const vf32 *wx, size_t length,
                                   const vf32 *factors, size_t count, ggml_moments *moments) {
    ggml_moments m[GGML_TRIES_AT_ONCE];
    for (size_t k = 0; k < count; k++)
        m[k] = (ggml_moments){vf32_set(0), vf32_set(0)};
    for (size_t i = 0; i < length; i++) {
        const vf32 value = ggml_held(clamped[i]), weight = ggml_held(w[i]), weighted = ggml_held(wx[i]);
        vf32 levels[GGML_TRIES_AT_ONCE];
        for (size_t k = 0; k < count; k++)
            levels[k] = vf32_round_even(vf32_mul(factors[k], value));
        for (size_t k = 0; k < count; k++) {
            m[k].a = ggml_add_product(m[k].a, weighted, levels[k]);
            m[k].b = ggml_add_product(m[k].b, vf32_mul(weight, levels[k]), levels[k]);
        }
    }
    for (size_t k = 0; k < count; k++)
        moments[k] = m[k];
}

QNT_INLINE ggml_moments ggml_try_codebook(const vf32 *x, const vf32 *w, vf32 factor) {
    const vf32 doubled = vf32_add(factor, factor);
    /* Under the upper half of 2^23, a small whole number is added to it. */
    const vint upper_half = vi16_set((int16_t)(qnt_f32_bits(0x1p23F) >> 16));
    ggml_moments m = {vf32_set(0), vf32_set(0)};
    for (size_t i = 0; i < QNT_GGML_BLOCK; i += 2) {
        const vint raised =
            ggml_raised_levels(ggml_nearest_codes(vf32_mul(doubled, x[i]), vf32_mul(doubled, x[i + 1])));
        for (size_t k = 0; k < 2; k++) {
            const vf32 level = vf32_sub(vf32_from_bits(vi16_zip(raised, upper_half, k)),
                                        vf32_set(0x1p23F - QNT_GGML_CODEBOOK_LOWEST));
            const vf32 weighted = vf32_mul(w[i + k], level);
            m.a = ggml_add_product(m.a, weighted, x[i + k]);
            m.b = ggml_add_product(m.b, weighted, level);
        }
    }
    return m;
}

typedef struct ggml_contest {
    vmask tiny;
    vf32 peak;                 /* 1 where it is tiny */
    vf32 scale, merit, factor; /* the leader's */
} ggml_contest;

QNT_INLINE void ggml_open_contest(ggml_contest *c, const vf32 *x, size_t length) {
    const vf32 peak = ggml_peak(x, length);
    c->tiny = vf32_less(vf32_abs(peak), vf32_set(QNT_GGML_TINY));
    c->peak = vf32_select(c->tiny, vf32_set(1), peak);
}

QNT_INLINE void ggml_enter_first(ggml_contest *c, vf32 factor, ggml_moments m, vf32 scale) {
    c->scale = scale;
    c->merit = vf32_mul(scale, m.a);
    c->factor = factor;
}

/* No weight is negative and levels are whole, so where m.b is not positive m.a is 0, which cannot win. */
QNT_INLINE void ggml_enter(ggml_contest *c, vf32 factor, ggml_moments m) {
    const vmask wins = vf32_less(vf32_mul(c->merit, m.b), vf32_mul(m.a, m.a));
    const vf32 scale = vf32_div(m.a, m.b);
    c->scale = vf32_select(wins, scale, c->scale);
    c->merit = vf32_select(wins, vf32_mul(scale, m.a), c->merit);
    c->factor = vf32_select(wins, factor, c->factor);
}

QNT_INLINE ggml_fit ggml_winner(const ggml_contest *c, int32_t n) {
    return ggml_at_lowest(c->tiny, vf32_select(c->tiny, vf32_set(0), c->scale), c->factor, n);
}

QNT_INLINE ggml_fit ggml_symmetric(const vf32 *x, const vf32 *w, size_t length, int32_t n) {
    enum { TRIES = QNT_GGML_SYMMETRIC_TRIES, FIRST_ABOVE_N = TRIES / 2 + 1 };
    ggml_contest c;
    float reaches[TRIES];
    vf32 factors[GGML_TRIES_AT_ONCE], wx[QNT_GGML_BLOCK], clamped[2][QNT_GGML_BLOCK];
    ggml_moments m[GGML_TRIES_AT_ONCE];
    for (int32_t k = 0; k < TRIES; k++)
        reaches[k] = qnt_ggml_around(n, k, TRIES);
    ggml_open_contest(&c, x, length);
    for (size_t i = 0; i < length; i++)
        wx[i] = vf32_mul(w[i], x[i]);
    ggml_clamp_values(x, length, n, (float)n - 0.45F, c.peak, clamped[0]);
    ggml_clamp_values(x, length, n, (float)n + 0.5F, c.peak, clamped[1]);
    factors[0] = vf32_div(vf32_set(reaches[0]), vf32_negate(c.peak));
    ggml_try_symmetric(clamped[0], w, wx, length, factors, 1, m);
    ggml_enter_first(&c, factors[0], m[0], ggml_quotient_or_zero(m[0].a, m[0].b));
    for (int32_t first = 1; first < TRIES; first += GGML_TRIES_AT_ONCE) {
        for (int32_t k = 0; k < GGML_TRIES_AT_ONCE; k++)
            factors[k] = vf32_div(vf32_set(reaches[first + k]), vf32_negate(c.peak));
        ggml_try_symmetric(clamped[first >= FIRST_ABOVE_N], w, wx, length, factors, GGML_TRIES_AT_ONCE, m);
        for (size_t k = 0; k < GGML_TRIES_AT_ONCE; k++)
            ggml_enter(&c, factors[k], m[k]);
    }
    return ggml_winner(&c, n);
}

QNT_INLINE ggml_fit ggml_codebook(const vf32 *x, const vf32 *w) {
    ggml_contest c;
    vf32 factors[QNT_GGML_CODEBOOK_TRIES];
    ggml_moments m[QNT_GGML_CODEBOOK_TRIES];
    ggml_open_contest(&c, x, QNT_GGML_BLOCK);
    factors[0] = vf32_div(vf32_set(1), vf32_div(c.peak, vf32_set(-QNT_GGML_CODEBOOK_LOWEST)));
    for (int32_t k = 1; k < QNT_GGML_CODEBOOK_TRIES; k++)
        factors[k] = vf32_div(vf32_set(qnt_ggml_codebook_levels(k)), c.peak);
    for (size_t k = 0; k < QNT_GGML_CODEBOOK_TRIES; k++)
        m[k] = ggml_try_codebook(x, w, factors[k]);
    ggml_enter_first(&c, factors[0], m[0], ggml_best_scale(m[0]));
    for (size_t k = 1; k < QNT_GGML_CODEBOOK_TRIES; k++)
        ggml_enter(&c, factors[k], m[k]);
    return ggml_winner(&c, 0);
}

/* What ggml_non_negative polishes. Like the other starts, its scale is 0 only where there is nothing to fit.
 */
QNT_INLINE ggml_fit ggml_non_negative_start(const vf32 *x, const vf32 *w, size_t length, int32_t n) {
    const vf32 zero = vf32_set(0), top = ggml_top(x, length);
    vf32 best = zero, best_error = zero;
    for (int32_t k = 0; k < QNT_GGML_NON_NEGATIVE_TRIES; k++) {
        const vf32 factor = vf32_div(vf32_set(qnt_ggml_around(n, k, QNT_GGML_NON_NEGATIVE_TRIES)), top);
        const vf32 scale = vf32_div(vf32_set(1), factor);
        vf32 error = zero;
        for (size_t i = 0; i < length; i++) {
            const vint nearest = ggml_nearest(vf32_mul(factor, x[i]));
            const vint level = k == 0 ? v_and(nearest, vi32_set(255)) : vi32_min(nearest, vi32_set(n));
            const vf32 miss = vf32_sub(x[i], ggml_times(scale, vf32_from_i32(level)));
            error = ggml_add_product(error, vf32_mul(w[i], miss), miss);
        }
        const vmask wins = k == 0 ? vmask_first(V_LANES) : vf32_less(error, best_error);
        best = vf32_select(wins, factor, best);
        best_error = vf32_select(wins, error, best_error);
    }
    const vmask tiny = vf32_less(top, vf32_set(QNT_GGML_TINY));
    return (ggml_fit){vf32_select(tiny, zero, top), zero, vf32_select(tiny, zero, best), zero};
}

QNT_INLINE ggml_fit ggml_search_set(const ggml_batch *batch, size_t set, const qnt_ggml_search *search) {
    const size_t length = batch->length;
    const vf32 *x = batch->x + set * length, *w = batch->w + set * length;
    const int32_t n = search->n;
    switch (search->method) {
    case QNT_GGML_SIGNED: return ggml_by_sign(x, QNT_GGML_BLOCK, n);
    case QNT_GGML_RANGE: return ggml_by_range(x, QNT_GGML_BLOCK, n);
    case QNT_GGML_TOP: return ggml_by_top(x, length, n);
    case QNT_GGML_PEAK_STEP: return ggml_by_peak_step(x, length, n);
    case QNT_GGML_SYMMETRIC: return ggml_symmetric(x, w, length, n);
    case QNT_GGML_CODEBOOK: return ggml_codebook(x, w);
    case QNT_GGML_NON_NEGATIVE: return ggml_non_negative_start(x, w, length, n);
    default:
        return ggml_by_peak(x, length, n, search->method == QNT_GGML_GREEDY ? QNT_GGML_TINY : search->tiny);
    }
}

/* Rounds and polishes a batch's levels, as its search says. Its fits begin at group `first`. */
QNT_NOINLINE void ggml_find_levels(ggml_batch *batch, const qnt_ggml_search *search, ggml_fits *fits,
                                   size_t first) {
    const size_t length = batch->length, sets = batch->sets;
    const qnt_ggml_method method = search->method;
    const int32_t n = search->n;
    if (method == QNT_GGML_GREEDY) {
        ggml_polish(batch, fits, first, n, false);
        return;
    }
    if (method == QNT_GGML_NON_NEGATIVE) {
        ggml_polish(batch, fits, first, n, true);
        return;
    }
    const int32_t lowest = method == QNT_GGML_TOP ? INT32_MIN : -n,
                  highest = method == QNT_GGML_TOP ? INT32_MAX : n - 1;
    for (size_t set = 0, j = first; set < sets; set++, j += V_LANES) {
        const vf32 factor = vf32_load(fits->factor + j), origin = vf32_load(fits->origin + j);
        for (size_t i = set * length; i < (set + 1) * length; i++)
            batch->levels[i] = vf32_from_i32(
                ggml_clamp(ggml_nearest(vf32_mul(factor, vf32_sub(batch->x[i], origin))), lowest, highest));
    }
}

/* Fills `fits` from group `first` on; their levels too if they are multipliers. */
QNT_NOINLINE void ggml_search(ggml_batch *batch, const qnt_ggml_search *search, bool multipliers,
                              ggml_fits *fits, size_t first) {
    if (search->method == QNT_GGML_AFFINE) {
        ggml_affine(batch, search, fits, first);
        return;
    }
    for (size_t set = 0; set < batch->sets; set++)
        ggml_keep(fits, first + set * V_LANES, ggml_search_set(batch, set, search));
    if (multipliers || search->method == QNT_GGML_GREEDY)
        ggml_find_levels(batch, search, fits, first);
    for (size_t set = 0; set < batch->sets && multipliers; set++) {
        for (size_t i = 0; i < batch->length; i++)
            vi32_store_code(fits->levels[i], first + set * V_LANES, QNT_UINT8, V_LANES,
                            vi32_from_f32_trunc(batch->levels[set * batch->length + i]));
    }
}

#endif
