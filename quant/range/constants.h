/* From ranges to the constants that the kernels take. The order and width of each operation are part of the
 * result: N / S, for one, is not (N - 1) / w. */
#ifndef QNT_QUANT_RANGE_CONSTANTS_H
#define QNT_QUANT_RANGE_CONSTANTS_H

#include "kernels/range/formulas.h"
#include "quantkern/range.h"

/* Errors: QNT_ERROR_TYPE, QNT_ERROR_RANGE. The other functions take only ranges that have passed. */
qnt_status qnt_check_code_range(qnt_code_range range);

double qnt_range_width(qnt_code_range range);

qnt_range_decoder qnt_range_make_decoder(qnt_code_range from);

/* False if the range is a single value, whose code is 0. */
bool qnt_range_make_encoder(qnt_code_range to, qnt_range_encoder *encoder);

/* False if a constant overflows. */
bool qnt_range_make_fixed(qnt_code_range from, qnt_code_range to, qnt_range_fixed *fixed);

#endif
