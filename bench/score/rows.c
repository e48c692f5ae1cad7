#include "bench/score/rows.h"

#include "base/numbers.h"
#include "bench/case.h"
#include "bench/timing/limit.h"

static size_t batch_of(const score_piece *piece) {
    return qnt_min_size(piece->threads->workers, piece->work->most_batch);
}

static double one(size_t model) {
    (void)model;
    return 1;
}

/* ---- From memory ---- */

/* The next stretch of the floats, which is the one that was read longest ago. Returns its offset. */
static size_t next_stretch(const score_piece *piece, size_t *bytes) {
    score_work *work = piece->work;
    const size_t whole = qnt_min_size(batch_of(piece) * 64 * BENCH_MI, work->float_bytes);
    *bytes = whole / qnt_min_size(work->shrink, 32);
    const size_t start = work->float_turn + *bytes > work->float_bytes ? 0 : work->float_turn;
    work->float_turn = start + *bytes;
    return start;
}

typedef struct reading {
    const uint8_t *start;
    size_t part_bytes, streams;
} reading;

static void read_part(void *context, size_t index, size_t worker) {
    (void)worker;
    const reading *r = context;
    limit_read(r->start + index * r->part_bytes, r->part_bytes, r->streams);
}

static qnt_status read_memory(score_piece *piece) {
    size_t bytes = 0;
    const size_t start = next_stretch(piece, &bytes), parts = 4 * piece->threads->workers;
    reading r = {(const uint8_t *)piece->work->floats + start, bytes / parts / 512 * 512,
                 piece->index ? 2U << piece->index : 1};
    piece->threads->parallel_for(piece->threads->context, parts, read_part, &r);
    piece->calls = 1e9 / (double)(parts * r.part_bytes);
    return QNT_OK;
}

static qnt_status quantize_from_memory(score_piece *piece) {
    size_t bytes = 0;
    const size_t start = next_stretch(piece, &bytes) / sizeof(float), n = bytes / sizeof(float);
    const qnt_tensor x = {piece->work->floats + start, QNT_FLOAT32, 1, {n}};
    piece->calls = 1e9 / (double)n;
    return qnt_quantize(&x, &(qnt_encoding){.type = QNT_INT8}, &(float){0.05F}, &(int32_t){3}, 1,
                        (int8_t *)piece->work->output + start, piece->threads);
}

/* The codes that it writes do not count, since writes need not wait for reads. */
static double float_bytes(size_t model) {
    (void)model;
    return sizeof(float);
}

/* ---- Arithmetic ---- */

typedef struct peak_job {
    peak_loop loop;
    size_t steps;
} peak_job;

static void run_peak(void *context, size_t index, size_t worker) {
    (void)index, (void)worker;
    const peak_job *job = context;
    job->loop.run(job->steps);
}

/* Long enough that waking many threads costs little. */
static qnt_status reach_peak(score_piece *piece) {
    const peak_loops *peaks = &piece->work->peaks;
    peak_job job = {piece->model == LIMIT_INT8 ? peaks->int8 : peaks->float32,
                    128 * (size_t)BENCH_KI / piece->work->shrink};
    const size_t parts = 4 * piece->threads->workers;
    piece->threads->parallel_for(piece->threads->context, parts, run_peak, &job);
    piece->calls = 1e9 / (job.loop.operations * (double)(job.steps * parts));
    return QNT_OK;
}

static qnt_status quantize_q4_k(score_piece *piece) {
    const size_t rows = batch_of(piece) * qnt_divide_up(32, piece->work->shrink), columns = 4096;
    const qnt_tensor x = {piece->work->floats, QNT_FLOAT32, 2, {rows, columns}};
    piece->calls = 1e6 / (double)(rows * columns);
    return qnt_quantize_dynamic(&x, &(qnt_encoding){.type = QNT_Q4_K}, NULL, NULL, 0, piece->work->output,
                                piece->threads);
}

/* The search multiplies or adds 9 times for a weight's first scale, and 15 times for each of 21 more. */
static double q4_k_search_operations(size_t model) {
    (void)model;
    return (9 + 15 * 21) * 1e6 / 1e9;
}

/* ---- 8-bit layers ---- */

static double convolution_operations(const convolution *c) {
    const size_t side = c->side / c->stride;
    return 2e-9 * (double)(side * side) * (double)(c->kernel * c->kernel * c->inputs * c->outputs);
}

/* A slow machine gets only the top of each image. */
static qnt_status convolve(score_piece *piece, size_t index) {
    const convolution *c = &convolutions[index];
    const score_work *work = piece->work;
    const size_t height = c->stride * qnt_divide_up(c->side / c->stride, work->shrink);
    piece->calls = (double)(c->count * c->side) / (double)(height * batch_of(piece));
    return qnt_layer_convolve(work->layers[index], work->floats, batch_of(piece), height, c->side,
                              work->output, piece->threads);
}

