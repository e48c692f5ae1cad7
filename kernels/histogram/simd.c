#include "kernels/simd/simd.h"
#include "kernels/histogram/errors.h"
#include "kernels/histogram/kernels.h"
#include "kernels/minmax/range.h"

#define HISTOGRAM_RARELY(condition) __builtin_expect((condition), 0)

/* The step leaves a zero equal to it, and carries an exponent of all ones into the sign. */
QNT_INLINE vmask histogram_has_bin(vint bits) {
    const vint exponent_step = vi32_set(1 << 23);
    return vi32_less(exponent_step, vi32_add(v_and(bits, vi32_set(INT32_MAX)), exponent_step));
}

size_t KERNEL(histogram_bins_f32)(const void *x, size_t n, uint32_t *bins) {
    size_t listed = 0;
    V_FOR_EACH(i, count, 0, n, {
        const vint bits = v_load_elements(x, i, QNT_FLOAT32, count);
        listed += vi32_store_where(bins + listed, vu32_shift_right(bits, QNT_BIN_SHIFT),
                                   histogram_has_bin(bits), count);
    });
    return listed;
}

/* Lanes that have no counter in the window, zeros above all, get a spare one each: increments of a single
 * counter would wait for each other. */
QNT_INLINE vint histogram_indices(vint bits, size_t count, vint start, vint spares, uint32_t **rest) {
    const vint moved = vi32_sub(bits, start);
    const vmask outside = vi32_less(vi32_set(0), v_and(moved, vi32_set((256 - QNT_WINDOW_EXPONENTS) << 23)));
    const vmask stray = vmask_and(outside, vi32_less(vi32_set(0), v_and(bits, vi32_set(INT32_MAX))));
    if (HISTOGRAM_RARELY(vmask_any(stray)))
        *rest += vi32_store_where(*rest, vu32_shift_right(bits, QNT_BIN_SHIFT), stray, count);
    const vint offset = v_and(vu32_shift_right(moved, QNT_BIN_SHIFT), vi32_set(QNT_WINDOW_BINS / 2 - 1));
    const vint half = v_and(vi32_shift_right(bits, 31), vi32_set(QNT_WINDOW_BINS / 2));
    return vi32_select(outside, spares, v_or(offset, half));
}

QNT_INLINE void histogram_increment(uint16_t *window, size_t index, uint32_t **rest) {
    if (HISTOGRAM_RARELY(++window[index] == 0)) {
        /* Written without a second branch, which would put a jump on the common path. */
        uint32_t ignored;
        *(index < QNT_WINDOW_BINS ? *rest : &ignored) = QNT_WINDOW_WRAPPED + (uint32_t)index;
        *rest += index < QNT_WINDOW_BINS;
    }
}

/* Loads set the pace, so each fetches two indices. */
QNT_INLINE void histogram_increment_all(uint16_t *window, const uint64_t *pairs, uint32_t **rest) {
    for (size_t k = 0; k < V_LANES / 2; k++) {
        const uint64_t pair = pairs[k];
        histogram_increment(window, (uint32_t)pair, rest);
        histogram_increment(window, pair >> 32, rest);
    }
}

/* Indices wait in a ring for a few turns, so the vector work runs in the shadow of earlier increments. */
size_t KERNEL(histogram_f32)(const void *x, size_t n, qnt_bin_window window, uint32_t *rest,
                             float extremes[2]) {
    _Alignas(64) uint64_t ring[QNT_WINDOW_SPARE / 2];
    const vint start = vi32_set((int32_t)(window.start << 23));
    vint spares = vi32_add(vi32_lane_index(), vi32_set(QNT_WINDOW_BINS));
    lane_range range = lane_range_empty();
    uint32_t *next = rest;
    V_FOR_EACH(i, count, 0, n, {
        uint64_t *slot = ring + i % QNT_WINDOW_SPARE / 2;
        if (i >= QNT_WINDOW_SPARE)
            histogram_increment_all(window.counts, slot, &next);
        /* The increments fill the CPU's queues, so it would not ask for the next values in time by itself. */
        v_read_ahead(qnt_source_at(x, i, QNT_FLOAT32), 1024, V_BYTES);
        const vf32 values = vf32_load_real(x, i, QNT_FLOAT32, count);
        range = lane_range_widen(
            range, count < V_LANES ? vf32_select(vmask_first(count), values, vf32_set(NAN)) : values);
        v_store(slot, histogram_indices(vf32_bits(values), count, start, spares, &next));
        spares = v_and(vi32_add(spares, vi32_set(V_LANES)), vi32_set(~QNT_WINDOW_SPARE));
    });
    for (size_t i = 0; i < qnt_min_size(n, QNT_WINDOW_SPARE); i += V_LANES)
        histogram_increment_all(window.counts, ring + i / 2, &next);
    extremes[0] = vf32_reduce_min(range.min) + 0.0F;
    extremes[1] = vf32_reduce_max(range.max) + 0.0F;
    return (size_t)(next - rest);
}

void KERNEL(histogram_errors_f32)(const float *values, const double *weights, size_t n,
                                  qnt_candidates *candidates) {
    for (size_t which = 0; which < candidates->count; which += V_LANES)
        histogram_errors(values, weights, n, candidates, which);
}
