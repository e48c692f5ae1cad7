/* 6 rows by 64 columns. 24 independent sums hide the latency of VPDPBUSD. */
#include "kernels/gemm/vpdpbusd.h"

QNT_INLINE size_t tile_panels(size_t rows) { return rows <= 2 ? 4 : 2; }

#include "kernels/gemm/blocking.h"
