#include "bench/score/work.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/numbers.h"
#include "bench/job.h"

static const size_t chunk = 2 * (size_t)BENCH_MI;

/* All cores get an image or a matrix each, up to this many. Each takes a MiB of input and of output. */
enum { MOST_BATCH = 64 };

size_t work_pool_bytes(work_machine machine) {
    const double wanted = fmax(4 * machine.cache_bytes, 256.0 * BENCH_MI);
    const double most = fmin(machine.memory_bytes / 6, 4096.0 * BENCH_MI);
    return (size_t)fmax(fmin(wanted, most), (double)MOST_BATCH * BENCH_MI) / chunk * chunk;
}

size_t work_shrink(double operations_a_second, double seconds) {
    const double round_operations = 130e9, least_rounds = 8;
    size_t shrink = 1;
    while (shrink < 1024 && least_rounds * round_operations > operations_a_second * seconds * (double)shrink)
        shrink *= 2;
    return shrink;
}

size_t work_outputs(const score_work *work, size_t n) { return 16 * qnt_divide_up(n, 16 * work->shrink); }

/* Small pages land on cache sets by chance, which makes one run differ from the next. */
static void *allocate(size_t bytes) {
    void *memory = NULL;
    if (posix_memalign(&memory, chunk, bytes) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

/* On every core, so that a machine with several memory nodes uses them all. */
static void fill_chunk(void *context, size_t index, size_t worker) {
    (void)worker;
    const score_work *work = context;
    if (index)
        memcpy((uint8_t *)work->floats + index * chunk, work->floats, chunk);
    memset((uint8_t *)work->output + index * (chunk / 4), 0, chunk / 4);
}

static bool open_buffers(score_work *work, const qnt_threads *threads, failure *why) {
    work->floats = allocate(work->float_bytes);
    work->output = allocate(work->float_bytes / 4 + work->most_batch * BENCH_MI);
    /* No tier takes more for an activation than its float does. */
    work->workspace_bytes = PROMPT_TOKENS * llama_shapes[LLAMA_8B].hidden * sizeof(float);
    work->workspace = allocate(work->workspace_bytes);
    if (!work->floats || !work->output || !work->workspace)
        return failed_memory(why);
    bench_values_fill(&(bench_values){0}, QNT_FLOAT32, BENCH_VALUES, 0, work->floats, chunk);
    threads->parallel_for(threads->context, work->float_bytes / chunk, fill_chunk, work);
    return true;
}

/* Of a small linear layer on this thread. */
static qnt_status estimate_speed(const score_work *work, double *operations_a_second) {
    enum { M = 32, N = 256, K = 512 };
    const qnt_linear_spec spec = {
        .n = N, .k = K, .weights = work->floats, .weight_type = QNT_FLOAT32, .quantize_to = QNT_Q4_K};
    qnt_linear *linear = NULL;
    qnt_status status = qnt_linear_create(&spec, NULL, 0, NULL, &linear);
    double durations[3] = {0};
    for (size_t i = 0; i < 3 && status == QNT_OK; i++) {
        const double start = bench_cpu_time();
        status = qnt_linear_f32(linear, work->floats, M, work->output, work->workspace, work->workspace_bytes,
                                NULL);
        durations[i] = fmax(bench_cpu_time() - start, 1);
    }
    qnt_linear_free(linear);
    *operations_a_second = 2e9 * M * N * K / fmin(durations[1], durations[2]);
    return status;
}

/* The weights are spread as a trained network's are, which some tiers multiply faster than uniform ones. */
static qnt_status create_layers(score_work *work) {
    const size_t most_weights = (size_t)512 * 512 * 9;
    int8_t *weights = work->output;
    qnt_status status = qnt_quantize_f32_i8(work->floats, weights, most_weights, 3.5F / 127, 0);
    for (size_t i = 0; i < CONVOLUTION_COUNT && status == QNT_OK; i++) {
        const convolution *c = &convolutions[i];
        const size_t pad = c->kernel / 2;
        const float scale = 0.005F / sqrtf((float)(c->kernel * c->kernel * c->inputs));
        const qnt_layer_spec spec = {.input_channels = c->inputs,
                                     .output_channels = c->outputs,
                                     .kernel = {c->kernel, c->kernel},
                                     .strides = {c->stride, c->stride},
                                     .pads = {pad, pad, pad, pad},
                                     .input_type = QNT_UINT8,
                                     .input_scale = 1,
                                     .weights = weights,
                                     .weight_type = QNT_INT8,
                                     .weight_order = QNT_OHWI,
                                     .weight_scales = &scale,
                                     .weight_scale_count = 1,
                                     .output_type = QNT_UINT8,
                                     .output_scale = 1};
        status = qnt_layer_create(&spec, NULL, 0, &work->layers[i]);
    }
    return status;
}

/* Enough q4_K blocks for the largest matrix. A few are quantized, and repeated. */
static qnt_status make_blocks(const score_work *work, uint8_t **blocks) {
    const llama_shape *largest = &llama_shapes[LLAMA_8B];
    const qnt_tensor x = {work->floats, QNT_FLOAT32, 1, {(size_t)251 * 256}};
    const size_t block_bytes = qnt_type_describe(QNT_Q4_K)->block_bytes, period = 251 * block_bytes;
    const size_t bytes = (work_outputs(work, largest->width) + 16) * largest->hidden / 256 * block_bytes;
    if (!(*blocks = malloc(bytes + period)))
        return QNT_ERROR_MEMORY;
    const qnt_status status =
        qnt_quantize_dynamic(&x, &(qnt_encoding){.type = QNT_Q4_K}, NULL, NULL, 0, *blocks, NULL);
    for (size_t at = period; status == QNT_OK && at < bytes; at += period)
        memcpy(*blocks + at, *blocks, period);
    return status;
}

/* Packs the next copy. While there is no memory for the weights, it only finds a copy's size. */
static qnt_status pack_copy(score_work *work, const void *blocks, const qnt_threads *threads) {
    size_t used = 0;
    qnt_status status = QNT_OK;
    for (size_t i = 0; i < (size_t)LLAMA_COUNT * LLAMA_MATRICES && status == QNT_OK; i++) {
        const size_t llama = i / LLAMA_MATRICES, matrix = i % LLAMA_MATRICES;
        const qnt_linear_spec spec = {.n = work_outputs(work, llama_outputs(llama, matrix)),
                                      .k = llama_inputs(llama, matrix),
                                      .weights = blocks,
                                      .weight_type = QNT_Q4_K};
        size_t bytes = 0;
        status = qnt_linear_size(&spec, &bytes);
        if (work->weights && status == QNT_OK)
            status = qnt_linear_create(&spec, work->weights + work->copies * work->copy_bytes + used, bytes,
                                       threads, &work->llamas[llama].matrices[work->copies][matrix]);
        used += bytes;
    }
    work->copy_bytes = used;
    work->copies += work->weights != NULL;
    return status;
}

static qnt_status pack_copies(score_work *work, const void *blocks, double deadline,
                              const qnt_threads *threads) {
    qnt_status status = pack_copy(work, blocks, threads);
    if (status != QNT_OK)
        return status;
    const size_t wanted = qnt_divide_up(work->float_bytes, work->copy_bytes);
    for (llama_blocks *llama = work->llamas; llama < work->llamas + LLAMA_COUNT; llama++) {
        if (!(llama->matrices = calloc(wanted, sizeof *llama->matrices)))
            return QNT_ERROR_MEMORY;
    }
    if (!(work->weights = allocate(wanted * work->copy_bytes)))
        return QNT_ERROR_MEMORY;
    do
        status = pack_copy(work, blocks, threads);
    while (status == QNT_OK && work->copies < wanted && bench_real_time() < deadline);
    return status;
}

bool work_open(score_work *work, work_machine machine, double seconds, const qnt_threads *threads,
               failure *why) {
    const double deadline = bench_real_time() + seconds / 2 * 1e9;
    qnt_tier tier = QNT_TIER_scalar;
    qnt_tier_from_name(qnt_isa(), &tier);
    *work = (score_work){.most_batch = qnt_min_size(machine.workers, MOST_BATCH),
                         .peaks = peak_loops_of(tier),
                         .float_bytes = work_pool_bytes(machine)};
    if (!work->peaks.int8.run)
        return failed(why, "the tier %s has no loop that measures its limits", qnt_isa());
    double speed = 0;
    if (!open_buffers(work, threads, why) || !status_ok(estimate_speed(work, &speed), why))
        return false;
    work->shrink = work_shrink(speed, seconds);
    uint8_t *blocks = NULL;
    const bool ok = status_ok(create_layers(work), why) && status_ok(make_blocks(work, &blocks), why) &&
                    status_ok(pack_copies(work, blocks, deadline, threads), why);
    free(blocks);
    return ok;
}

void work_close(score_work *work) {
    for (size_t i = 0; i < CONVOLUTION_COUNT; i++)
        qnt_layer_free(work->layers[i]);
    for (size_t i = 0; i < LLAMA_COUNT; i++)
        free(work->llamas[i].matrices);
    free(work->weights);
    free(work->workspace);
    free(work->output);
    free(work->floats);
}
