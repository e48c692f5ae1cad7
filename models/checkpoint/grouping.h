/* Chooses which of a tensor's elements share a scale. */
#ifndef QNT_MODELS_CHECKPOINT_GROUPING_H
#define QNT_MODELS_CHECKPOINT_GROUPING_H

#include "models/checkpoint/conversion.h"

/* Completes the encoding of the job's form, and may widen its type for `keeps_eight_bits`. A lone tensor has
 * no `axes`. */
bool choose_groups(const quantize_settings *settings, const weight_axes *axes, bool keeps_eight_bits,
                   tensor_job *job, failure *why);

/* False if the type prescribes a block that does not divide the axis. */
bool has_whole_blocks(const quantized_form *form);

/* Refuses groups that the type, the method or the user's scales do not fit. */
bool check_groups(const quantize_settings *settings, const tensor_job *job, failure *why);

#endif
