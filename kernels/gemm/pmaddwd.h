/* The tile of x86 without VNNI. PMADDUBSW saturates, so products are taken in int16 lanes with PMADDWD.
 *
 * Widening the weights would cost a shuffle for each vector, and storing them wide would double the traffic.
 * So a word holds two weights, as 256 * high + (low + 128), and is multiplied as it is. One shift gives
 * `high` for a second product. The first sum, less 256 times the second and 128 times the row's own sum, is
 * the sum for `low`. It may wrap on the way, which does no harm modulo 2^32. */
#ifndef QNT_KERNELS_GEMM_PMADDWD_H_PER_TIER
#define QNT_KERNELS_GEMM_PMADDWD_H_PER_TIER

#define TILE_ROWS 6U
#define TILE_VECTORS 2U
#define TILE_WIDENS 1
#include "kernels/gemm/tile.h"

/* Element k of a column's run. The high bytes are the columns in the panel's second half. */
QNT_INLINE void pmaddwd_put(uint8_t *runs, size_t column, size_t k, int8_t weight) {
    const size_t half = TILE.columns / 2;
    runs[(column % half * TILE.run + k) * 2 + column / half] = (uint8_t)(weight + (column < half ? 128 : 0));
}

/* One run of a row's activations, repeated across the register. */
QNT_INLINE vint pmaddwd_broadcast(const uint8_t *x) {
    return TILE.run == 4 ? vf64_bits(vf64_set(qnt_load_f64(x, 0))) : vi32_set(qnt_load_i32(x, 0));
}

QNT_INLINE vint tile_add_inputs(vint total, vint staged) { return vi16_add(total, staged); }

/* The assembly fixes the order: both products first is the faster one, and left to itself the compiler mixes
 * the rows, and then copies and spills sums. */
QNT_INLINE void pmaddwd_add(vint sum[2], vint first, vint second) {
#ifdef QNT_EMULATED
    sum[0] = vi32_add(sum[0], first);
    sum[1] = vi32_add(sum[1], second);
#elif QNT_ON(sse4)
    __asm__ volatile("paddd {%2, %0|%0, %2}\n\t"
                     "paddd {%3, %1|%1, %3}"
                     : "+&x"(sum[0]), "+x"(sum[1])
                     : "x"(first), "x"(second));
#else
    __asm__ volatile("vpaddd {%2, %0, %0|%0, %0, %2}\n\t"
                     "vpaddd {%3, %1, %1|%1, %1, %3}"
                     : "+&v"(sum[0]), "+v"(sum[1])
                     : "v"(first), "v"(second));
#endif
}

QNT_INLINE void pmaddwd_multiply_run(tile_sums *sums, tile_inputs in, size_t run) {
    vint both[TILE_MOST_PANELS], high[TILE_MOST_PANELS];
    V_UNROLLED
    for (size_t p = 0; p < in.panels; p++) {
        const uint8_t *w = in.w + p * in.panel_bytes + run * V_BYTES * (in.wide ? 2 : 1);
        /* These use up weights faster than the hardware fetches them from the outer caches. */
        if ((in.wide || (in.rows > 1 && in.rows < TILE_ROWS)) && run * V_BYTES * (in.wide ? 2 : 1) % 64 == 0)
            __builtin_prefetch(w + QNT_PREFETCH_BYTES);
        both[p] = v_pinned(v_load(w));
        high[p] = in.wide ? v_pinned(v_load(w + V_BYTES)) : MM(srai_epi16)(both[p], 8);
    }
    V_UNROLLED
    for (size_t r = 0; r < in.rows; r++) {
        const vint x = pmaddwd_broadcast(in.x + r * in.row_bytes + run * TILE.run * sizeof(int16_t));
        V_UNROLLED
        for (size_t p = 0; p < in.panels; p++) {
            pmaddwd_add(sums->at[r][p], MM(madd_epi16)(both[p], x), MM(madd_epi16)(x, high[p]));
        }
    }
}

QNT_INLINE void tile_step(tile_sums *sums, tile_inputs in) {
    pmaddwd_multiply_run(sums, in, 0);
    if (TILE.step > TILE.run)
        pmaddwd_multiply_run(sums, in, 1);
}

/* Leaves one lane for each of a panel's columns, in order. */
QNT_INLINE void pmaddwd_gather(vint sum[2]) {
#if QNT_ON(sse4)
    sum[0] = _mm_hadd_epi32(sum[0], sum[1]);
#else
    (void)sum;
#endif
}

/* The same for weights that shared words. `row_excess` is 128 times the sum of the row's activations. */
QNT_INLINE void pmaddwd_separate(vint sum[2], int32_t row_excess) {
    sum[0] = vi32_sub(sum[0], vi32_shift_left(sum[1], 8));
    pmaddwd_gather(sum);
#if QNT_ON(sse4)
    sum[0] = vi32_sub(sum[0], _mm_set_epi32(0, 0, row_excess, row_excess));
#else
    sum[0] = vi32_sub(sum[0], vi32_set(row_excess));
#endif
}

#endif
