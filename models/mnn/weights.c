#include "models/mnn/weights.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "quantkern/quantize.h"

static qnt_tensor weights_of(const mnn_layer *layer) {
    const void *data = flat_elements(flat_child(layer->convolution, CONV_WEIGHT));
    return (qnt_tensor){data, QNT_FLOAT32, 2, {layer->rows, layer->cols}};
}

static void release(const mnn_model *model, const qnt_tensor *weights) {
    input_release(model->file, weights->data, weights->dims[0] * weights->dims[1] * sizeof(float));
}

/* MNN's depthwise kernel raises scales to 1e-6, and turns the bias into an int32 count of s_in * s_w. */
static float least_depthwise_scale(const mnn_layer *layer, size_t row) {
    const flat_object biases = flat_child(layer->convolution, CONV_BIAS);
    const float bias = row < flat_length(biases) ? qnt_load_f32(flat_elements(biases), row) : 0;
    const float for_bias = fabsf(bias) / layer->input.scale * 0x1p-30F;
    return isfinite(for_bias) ? fmaxf(for_bias, 1e-6F) : 1e-6F;
}

bool mnn_choose_weight_scales(const mnn_model *model, mnn_layer *layer, failure *why) {
    const qnt_tensor weights = weights_of(layer);
    const qnt_encoding encoding = {.scheme = QNT_SYMMETRIC, .granularity = QNT_PER_ROW};
    float *mins = calloc(layer->rows, sizeof *mins);
    if (!mins)
        return failed_memory(why);
    qnt_status status = qnt_minmax(&weights, &encoding, mins, layer->scales, layer->rows, NULL);
    for (size_t row = 0; row < layer->rows && status == QNT_OK; row++) {
        const float least = layer->depthwise ? least_depthwise_scale(layer, row) : 0;
        const float max = fmaxf(layer->scales[row], least * INT8_MAX);
        int32_t zero_point;
        status = qnt_params_from_range(mins[row], max, &encoding, &layer->scales[row], &zero_point);
    }
    free(mins);
    release(model, &weights);
    layer->weight_min = -INT8_MAX;
    layer->weight_max = INT8_MAX;
    if (status == QNT_ERROR_EMPTY)
        return failed(why, "an output channel has no finite weight");
    return status_ok(status, why);
}

static qnt_round_trip_error measure_error(const mnn_layer *layer, const void *weights, const int8_t *codes) {
    enum { STEP = 2048 };
    float restored[STEP];
    qnt_round_trip_error total = {0};
    for (size_t row = 0; row < layer->rows; row++) {
        for (size_t at = row * layer->cols, end = at + layer->cols; at < end; at += STEP) {
            const size_t count = qnt_min_size(STEP, end - at);
            for (size_t i = 0; i < count; i++)
                restored[i] = (float)codes[at + i] * layer->scales[row];
            qnt_round_trip_error part = {0};
            qnt_measure_error_f32(qnt_source_at(weights, at, QNT_FLOAT32), restored, count, &part);
            total.signal += part.signal;
            total.noise += part.noise;
            total.largest = fmax(total.largest, part.largest);
            total.non_finite += part.non_finite;
        }
    }
    return total;
}

bool mnn_quantize_weights(const mnn_model *model, mnn_layer *layer, int8_t *codes, failure *why) {
    const qnt_tensor weights = weights_of(layer);
    const qnt_encoding encoding = {.granularity = QNT_PER_ROW,
                                   .qmin = layer->weight_min,
                                   .qmax = layer->weight_max,
                                   .ties = QNT_TIES_AWAY,
                                   .reciprocal = true};
    /* An encoding cannot ask for a single code: limits of 0 and 0 mean none. */
    if (layer->weight_min == layer->weight_max)
        memset(codes, layer->weight_min, layer->rows * layer->cols);
    else if (!status_ok(qnt_quantize(&weights, &encoding, layer->scales, NULL, layer->rows, codes, NULL),
                        why))
        return false;
    layer->error = measure_error(layer, weights.data, codes);
    release(model, &weights);
    return true;
}
