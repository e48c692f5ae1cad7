/* The finite extremes of a tensor's groups. */
#ifndef QNT_QUANT_AFFINE_RANGES_H
#define QNT_QUANT_AFFINE_RANGES_H

#include "quant/affine/encoding.h"

/* The most groups whose ranges are held on the stack at a time. */
enum { QNT_RANGES_AT_ONCE = 1024 };

/* Takes the ranges of `count` groups from `first` on. One without finite values is [+inf, -inf]. It may be
 * called from several threads at once, for different groups. */
typedef qnt_status qnt_range_sink(void *context, size_t first, size_t count, const float *mins,
                                  const float *maxs);

/* Gives every group's range to the sink, and returns a failure of the sink's if there was one. */
qnt_status qnt_find_ranges(const qnt_affine_job *job, qnt_range_sink *sink, void *context,
                           const qnt_threads *threads);

/* The same on this thread, for the groups [first, end). */
qnt_status qnt_find_some_ranges(const qnt_affine_job *job, size_t first, size_t end, qnt_range_sink *sink,
                                void *context);

#endif
