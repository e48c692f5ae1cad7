/* Reads the caller's weights a chunk at a time, so that building a layer needs no copy of them. */
#include "quant/layers/layer.h"
#include "quantkern/quantize.h"

static const qnt_encoding layer_weight_encoding = {.type = QNT_INT8, .scheme = QNT_SYMMETRIC};

float qnt_given_weight_scale(const qnt_layer_spec *spec, size_t channel) {
    return spec->weight_scales[spec->weight_scale_count > 1 ? channel : 0];
}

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

/* The greatest magnitude among a channel's reals, or among its codes less their zero point. */
qnt_status qnt_weight_magnitude(const qnt_layer_draft *draft, size_t channel, float *magnitude) {
    const size_t depth = draft->layer.filter.depth;
    const qnt_type type = draft->spec->weight_type;
    const int32_t zero_point = qnt_weight_zero_point(draft->spec, channel) + (type == QNT_UINT8 ? 128 : 0);
    size_t finite = 0;
    *magnitude = 0;
    for (size_t first = 0; first < depth; first += QNT_WEIGHT_CHUNK) {
        double copy[QNT_WEIGHT_CHUNK];
        const size_t count = qnt_min_size(QNT_WEIGHT_CHUNK, depth - first);
        const void *chunk = layer_weight_chunk(draft, channel, first, count, copy).data;
        for (size_t i = 0; i < count; i++) {
            const float size =
                qnt_f32_abs(draft->real_weights ? qnt_load_real(chunk, i, type)
                                                : (float)(qnt_load_code(chunk, i, type) - zero_point));
            finite += qnt_f32_is_finite(size);
            *magnitude = size > *magnitude ? size : *magnitude;
        }
    }
    QNT_REQUIRE(finite > 0 || draft->spec->weight_scale_count > 0, QNT_ERROR_EMPTY);
    return finite == depth ? QNT_OK : QNT_ERROR_RANGE;
}

/* Moves codes from the scale that they were given with to the one that the layer took for its bias. */
static void layer_rescale_codes(const qnt_layer_draft *draft, size_t channel, size_t count, int8_t *codes) {
    const float given = qnt_given_weight_scale(draft->spec, channel), taken = draft->weight_scales[channel];
    const int32_t zero_point = qnt_weight_zero_point(draft->spec, channel);
    for (size_t i = 0; taken > given && i < count; i++)
        codes[i] =
            (int8_t)(zero_point + qnt_f64_round((codes[i] - zero_point) * (double)given / taken, false));
}

void qnt_read_weights(void *source, size_t channel, size_t first, size_t count, int8_t *codes) {
    qnt_layer_draft *draft = source;
    double copy[QNT_WEIGHT_CHUNK];
    const qnt_tensor chunk = layer_weight_chunk(draft, channel, first, count, copy);
    if (draft->real_weights) {
        if (draft->status == QNT_OK)
            draft->status = qnt_quantize(&chunk, &layer_weight_encoding, &draft->weight_scales[channel], NULL,
                                         1, codes, NULL);
        return;
    }
    const uint8_t flip = qnt_sign_flip(chunk.type, true);
    for (size_t i = 0; i < count; i++)
        codes[i] = (int8_t)(qnt_load_u8(chunk.data, i) ^ flip);
    if (draft->needs_scales)
        layer_rescale_codes(draft, channel, count, codes);
}
