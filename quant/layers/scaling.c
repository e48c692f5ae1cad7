/* Chooses a layer's weight scales, and turns its scales, bias and activation into its epilogue. */
#include "kernels/params/formulas.h"
#include "quant/layers/layer.h"

static qnt_epilogue_kind layer_epilogue_kind(const qnt_layer_spec *spec) {
    if (!qnt_is_byte_type(spec->output_type))
        return spec->output_type == QNT_INT32 ? QNT_EPILOGUE_SUM : QNT_EPILOGUE_REAL;
    switch (spec->mode) {
    case QNT_LAYER_GEMMLOWP: return QNT_EPILOGUE_Q31;
    case QNT_LAYER_FLOAT_BIAS: return QNT_EPILOGUE_FLOAT_BIAS;
    default: return QNT_EPILOGUE_FLOAT;
    }
}

static bool layer_bias_becomes_codes(const qnt_layer_spec *spec) {
    const qnt_epilogue_kind kind = layer_epilogue_kind(spec);
    return spec->bias && kind != QNT_EPILOGUE_REAL && kind != QNT_EPILOGUE_FLOAT_BIAS;
}

/* A bias is counted in steps of input scale * weight scale. Tiny weights make too many of them for int32, so
 * their scale rises until twice the bias and any sum fit. Weights that are all 0 can have any scale, and take
 * the one that counts the bias to float32's precision. `magnitude` is that of the real weights. */
static qnt_status layer_suit_bias(const qnt_layer_draft *draft, size_t c, double magnitude) {
    const int32_t depth = (int32_t)draft->layer.filter.depth;
    const double bias = (double)qnt_f32_abs(draft->spec->bias[c]) / draft->spec->input_scale;
    const double reach = qnt_f64_unfused(UINT8_MAX * depth * magnitude) + bias + bias;
    const double least = magnitude == 0 ? bias * 0x1p-23 : reach / (double)(INT32_MAX - 128 * depth);
    QNT_REQUIRE(least <= FLT_MAX, QNT_ERROR_RANGE);
    if (magnitude == 0 || least > draft->weight_scales[c])
        draft->weight_scales[c] = qnt_fix_scale((float)least);
    return QNT_OK;
}

static qnt_status layer_choose_scale(const qnt_layer_draft *draft, size_t c) {
    const qnt_layer_spec *spec = draft->spec;
    float magnitude = 0;
    QNT_TRY(qnt_weight_magnitude(draft, c, &magnitude));
    draft->weight_scales[c] = qnt_symmetric_params(0, magnitude, (qnt_params_rule){.qmax = INT8_MAX}).scale;
    return layer_bias_becomes_codes(spec) && spec->bias[c] != 0 ? layer_suit_bias(draft, c, magnitude)
                                                                : QNT_OK;
}

/* A given scale stands unless it would lose the bias of an 8-bit output. An int32 output is counted in it. */
static qnt_status layer_take_scale(const qnt_layer_draft *draft, size_t c) {
    const qnt_layer_spec *spec = draft->spec;
    const float given = draft->weight_scales[c] = qnt_given_weight_scale(spec, c);
    if (!layer_bias_becomes_codes(spec) || spec->bias[c] == 0 || spec->output_type == QNT_INT32)
        return QNT_OK;
    const double step = (double)spec->input_scale * given, steps = qnt_f32_abs(spec->bias[c]) / step;
    const bool too_many = steps > 0x1p30 && steps > INT32_MAX - draft->traits.largest_sum;
    if (!too_many && step <= spec->output_scale)
        return QNT_OK;
    float magnitude = 0;
    const qnt_status status = qnt_weight_magnitude(draft, c, &magnitude);
    const bool pruned = draft->real_weights ? magnitude <= given / 2 : magnitude == 0;
    if (!too_many && (status != QNT_OK || !pruned))
        return QNT_OK;
    QNT_TRY(status);
    /* Every code would be 0, so the given scale holds nothing. */
    if (pruned && draft->real_weights)
        return layer_choose_scale(draft, c);
    return layer_suit_bias(draft, c, draft->real_weights ? magnitude : (double)magnitude * given);
}

qnt_status qnt_fill_weight_scales(const qnt_layer_draft *draft) {
    for (size_t c = 0; draft->needs_scales && c < draft->spec->output_channels; c++)
        QNT_TRY((draft->spec->weight_scale_count ? layer_take_scale : layer_choose_scale)(draft, c));
    return QNT_OK;
}

