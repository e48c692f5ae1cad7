/* 6 rows by 4 columns. The only broadcast that needs no shuffle is of 8 bytes, so a run is four deep, and
 * each column has two lanes until the tile ends. */
#include "kernels/gemm/words.h"

QNT_INLINE vint TIERED(words_broadcast)(const uint8_t *x) { return vf64_bits(vf64_set(qnt_load_f64(x, 0))); }

QNT_INLINE size_t tile_panels(size_t rows) { return rows == 1 ? 4 : rows == 2 ? 2 : 1; }

QNT_INLINE void tile_step(tile_sums *sums, tile_inputs in) {
    TIERED(words_multiply_run)(sums, in, 0);
    TIERED(words_multiply_run)(sums, in, 1);
}

#include "kernels/gemm/blocking.h"