static qnt_status run_gemm(score_piece *piece) {
    const qnt_status status = convolve(piece, GEMM_INDEX);
    piece->calls /= convolution_operations(&convolutions[GEMM_INDEX]);
    return status;
}

static qnt_status run_resnet(score_piece *piece) { return convolve(piece, piece->index); }

static double resnet_operations(size_t model) {
    (void)model;
    double sum = 0;
    for (const convolution *c = convolutions; c < convolutions + RESNET_SHAPES; c++)
        sum += (double)c->count * convolution_operations(c);
    return sum;
}

/* ---- Llamas ---- */

static double llama_weights(size_t llama) {
    double sum = 0;
    for (size_t matrix = 0; matrix < LLAMA_MATRICES; matrix++)
        sum += (double)(llama_outputs(llama, matrix) * llama_inputs(llama, matrix));
    return sum * (double)llama_shapes[llama].blocks;
}

static double token_operations(size_t llama) { return 2e-9 * llama_weights(llama); }

static double token_bytes(size_t llama) {
    const qnt_type_info *type = qnt_type_describe(QNT_Q4_K);
    return 1e-9 * llama_weights(llama) * (double)type->block_bytes / (double)type->block;
}

static qnt_status multiply(const score_piece *piece, size_t matrix, size_t tokens) {
    const score_work *work = piece->work;
    const llama_blocks *llama = &work->llamas[piece->model];
    return qnt_linear_f32(llama->matrices[llama->turn % work->copies][matrix], work->floats, tokens,
                          work->output, work->workspace, work->workspace_bytes, piece->threads);
}

static qnt_status read_prompt(score_piece *piece) {
    const size_t matrix = piece->index, outputs = llama_outputs(piece->model, matrix);
    const size_t count = llama_shapes[piece->model].blocks * (matrix == DOWN ? 1 : 2);
    piece->work->llamas[piece->model].turn += matrix == 0;
    piece->calls = (double)(count * outputs) / (double)(work_outputs(piece->work, outputs) * PROMPT_TOKENS);
    return multiply(piece, matrix, PROMPT_TOKENS);
}

static qnt_status generate(score_piece *piece) {
    qnt_status status = QNT_OK;
    size_t weights = 0;
    piece->work->llamas[piece->model].turn++;
    for (size_t matrix = 0; matrix < LLAMA_MATRICES && status == QNT_OK; matrix++) {
        status = multiply(piece, matrix, 1);
        weights += work_outputs(piece->work, llama_outputs(piece->model, matrix)) *
                   llama_inputs(piece->model, matrix);
    }
    piece->calls = llama_weights(piece->model) / (double)weights;
    return status;
}

const score_row score_rows[SCORE_ROW_COUNT] = {
    {"memory", "Memory bandwidth", "GB/s", LIMIT_MEMORY, one, read_memory, 3, .alternatives = true},
    {"int8", "int8", "GOP/s", LIMIT_INT8, one, reach_peak, 1, .model = LIMIT_INT8},
    {"float", "float", "GOP/s", LIMIT_FLOAT, one, reach_peak, 1, .model = LIMIT_FLOAT},
    {"quantize", "Quantize from memory", "G values/s", LIMIT_MEMORY, float_bytes, quantize_from_memory,
     .pieces = 1},
    {"quantize_q4_K", "Quantize to q4_K", "M weights/s", LIMIT_FLOAT, q4_k_search_operations, quantize_q4_k,
     1, .warm = true},
    {"gemm", "int8 GEMM", "GOP/s", LIMIT_INT8, one, run_gemm, 1, .warm = true},
    {"resnet50", "ResNet-50 convolutions", "images/s", LIMIT_INT8, resnet_operations, run_resnet,
     RESNET_SHAPES, .warm = true},
    {"llama_1b_prompt", "Llama 1B prompt", "tokens/s", LIMIT_INT8, token_operations, read_prompt,
     LLAMA_SHAPES, .model = LLAMA_1B},
    {"llama_1b_generation", "Llama 1B generation", "tokens/s", LIMIT_MEMORY, token_bytes, generate, 1,
     .model = LLAMA_1B},
    {"llama_8b_prompt", "Llama 8B prompt", "tokens/s", LIMIT_INT8, token_operations, read_prompt,
     LLAMA_SHAPES, .model = LLAMA_8B},
    {"llama_8b_generation", "Llama 8B generation", "tokens/s", LIMIT_MEMORY, token_bytes, generate, 1,
     .model = LLAMA_8B},
};