static qnt_code_limits layer_code_limits(const qnt_layer_spec *spec) {
    const qnt_type_info *type = qnt_type_describe(spec->output_type);
    const bool narrowed = spec->qmin != 0 || spec->qmax != 0;
    qnt_code_limits limits = {spec->output_zero_point, narrowed ? spec->qmin : type->min,
                              narrowed ? spec->qmax : type->max};
    if (spec->activation != QNT_ACTIVATION_NONE)
        limits.qmin = (int32_t)qnt_i64_clamp(limits.zero_point, limits.qmin, limits.qmax);
    if (spec->activation == QNT_ACTIVATION_RELU6) {
        const float six = qnt_f32_round(qnt_f32_clamp(6.0F / spec->output_scale, 0, UINT8_MAX), false);
        limits.qmax = (int32_t)qnt_i64_clamp(limits.zero_point + (int32_t)six, limits.qmin, limits.qmax);
    }
    return limits;
}

static void layer_scale_channel(const qnt_layer_draft *draft, qnt_epilogue_kind kind, size_t c) {
    const qnt_layer_spec *spec = draft->spec;
    const float weight_scale = draft->weight_scales[c];
    const float bias = spec->bias ? spec->bias[c] : 0;
    if (kind == QNT_EPILOGUE_REAL) {
        qnt_store_f32(draft->factors, c, qnt_fix_scale(spec->input_scale * weight_scale));
        qnt_store_f32(draft->terms, c, bias);
    } else if (kind == QNT_EPILOGUE_FLOAT) {
        qnt_store_f32(draft->factors, c,
                      qnt_float_multiplier(spec->input_scale, weight_scale, spec->output_scale));
    } else if (kind == QNT_EPILOGUE_Q31) {
        const qnt_q31 by = qnt_q31_multiplier((double)spec->input_scale * weight_scale / spec->output_scale);
        qnt_store_i32(draft->factors, c, by.multiplier);
        qnt_store_i32(draft->terms, c, by.shift);
    } else {
        const float addend = bias / spec->output_scale + (float)spec->output_zero_point;
        qnt_store_f32(draft->factors, c, weight_scale);
        qnt_store_f32(draft->terms, c, qnt_f32_clamp(addend, -FLT_MAX, FLT_MAX));
    }
}

/* A bias that can never saturate costs nothing as the value that the sum starts from. */
static void layer_place_bias(qnt_layer_draft *draft, qnt_epilogue *epilogue) {
    const qnt_layer_spec *spec = draft->spec;
    const int32_t room = INT32_MAX - draft->traits.largest_sum;
    for (size_t c = 0; c < spec->output_channels; c++) {
        if (spec->bias_codes)
            draft->bias[c] = spec->bias_codes[c];
        else if (layer_bias_becomes_codes(spec))
            draft->bias[c] = qnt_bias_code(spec->bias[c], spec->input_scale, draft->weight_scales[c],
                                           &draft->layer.saturated_biases);
        if (draft->bias[c] > room || draft->bias[c] < -room)
            epilogue->bias = draft->bias;
    }
    if (!epilogue->bias)
        memcpy(draft->packing.offsets, draft->bias, spec->output_channels * sizeof(int32_t));
}

static bool layer_may_grow(const qnt_epilogue *epilogue, size_t channels) {
    for (size_t c = 0; c < channels; c++) {
        if (epilogue->kind == QNT_EPILOGUE_FLOAT && epilogue->scales[c] >= 1)
            return true;
        if (epilogue->kind == QNT_EPILOGUE_Q31 && epilogue->shifts[c] > 0)
            return true;
    }
    return false;
}

void qnt_fill_epilogue(qnt_layer_draft *draft) {
    const qnt_layer_spec *spec = draft->spec;
    qnt_epilogue *epilogue = &draft->layer.filter.epilogue;
    *epilogue = (qnt_epilogue){.kind = layer_epilogue_kind(spec),
                               .type = spec->output_type,
                               .low = spec->activation == QNT_ACTIVATION_NONE ? -INFINITY : 0,
                               .high = spec->activation == QNT_ACTIVATION_RELU6 ? 6 : INFINITY,
                               .scales = draft->factors,
                               .addends = draft->terms,
                               .q31 = draft->factors,
                               .shifts = draft->terms};
    if (qnt_is_byte_type(spec->output_type)) {
        epilogue->limits = layer_code_limits(spec);
        epilogue->ratio = qnt_fix_scale(spec->input_scale / spec->output_scale);
    }
    if (epilogue->kind == QNT_EPILOGUE_FLOAT_BIAS)
        epilogue->limits.zero_point = 0;
    for (size_t c = 0; epilogue->kind != QNT_EPILOGUE_SUM && c < spec->output_channels; c++)
        layer_scale_channel(draft, epilogue->kind, c);
    layer_place_bias(draft, epilogue);
    epilogue->plain = !epilogue->bias && !layer_may_grow(epilogue, spec->output_channels);
}
