#include "bench/cases/affine.h"
#include "bench/sizes.h"
#include "kernels/ggml/blocks.h"

enum { ROW = 4096 };

typedef struct weighted_state {
    __typeof__(qnt_quantize_weighted) *quantize;
    qnt_tensor x;
    qnt_encoding encoding;
    float *importance;
    void *blocks;
    const qnt_threads *threads;
} weighted_state;

static qnt_status call_weighted(void *state) {
    const weighted_state *s = state;
    return s->quantize(&s->x, &s->encoding, s->importance, ROW, s->blocks, s->threads);
}

static bench_call *set_up_weighted(bench_job *job) {
    const bench_affine *config = job->config;
    weighted_state *s = bench_state(job, sizeof *s);
    s->quantize = BENCH_FUNCTION(job, qnt_quantize_weighted);
    s->x = (qnt_tensor){
        bench_input(job, config->real, job->n, BENCH_VALUES), config->real, 2, {job->n / ROW, ROW}};
    s->encoding = config->encoding;
    s->importance = bench_custom_input(job, QNT_FLOAT32, ROW);
    for (size_t i = 0; i < ROW; i++)
        s->importance[i] = (float)(1 + bench_random(i) % 1024) / 256;
    s->blocks = bench_output(job, config->encoding.type, job->n);
    s->threads = bench_threads(job);
    return call_weighted;
}

/* A search costs far more than its memory traffic, so one size says it all. */
static const bench_size four_rows[] = {{.name = "16Ki", .dims = {4 * (size_t)ROW}}, {0}};

#define ONE_STEP(name, type)                                                                       \
    {BENCH_AFFINE_CASE("quantize_f32_" #name, bench_set_up_quantize_dynamic, QNT_FLOAT32, type,    \
                       .columns = 32, .yardstick = true),                                          \
     .multiple = 32},                                                                              \
        {BENCH_AFFINE_CASE("dequantize_" #name "_f32", bench_set_up_dequantize, QNT_FLOAT32, type, \
                           .columns = 32),                                                         \
         .multiple = 32, .flags = BENCH_IN_CACHE},
#define IN_ROWS(name, function, type)                                                          \
    {BENCH_AFFINE_CASE(name, function, QNT_FLOAT32, type, .columns = ROW), .sizes = four_rows, \
     .multiple = ROW, .read_size = bench_read_length},
#define BY_RECIPE(name, type)                                           \
    IN_ROWS("quantize_f32_" #name, bench_set_up_quantize_dynamic, type) \
    IN_ROWS("dequantize_" #name "_f32", bench_set_up_dequantize, type)
#define WEIGHTED(name, type) IN_ROWS("quantize_weighted_f32_" #name, set_up_weighted, type)

static const bench_case cases[] = {QNT_GGML_ONE_STEP_TYPES(ONE_STEP) QNT_GGML_RECIPE_TYPES(BY_RECIPE)
                                       QNT_GGML_WEIGHTED_TYPES(WEIGHTED)};
BENCH_FAMILY(ggml, cases);
