/* 6 rows by 16 columns: 12 sums, 2 vectors of weights, a broadcast and a product fill the 16 registers. */
#include "kernels/gemm/words.h"

QNT_INLINE vint TIERED(words_broadcast)(const uint8_t *x) { return vi32_set(qnt_load_i32(x, 0)); }

QNT_INLINE size_t tile_panels(size_t rows) { return rows == 1 ? 4 : rows == 2 ? 2 : 1; }

QNT_INLINE void tile_step(tile_sums *sums, tile_inputs in) {
    TIERED(words_multiply_run)(sums, in, 0);
    TIERED(words_multiply_run)(sums, in, 1);
}

#include "kernels/gemm/blocking.h"
