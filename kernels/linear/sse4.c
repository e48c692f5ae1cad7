/* 6 rows by 8 columns. */
#define LINEAR_VECTORS 2U
#include "kernels/linear/pmaddubsw.h"

#include "kernels/linear/blocking.h"
