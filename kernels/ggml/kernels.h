/* Between float32 and ggml's blocks, which hold their own scales. n counts elements, in whole blocks. */
#ifndef QNT_KERNELS_GGML_H
#define QNT_KERNELS_GGML_H

#include "kernels/convert/kernels.h"
#include "kernels/ggml/blocks.h"

/* False if a value is not finite, or a scale overflows; the blocks are then unspecified. q8_0 and q4_0
 * differ: they write every block as one_step.h says, and give false if one has no finite value. */
typedef bool qnt_self_scaled_fn(const void *x, void *blocks, size_t n);

/* `importance` has a finite weight >= 0 for each element. `row_sizes` has the mean square of each block's
 * row, if the recipe is QNT_GGML_BY_ROW_SIZE. False as above, also for q4_0. */
typedef bool qnt_weighted_fn(const void *x, const float *importance, const float *row_sizes, void *blocks,
                             size_t n);

#define QNT_GGML_KERNELS(X)                                \
    X(ggml, quantize_f32_q8_0, qnt_self_scaled_fn)         \
    X(ggml, quantize_f32_q4_0, qnt_self_scaled_fn)         \
    X(ggml, quantize_f32_q4_1, qnt_self_scaled_fn)         \
    X(ggml, quantize_f32_q5_0, qnt_self_scaled_fn)         \
    X(ggml, quantize_f32_q5_1, qnt_self_scaled_fn)         \
    X(ggml, quantize_f32_q2_K, qnt_self_scaled_fn)         \
    X(ggml, quantize_f32_q3_K, qnt_self_scaled_fn)         \
    X(ggml, quantize_f32_q4_K, qnt_self_scaled_fn)         \
    X(ggml, quantize_f32_q5_K, qnt_self_scaled_fn)         \
    X(ggml, quantize_f32_q6_K, qnt_self_scaled_fn)         \
    X(ggml, quantize_f32_iq4_nl, qnt_self_scaled_fn)       \
    X(ggml, quantize_f32_iq4_xs, qnt_self_scaled_fn)       \
    X(ggml, quantize_weighted_f32_q4_0, qnt_weighted_fn)   \
    X(ggml, quantize_weighted_f32_q4_1, qnt_weighted_fn)   \
    X(ggml, quantize_weighted_f32_q5_0, qnt_weighted_fn)   \
    X(ggml, quantize_weighted_f32_q5_1, qnt_weighted_fn)   \
    X(ggml, quantize_weighted_f32_q2_K, qnt_weighted_fn)   \
    X(ggml, quantize_weighted_f32_q3_K, qnt_weighted_fn)   \
    X(ggml, quantize_weighted_f32_q4_K, qnt_weighted_fn)   \
    X(ggml, quantize_weighted_f32_q5_K, qnt_weighted_fn)   \
    X(ggml, quantize_weighted_f32_q6_K, qnt_weighted_fn)   \
    X(ggml, quantize_weighted_f32_iq4_nl, qnt_weighted_fn) \
    X(ggml, quantize_weighted_f32_iq4_xs, qnt_weighted_fn) \
    X(ggml, dequantize_q8_0_f32, qnt_convert_fn)           \
    X(ggml, dequantize_q4_0_f32, qnt_convert_fn)           \
    X(ggml, dequantize_q4_1_f32, qnt_convert_fn)           \
    X(ggml, dequantize_q5_0_f32, qnt_convert_fn)           \
    X(ggml, dequantize_q5_1_f32, qnt_convert_fn)           \
    X(ggml, dequantize_q2_K_f32, qnt_convert_fn)           \
    X(ggml, dequantize_q3_K_f32, qnt_convert_fn)           \
    X(ggml, dequantize_q4_K_f32, qnt_convert_fn)           \
    X(ggml, dequantize_q5_K_f32, qnt_convert_fn)           \
    X(ggml, dequantize_q6_K_f32, qnt_convert_fn)           \
    X(ggml, dequantize_iq4_nl_f32, qnt_convert_fn)         \
    X(ggml, dequantize_iq4_xs_f32, qnt_convert_fn)

#endif
