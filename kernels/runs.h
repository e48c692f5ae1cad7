/* Walks a tile of one-byte codes four vectors at a time, at next to no cost for each row. */
#ifndef QNT_KERNELS_RUNS_H_PER_TIER
#define QNT_KERNELS_RUNS_H_PER_TIER

#include "kernels/affine_simd.h"
#include "kernels/simd/simd.h"

/* Elements that are treated as one array: a row, or the whole tile if its rows are a power of two long and
 * hold whole vectors. By row, element i of a run then has the parameters of index i >> shift. */
typedef struct tile_run {
    qnt_tile tile;
    qnt_layout layout;
    size_t start, length;
    unsigned shift;
    bool fine; /* rows are shorter than four vectors */
} tile_run;

QNT_INLINE tile_run run_first(qnt_tile tile, qnt_layout layout) {
    tile_run run = {tile, layout, 0, tile.columns, 8 * sizeof(size_t) - 1, false};
    if (layout == QNT_BY_ROW && tile.rows > 1 && tile.columns >= V_LANES &&
        (tile.columns & (tile.columns - 1)) == 0) {
        run.length *= tile.rows;
        for (run.shift = 0; tile.columns >> run.shift > 1;)
            run.shift++;
    }
    return run;
}

QNT_INLINE tile_run run_next(tile_run run) {
    run.start += run.length;
    if (run.layout == QNT_BY_ROW) {
        run.tile.scales++;
        run.tile.zero_points = run.tile.zero_points ? run.tile.zero_points + 1 : NULL;
    }
    return run;
}

/* For vector `part` of the group at i, which has `count` elements. */
QNT_INLINE affine_params run_params(const tile_run *run, size_t i, size_t part, size_t count) {
    if (run->layout == QNT_BY_COLUMN)
        return column_params(&run->tile, i + part * V_LANES, count);
    return row_params(&run->tile, (run->fine ? i + part * V_LANES : i) >> run->shift);
}

/* Runs `step` for each group of `count` <= V_BYTES elements from index `i` of `run`. It is compiled three
 * times, so that whole groups pay neither for the tail nor for parameters that change within a group. */
#define V_FOR_EACH_IN_RUNS(whole, by, run, i, count, step)                                             \
    for (tile_run run = run_first(whole, by); (run).start < (whole).rows * (whole).columns;            \
         (run) = run_next(run)) {                                                                      \
        size_t i = 0;                                                                                  \
        (run).fine = false;                                                                            \
        for (; ((by) == QNT_BY_COLUMN || (whole).columns >= V_BYTES) && (i) + V_BYTES <= (run).length; \
             (i) += V_BYTES) {                                                                         \
            const size_t count = V_BYTES;                                                              \
            step;                                                                                      \
        }                                                                                              \
        (run).fine = true;                                                                             \
        for (; (by) == QNT_BY_ROW && (i) + V_BYTES <= (run).length; (i) += V_BYTES) {                  \
            const size_t count = V_BYTES;                                                              \
            step;                                                                                      \
        }                                                                                              \
        if ((i) < (run).length) {                                                                      \
            const size_t count = ((run).length - (i)) % V_BYTES;                                       \
            step;                                                                                      \
        }                                                                                              \
    }

/* How many of a group's `count` elements are in its vector `part`. */
QNT_INLINE size_t run_part_count(size_t count, size_t part) {
    return count > part * V_LANES ? qnt_min_size(count - part * V_LANES, V_LANES) : 0;
}

/* Far enough to fetch the next stretch whose ranges will be found, while this one is quantized. */
QNT_INLINE void run_read_ahead(const void *x, const tile_run *run, size_t i) {
    const size_t distance = 16384;
    v_read_ahead(qnt_source_at(x, run->start + i, QNT_FLOAT32), distance, V_BYTES * sizeof(float));
}

/* Missing lanes are 0. */
QNT_INLINE vf32 run_load(const void *x, const tile_run *run, size_t i, size_t part, size_t count) {
    return vf32_load_real(x, run->start + i + part * V_LANES, QNT_FLOAT32, count);
}

#endif
