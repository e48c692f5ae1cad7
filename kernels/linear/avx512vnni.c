/* 6 rows by 64 columns. 24 independent sums hide the latency of VPDPBUSD. */
#define LINEAR_VECTORS 4U
#include "kernels/linear/dot.h"

#include "kernels/linear/blocking.h"
