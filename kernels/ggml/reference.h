/* The searches, one group at a time: their specification. They give ggml's results when that is compiled
 * without fused multiply-adds, so the order of every sum and the grouping of every product matter. */
#ifndef QNT_KERNELS_GGML_REFERENCE_H_PER_TIER
#define QNT_KERNELS_GGML_REFERENCE_H_PER_TIER

#include "kernels/ggml/recipes.h"

/* Finite values, and what the error of each counts for. */
typedef struct ggml_group {
    const float *x, *w;
    size_t length;
} ggml_group;

/* x[i] is about scale * levels[i] + offset. */
typedef struct ggml_fit {
    float scale, offset;
    int32_t levels[QNT_GGML_BLOCK];
} ggml_fit;

/* The sums of w * x * level and of w * level * level. Their quotient is the scale of least squared error. */
typedef struct ggml_moments {
    float a, b;
} ggml_moments;

QNT_INLINE float ggml_times(float a, float b) { return qnt_f32_unfused(a * b); }

/* To nearest-even below 2^22. Beyond that it wraps, as ggml's does, and NaN gives 0. */
QNT_INLINE int32_t ggml_nearest(float x) {
    return (int32_t)(qnt_f32_bits(qnt_f32_unfused(x) + 0x1.8p23F) & 0x7FFFFF) - 0x400000;
}

QNT_INLINE int32_t ggml_nearest_in(float x, int32_t lowest, int32_t highest) {
    return (int32_t)qnt_i64_clamp(ggml_nearest(x), lowest, highest);
}

/* Ties go up, and NaN gives the last code. */
QNT_INLINE int32_t ggml_nearest_code(float x) {
    int32_t code = 15;
    for (int32_t half = 8; half > 0; half /= 2)
        code -= x < 0.5F * (float)(qnt_ggml_codebook(code - half) + qnt_ggml_codebook(code - half + 1)) ? half
                                                                                                        : 0;
    return code;
}

/* The first value of the greatest magnitude. */
static float ggml_peak(ggml_group g) {
    float peak = 0;
    for (size_t i = 0; i < g.length; i++)
        peak = qnt_f32_abs(g.x[i]) > qnt_f32_abs(peak) ? g.x[i] : peak;
    return peak;
}

/* The first of the least values, and of the greatest, counting `start` as the first of all. */
static float ggml_least(ggml_group g, float start) {
    for (size_t i = 0; i < g.length; i++)
        start = g.x[i] < start ? g.x[i] : start;
    return start;
}

static float ggml_greatest(ggml_group g, float start) {
    for (size_t i = 0; i < g.length; i++)
        start = g.x[i] > start ? g.x[i] : start;
    return start;
}

static ggml_fit ggml_flat(float scale, float offset, int32_t level) {
    ggml_fit fit = {.scale = scale, .offset = offset};
    for (size_t i = 0; i < QNT_GGML_BLOCK; i++)
        fit.levels[i] = level;
    return fit;
}

/* Levels for factor * (x - origin), and as yet no scale. */
static ggml_fit ggml_rounded(ggml_group g, float factor, float origin, int32_t lowest, int32_t highest) {
    ggml_fit fit = {.offset = origin};
    for (size_t i = 0; i < g.length; i++)
        fit.levels[i] = ggml_nearest_in(factor * (g.x[i] - origin), lowest, highest);
    return fit;
}

static ggml_moments ggml_moments_of(ggml_group g, const int32_t *levels) {
    ggml_moments m = {0, 0};
    for (size_t i = 0; i < g.length; i++) {
        m.a += ggml_times(g.w[i] * g.x[i], (float)levels[i]);
        m.b += ggml_times(g.w[i] * (float)levels[i], (float)levels[i]);
    }
    return m;
}

/* ---- Rules that do not search ---- */

/* Rounds ties up. If the scale's inverse overflows, every level is the lowest. */
static ggml_fit ggml_truncated(ggml_group g, float scale, float offset, int32_t lowest, int32_t highest) {
    const float inverse = qnt_ggml_inverse(scale);
    ggml_fit fit = ggml_flat(scale, offset, lowest);
    for (size_t i = 0; i < g.length && qnt_f32_is_finite(inverse); i++) {
        const int32_t level =
            lowest + (int32_t)(ggml_times(g.x[i] - offset, inverse) + (0.5F - (float)lowest));
        fit.levels[i] = level < highest ? level : highest;
    }
    return fit;
}

static ggml_fit ggml_by_range(ggml_group g, int32_t n) {
    const float least = ggml_least(g, g.x[0]);
    return ggml_truncated(g, (ggml_greatest(g, g.x[0]) - least) / (float)n, least, 0, n);
}

