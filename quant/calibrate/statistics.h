/* From what a channel has kept to the range of its method. */
#ifndef QNT_QUANT_CALIBRATE_STATISTICS_H
#define QNT_QUANT_CALIBRATE_STATISTICS_H

#include "quant/calibrate/channel.h"

/* The codes that a range is chosen for. */
typedef struct qnt_target {
    qnt_encoding encoding; /* per tensor */
    bool symmetric;
    uint64_t codes_of_one_sign, codes;
} qnt_target;

/* `encoding` may be NULL. */
qnt_status qnt_make_target(const qnt_encoding *encoding, qnt_target *target);

/* For the two exact rules. Errors: QNT_ERROR_EMPTY, QNT_ERROR_MEMORY. */
qnt_status qnt_exact_range(const qnt_recipe *recipe, qnt_reals x, double *min, double *max);

/* `clipped` and `mean` can take another pass, so they are right only `in_full`. */
qnt_status qnt_channel_statistics(const qnt_channel *channel, const qnt_recipe *recipe,
                                  const qnt_target *target, bool in_full, qnt_statistics *statistics);

#endif
