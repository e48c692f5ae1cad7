#include "quant/affine/pass.h"

#include "quant/parallel.h"

static void choose_tile_kernels(const qnt_affine_job *job, const qnt_slot slots[QNT_LAYOUTS],
                                qnt_tile_fn *chosen[QNT_LAYOUTS]) {
    chosen[QNT_BY_ROW] = qnt_tile_kernel(job->kernels, slots[QNT_BY_ROW]);
    chosen[QNT_BY_COLUMN] = qnt_tile_kernel(job->kernels, slots[QNT_BY_COLUMN]);
}

/* `stage` is 0 if the kernels take the type as it is. */
static qnt_pass_side side_of_reals(const qnt_affine_job *job, qnt_type real, qnt_slot stage) {
    const size_t bytes = qnt_element_size(real);
    return (qnt_pass_side){qnt_convert_kernel(job->kernels, stage), 8 * bytes, stage ? sizeof(float) : bytes};
}

static qnt_pass_side side_of_codes(const qnt_affine_job *job, qnt_slot stage) {
    const size_t bits = (size_t)job->encoding.info->bits;
    return (qnt_pass_side){qnt_convert_kernel(job->kernels, stage), bits, qnt_divide_up(bits, 8)};
}

/* Passes are filled in place and field by field: copying or clearing one costs as much as a short call. */
static void start_pass(qnt_pass *pass, const qnt_affine_job *job, const float *scales,
                       const int32_t *zero_points, void *out) {
    pass->in = job->tensor->data;
    pass->out = out;
    pass->then[QNT_BY_ROW] = pass->then[QNT_BY_COLUMN] = NULL;
    pass->grouping = &job->grouping;
    pass->params = (qnt_tile){.scales = scales, .zero_points = zero_points, .rule = job->encoding.rule};
}

void qnt_quantize_pass(qnt_pass *pass, const qnt_affine_job *job, const float *scales,
                       const int32_t *zero_points, void *codes) {
    const qnt_codec *codec = job->encoding.codec;
    const qnt_type real = job->tensor->type;
    const bool blocks = codec->quantize_blocks && qnt_has_vector_blocks(&job->grouping);
    const bool direct = blocks ? real == QNT_FLOAT32 : codec->quantize[qnt_real_index(real)][QNT_BY_ROW];
    start_pass(pass, job, scales, zero_points, codes);
    pass->from = side_of_reals(job, real, direct ? 0 : qnt_real_codec_of(real)->to_f32);
    pass->to = side_of_codes(job, codec->pack);
    choose_tile_kernels(job, codec->quantize[direct ? qnt_real_index(real) : 0], pass->kernel);
    if (blocks)
        pass->kernel[QNT_BY_ROW] = qnt_tile_kernel(job->kernels, codec->quantize_blocks);
    /* Codes that are still to be packed must stay in the cache. */
    pass->params.beyond_cache = direct && !codec->pack && qnt_is_beyond_cache(job->grouping.elements, real);
}

void qnt_dequantize_pass(qnt_pass *pass, const qnt_affine_job *job, const float *scales,
                         const int32_t *zero_points, qnt_type real, void *x) {
    const qnt_codec *codec = job->encoding.codec;
    const bool blocks = codec->dequantize_blocks && qnt_has_vector_blocks(&job->grouping);
    const bool direct = blocks ? real == QNT_FLOAT32 : codec->dequantize[qnt_real_index(real)][QNT_BY_ROW];
    start_pass(pass, job, scales, zero_points, x);
    pass->from = side_of_codes(job, codec->unpack);
    pass->to = side_of_reals(job, real, direct ? 0 : qnt_real_codec_of(real)->from_f32);
    choose_tile_kernels(job, codec->dequantize[direct ? qnt_real_index(real) : 0], pass->kernel);
    if (blocks)
        pass->kernel[QNT_BY_ROW] = qnt_tile_kernel(job->kernels, codec->dequantize_blocks);
    pass->params.beyond_cache = direct && qnt_is_beyond_cache(job->grouping.elements, real);
}

void qnt_fake_quantize_pass(qnt_pass *pass, const qnt_affine_job *job, const float *scales,
                            const int32_t *zero_points, void *y) {
    const qnt_codec *codec = job->encoding.codec;
    const qnt_type real = job->tensor->type;
    start_pass(pass, job, scales, zero_points, y);
    pass->from = side_of_reals(job, real, qnt_real_codec_of(real)->to_f32);
    pass->to = side_of_reals(job, real, qnt_real_codec_of(real)->from_f32);
    if (codec->fake_quantize[QNT_BY_ROW]) {
        choose_tile_kernels(job, codec->fake_quantize, pass->kernel);
    } else {
        choose_tile_kernels(job, codec->quantize[0], pass->kernel);
        choose_tile_kernels(job, codec->dequantize[0], pass->then);
    }
}

