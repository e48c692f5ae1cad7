/* Types whose blocks hold their own scale. Their kernels turn float32 into whole blocks and back. */
#ifndef QNT_QUANT_AFFINE_SELF_SCALED_H
#define QNT_QUANT_AFFINE_SELF_SCALED_H

#include "quant/affine/encoding.h"

static inline bool qnt_is_self_scaled(const qnt_checked_encoding *checked) {
    return checked->info->kind == QNT_KIND_SELF_SCALED;
}

/* Takes the job's tensor to `type`. From reals to the codes' type it quantizes, from codes to reals it
 * dequantizes, and from reals to reals it does both. Errors: QNT_ERROR_EMPTY, _NOT_FINITE, _SCALE. */
qnt_status qnt_run_self_scaled(const qnt_affine_job *job, qnt_type type, void *out,
                               const qnt_threads *threads);

#endif
