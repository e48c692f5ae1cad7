/* The wheel of ExecuTorch has no header for XNNPACK or cpuinfo. These declarations fit the one release that
 * meson.build accepts. */
#ifndef QNT_BENCH_PEERS_XNNPACK_WHEEL_H
#define QNT_BENCH_PEERS_XNNPACK_WHEEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { XNN_EXTRA_BYTES = 16, xnn_unary_convert = 5 };
enum xnn_datatype {
    xnn_datatype_invalid,
    xnn_datatype_fp32,
    xnn_datatype_fp16,
    xnn_datatype_qint8,
    xnn_datatype_quint8
};

typedef struct xnn_operator *xnn_operator_t;

struct xnn_quantization_params {
    int32_t zero_point;
    float scale;
};

int xnn_initialize(const void *allocator);
int xnn_run_operator(xnn_operator_t op, void *threads);
int xnn_delete_operator(xnn_operator_t op);

int xnn_create_unary_elementwise_nc(int operation, enum xnn_datatype from, enum xnn_datatype to,
                                    const void *parameters, const void *table,
                                    const struct xnn_quantization_params *of_input,
                                    const struct xnn_quantization_params *of_output, uint32_t flags,
                                    xnn_operator_t *op);
int xnn_reshape_unary_elementwise_nc(xnn_operator_t op, size_t rows, size_t columns, size_t x_stride,
                                     size_t y_stride, void *threads);
int xnn_setup_unary_elementwise_nc(xnn_operator_t op, const void *x, void *y);

int xnn_create_convolution2d_nhwc_qs8_qc8w(uint32_t top, uint32_t right, uint32_t bottom, uint32_t left,
                                           uint32_t kernel_rows, uint32_t kernel_columns, uint32_t row_stride,
                                           uint32_t column_stride, uint32_t row_dilation,
                                           uint32_t column_dilation, uint32_t groups, size_t group_inputs,
                                           size_t group_outputs, size_t x_stride, size_t y_stride,
                                           int8_t x_zero_point, float x_scale, const float *weight_scales,
                                           const int8_t *weights, const int32_t *bias, int8_t y_zero_point,
                                           float y_scale, int8_t y_min, int8_t y_max, uint32_t flags,
                                           void *weight_cache, xnn_operator_t *op);
int xnn_reshape_convolution2d_nhwc_qs8_qc8w(xnn_operator_t op, size_t images, size_t height, size_t width,
                                            size_t *workspace_bytes, size_t *y_height, size_t *y_width,
                                            void *threads);
int xnn_setup_convolution2d_nhwc_qs8_qc8w(xnn_operator_t op, void *workspace, const int8_t *x, int8_t *y);

bool cpuinfo_initialize(void);

#ifdef __x86_64__
extern struct {
    bool others_before_avx[22];
    bool avx, avxvnni, fma3, fma4, xop, f16c, avx2, avx512f;
    bool others_of_avx512[11];
    bool avx512vnni, avx512bf16, avx512fp16;
} cpuinfo_isa;
#endif

#endif
