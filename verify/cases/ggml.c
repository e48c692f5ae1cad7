#include "kernels/ggml/one_step.h"
#include "kernels/ggml/recipes.h"
#include "verify/inputs.h"

/* Enough for several batches at the widest tier, even when the trial is short. */
static size_t block_count(const trial *t) { return t->length % 41 + t->length / QNT_GGML_BLOCK; }

/* Values around the rounding thresholds of a step, with a peak that may come twice, in either sign. */
static void fill_with_thresholds(trial *t, void *block, int32_t peak_steps) {
    const float step = trial_one_in(t, 8) ? input_float(t, -126, -120) * 0x1p-8F : input_scale(t, false);
    for (size_t i = 0; i < QNT_GGML_BLOCK; i++) {
        const int32_t half_steps = 2 * trial_between(t, -peak_steps, peak_steps - 1) + 1;
        qnt_store_f32(block, i, input_multiple(step, half_steps, trial_between(t, -2, 2)));
    }
    for (int copy = 0; copy < 2; copy++) {
        const size_t place = trial_below(t, QNT_GGML_BLOCK);
        qnt_store_f32(block, place, (float)(trial_one_in(t, 2) ? peak_steps : -peak_steps) * step);
    }
}

static void fill_with_one_magnitude(trial *t, void *block) {
    const float value = qnt_f32_from_bits((uint32_t)input_special(t, QNT_FLOAT32));
    const bool both_signs = trial_one_in(t, 2);
    for (size_t i = 0; i < QNT_GGML_BLOCK; i++)
        qnt_store_f32(block, i, both_signs && trial_one_in(t, 2) ? -value : value);
}

static void try_one_step(trial *t, qnt_self_scaled_fn *kernel, qnt_type type) {
    const size_t blocks = block_count(t), n = blocks * QNT_GGML_BLOCK;
    void *x = trial_input(t, "x", QNT_FLOAT32, n);
    input_reals(t, x, n, QNT_FLOAT32);
    for (size_t i = 0; i < n; i += QNT_GGML_BLOCK) {
        if (trial_one_in(t, 2))
            fill_with_thresholds(t, qnt_target_at(x, i, QNT_FLOAT32), type == QNT_Q8_0 ? 127 : 8);
        else if (trial_one_in(t, 20))
            fill_with_one_magnitude(t, qnt_target_at(x, i, QNT_FLOAT32));
    }
    void *out = trial_output(t, "blocks", QNT_UINT8, blocks * qnt_ggml_block_bytes(type));
    trial_result(t, "none_empty", kernel(x, out, n));
}

typedef enum group_kind {
    BELL,
    OUTLIER,
    ONE_SIGNED,
    NEARLY_FLAT,
    FLAT,
    SPARSE,
    ZEROS,
    FEW_LEVELS,
    ANY_SIZE,
    KINDS
} group_kind;

/* Fills the mantissa, so that products with it have to be rounded. */
static float with_last_bit(float x) { return qnt_f32_from_bits(qnt_f32_bits(x) | 1); }

/* Whole numbers of `unit`, a power of two, so the arithmetic is exact but for underflow. */
static float value_of_kind(trial *t, group_kind kind, float unit, int32_t centre) {
    int32_t bell = 0;
    for (int k = 0; k < 3; k++)
        bell += trial_between(t, -(1 << 20), 1 << 20);
    const float zero = bell % 2 ? -0.0F : 0.0F;
    switch (kind) {
    case OUTLIER: return with_last_bit(unit * (float)(trial_one_in(t, 16) ? bell : bell / 64));
    case ONE_SIGNED: return with_last_bit(unit * (float)((bell < 0) == (centre < 0) ? bell : -bell));
    case NEARLY_FLAT: return unit * (float)(centre + bell % 3);
    case FLAT: return unit * (float)centre;
    case SPARSE: return trial_one_in(t, 8) ? unit * (float)bell : trial_one_in(t, 8) ? unit * 0x1p-4F : zero;
    case ZEROS: return zero;
    case FEW_LEVELS: return unit * (float)(bell % 17 * (1 << 17));
    case ANY_SIZE: return input_float(t, -60, -8) * (bell < 0 ? -1.0F : 1.0F);
    default: return unit * (float)bell;
    }
}

/* Blocks of every size that a scale can hold, down to subnormal, with groups of one kind or of many. */
static void fill_block(trial *t, void *x, const qnt_ggml_layout *layout) {
    const float size = trial_one_in(t, 5) ? input_float(t, -126, -30) : input_float(t, -14, 10);
    const bool mixed = trial_one_in(t, 2);
    group_kind kind = trial_one_in(t, 2) ? BELL : (group_kind)trial_below(t, KINDS);
    for (size_t first = 0; first < layout->length; first += layout->group) {
        const float smaller = mixed && trial_one_in(t, 4) ? 0x1p-28F : 0x1p-20F;
        const float unit = qnt_f32_from_bits(qnt_f32_bits(size) & QNT_F32_INFINITY) * smaller;
        const int32_t centre = trial_between(t, -(1 << 21), 1 << 21);
        kind = mixed ? (group_kind)trial_below(t, KINDS) : kind;
        for (size_t i = first; i < first + layout->group; i++)
            qnt_store_f32(x, i, value_of_kind(t, kind, unit, centre));
    }
}

