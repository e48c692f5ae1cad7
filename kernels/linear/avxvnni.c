/* 6 rows by 16 columns: 12 sums, 2 vectors of weights and a broadcast, in 15 of the 16 registers. */
#define LINEAR_VECTORS 2U
#include "kernels/linear/dot.h"

#include "kernels/linear/blocking.h"
