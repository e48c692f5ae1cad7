/* 6 rows by 64 columns, in 24 of the 32 registers. */
#define TILE ((tile_layout){.columns = 32, .run = 2, .step = 2})
#include "kernels/gemm/pmaddwd.h"

QNT_INLINE size_t tile_panels(size_t rows) { return rows <= 2 ? 4 : 2; }

#include "kernels/gemm/blocking.h"
