/* 6 rows by 16 columns: 12 sums, 2 vectors of weights, a broadcast and a product fill the 16 registers. */
#define TILE ((tile_layout){.columns = 16, .run = 2, .step = 4})
#include "kernels/gemm/pmaddwd.h"

QNT_INLINE size_t tile_panels(size_t rows) { return rows == 1 ? 4 : rows == 2 ? 2 : 1; }

#include "kernels/gemm/blocking.h"
