/* The kernels of every type, from a tier's ggml_one_step, ggml_by_recipe and ggml_dequantize. */
#ifndef QNT_KERNELS_GGML_EXPORTS_H_PER_TIER
#define QNT_KERNELS_GGML_EXPORTS_H_PER_TIER

#define QNT_DEFINE_ONE_STEP(name, type)                                       \
    bool KERNEL(quantize_f32_##name)(const void *x, void *blocks, size_t n) { \
        return ggml_one_step(x, blocks, n, type);                             \
    }
QNT_GGML_ONE_STEP_TYPES(QNT_DEFINE_ONE_STEP)

#define QNT_DEFINE_BY_RECIPE(name, type)                                      \
    bool KERNEL(quantize_f32_##name)(const void *x, void *blocks, size_t n) { \
        return ggml_by_recipe(x, NULL, NULL, blocks, n, type);                \
    }
QNT_GGML_RECIPE_TYPES(QNT_DEFINE_BY_RECIPE)

#define QNT_DEFINE_WEIGHTED(name, type)                                                         \
    bool KERNEL(quantize_weighted_f32_##name)(const void *x, const float *importance,           \
                                              const float *row_sizes, void *blocks, size_t n) { \
        return ggml_by_recipe(x, importance, row_sizes, blocks, n, type);                       \
    }
QNT_GGML_WEIGHTED_TYPES(QNT_DEFINE_WEIGHTED)

#define QNT_DEFINE_GGML_DEQUANTIZE(name, type)                                    \
    void KERNEL(dequantize_##name##_f32)(const void *blocks, void *x, size_t n) { \
        ggml_dequantize(blocks, x, n, type);                                      \
    }
QNT_GGML_TYPES(QNT_DEFINE_GGML_DEQUANTIZE)

#endif
