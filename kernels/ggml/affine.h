/* The reference's ggml_affine. A candidate waits for the one before, so the sets of a batch take turns. */
#ifndef QNT_KERNELS_GGML_AFFINE_H_PER_TIER
#define QNT_KERNELS_GGML_AFFINE_H_PER_TIER

#include "kernels/ggml/lanes.h"

typedef struct ggml_affine_set {
    const vf32 *x, *w;
    vf32 *levels; /* the candidate's */
    vf32 least, greatest, sum_w, sum_wx;
    vmask spread; /* the lanes whose values are not all one */
    vmask solved; /* the lanes where the candidate has a line */
    ggml_fit best, candidate;
    vf32 best_error;
} ggml_affine_set;

/* Where a set's levels lie before they are clamped. Only from anywhere can their rounding wrap. */
typedef enum ggml_span { GGML_IN_RANGE, GGML_NEAR_RANGE, GGML_ANYWHERE } ggml_span;

/* Finds the candidate's levels. The bits of whole floats from 0 up are ordered as they are. */
QNT_INLINE void ggml_affine_levels(const ggml_affine_set *s, size_t length, int32_t n, ggml_span span) {
    enum { UNROLLED = 8 };
    const vf32 *x = s->x, factor = s->candidate.factor, origin = s->candidate.origin;
    vf32 *levels = s->levels;
    const int32_t highest = (int32_t)qnt_f32_bits((float)n);
    for (size_t first = 0; first < length; first += UNROLLED) {
        for (size_t k = 0, i = first; k < UNROLLED; k++, i++) {
            const vf32 level = vf32_mul(factor, vf32_sub(x[i], origin));
            if (span == GGML_IN_RANGE)
                levels[i] = vf32_round_even(level);
            else if (span == GGML_NEAR_RANGE)
                levels[i] = vf32_from_bits(ggml_clamp(vf32_bits(vf32_round_even(level)), 0, highest));
            else
                levels[i] = vf32_from_i32(ggml_clamp(ggml_nearest(level), 0, n));
        }
    }
}

QNT_INLINE vmask ggml_rounds_into_range(vf32 level, int32_t n) {
    return vmask_and(vf32_less(vf32_set(-0.5F), level), vf32_less(level, vf32_set((float)n + 0.5F)));
}

/* All levels lie between those of the least value and the greatest, and the latter is near n. */
QNT_INLINE void ggml_affine_round(const ggml_affine_set *s, size_t length, int32_t n) {
    const vf32 first = vf32_mul(s->candidate.factor, vf32_sub(s->least, s->candidate.origin));
    const vf32 last = vf32_mul(s->candidate.factor, vf32_sub(s->greatest, s->candidate.origin));
    if (ggml_all(vmask_and(ggml_rounds_into_range(first, n), ggml_rounds_into_range(last, n))))
        ggml_affine_levels(s, length, n, GGML_IN_RANGE);
    else if (ggml_all(vf32_less(vf32_abs(first), vf32_set(0x1p21F))))
        ggml_affine_levels(s, length, n, GGML_NEAR_RANGE);
    else
        ggml_affine_levels(s, length, n, GGML_ANYWHERE);
}

QNT_INLINE void ggml_affine_start(ggml_affine_set *s, size_t length, int32_t n) {
    const vf32 zero = vf32_set(0);
    vf32 sum_w = vf32_set(-0.0F), sum_wx = sum_w;
    ggml_extremes(s->x, length, s->x[0], &s->least, &s->greatest);
    const vf32 origin = vf32_select(ggml_positive(s->least), zero, s->least);
    s->spread = vf32_less(origin, s->greatest);
    const vf32 factor =
        vf32_select(s->spread, vf32_div(vf32_set((float)n), vf32_sub(s->greatest, origin)), zero);
    s->best = s->candidate = (ggml_fit){ggml_quotient_or_zero(vf32_set(1), factor), origin, factor, origin};
    for (size_t i = 0; i < length; i++) {
        sum_w = vf32_add(sum_w, s->w[i]);
        sum_wx = ggml_add_product(sum_wx, s->w[i], s->x[i]);
    }
    s->sum_w = sum_w;
    s->sum_wx = sum_wx;
}

/* Begins the candidate that spreads each group over `reach` levels. */
QNT_INLINE void ggml_affine_propose(ggml_affine_set *s, float reach) {
    s->candidate.origin = s->best.offset;
    s->candidate.factor =
        vf32_select(s->spread, vf32_div(vf32_set(reach), vf32_sub(s->greatest, s->best.offset)), vf32_set(0));
}

typedef struct ggml_affine_sums {
    vf32 wl, wll, wlx;
} ggml_affine_sums;

