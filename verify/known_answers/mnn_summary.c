#include "verify/known_answers/mnn_summary.h"

#include "verify/known_answers/op.h"

static json_t *activations(Mnn__Activation *const *entries, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        const Mnn__Activation *a = entries[i];
        json_array_append_new(list,
                              json_pack("{so si so si si si}", "name", json_text(a->name), "bits", a->bits,
                                        "scales", op_float_list(a->scales, a->n_scales), "zero_point",
                                        a->zero_point, "clamp_min", a->clamp_min, "clamp_max", a->clamp_max));
    }
    return list;
}

static json_t *weights(Mnn__Weight *const *entries, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        const Mnn__Weight *w = entries[i];
        json_array_append_new(list, json_pack("{so si so si si}", "name", json_text(w->name), "bits", w->bits,
                                              "scales", op_float_list(w->scales, w->n_scales), "clamp_min",
                                              w->clamp_min, "clamp_max", w->clamp_max));
    }
    return list;
}

json_t *summarize_mnn_params(const mnn_params *params) {
    json_t *layers = json_array();
    for (size_t i = 0; i < params->layer_count; i++) {
        const Mnn__Layer *layer = params->layers[i];
        const Mnn__Winograd *winograd = layer->wino_params;
        json_t *units =
            winograd ? op_code_list(winograd->units_attr, QNT_INT32, winograd->n_units_attr) : json_array();
        json_array_append_new(layers, json_pack("{so so so si so}", "input",
                                                activations(layer->input, layer->n_input), "weight",
                                                weights(layer->weight, layer->n_weight), "output",
                                                activations(layer->output, layer->n_output), "method",
                                                layer->method, "units_attr", units));
    }
    return json_pack("{sb so}", "for_guide", params->pipeline->for_guide, "layers", layers);
}

static json_t *real_field(flat_object table, size_t slot, float fallback) {
    return op_real(flat_f32(table, slot, fallback));
}

static json_t *floats_field(flat_object table, size_t slot) {
    const flat_object vector = flat_child(table, slot);
    return op_float_list(flat_elements(vector), flat_length(vector));
}

static json_t *describe_summary(flat_object describe) {
    const flat_object info = flat_child(describe, DESCRIBE_QUANT_INFO);
    json_t *quant =
        json_pack("{so so so so si}", "scale", real_field(info, INFO_SCALE, 0), "zero",
                  real_field(info, INFO_ZERO, 0), "min", real_field(info, INFO_MIN, INT8_MIN), "max",
                  real_field(info, INFO_MAX, INT8_MAX), "type", flat_i32(info, INFO_TYPE, 0));
    json_t *summary = json_pack("{si so}", "index", flat_i32(describe, DESCRIBE_INDEX, 0), "quant", quant);
    if (!info.at)
        json_object_set_new(summary, "quant", json_null());
    return summary;
}

static json_t *idst_summary(flat_object idst) {
    const flat_object buffer = flat_child(idst, IDST_BUFFER);
    return json_pack("{so so si so so so si si si sb}", "hex",
                     op_hex_text(flat_elements(buffer), flat_length(buffer)), "alpha",
                     floats_field(idst, IDST_ALPHA), "type", flat_i32(idst, IDST_TYPE, 0), "quantScale",
                     real_field(idst, IDST_QUANT_SCALE, 0), "scaleIn", real_field(idst, IDST_SCALE_IN, 0),
                     "scaleOut", real_field(idst, IDST_SCALE_OUT, 0), "aMaxOrBits",
                     flat_i32(idst, IDST_BITS, 0), "aMin", flat_i32(idst, IDST_MIN, 0), "readType",
                     flat_i32(idst, IDST_READ_TYPE, 0), "shapeInt32", flat_i8(idst, IDST_SHAPE_INT32, 0));
}

static json_t *quant_summary(flat_object quant) {
    const flat_object winograd = flat_child(quant, QUANT_WINOGRAD);
    return json_pack("{si si si si si si so}", "method", flat_i8(quant, QUANT_METHOD, 0), "nbits",
                     flat_i32(quant, QUANT_BITS, 8), "zeroPoint", flat_i8(quant, QUANT_ZERO_POINT, 0),
                     "outputZeroPoint", flat_i8(quant, QUANT_OUTPUT_ZERO_POINT, 0), "clampMin",
                     flat_i8(quant, QUANT_CLAMP_MIN, INT8_MIN), "clampMax",
                     flat_i8(quant, QUANT_CLAMP_MAX, INT8_MAX), "winogradAttr",
                     op_code_list(flat_elements(winograd), QNT_INT32, flat_length(winograd)));
}

static json_t *convolution_summary(flat_object convolution, size_t op_index) {
    json_t *summary =
        json_pack("{sI sb so}", "op_index", (json_int_t)op_index, "has_float_weight",
                  flat_has(convolution, CONV_WEIGHT), "bias", floats_field(convolution, CONV_BIAS));
    if (flat_has(convolution, CONV_IDST))
        json_object_set_new(summary, "idst", idst_summary(flat_child(convolution, CONV_IDST)));
    if (flat_has(convolution, CONV_QUANT))
        json_object_set_new(summary, "quant", quant_summary(flat_child(convolution, CONV_QUANT)));
    return summary;
}

static json_t *graph_summary(const mnn_graph *graph) {
    json_t *describes = json_array();
    for (size_t i = 0; i < flat_length(graph->describes); i++)
        json_array_append_new(describes, describe_summary(flat_item(graph->describes, i)));
    json_t *convolutions = json_array();
    for (size_t i = 0; i < graph->op_count; i++) {
        const flat_object convolution = mnn_op_parameter(flat_item(graph->ops, i), MNN_TAG_CONVOLUTION);
        if (convolution.at)
            json_array_append_new(convolutions, convolution_summary(convolution, i));
    }
    return json_pack("{so so}", "describes", describes, "convs", convolutions);
}

json_t *summarize_mnn_model(const mnn_model *model) {
    json_t *graphs = json_array();
    for (size_t g = 0; g < model->graph_count; g++)
        json_array_append_new(graphs, graph_summary(&model->graphs[g]));
    return json_pack("{so}", "graphs", graphs);
}
