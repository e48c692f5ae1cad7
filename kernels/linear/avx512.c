/* 6 rows by 64 columns, in 24 of the 32 registers. */
#define LINEAR_VECTORS 4U
#include "kernels/linear/pmaddubsw.h"

#include "kernels/linear/blocking.h"
