/* 6 rows by 16 columns, in 24 of the 32 registers. */
#define LINEAR_VECTORS 4U
#include "kernels/linear/dot.h"

#include "kernels/linear/blocking.h"
