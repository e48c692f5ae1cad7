/* Groups side by side, one in each lane. A sum over a group then has the reference's order on every tier. */
#ifndef QNT_KERNELS_GGML_LANES_H_PER_TIER
#define QNT_KERNELS_GGML_LANES_H_PER_TIER

#include "kernels/ggml/recipes.h"
#include "kernels/simd/simd.h"

/* In elements: what is searched at once, and what shares the search for multipliers. */
enum { GGML_BATCH = 1024, GGML_CHUNK = 2048, GGML_CHUNK_GROUPS = GGML_CHUNK / 16 };
enum { GGML_MOST_SETS = GGML_BATCH / 16 / V_LANES };

/* A set is V_LANES groups. Element i of set s is at s * length + i. */
typedef struct ggml_batch {
    vf32 x[GGML_BATCH / V_LANES], w[GGML_BATCH / V_LANES];
    vf32 *levels; /* for the searches that work on them */
    size_t length, sets;
} ggml_batch;

/* What a search found for one set. Unless it polishes them, its levels are factor * (x - origin), rounded. */
typedef struct ggml_fit {
    vf32 scale, offset, factor, origin;
} ggml_fit;

/* The same for each group of a chunk. */
typedef struct ggml_fits {
    float scale[GGML_CHUNK_GROUPS], offset[GGML_CHUNK_GROUPS], factor[GGML_CHUNK_GROUPS],
        origin[GGML_CHUNK_GROUPS];
    uint8_t levels[QNT_GGML_GROUPS][GGML_CHUNK_GROUPS]; /* modulo 256; only for multipliers */
} ggml_fits;

QNT_INLINE void ggml_keep(ggml_fits *fits, size_t first, ggml_fit fit) {
    vf32_store(fits->scale + first, fit.scale);
    vf32_store(fits->offset + first, fit.offset);
    vf32_store(fits->factor + first, fit.factor);
    vf32_store(fits->origin + first, fit.origin);
}

/* The lanes after the last group get zeros. */
QNT_NOINLINE void ggml_transpose(const void *values, size_t groups, size_t length, vf32 *lanes) {
    const size_t row = length * sizeof(float);
    uint8_t padded[V_LANES * QNT_GGML_BLOCK * sizeof(float)];
    for (size_t first = 0; first < groups; first += V_LANES) {
        const uint8_t *rows = (const uint8_t *)values + first * row;
        if (groups - first < V_LANES) {
            memset(padded, 0, V_LANES * row);
            rows = memcpy(padded, rows, (groups - first) * row);
        }
        for (size_t i = 0; i < length; i += 4, lanes += 4) {
            vint four[4];
            for (size_t k = 0; k < 4; k++)
                four[k] = v_load_blocks(rows + k * row + i * sizeof(float), 4 * row);
            const vint even[2] = {v_even_pieces(four[0], four[1], 0), v_even_pieces(four[2], four[3], 0)};
            const vint odd[2] = {v_odd_pieces(four[0], four[1], 0), v_odd_pieces(four[2], four[3], 0)};
            lanes[0] = vf32_from_bits(v_even_pieces(even[0], even[1], 0));
            lanes[1] = vf32_from_bits(v_even_pieces(odd[0], odd[1], 0));
            lanes[2] = vf32_from_bits(v_odd_pieces(even[0], even[1], 0));
            lanes[3] = vf32_from_bits(v_odd_pieces(odd[0], odd[1], 0));
        }
    }
}

QNT_INLINE void ggml_load_batch(ggml_batch *batch, const void *values, size_t groups, size_t length) {
    batch->length = length;
    batch->sets = qnt_divide_up(groups, V_LANES);
    ggml_transpose(values, groups, length, batch->x);
}

/* Loaded once, where a compiler would load it for each use. */
QNT_INLINE vf32 ggml_held(vf32 x) { return vf32_unfused(x); }