/* `in` and `out` point at element `begin`. `between` carries codes from one kernel to the next. */
static void run_pass_kernels(const qnt_pass *pass, const char *in, char *out, size_t begin, size_t end,
                             void *between) {
    QNT_FOR_EACH_PIECE(piece, pass->grouping, begin, end) {
        const qnt_tile *whole = &pass->params;
        const qnt_tile tile = {.rows = piece.rows,
                               .columns = piece.columns,
                               .scales = whole->scales + piece.group,
                               .zero_points = whole->zero_points ? whole->zero_points + piece.group : NULL,
                               .rule = whole->rule,
                               .beyond_cache = whole->beyond_cache};
        const void *source = in + (piece.begin - begin) * pass->from.kernel_bytes;
        void *target = out + (piece.begin - begin) * pass->to.kernel_bytes;
        qnt_tile_fn *then = pass->then[piece.layout];
        pass->kernel[piece.layout](source, then ? between : target, &tile);
        if (then)
            then(between, target, &tile);
    }
}

QNT_NOINLINE void run_pass_in_stages(const qnt_pass *pass, size_t begin, size_t end) {
    _Alignas(64) char staged_in[QNT_STAGE * sizeof(float)], between[QNT_STAGE * sizeof(float)],
        staged_out[QNT_STAGE * sizeof(float)];
    /* When only one-byte codes are staged, the buffers hold more of them. */
    const bool only_codes = !pass->then[QNT_BY_ROW] && (!pass->from.stage || pass->from.kernel_bytes == 1) &&
                            (!pass->to.stage || pass->to.kernel_bytes == 1);
    const size_t step = only_codes ? sizeof staged_in : QNT_STAGE;
    for (; begin < end; begin += step) {
        const size_t n = qnt_min_size(step, end - begin);
        const char *in = (const char *)pass->in + qnt_stored_offset(pass->from, begin);
        char *out = (char *)pass->out + qnt_stored_offset(pass->to, begin);
        if (pass->from.stage)
            pass->from.stage(in, staged_in, n);
        run_pass_kernels(pass, pass->from.stage ? staged_in : in, pass->to.stage ? staged_out : out, begin,
                         begin + n, between);
        if (pass->to.stage)
            pass->to.stage(staged_out, out, n);
    }
}

void qnt_run_pass_part(const qnt_pass *pass, size_t begin, size_t end) {
    if (pass->from.stage || pass->to.stage || pass->then[QNT_BY_ROW])
        run_pass_in_stages(pass, begin, end);
    else
        run_pass_kernels(pass, (const char *)pass->in + begin * pass->from.kernel_bytes,
                         (char *)pass->out + begin * pass->to.kernel_bytes, begin, end, NULL);
}

static void run_pass_span(void *pass, size_t begin, size_t end) { qnt_run_pass_part(pass, begin, end); }

static void run_pass_spans(qnt_pass *pass, const qnt_threads *threads) {
    qnt_run_spans(threads, pass->grouping->elements, QNT_TASK_ELEMENTS, run_pass_span, pass);
}

QNT_NOINLINE void run_pass_on_pattern(qnt_pass pass, const qnt_grouping *pattern,
                                      const qnt_threads *threads) {
    float scales[QNT_WIDEST_PATTERN];
    int32_t zero_points[QNT_WIDEST_PATTERN];
    QNT_FOR_EACH_IN_PATTERN(pass.grouping, pattern, column, group, {
        scales[column] = pass.params.scales[group];
        zero_points[column] = qnt_tile_zero_point(&pass.params, group);
    })
    pass.grouping = pattern;
    pass.params.scales = scales;
    pass.params.zero_points = pass.params.zero_points ? zero_points : NULL;
    run_pass_spans(&pass, threads);
}

void qnt_run_pass(qnt_pass *pass, const qnt_threads *threads) {
    qnt_grouping pattern;
    if (qnt_find_pattern(pass->grouping, &pattern))
        run_pass_on_pattern(*pass, &pattern, threads);
    else
        run_pass_spans(pass, threads);
}
