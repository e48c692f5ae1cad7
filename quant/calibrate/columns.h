/* Tallies many channels of the last axis at once. */
#ifndef QNT_QUANT_CALIBRATE_COLUMNS_H
#define QNT_QUANT_CALIBRATE_COLUMNS_H

#include "quant/calibrate/channel.h"

/* Gives the bits that qnt_channel_take would give for each column in turn, if it keeps nothing else. The type
 * is not float64, the rows start `stride` elements apart, and there are at most INT32_MAX of them. */
void qnt_tally_columns(qnt_channel *channels, const qnt_kernels *kernels, const void *x, qnt_type type,
                       size_t rows, size_t columns, size_t stride);

#endif