/* A negative value gets a negative level, which then counts modulo 256. */
static ggml_fit ggml_by_top(ggml_group g, int32_t n) {
    const float top = ggml_greatest(g, 0);
    ggml_fit fit = ggml_rounded(g, top == 0 ? 0 : (float)n / top, 0, INT32_MIN, INT32_MAX);
    fit.scale = top / (float)n;
    return fit;
}

static ggml_fit ggml_by_peak(ggml_group g, int32_t n, float tiny) {
    const float peak = ggml_peak(g);
    if (qnt_f32_abs(peak) < tiny)
        return ggml_flat(0, 0, -n);
    const float factor = (float)-n / peak;
    ggml_fit fit = ggml_rounded(g, factor, 0, -n, n - 1);
    fit.scale = 1 / factor;
    return fit;
}

static ggml_fit ggml_by_peak_step(ggml_group g, int32_t n) {
    const float scale = ggml_peak(g) / (float)-n;
    ggml_fit fit = ggml_rounded(g, qnt_ggml_inverse(scale), 0, -n, n - 1);
    fit.scale = scale;
    return fit;
}

/* ---- Contests: of several roundings, the one whose best scale leaves the least error ---- */

QNT_INLINE bool ggml_beats(ggml_moments m, float merit) { return m.b > 0 && m.a * m.a > merit * m.b; }

static ggml_fit ggml_symmetric(ggml_group g, int32_t n) {
    const float peak = ggml_peak(g);
    ggml_fit best = ggml_flat(0, 0, -n);
    float merit = 0;
    for (int32_t k = 0; k < QNT_GGML_SYMMETRIC_TRIES && qnt_f32_abs(peak) >= QNT_GGML_TINY; k++) {
        const float factor = -qnt_ggml_around(n, k, QNT_GGML_SYMMETRIC_TRIES) / peak;
        const ggml_fit fit = ggml_rounded(g, factor, 0, -n, n - 1);
        const ggml_moments m = ggml_moments_of(g, fit.levels);
        if (k == 0 || ggml_beats(m, merit)) {
            best = fit;
            best.scale = m.b == 0 ? 0 : m.a / m.b;
            merit = best.scale * m.a;
        }
    }
    return best;
}

/* Gives only the scale. */
static ggml_fit ggml_codebook(ggml_group g) {
    const float peak = ggml_peak(g);
    float scale = 0, merit = 0;
    for (int32_t k = 0; k < QNT_GGML_CODEBOOK_TRIES && qnt_f32_abs(peak) >= QNT_GGML_TINY; k++) {
        const float factor =
            k == 0 ? 1 / (peak / -QNT_GGML_CODEBOOK_LOWEST) : qnt_ggml_codebook_levels(k) / peak;
        ggml_moments m = {0, 0};
        for (size_t i = 0; i < g.length; i++) {
            const float level = (float)qnt_ggml_codebook(ggml_nearest_code(factor * g.x[i]));
            m.a += ggml_times(g.w[i] * level, g.x[i]);
            m.b += ggml_times(g.w[i] * level, level);
        }
        if (k == 0 || ggml_beats(m, merit)) {
            scale = m.b > 0 ? m.a / m.b : 0;
            merit = scale * m.a;
        }
    }
    return ggml_flat(scale, 0, 0);
}

/* ---- A scale and an offset, which is never positive ---- */

static float ggml_affine_error(ggml_group g, const ggml_fit *fit, bool absolute) {
    float error = 0;
    for (size_t i = 0; i < g.length; i++) {
        const float miss = ggml_times(fit->scale, (float)fit->levels[i]) + fit->offset - g.x[i];
        error += ggml_times(g.w[i], absolute ? qnt_f32_abs(miss) : miss * miss);
    }
    return error;
}

/* Gives the levels their line of least squares. False if there is none. */
static bool ggml_regress(ggml_group g, ggml_fit *fit) {
    float w = -0.0F, wx = -0.0F, wl = 0, wll = 0, wlx = 0;
    for (size_t i = 0; i < g.length; i++) {
        const float level = (float)fit->levels[i], weighted = ggml_times(g.w[i], level);
        w += g.w[i];
        wx += ggml_times(g.w[i], g.x[i]);
        wl += weighted;
        wll += ggml_times(weighted, level);
        wlx += ggml_times(weighted, g.x[i]);
    }
    const float determinant = ggml_times(w, wll) - ggml_times(wl, wl);
    if (!(determinant > 0))
        return false;
    fit->scale = (ggml_times(w, wlx) - ggml_times(wx, wl)) / determinant;
    fit->offset = (ggml_times(wll, wx) - ggml_times(wl, wlx)) / determinant;
    if (fit->offset > 0) {
        fit->scale = wlx / wll;
        fit->offset = 0;
    }
    return true;
}