/* Of two sets at once, because a single one would wait for each addition. */
QNT_INLINE void ggml_affine_add_up(const ggml_affine_set *pair[2], size_t length, ggml_affine_sums *both) {
    const vf32 zero = vf32_set(0);
    ggml_affine_sums sums[2] = {{zero, zero, zero}, {zero, zero, zero}};
    for (size_t i = 0; i < length; i++) {
        for (size_t k = 0; k < 2; k++) {
            const vf32 level = ggml_held(pair[k]->levels[i]), weighted = ggml_times(pair[k]->w[i], level);
            sums[k].wl = vf32_add(sums[k].wl, weighted);
            sums[k].wll = ggml_add_product(sums[k].wll, weighted, level);
            sums[k].wlx = ggml_add_product(sums[k].wlx, weighted, pair[k]->x[i]);
        }
    }
    both[0] = sums[0];
    both[1] = sums[1];
}

QNT_INLINE void ggml_affine_regress(ggml_affine_set *s, ggml_affine_sums sums) {
    const vf32 determinant = vf32_sub(ggml_times(s->sum_w, sums.wll), ggml_times(sums.wl, sums.wl));
    const vf32 slope = vf32_sub(ggml_times(s->sum_w, sums.wlx), ggml_times(s->sum_wx, sums.wl));
    const vf32 offset =
        vf32_div(vf32_sub(ggml_times(sums.wll, s->sum_wx), ggml_times(sums.wl, sums.wlx)), determinant);
    const vmask above_zero = ggml_positive(offset);
    s->candidate.scale =
        vf32_div(vf32_select(above_zero, sums.wlx, slope), vf32_select(above_zero, sums.wll, determinant));
    s->candidate.offset = vf32_select(above_zero, vf32_set(0), offset);
    s->solved = vmask_and(s->spread, ggml_positive(determinant));
}

/* Likewise of two sets. */
QNT_INLINE void ggml_affine_errors(const ggml_affine_set *pair[2], size_t length, bool absolute,
                                   vf32 *errors) {
    vf32 sums[2] = {vf32_set(0), vf32_set(0)};
    for (size_t i = 0; i < length; i++) {
        for (size_t k = 0; k < 2; k++) {
            const ggml_affine_set *s = pair[k];
            const vf32 miss =
                vf32_sub(ggml_add_product(s->candidate.offset, s->candidate.scale, s->levels[i]), s->x[i]);
            sums[k] = ggml_add_product(sums[k], s->w[i], absolute ? vf32_abs(miss) : vf32_mul(miss, miss));
        }
    }
    errors[0] = sums[0];
    errors[1] = sums[1];
}

QNT_INLINE void ggml_affine_judge(ggml_affine_set *s, vf32 error) {
    const vmask wins = vmask_and(s->solved, vf32_less(error, s->best_error));
    s->best_error = vf32_select(wins, error, s->best_error);
    s->best.scale = vf32_select(wins, s->candidate.scale, s->best.scale);
    s->best.offset = vf32_select(wins, s->candidate.offset, s->best.offset);
    s->best.factor = vf32_select(wins, s->candidate.factor, s->best.factor);
    s->best.origin = vf32_select(wins, s->candidate.origin, s->best.origin);
}

QNT_NOINLINE void ggml_affine(ggml_batch *batch, const qnt_ggml_search *search, ggml_fits *fits,
                              size_t first) {
    const size_t length = batch->length, count = batch->sets;
    ggml_affine_set sets[GGML_MOST_SETS];
    for (size_t k = 0; k < count; k++) {
        sets[k].x = batch->x + k * length;
        sets[k].w = batch->w + k * length;
        sets[k].levels = batch->levels + k * length;
        ggml_affine_start(&sets[k], length, search->n);
    }
    for (int32_t next = 0; next <= search->last + 1; next++) {
        const float reach = qnt_ggml_affine_levels(search, next);
        for (size_t k = 0; k < count; k++)
            ggml_affine_round(&sets[k], length, search->n);
        for (size_t k = 0; k < count && next > 0; k += 2) {
            const ggml_affine_set *pair[2] = {&sets[k], &sets[qnt_min_size(k + 1, count - 1)]};
            ggml_affine_sums sums[2];
            ggml_affine_add_up(pair, length, sums);
            for (size_t j = k; j < k + 2 && j < count; j++)
                ggml_affine_regress(&sets[j], sums[j - k]);
        }
        for (size_t k = 0; k < count; k += 2) {
            const ggml_affine_set *pair[2] = {&sets[k], &sets[qnt_min_size(k + 1, count - 1)]};
            vf32 errors[2];
            if (search->absolute)
                ggml_affine_errors(pair, length, true, errors);
            else
                ggml_affine_errors(pair, length, false, errors);
            for (size_t j = k; j < k + 2 && j < count; j++) {
                if (next > 0)
                    ggml_affine_judge(&sets[j], errors[j - k]);
                else
                    sets[j].best_error = errors[j - k];
                ggml_affine_propose(&sets[j], reach);
            }
        }
    }
    for (size_t k = 0; k < count; k++)
        ggml_keep(fits, first + k * V_LANES, sets[k].best);
}

#endif