static const float *some_importance(trial *t, size_t n) {
    float *importance = trial_aligned_input(t, "importance", QNT_FLOAT32, n);
    const int32_t spread = trial_one_in(t, 4) ? 30 : 3;
    const bool zeros = trial_one_in(t, 3);
    for (size_t i = 0; i < n; i++)
        importance[i] =
            zeros && (i / 32 % 3 == 1 || trial_one_in(t, 2)) ? 0 : input_float(t, -spread, spread);
    return importance;
}

/* One of the two kernels is NULL. Now and then the blocks outnumber what a vector kernel takes at once. */
static void try_recipe(trial *t, qnt_self_scaled_fn *plain, qnt_weighted_fn *weighted, qnt_type type) {
    if (!trial_is_one_of_few(t))
        return;
    const qnt_ggml_layout *layout = qnt_ggml_layout_of(type);
    const size_t blocks =
        ((t->length % 7 == 3 || t->length > 2000 ? 1900 : 100) + trial_below(t, 800)) / layout->length;
    const size_t n = blocks * layout->length;
    void *x = trial_input(t, "x", QNT_FLOAT32, n);
    float *row_sizes = trial_aligned_input(t, "row_sizes", QNT_FLOAT32, blocks);
    for (size_t k = 0; k < blocks; k++) {
        fill_block(t, qnt_target_at(x, k * layout->length, QNT_FLOAT32), layout);
        row_sizes[k] = trial_one_in(t, 8) ? 0 : input_float(t, -40, 10);
    }
    if (n > 0 && trial_one_in(t, 6)) {
        const size_t place = trial_below(t, n);
        qnt_store_f32(x, place,
                      trial_one_in(t, 2) ? input_float(t, 17, 30)
                                         : qnt_f32_from_bits((uint32_t)input_special(t, QNT_FLOAT32)));
    }
    const float *importance = plain ? NULL : some_importance(t, n);
    void *out = trial_output(t, "blocks", QNT_UINT8, blocks * layout->bytes);
    const bool accepted = plain ? plain(x, out, n) : weighted(x, importance, row_sizes, out, n);
    if (!accepted)
        memset(out, 0, blocks * layout->bytes);
    trial_result(t, "accepted", accepted);
}

static void try_dequantize_ggml(trial *t, qnt_convert_fn *kernel, qnt_type type) {
    const qnt_ggml_layout *layout = qnt_ggml_layout_of(type);
    const bool one_step = type == QNT_Q8_0 || type == QNT_Q4_0;
    const size_t blocks = one_step ? block_count(t) : t->length % 2 + t->length / layout->length;
    uint8_t *in = trial_input(t, "blocks", QNT_UINT8, blocks * layout->bytes);
    input_bytes(t, in, blocks * layout->bytes);
    for (uint8_t *block = in; block < in + blocks * layout->bytes; block += layout->bytes) {
        if (trial_one_in(t, 8))
            qnt_store_u16(block + layout->scale_at, 0, (uint16_t)input_special(t, QNT_FLOAT16));
        if (layout->offset_at && trial_one_in(t, 8))
            qnt_store_u16(block + layout->offset_at, 0, (uint16_t)input_special(t, QNT_FLOAT16));
    }
    kernel(in, trial_output(t, "x", QNT_FLOAT32, blocks * layout->length), blocks * layout->length);
}

#define DEFINE_ONE_STEP_CASE(name, type) \
    void case_quantize_f32_##name(trial *t) { try_one_step(t, t->kernels->quantize_f32_##name, type); }
QNT_GGML_ONE_STEP_TYPES(DEFINE_ONE_STEP_CASE)

#define DEFINE_RECIPE_CASE(name, type) \
    void case_quantize_f32_##name(trial *t) { try_recipe(t, t->kernels->quantize_f32_##name, NULL, type); }
QNT_GGML_RECIPE_TYPES(DEFINE_RECIPE_CASE)

#define DEFINE_WEIGHTED_CASE(name, type)                                     \
    void case_quantize_weighted_f32_##name(trial *t) {                       \
        try_recipe(t, NULL, t->kernels->quantize_weighted_f32_##name, type); \
    }
QNT_GGML_WEIGHTED_TYPES(DEFINE_WEIGHTED_CASE)

#define DEFINE_DEQUANTIZE_CASE(name, type)                                 \
    void case_dequantize_##name##_f32(trial *t) {                          \
        try_dequantize_ggml(t, t->kernels->dequantize_##name##_f32, type); \
    }
QNT_GGML_TYPES(DEFINE_DEQUANTIZE_CASE)