QNT_INLINE vf32 ggml_times(vf32 a, vf32 b) { return vf32_unfused(vf32_mul(a, b)); }
QNT_INLINE vf32 ggml_add_product(vf32 sum, vf32 a, vf32 b) { return vf32_add(sum, ggml_times(a, b)); }
QNT_INLINE bool ggml_all(vmask mask) { return vmask_bits(mask) == (1U << V_LANES) - 1; }
QNT_INLINE vmask ggml_positive(vf32 x) { return vf32_less(vf32_set(0), x); }

QNT_INLINE vf32 ggml_quotient_or_zero(vf32 a, vf32 b) {
    return vf32_select(vf32_equal(b, vf32_set(0)), vf32_set(0), vf32_div(a, b));
}

/* The reference's rounding, which wraps. */
QNT_INLINE vint ggml_nearest(vf32 x) {
    const vint sum = vf32_bits(vf32_add(vf32_unfused(x), vf32_set(0x1.8p23F)));
    return vi32_sub(v_and(sum, vi32_set(0x7FFFFF)), vi32_set(0x400000));
}

QNT_INLINE vint ggml_clamp(vint x, int32_t lowest, int32_t highest) {
    return vi32_min(vi32_max(x, vi32_set(lowest)), vi32_set(highest));
}

/* The nearest codes for two vectors of doubled values below 270, in the 16-bit lanes of vi16_pack. Doubled,
 * the midpoints between levels are whole numbers. Of the 16 runs of 32 from -242 on, none has two inside it,
 * so each run needs only an addend that moves its midpoint onto a multiple of 32. */
QNT_INLINE vint ggml_nearest_codes(vf32 first, vf32 second) {
    static const uint8_t addends[16] = {21, 9, 2, 0, 2, 7, 14, 23, 40, 47, 51, 52, 48, 36, 32, 0};
    /* Counting from INT16_MIN clamps what lies below -242. It makes each upper byte look up entry 4. */
    const vint whole = vi16_pack(vi32_from_f32_floor(first), vi32_from_f32_floor(second));
    const vint place = vi16_add_saturated(whole, vi16_set(INT16_MIN + 242));
    const vint addend = vi8_lookup(v_load_table(addends), vu16_shift_right(place, 5));
    const vint from_zero = vi16_add_saturated(place, vi16_set((int16_t)(-INT16_MIN - 256 * addends[4])));
    return vu16_shift_right(vi16_add_saturated(from_zero, addend), 5);
}

/* For lanes of 16 or 32 bits, whose upper bytes look up 0. */
QNT_INLINE vint ggml_raised_levels(vint codes) {
    return vi8_lookup(v_load_table(qnt_ggml_raised_codebook()), codes);
}

/* The first value of the greatest magnitude. */
QNT_INLINE vf32 ggml_peak(const vf32 *x, size_t length) {
    vf32 peak = vf32_set(0);
    vint greatest = vi32_set(0);
    for (size_t i = 0; i < length; i++) {
        const vint magnitude = vf32_bits(vf32_abs(x[i]));
        peak = vf32_select(vi32_less(greatest, magnitude), x[i], peak);
        greatest = vi32_max(greatest, magnitude);
    }
    return peak;
}

/* The first of the least values, and of the greatest, counting `start` as the first of all. */
QNT_INLINE void ggml_extremes(const vf32 *x, size_t length, vf32 start, vf32 *least, vf32 *greatest) {
    vf32 low = start, high = start;
    for (size_t i = 0; i < length; i++) {
        low = vf32_min_skipping_nan(x[i], low);
        high = vf32_max_skipping_nan(x[i], high);
    }
    *least = low;
    *greatest = high;
}

QNT_INLINE vf32 ggml_top(const vf32 *x, size_t length) {
    vf32 least, greatest;
    ggml_extremes(x, length, vf32_set(0), &least, &greatest);
    return greatest;
}

/* In the picked lanes, whose values are tiny, makes every level -n. */
QNT_INLINE ggml_fit ggml_at_lowest(vmask picked, vf32 scale, vf32 factor, int32_t n) {
    return (ggml_fit){scale, vf32_set(0), vf32_select(picked, vf32_set((float)n), factor),
                      vf32_select(picked, vf32_set(1), vf32_set(0))};
}

#endif
