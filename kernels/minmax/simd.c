#include "kernels/minmax/kernels.h"
#include "kernels/minmax/range.h"

QNT_INLINE lane_range minmax_scan_finite(const void *x, size_t n, qnt_type real) {
    lane_range range = lane_range_empty();
    V_FOR_EACH(i, count, 0, n, {
        const vf32 values = vf32_load_real(x, i, real, count);
        range = lane_range_widen_finite(
            range, count < V_LANES ? vf32_select(vmask_first(count), values, vf32_set(NAN)) : values);
    });
    return range;
}

/* At least one vector, infinities included. Four chains hide the latency, and each reads its own quarter,
 * because four streams come from memory faster than one. Reading a value twice does no harm. */
QNT_INLINE lane_range minmax_scan_quickly(const void *x, size_t n, qnt_type real) {
    const size_t head = qnt_min_size((0 - (uintptr_t)x) / qnt_element_size(real) % V_LANES, n - V_LANES);
    const size_t quarter = (n - head) / (4 * V_LANES) * V_LANES;
    lane_range ranges[4];
    for (size_t part = 0; part < 4; part++)
        ranges[part] = lane_range_empty();
    size_t i = head;
    const size_t line = QNT_CACHE_LINE / qnt_element_size(real), ahead = 512;
    for (; qnt_is_beyond_cache(n, real) && i + line <= head + quarter; i += line) {
        for (size_t part = 0; part < 4; part++) {
            v_read_ahead(qnt_source_at(x, i + part * quarter, real), ahead, QNT_CACHE_LINE);
            for (size_t k = 0; k < line; k += V_LANES)
                ranges[part] =
                    lane_range_widen(ranges[part], vf32_load_real(x, i + k + part * quarter, real, V_LANES));
        }
    }
    for (; i < head + quarter; i += V_LANES) {
        for (size_t part = 0; part < 4; part++)
            ranges[part] =
                lane_range_widen(ranges[part], vf32_load_real(x, i + part * quarter, real, V_LANES));
    }
    for (i = head + 4 * quarter; i < n; i += V_LANES)
        ranges[0] =
            lane_range_widen(ranges[0], vf32_load_real(x, qnt_min_size(i, n - V_LANES), real, V_LANES));
    ranges[1] = lane_range_widen(ranges[1], vf32_load_real(x, 0, real, V_LANES));
    return lane_range_join(lane_range_join(ranges[0], ranges[1]), lane_range_join(ranges[2], ranges[3]));
}

QNT_INLINE void minmax_rows(const void *x, qnt_minmax_tile tile, qnt_type real) {
    for (size_t row = 0; row < tile.rows; row++) {
        const void *start = qnt_source_at(x, row * tile.stride, real);
        lane_range range = lane_range_empty();
        if (tile.columns >= V_LANES)
            range = minmax_scan_quickly(start, tile.columns, real);
        const vmask infinite =
            vmask_or(vf32_equal(range.min, vf32_set(-INFINITY)), vf32_equal(range.max, vf32_set(INFINITY)));
        if (tile.columns < V_LANES || vmask_any(infinite))
            range = minmax_scan_finite(start, tile.columns, real);
        const float min = vf32_reduce_min(range.min) + 0.0F, max = vf32_reduce_max(range.max) + 0.0F;
        tile.mins[row] = min < tile.mins[row] ? min : tile.mins[row];
        tile.maxs[row] = max > tile.maxs[row] ? max : tile.maxs[row];
    }
}

/* A band of rows at a time, so that the ranges are loaded and stored once for all of them. */
QNT_INLINE void minmax_columns(const void *x, qnt_minmax_tile tile, qnt_type real) {
    const size_t band = 8;
    for (size_t first = 0; first < tile.rows; first += band) {
        const size_t end = qnt_min_size(first + band, tile.rows);
        V_FOR_EACH(column, count, 0, tile.columns, {
            lane_range range;
            range.min = vf32_load_real(tile.mins, column, QNT_FLOAT32, count);
            range.max = vf32_load_real(tile.maxs, column, QNT_FLOAT32, count);
            for (size_t row = first; row < end; row++)
                range = lane_range_widen_finite(range,
                                                vf32_load_real(x, row * tile.stride + column, real, count));
            vf32_store_real(tile.mins, column, QNT_FLOAT32, count, range.min);
            vf32_store_real(tile.maxs, column, QNT_FLOAT32, count, range.max);
        });
    }
}

QNT_INLINE size_t count_nonfinite(const void *x, size_t n, qnt_type real) {
    const size_t most_for_32_bits = (size_t)1 << 30;
    size_t total = 0;
    for (size_t begin = 0; begin < n; begin += most_for_32_bits) {
        vint counts = vi32_set(0);
        V_FOR_EACH(i, count, begin, begin + qnt_min_size(most_for_32_bits, n - begin), {
            /* Adding 1 to an exponent of all ones carries into the top bit. */
            const vint magnitude = vf32_bits(vf32_abs(vf32_load_real(x, i, real, count)));
            counts = vi32_add(counts, vu32_shift_right(vi32_add(magnitude, vi32_set(1 << 23)), 31));
        });
        total += (size_t)vi32_reduce_add(counts);
    }
    return total;
}

#define QNT_DEFINE_MINMAX(suffix, real)                                                \
    void KERNEL(minmax_##suffix)(const void *x, const qnt_minmax_tile *tile) {         \
        minmax_rows(x, *tile, real);                                                   \
    }                                                                                  \
    void KERNEL(minmax_columns_##suffix)(const void *x, const qnt_minmax_tile *tile) { \
        minmax_columns(x, *tile, real);                                                \
    }                                                                                  \
    size_t KERNEL(count_nonfinite_##suffix)(const void *x, size_t n) { return count_nonfinite(x, n, real); }
QNT_MINMAX_TYPES(QNT_DEFINE_MINMAX)
