/* Everything about a layer's spec that can be refused before any memory is touched. */
#include "quant/layers/layer.h"

static qnt_status layer_check_window(const qnt_layer_spec *spec, size_t axis, qnt_window *window) {
    *window = (qnt_window){qnt_max_size(spec->kernel[axis], 1), qnt_max_size(spec->strides[axis], 1),
                           qnt_max_size(spec->dilations[axis], 1), spec->pads[axis], spec->pads[axis + 2]};
    size_t reach = 0;
    QNT_REQUIRE(qnt_multiply_sizes(window->taps, window->dilation, &reach), QNT_ERROR_TOO_LARGE);
    QNT_REQUIRE((reach | window->stride | window->pad_before | window->pad_after) <= INT32_MAX,
                QNT_ERROR_TOO_LARGE);
    return QNT_OK;
}

static qnt_status layer_check_shape(const qnt_layer_spec *spec, qnt_filter *filter) {
    QNT_TRY(layer_check_window(spec, 0, &filter->y));
    QNT_TRY(layer_check_window(spec, 1, &filter->x));
    filter->groups = qnt_max_size(spec->groups, 1);
    QNT_REQUIRE(spec->input_channels % filter->groups == 0 && spec->output_channels % filter->groups == 0,
                QNT_ERROR_SHAPE);
    QNT_REQUIRE(spec->output_channels <= INT32_MAX, QNT_ERROR_TOO_LARGE);
    filter->inputs = spec->input_channels / filter->groups;
    filter->outputs = spec->output_channels / filter->groups;
    size_t taps = 0;
    QNT_REQUIRE(qnt_multiply_sizes(filter->y.taps, filter->x.taps, &taps), QNT_ERROR_TOO_LARGE);
    QNT_REQUIRE(filter->inputs > 0 || taps == 1, QNT_ERROR_SHAPE);
    QNT_REQUIRE(qnt_multiply_sizes(taps, filter->inputs, &filter->depth), QNT_ERROR_TOO_LARGE);
    return QNT_OK;
}

static qnt_status layer_check_list(const void *list, size_t count, size_t channels) {
    QNT_REQUIRE(count <= 1 || count == channels, QNT_ERROR_COUNT);
    /* A list without a count is a slip, and ignoring it would give wrong results. */
    QNT_REQUIRE(!list || count > 0 || channels == 0, QNT_ERROR_COUNT);
    QNT_REQUIRE(list || count == 0, QNT_ERROR_NULL);
    return QNT_OK;
}

static qnt_status layer_check_depth(qnt_layer_draft *draft) {
    const qnt_layer_spec *spec = draft->spec;
    QNT_TRY(layer_check_list(spec->weight_zero_points, spec->weight_zero_point_count, spec->output_channels));
    QNT_REQUIRE(!draft->real_weights || spec->weight_zero_point_count == 0, QNT_ERROR_OPTION);
    int32_t furthest = -INT8_MIN;
    for (size_t c = 0; c < qnt_max_size(spec->weight_zero_point_count, 1); c++) {
        QNT_REQUIRE(spec->weight_zero_point_count == 0 ||
                        qnt_is_byte_code(spec->weight_zero_points[c], spec->weight_type),
                    QNT_ERROR_ZERO_POINT);
        const int32_t zero_point = qnt_weight_zero_point(spec, c);
        const int32_t distance = zero_point < 0 ? INT8_MAX - zero_point : zero_point - INT8_MIN;
        furthest = distance > furthest ? distance : furthest;
        draft->traits.has_zero_points |= zero_point != 0;
    }
    const int32_t largest_product = UINT8_MAX * furthest;
    QNT_REQUIRE(draft->layer.filter.depth <= (size_t)(INT32_MAX / largest_product), QNT_ERROR_DEPTH);
    draft->traits.largest_sum = largest_product * (int32_t)draft->layer.filter.depth;
    return QNT_OK;
}

static qnt_status layer_check_weights(qnt_layer_draft *draft) {
    const qnt_layer_spec *spec = draft->spec;
    const qnt_filter *filter = &draft->layer.filter;
    const qnt_type_info *type = qnt_type_describe(spec->weight_type);
    draft->real_weights = type && type->kind == QNT_KIND_REAL;
    QNT_REQUIRE(draft->real_weights || qnt_is_byte_type(spec->weight_type), QNT_ERROR_TYPE);
    QNT_TRY(layer_check_depth(draft));
    QNT_TRY(qnt_check_matrix(spec->weights, spec->weight_type, spec->output_channels, filter->depth,
                             &draft->channel_step));
    switch (spec->weight_order) {
    case QNT_OIHW:
        draft->input_step = filter->y.taps * filter->x.taps;
        draft->tap_step = 1;
        return QNT_OK;
    case QNT_OHWI:
        draft->input_step = 1;
        draft->tap_step = filter->inputs;
        return QNT_OK;
    case QNT_HWIO:
        draft->channel_step = 1;
        draft->input_step = spec->output_channels;
        draft->tap_step = filter->inputs * spec->output_channels;
        return QNT_OK;
    default: return QNT_ERROR_OPTION;
    }
}

