/* 6 rows by 16 columns. Two VPDPBUSD a cycle, five cycles each, need 10 sums; 16 registers have room for 12.
 */
#include "kernels/gemm/vpdpbusd.h"

QNT_INLINE size_t tile_panels(size_t rows) { return rows == 1 ? 4 : rows <= 3 ? 2 : 1; }

#include "kernels/gemm/blocking.h"
