/* 6 rows by 64 columns, in 24 of the 32 registers. */
#include "kernels/gemm/words.h"

QNT_INLINE vint TIERED(words_broadcast)(const uint8_t *x) { return vi32_set(qnt_load_i32(x, 0)); }

QNT_INLINE size_t tile_panels(size_t rows) { return rows <= 2 ? 4 : 2; }

QNT_INLINE void tile_step(tile_sums *sums, tile_inputs in) { TIERED(words_multiply_run)(sums, in, 0); }

#include "kernels/gemm/blocking.h"