static qnt_status layer_check_scaling(qnt_layer_draft *draft) {
    const qnt_layer_spec *spec = draft->spec;
    QNT_REQUIRE(!spec->bias || !spec->bias_codes, QNT_ERROR_OPTION);
    for (size_t c = 0; spec->bias && c < spec->output_channels; c++)
        QNT_REQUIRE(qnt_f32_is_finite(spec->bias[c]), QNT_ERROR_RANGE);
    const bool scales_sums = spec->output_type != QNT_INT32 || spec->bias;
    QNT_REQUIRE(!scales_sums || qnt_is_scale(spec->input_scale), QNT_ERROR_SCALE);
    draft->needs_scales = scales_sums || draft->real_weights;
    if (!draft->needs_scales)
        return QNT_OK;
    QNT_TRY(layer_check_list(spec->weight_scales, spec->weight_scale_count, spec->output_channels));
    QNT_REQUIRE(spec->weight_scale_count > 0 || draft->real_weights || spec->output_channels == 0,
                QNT_ERROR_COUNT);
    for (size_t c = 0; c < spec->weight_scale_count; c++)
        QNT_REQUIRE(qnt_is_scale(spec->weight_scales[c]), QNT_ERROR_SCALE);
    return QNT_OK;
}

static qnt_status layer_check_output(const qnt_layer_spec *spec) {
    QNT_REQUIRE((unsigned)spec->mode <= QNT_LAYER_FLOAT_BIAS, QNT_ERROR_OPTION);
    QNT_REQUIRE((unsigned)spec->activation <= QNT_ACTIVATION_RELU6, QNT_ERROR_OPTION);
    if (!qnt_is_byte_type(spec->output_type)) {
        QNT_REQUIRE(spec->output_type == QNT_FLOAT32 || spec->output_type == QNT_INT32, QNT_ERROR_TYPE);
        QNT_REQUIRE(spec->output_type == QNT_FLOAT32 || spec->activation == QNT_ACTIVATION_NONE,
                    QNT_ERROR_OPTION);
        QNT_REQUIRE(!spec->output_zero_point && !spec->qmin && !spec->qmax && spec->mode == QNT_LAYER_FLOAT,
                    QNT_ERROR_OPTION);
        return QNT_OK;
    }
    QNT_REQUIRE(qnt_is_scale(spec->output_scale), QNT_ERROR_SCALE);
    QNT_REQUIRE(qnt_is_byte_code(spec->output_zero_point, spec->output_type), QNT_ERROR_ZERO_POINT);
    QNT_REQUIRE(spec->qmin <= spec->qmax && qnt_is_byte_code(spec->qmin, spec->output_type) &&
                    qnt_is_byte_code(spec->qmax, spec->output_type),
                QNT_ERROR_LIMITS);
    return QNT_OK;
}

static void layer_plan(const qnt_kernels *kernels, qnt_layer_draft *draft) {
    qnt_layer *layer = &draft->layer;
    const qnt_filter *filter = &layer->filter;
    const qnt_window *y = &filter->y, *x = &filter->x;
    layer->matrix = (filter->groups | y->taps | x->taps | y->stride | x->stride) == 1 &&
                    (y->pad_before | y->pad_after | x->pad_before | x->pad_after) == 0;
    layer->depthwise = filter->groups > 1 && filter->inputs == 1 && filter->outputs == 1 &&
                       filter->depth <= QNT_DEPTHWISE_MAX_TAPS;
    draft->traits.compact = draft->spec->compact;
    qnt_layer_planner *planner = layer->depthwise ? kernels->depthwise
                                 : layer->matrix  ? kernels->gemm
                                                  : kernels->conv;
    draft->joined = layer->depthwise ? 1 : qnt_groups_to_join(planner, filter, draft->traits);
    const qnt_filter joined = qnt_join_groups(filter, draft->joined);
    layer->plan = planner(&joined, draft->traits);
    layer->finish = kernels->gemm_epilogue;
}

qnt_status qnt_draft_layer(const qnt_kernels *kernels, const qnt_layer_spec *spec, qnt_layer_draft *draft) {
    QNT_REQUIRE(spec, QNT_ERROR_NULL);
    QNT_REQUIRE(QNT_RESERVED_IS_ZERO(spec), QNT_ERROR_OPTION);
    QNT_REQUIRE(qnt_is_byte_type(spec->input_type), QNT_ERROR_TYPE);
    QNT_REQUIRE(qnt_is_byte_code(spec->input_zero_point, spec->input_type), QNT_ERROR_ZERO_POINT);
    *draft = (qnt_layer_draft){
        .spec = spec, .layer = {.input_type = spec->input_type, .input_zero_point = spec->input_zero_point}};
    QNT_TRY(layer_check_shape(spec, &draft->layer.filter));
    QNT_TRY(layer_check_output(spec));
    QNT_TRY(layer_check_weights(draft));
    QNT_TRY(layer_check_scaling(draft));
    if (!kernels)
        QNT_TRY(qnt_active_kernels(&kernels));
    layer_plan(kernels, draft);
    return QNT_OK;
}
