/* The weights stay in the caches here; the scoreboard reads them from memory. Without a variant they are
 * q4_0. */
#include "bench/sizes.h"

#define MATRIX(m, n, k) .name = #m "x" #n "x" #k, .dims = {m, n, k}

static const bench_size matrices[] = {
    {MATRIX(1, 512, 1024)}, {MATRIX(32, 256, 1024)}, {MATRIX(512, 1024, 1024), .large = true}, {0}};
static const bench_size small_matrices[] = {{MATRIX(1, 512, 1024)}, {MATRIX(32, 256, 1024)}, {0}};
static const bench_size large_matrix[] = {{MATRIX(512, 1024, 1024), .large = true}, {0}};

typedef struct linear_state {
    __typeof__(qnt_linear_f32) *run;
    qnt_linear *linear;
    const float *x;
    float *y;
    size_t m, bytes;
    void *workspace;
    const qnt_threads *threads;
} linear_state;

static qnt_status call_linear(void *state) {
    const linear_state *s = state;
    return s->run(s->linear, s->x, s->m, s->y, s->workspace, s->bytes, s->threads);
}

/* Made of random bits, because the values of --input need not be finite. */
static const float *linear_weights(bench_job *job, size_t count) {
    float *weights = bench_memory(job, count * sizeof *weights);
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = bench_random(i);
        weights[i] = (float)((int32_t)(bits & 0xFFFF) - (int32_t)(bits >> 48)) * 0x1p-20F;
    }
    return weights;
}

static bench_call *set_up_linear(bench_job *job) {
    linear_state *s = bench_state(job, sizeof *s);
    const size_t m = job->dims[0], n = job->dims[1], k = job->dims[2];
    const qnt_linear_spec spec = {.n = n,
                                  .k = k,
                                  .weights = linear_weights(job, n * k),
                                  .weight_type = QNT_FLOAT32,
                                  .quantize_to = *(const qnt_type *)job->config};
    size_t bytes = 0;
    bench_require(job, BENCH_FUNCTION(job, qnt_linear_size)(&spec, &bytes));
    bench_require(job, BENCH_FUNCTION(job, qnt_linear_create)(&spec, bench_memory(job, bytes), bytes, NULL,
                                                              &s->linear));
    bench_require(job, BENCH_FUNCTION(job, qnt_linear_workspace_size)(s->linear, m, &s->bytes));
    s->run = BENCH_FUNCTION(job, qnt_linear_f32);
    s->workspace = bench_memory(job, s->bytes);
    s->x = bench_input(job, QNT_FLOAT32, m * k, BENCH_VALUES);
    s->y = bench_output(job, QNT_FLOAT32, m * n);
    s->m = m;
    s->threads = bench_threads(job);
    job->elements = (double)(m * n);
    job->operations = 2.0 * (double)(m * n * k);
    return call_linear;
}

static const char *read_linear(const bench_case *source, const char *text, bench_size *size) {
    const qnt_type_info *type = qnt_type_describe(*(const qnt_type *)source->config);
    const size_t block = type->block ? type->block : type->bits < 8 ? 32 : 1;
    const char *expected = bench_read_matrix(text, &size->dims[0], &size->dims[1], &size->dims[2]);
    if (!expected && size->dims[2] % block)
        return block == 32 ? "inputs that fill blocks of 32" : "inputs that fill blocks of 256";
    return !expected && size->dims[2] > 128 * (size_t)BENCH_KI ? "at most 131072 inputs" : expected;
}

#define LINEAR(type, name) "linear", set_up_linear, &(const qnt_type){type}, name, .read_size = read_linear

static const bench_case cases[] = {
    {LINEAR(QNT_Q4_0, NULL), .sizes = matrices},
    {LINEAR(QNT_Q8_0, "q8_0"), .sizes = small_matrices},
    {LINEAR(QNT_Q4_K, "q4_K"), .sizes = small_matrices},
    {LINEAR(QNT_Q5_K, "q5_K"), .sizes = small_matrices},
    {LINEAR(QNT_Q6_K, "q6_K"), .sizes = small_matrices},
    {LINEAR(QNT_INT8, "int8"), .sizes = small_matrices},
    {LINEAR(QNT_UINT4, "uint4"), .sizes = small_matrices},
    {LINEAR(QNT_Q4_0, "threads"), .sizes = large_matrix, .flags = BENCH_ALL_CORES},
};

BENCH_FAMILY(linear, cases);
