/* The shapes of the card's layers. A change to them raises SCORE_ROWS_VERSION. */
#ifndef QNT_BENCH_SCORE_NETWORKS_H
#define QNT_BENCH_SCORE_NETWORKS_H

#include <stddef.h>

/* On a square image, padded by half the kernel. */
typedef struct convolution {
    size_t side, inputs, outputs, kernel, stride;
    size_t count; /* in the network */
} convolution;

enum { RESNET_SHAPES = 23, GEMM_INDEX = RESNET_SHAPES, CONVOLUTION_COUNT };

/* clang-format off */
static const convolution convolutions[CONVOLUTION_COUNT] = {
    /* ResNet-50 as torchvision has it, with the strides in the 3 by 3 layers. */
    {224, 3, 64, 7, 2, 1},
    {56, 64, 64, 1, 1, 1},    {56, 64, 64, 3, 1, 3},    {56, 64, 256, 1, 1, 4},  {56, 256, 64, 1, 1, 2},
    {56, 256, 128, 1, 1, 1},  {56, 128, 128, 3, 2, 1},  {56, 256, 512, 1, 2, 1},
    {28, 128, 512, 1, 1, 4},  {28, 512, 128, 1, 1, 3},  {28, 128, 128, 3, 1, 3},
    {28, 512, 256, 1, 1, 1},  {28, 256, 256, 3, 2, 1},  {28, 512, 1024, 1, 2, 1},
    {14, 256, 1024, 1, 1, 6}, {14, 1024, 256, 1, 1, 5}, {14, 256, 256, 3, 1, 5},
    {14, 1024, 512, 1, 1, 1}, {14, 512, 512, 3, 2, 1},  {14, 1024, 2048, 1, 2, 1},
    {7, 512, 2048, 1, 1, 3},  {7, 2048, 512, 1, 1, 2},  {7, 512, 512, 3, 1, 2},
    /* A product of 1024 by 1024 by 1024. */
    {32, 1024, 1024, 1, 1, 1},
};
/* clang-format on */

typedef struct llama_shape {
    size_t blocks, width, key_width, hidden;
} llama_shape;

enum { LLAMA_1B, LLAMA_8B, LLAMA_COUNT };
static const llama_shape llama_shapes[LLAMA_COUNT] = {{16, 2048, 512, 8192}, {32, 4096, 1024, 14336}};

/* The last three have the shapes of the first three. */
enum { QUERY, KEY, GATE, DOWN, LLAMA_SHAPES, OUTPUT = LLAMA_SHAPES, VALUE, UP, LLAMA_MATRICES };
enum { PROMPT_TOKENS = 128 };

static inline size_t llama_outputs(size_t llama, size_t matrix) {
    const llama_shape *shape = &llama_shapes[llama];
    const size_t outputs[] = {shape->width, shape->key_width, shape->hidden, shape->width};
    return outputs[matrix % LLAMA_SHAPES];
}

static inline size_t llama_inputs(size_t llama, size_t matrix) {
    return matrix == DOWN ? llama_shapes[llama].hidden : llama_shapes[llama].width;
}

#endif
