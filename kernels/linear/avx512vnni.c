/* 6 rows by 64 columns. 24 independent sums hide the latency of VPDPBUSD. */
#define LINEAR_VECTORS 4U
/* Zen 5 reads one stream, asked for far ahead, a quarter faster than four. */
#define LINEAR_STREAMS 1U
#include "kernels/linear/dot.h"

#include "kernels/linear/blocking.h"
