/* 6 rows by 16 columns. SMMLA multiplies a pair of rows by a pair of columns, two steps deep; panel.h has the
 * order of the weights. Rows r and r + 1 share their places: of each 16 codes, r's has the first 8 of both
 * rows and r + 1's the rest. A single row is left as it is, and takes SDOT. */
#define LINEAR_VECTORS 4U
#define LINEAR_PAIRS 1
#include "kernels/linear/dot.h"

#include "kernels/linear/tile.h"

QNT_INLINE void linear_pair_rows(uint8_t *codes, size_t rows) {
    for (size_t r = 0; r + 1 < rows; r += 2)
        v_pair_rows(codes + r * QNT_LINEAR_CHUNK, codes + (r + 1) * QNT_LINEAR_CHUNK, QNT_LINEAR_CHUNK);
}

/* What the sums of rows r and r + 1 start from. A single row has two lanes for each column. */
QNT_INLINE vint linear_paired_seeds(linear_block b, size_t r, size_t c, size_t first) {
    if (!linear_is_seeded(b.shape))
        return vi32_set(0);
    const vint seed = vi32_set(linear_run_seed(b, r, c, first));
    if (b.rows == 1)
        return vzip1q_s32(seed, vi32_set(0));
    return vcombine_s32(vget_low_s32(seed), vdup_n_s32(linear_run_seed(b, r + 1, c, first)));
}

/* Steps s and s + 1. Of each four columns, parts[r] has the first two and parts[r + 1] the others. */
QNT_INLINE void linear_paired_steps(linear_part parts[LINEAR_ROWS][LINEAR_VECTORS], linear_block b,
                                    const uint8_t *codes, const uint8_t *x, size_t s) {
    vint rows[LINEAR_ROWS / 2];
    V_UNROLLED
    for (size_t r = 0; r < b.rows; r += 2)
        rows[r / 2] = b.rows == 1 ? v_load_twice(x + 4 * s)
                                  : v_load(x + (r + s / 2 % 2) * QNT_LINEAR_CHUNK + s / 4 * V_BYTES);
    V_UNROLLED
    for (size_t i = 0; i < 2 * LINEAR_VECTORS; i++) {
        const vint w = v_computed_now(linear_codes(b, codes + i / 2 * V_BYTES, s + i % 2));
        V_UNROLLED
        for (size_t r = 0; r < b.rows; r += 2) {
            vint *part = &parts[r + i % 2][i / 2];
            *part = v_computed_now(b.rows == 1 ? vi32_add_dot(*part, rows[0], w)
                                               : vi32_add_pairs(*part, rows[r / 2], w));
        }
    }
}

QNT_INLINE void linear_run(linear_part parts[LINEAR_ROWS][LINEAR_VECTORS], linear_block b,
                           const uint8_t *codes, size_t c, size_t first) {
    V_UNROLLED
    for (size_t r = 0; r < b.rows; r += 2) {
        const vint seeds = linear_paired_seeds(b, r, c, first);
        V_UNROLLED
        for (size_t v = 0; v < LINEAR_VECTORS; v++)
            parts[r][v] = parts[r + 1][v] = seeds;
    }
    V_UNROLLED
    for (size_t i = 0; i < linear_run_steps(b.shape); i += 2)
        linear_paired_steps(parts, b, codes, linear_chunk_rows(b, c), first + i);
    V_UNROLLED
    for (size_t r = 0; r < b.rows; r += 2) {
        V_UNROLLED
        for (size_t v = 0; v < LINEAR_VECTORS; v++) {
            if (b.rows == 1)
                parts[0][v] = vpaddq_s32(parts[0][v], parts[1][v]);
            else
                v_swap_halves(&parts[r][v], &parts[r + 1][v]);
        }
    }
}

#include "kernels/linear/blocking.h"
