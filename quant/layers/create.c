/* Builds layers and packed weights, each in one piece of memory. */
#include "dispatch/platform.h"
#include "quant/layers/layer.h"

typedef struct layer_arena {
    uint8_t *memory; /* NULL to count only */
    size_t used;
    bool overflowed;
} layer_arena;

static void *layer_take(layer_arena *arena, uint64_t count, size_t size) {
    const size_t start = arena->used;
    if (count > PTRDIFF_MAX / 16 / size)
        arena->overflowed = true;
    else
        arena->used += qnt_divide_up((size_t)count * size, QNT_ALIGNMENT) * QNT_ALIGNMENT;
    return arena->memory ? arena->memory + start : NULL;
}

/* The handle comes first, so that it is also the allocation. */
static qnt_weights *layer_place(qnt_layer_draft *draft, layer_arena *arena) {
    const size_t slots = draft->spec->output_channels + QNT_CHANNEL_SLACK;
    qnt_weights *handle = layer_take(arena, 1, sizeof *handle);
    draft->packing.offsets = layer_take(arena, slots, sizeof(int32_t));
    draft->packing.weight_sums = layer_take(arena, slots, sizeof(int32_t));
    draft->zero_points = layer_take(arena, slots, sizeof(int32_t));
    draft->bias = layer_take(arena, slots, sizeof(int32_t));
    draft->factors = layer_take(arena, slots, sizeof(float));
    draft->terms = layer_take(arena, slots, sizeof(float));
    draft->weight_scales = layer_take(arena, slots, sizeof(float));
    draft->packing.weights = layer_take(arena, draft->layer.plan.weight_bytes, 1);
    layer_take(arena, QNT_PREFETCH_BYTES, 1);
    return handle;
}

/* Includes room to align the start. */
static qnt_status layer_measure(qnt_layer_draft *draft, size_t *bytes) {
    QNT_REQUIRE(bytes, QNT_ERROR_NULL);
    layer_arena arena = {0};
    layer_place(draft, &arena);
    QNT_REQUIRE(!arena.overflowed, QNT_ERROR_TOO_LARGE);
    *bytes = arena.used + QNT_ALIGNMENT - 1;
    return QNT_OK;
}

static qnt_status layer_fill(qnt_layer_draft *draft) {
    QNT_TRY(qnt_fill_weight_scales(draft));
    draft->layer.weight_scales = draft->needs_scales ? draft->weight_scales : NULL;
    qnt_fill_epilogue(draft);

    const qnt_layer_spec *spec = draft->spec;
    for (size_t c = 0; c < spec->output_channels; c++)
        draft->zero_points[c] = qnt_weight_zero_point(spec, c);
    qnt_filter *filter = &draft->layer.filter;
    qnt_packing *packing = &draft->packing;
    filter->zero_points = draft->traits.has_zero_points ? draft->zero_points : NULL;
    filter->weights = packing->weights;
    filter->offsets = packing->offsets;
    filter->weight_sums = packing->weight_sums;
    packing->read = draft->joined > 1 ? qnt_read_joined_weights : qnt_read_weights;
    packing->source = draft;
    packing->x_type = spec->input_type;
    packing->x_zero_point = spec->input_zero_point;
    const qnt_filter joined = qnt_join_groups(filter, draft->joined);
    draft->layer.plan.pack(&joined, packing);
    *filter = joined;
    return draft->status;
}

static qnt_status layer_build(qnt_layer_draft *draft, void *memory, size_t bytes, qnt_weights **built) {
    size_t needed = 0;
    QNT_TRY(layer_measure(draft, &needed));
    layer_arena arena = {0};
    if (memory) {
        QNT_REQUIRE(bytes >= needed, QNT_ERROR_BUFFER);
        memset(memory, 0, needed);
        arena.memory = (uint8_t *)memory + -(uintptr_t)memory % QNT_ALIGNMENT;
    } else {
        arena.memory = qnt_allocate(needed);
        QNT_REQUIRE(arena.memory, QNT_ERROR_MEMORY);
        draft->layer.allocated = true;
    }
    qnt_weights *handle = layer_place(draft, &arena);
    const qnt_status status = layer_fill(draft);
    handle->layer = draft->layer;
    if (status == QNT_OK)
        *built = handle;
    else
        qnt_weights_free(handle);
    return status;
}

