/* The net under the plan: judges a tensor by what its round trip really did. */
#ifndef QNT_MODELS_CHECKPOINT_VERDICT_H
#define QNT_MODELS_CHECKPOINT_VERDICT_H

#include "models/checkpoint/conversion.h"

/* Whether a magnitude is still finite in a real type. */
bool fits_type(double magnitude, qnt_type type);

/* Turns the job into a copy if its codes would not stand for `x`. Fails instead for a lone tensor, and for
 * NaN where the user gave no scale. */
bool judge_round_trip(tensor_job *job, const qnt_tensor *x, bool lone, failure *why);

#endif
