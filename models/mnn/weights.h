/* A layer's float weights. The memory behind them is given back after each use. */
#ifndef QNT_MODELS_MNN_WEIGHTS_H
#define QNT_MODELS_MNN_WEIGHTS_H

#include "models/mnn/plan.h"

/* Sets symmetric scales and limits for a layer whose activations are decided. */
bool mnn_choose_weight_scales(const mnn_model *model, mnn_layer *layer, failure *why);

/* Writes rows x cols codes, rounded as MNN's converter does, and measures the layer's error. */
bool mnn_quantize_weights(const mnn_model *model, mnn_layer *layer, int8_t *codes, failure *why);

#endif