qnt_status qnt_measure_layer(const qnt_kernels *kernels, const qnt_layer_spec *spec, size_t *bytes) {
    qnt_layer_draft draft;
    QNT_TRY(qnt_draft_layer(kernels, spec, &draft));
    return layer_measure(&draft, bytes);
}

qnt_status qnt_build_layer(const qnt_kernels *kernels, const qnt_layer_spec *spec, void *memory, size_t bytes,
                           qnt_layer **layer) {
    QNT_REQUIRE(layer, QNT_ERROR_NULL);
    qnt_layer_draft draft;
    qnt_weights *handle = NULL;
    QNT_TRY(qnt_draft_layer(kernels, spec, &draft));
    QNT_TRY(layer_build(&draft, memory, bytes, &handle));
    *layer = &handle->layer;
    return QNT_OK;
}

qnt_status qnt_layer_size(const qnt_layer_spec *spec, size_t *bytes) {
    return qnt_measure_layer(NULL, spec, bytes);
}

qnt_status qnt_layer_create(const qnt_layer_spec *spec, void *memory, size_t bytes, qnt_layer **layer) {
    return qnt_build_layer(NULL, spec, memory, bytes, layer);
}

void qnt_layer_free(qnt_layer *layer) {
    if (layer && layer->allocated)
        qnt_release(layer);
}

const float *qnt_layer_weight_scales(const qnt_layer *layer) { return layer ? layer->weight_scales : NULL; }

size_t qnt_layer_saturated_biases(const qnt_layer *layer) { return layer ? layer->saturated_biases : 0; }

/* `as_layer` must outlive the draft. */
static qnt_status layer_draft_matrix(const qnt_weights_spec *spec, qnt_layer_spec *as_layer,
                                     qnt_layer_draft *draft) {
    QNT_REQUIRE(spec, QNT_ERROR_NULL);
    QNT_REQUIRE(QNT_RESERVED_IS_ZERO(spec), QNT_ERROR_OPTION);
    QNT_REQUIRE(qnt_is_byte_type(spec->type), QNT_ERROR_TYPE);
    *as_layer = (qnt_layer_spec){.input_channels = spec->k,
                                 .output_channels = spec->n,
                                 .weights = spec->data,
                                 .weight_type = spec->type,
                                 .weight_order = spec->transposed ? QNT_HWIO : QNT_OHWI,
                                 .weight_zero_points = spec->zero_points,
                                 .weight_zero_point_count = spec->zero_point_count,
                                 .output_type = QNT_INT32};
    QNT_TRY(qnt_draft_layer(NULL, as_layer, draft));
    size_t *stride = spec->transposed ? &draft->input_step : &draft->channel_step;
    *stride = spec->stride;
    return qnt_check_matrix(spec->data, spec->type, spec->transposed ? spec->k : spec->n,
                            spec->transposed ? spec->n : spec->k, stride);
}

qnt_status qnt_weights_size(const qnt_weights_spec *spec, size_t *bytes) {
    qnt_layer_spec as_layer;
    qnt_layer_draft draft;
    QNT_TRY(layer_draft_matrix(spec, &as_layer, &draft));
    return layer_measure(&draft, bytes);
}

qnt_status qnt_weights_pack(const qnt_weights_spec *spec, void *memory, size_t bytes, qnt_weights **packed) {
    QNT_REQUIRE(packed, QNT_ERROR_NULL);
    qnt_layer_spec as_layer;
    qnt_layer_draft draft;
    QNT_TRY(layer_draft_matrix(spec, &as_layer, &draft));
    return layer_build(&draft, memory, bytes, packed);
}

qnt_status qnt_weights_pack_i8(const int8_t *w, size_t n, size_t k, qnt_weights **packed) {
    return qnt_weights_pack(&(qnt_weights_spec){.data = w, .type = QNT_INT8, .n = n, .k = k}, NULL, 0,
                            packed);
}

void qnt_weights_free(qnt_weights *packed) {
    if (packed)
        qnt_layer_free(&packed->layer);
}
