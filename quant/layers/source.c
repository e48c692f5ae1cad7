/* Reads the caller's weights a chunk at a time, so that building a layer needs no copy of them. */
#include "quant/layers/layer.h"
#include "quantkern/quantize.h"

static const qnt_encoding layer_weight_encoding = {.type = QNT_INT8, .scheme = QNT_SYMMETRIC};

int32_t qnt_weight_zero_point(const qnt_layer_spec *spec, size_t channel) {
    const size_t count = spec->weight_zero_point_count;
    const int32_t given = count ? spec->weight_zero_points[count > 1 ? channel : 0] : 0;
    return spec->weight_type == QNT_UINT8 ? given - 128 : given;
}

/* A view of part of one channel's depth: the caller's own memory if it lies in order there, else `copy`. */
static qnt_tensor layer_weight_chunk(const qnt_layer_draft *draft, size_t channel, size_t first, size_t count,
                                     double copy[QNT_WEIGHT_CHUNK]) {
    const qnt_type type = draft->spec->weight_type;
    const size_t inputs = draft->layer.filter.inputs;
    const void *source = qnt_source_at(draft->spec->weights, channel * draft->channel_step, type);
    if (draft->input_step == 1 && (draft->tap_step == inputs || draft->layer.filter.depth == inputs))
        return (qnt_tensor){qnt_source_at(source, first, type), type, 1, {count}};
    size_t tap = first / inputs, input = first % inputs;
    for (size_t i = 0; i < count; i++) {
        const size_t at = tap * draft->tap_step + input * draft->input_step;
        switch (qnt_element_size(type)) {
        case 1: qnt_store_u8(copy, i, qnt_load_u8(source, at)); break;
        case 2: qnt_store_u16(copy, i, qnt_load_u16(source, at)); break;
        case 4: qnt_store_i32(copy, i, qnt_load_i32(source, at)); break;
        default: qnt_store_f64(copy, i, qnt_load_f64(source, at));
        }
        if (++input == inputs) {
            input = 0;
            tap++;
        }
    }
    return (qnt_tensor){copy, type, 1, {count}};
}

static qnt_status layer_choose_scale(const qnt_layer_draft *draft, size_t channel, float *scale) {
    const size_t depth = draft->layer.filter.depth;
    float low = INFINITY, high = -INFINITY;
    for (size_t first = 0; first < depth; first += QNT_WEIGHT_CHUNK) {
        double copy[QNT_WEIGHT_CHUNK];
        const qnt_tensor chunk =
            layer_weight_chunk(draft, channel, first, qnt_min_size(QNT_WEIGHT_CHUNK, depth - first), copy);
        float min = 0, max = 0;
        const qnt_status status = qnt_minmax(&chunk, &layer_weight_encoding, &min, &max, 1, NULL);
        QNT_REQUIRE(status == QNT_OK || status == QNT_ERROR_EMPTY, status);
        low = min < low ? min : low;
        high = max > high ? max : high;
    }
    QNT_REQUIRE(low <= high, QNT_ERROR_EMPTY);
    return qnt_params_from_range(low, high, &layer_weight_encoding, scale, NULL);
}

qnt_status qnt_fill_weight_scales(const qnt_layer_draft *draft) {
    const qnt_layer_spec *spec = draft->spec;
    for (size_t c = 0; draft->needs_scales && c < spec->output_channels; c++) {
        if (spec->weight_scale_count == 0)
            QNT_TRY(layer_choose_scale(draft, c, &draft->weight_scales[c]));
        else
            draft->weight_scales[c] = spec->weight_scales[spec->weight_scale_count > 1 ? c : 0];
    }
    return QNT_OK;
}

qnt_status qnt_read_weights(const qnt_layer_draft *draft, size_t channel, size_t first, size_t count,
                            int8_t *codes) {
    double copy[QNT_WEIGHT_CHUNK];
    const qnt_tensor chunk = layer_weight_chunk(draft, channel, first, count, copy);
    if (draft->real_weights)
        return qnt_quantize(&chunk, &layer_weight_encoding, &draft->weight_scales[channel], NULL, 1, codes,
                            NULL);
    const uint8_t flip = qnt_sign_flip(chunk.type, true);
    for (size_t i = 0; i < count; i++)
        codes[i] = (int8_t)(qnt_load_u8(chunk.data, i) ^ flip);
    return QNT_OK;
}
