/* A layer, and the steps that build one. Packed weights are a layer with int32 output. */
#ifndef QNT_QUANT_LAYERS_LAYER_H
#define QNT_QUANT_LAYERS_LAYER_H

#include "dispatch/dispatch.h"
#include "quant/checks.h"
#include "quantkern/layers.h"

struct qnt_layer {
    qnt_filter filter;
    qnt_layer_plan plan;
    qnt_epilogue_kernel *finish;
    bool matrix, depthwise, allocated;
    qnt_type input_type;
    int32_t input_zero_point;
    const float *weight_scales;
    size_t saturated_biases;
};

struct qnt_weights {
    qnt_layer layer;
};

/* A checked spec on its way to being a layer. Sizes are filled first; pointers once there is memory. */
typedef struct qnt_layer_draft {
    const qnt_layer_spec *spec;
    size_t channel_step, tap_step, input_step; /* between the spec's weights, in elements */
    bool real_weights, needs_scales;
    qnt_layer_traits traits;
    size_t joined;     /* how many of the spec's groups the kernels take as one */
    qnt_status status; /* of reading the weights */

    qnt_layer layer;
    qnt_packing packing;
    int32_t *zero_points, *bias;
    float *weight_scales;
    void *factors, *terms; /* the epilogue's scales and addends, or q31 and shifts */
} qnt_layer_draft;

static inline bool qnt_is_byte_type(qnt_type type) { return type == QNT_INT8 || type == QNT_UINT8; }

static inline bool qnt_is_byte_code(int32_t code, qnt_type type) {
    return type == QNT_INT8 ? code >= INT8_MIN && code <= INT8_MAX : code >= 0 && code <= UINT8_MAX;
}

/* create.c: qnt_layer_size and qnt_layer_create for any table of kernels. */
qnt_status qnt_measure_layer(const qnt_kernels *kernels, const qnt_layer_spec *spec, size_t *bytes);
qnt_status qnt_build_layer(const qnt_kernels *kernels, const qnt_layer_spec *spec, void *memory, size_t bytes,
                           qnt_layer **layer);

/* check.c: starts a draft, with the filter's shape and plan. NULL kernels stand for those in use. */
qnt_status qnt_draft_layer(const qnt_kernels *kernels, const qnt_layer_spec *spec, qnt_layer_draft *draft);

/* source.c: the caller's weights, of any type and order, as int8 codes along the depth. */
int32_t qnt_weight_zero_point(const qnt_layer_spec *spec, size_t channel);
float qnt_given_weight_scale(const qnt_layer_spec *spec, size_t channel);
qnt_status qnt_weight_magnitude(const qnt_layer_draft *draft, size_t channel, float *magnitude);
void qnt_read_weights(void *source, size_t channel, size_t first, size_t count,
                      int8_t *codes); /* of a draft */

/* groups.c: small groups, joined into larger ones. The draft's filter stays the spec's until it is packed. */
size_t qnt_groups_to_join(qnt_layer_planner *planner, const qnt_filter *filter, qnt_layer_traits traits);
qnt_filter qnt_join_groups(const qnt_filter *filter, size_t count);
void qnt_read_joined_weights(void *source, size_t channel, size_t first, size_t count, int8_t *codes);

/* scaling.c: the weight scales; then the epilogue, and the bias. */
qnt_status qnt_fill_weight_scales(const qnt_layer_draft *draft);
void qnt_fill_epilogue(qnt_layer_draft *draft);

#endif
