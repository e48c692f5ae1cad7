/* Decides whether a quantized model folder can be one that transformers loads, and describes it in its
 * config. A wrong guess there gives wrong outputs without an error, so only what tests have shown right
 * qualifies. */
#ifndef QNT_MODELS_CHECKPOINT_RUNNABLE_H
#define QNT_MODELS_CHECKPOINT_RUNNABLE_H

#include "models/checkpoint/conversion.h"

/* Why the folder must have our own layout, or NULL. */
const char *obstacle_to_running(const conversion *work, const quantize_settings *settings);

/* Whether it is the weight of a Linear module in a numbered layer. Nothing else may be quantized. */
bool is_layer_matrix(const tensor_entry *entry);

/* Settles a block that divides every layer's rows, where the type wants one or the user gave one. */
bool choose_group_size(const conversion *work, quantize_settings *settings, failure *why);

/* The quantization_config for the jobs as they now stand. */
json_t *describe_quantization(const conversion *work, failure *why);

#endif
