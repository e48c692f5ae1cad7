/* 6 rows by 4 columns. The only broadcast that needs no shuffle is of 8 bytes, so a run is four deep, and
 * each column has two lanes until the tile ends. */
#define TILE ((tile_layout){.columns = 4, .run = 4, .step = 8})
#include "kernels/gemm/pmaddwd.h"

QNT_INLINE size_t tile_panels(size_t rows) { return rows == 1 ? 4 : rows == 2 ? 2 : 1; }

#include "kernels/gemm/blocking.h"