/* Each candidate starts from the best offset so far. */
static ggml_fit ggml_affine(ggml_group g, const qnt_ggml_search *search) {
    const float greatest = ggml_greatest(g, g.x[0]), least = ggml_least(g, g.x[0]),
                origin = least > 0 ? 0 : least;
    if (greatest == origin)
        return ggml_flat(0, origin, 0);
    const float factor = (float)search->n / (greatest - origin);
    ggml_fit best = ggml_rounded(g, factor, origin, 0, search->n);
    best.scale = 1 / factor;
    float best_error = ggml_affine_error(g, &best, search->absolute);
    for (int32_t k = 0; k <= search->last; k++) {
        ggml_fit fit = ggml_rounded(g, qnt_ggml_affine_levels(search, k) / (greatest - best.offset),
                                    best.offset, 0, search->n);
        const float error = ggml_regress(g, &fit) ? ggml_affine_error(g, &fit, search->absolute) : INFINITY;
        if (error < best_error) {
            best = fit;
            best_error = error;
        }
    }
    return best;
}

/* ---- Searches that end by moving single levels ---- */

/* Offers each element the level that suits the others' scale, five times over, and then sets the scale. For
 * levels 0...n, ggml keeps them in bytes, so a negative one is remembered modulo 256. */
static ggml_fit ggml_polished(ggml_group g, ggml_fit fit, int32_t n, bool non_negative) {
    ggml_moments m = ggml_moments_of(g, fit.levels);
    for (size_t i = 0; i < g.length && non_negative; i++)
        fit.levels[i] = (uint8_t)fit.levels[i];
    bool moved = true;
    for (int pass = 0; pass < 5 && moved; pass++) {
        moved = false;
        for (size_t i = 0; i < g.length; i++) {
            const float wx = g.w[i] * g.x[i], old = (float)fit.levels[i];
            const ggml_moments rest = {m.a - ggml_times(wx, old), m.b - ggml_times(g.w[i] * old, old)};
            if (!(rest.a > 0) || (non_negative && !(rest.b > 0)))
                continue;
            const float ideal = g.x[i] * rest.b / rest.a;
            const int32_t level =
                non_negative ? ggml_nearest_in(ideal, INT32_MIN, n) : ggml_nearest_in(ideal, -n, n - 1);
            const ggml_moments next = {rest.a + ggml_times(wx, (float)level),
                                       rest.b + ggml_times(g.w[i] * (float)level, (float)level)};
            if (level != fit.levels[i] && (non_negative || next.b > 0) &&
                next.a * next.a * m.b > m.a * m.a * next.b) {
                fit.levels[i] = non_negative ? (uint8_t)level : level;
                m = next;
                moved = true;
            }
        }
    }
    fit.scale = m.b > 0 ? m.a / m.b : 0;
    return fit;
}

static ggml_fit ggml_greedy(ggml_group g, int32_t n) {
    const ggml_fit start = ggml_by_peak(g, n, QNT_GGML_TINY);
    return start.scale == 0 ? start : ggml_polished(g, start, n, false);
}

static ggml_fit ggml_non_negative(ggml_group g, int32_t n) {
    const float top = ggml_greatest(g, 0);
    if (top < QNT_GGML_TINY)
        return ggml_flat(0, 0, 0);
    float best_factor = 0, best_error = 0;
    for (int32_t k = 0; k < QNT_GGML_NON_NEGATIVE_TRIES; k++) {
        const float factor = qnt_ggml_around(n, k, QNT_GGML_NON_NEGATIVE_TRIES) / top;
        float error = 0;
        for (size_t i = 0; i < g.length; i++) {
            const int32_t level = k == 0 ? (uint8_t)ggml_nearest(factor * g.x[i])
                                         : ggml_nearest_in(factor * g.x[i], INT32_MIN, n);
            const float miss = g.x[i] - ggml_times(1 / factor, (float)level);
            error += ggml_times(g.w[i] * miss, miss);
        }
        if (k == 0 || error < best_error) {
            best_factor = factor;
            best_error = error;
        }
    }
    return ggml_polished(g, ggml_rounded(g, best_factor, 0, INT32_MIN, n), n, true);
}

static ggml_fit ggml_search(ggml_group g, const qnt_ggml_search *search) {
    const int32_t n = search->n;
    switch (search->method) {
    case QNT_GGML_SIGNED: return ggml_truncated(g, ggml_peak(g) / (float)-n, 0, -n, n - 1);
    case QNT_GGML_RANGE: return ggml_by_range(g, n);
    case QNT_GGML_TOP: return ggml_by_top(g, n);
    case QNT_GGML_PEAK: return ggml_by_peak(g, n, search->tiny);
    case QNT_GGML_PEAK_STEP: return ggml_by_peak_step(g, n);
    case QNT_GGML_SYMMETRIC: return ggml_symmetric(g, n);
    case QNT_GGML_CODEBOOK: return ggml_codebook(g);
    case QNT_GGML_AFFINE: return ggml_affine(g, search);
    case QNT_GGML_GREEDY: return ggml_greedy(g, n);
    default: return ggml_non_negative(g, n);
    }
}

#endif
