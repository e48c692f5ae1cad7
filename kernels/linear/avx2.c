/* 6 rows by 16 columns: 12 sums, 2 vectors of weights, a broadcast and a product fill the 16 registers. */
#define LINEAR_VECTORS 2U
#include "kernels/linear/pmaddubsw.h"

#include "kernels/linear/blocking.h"
