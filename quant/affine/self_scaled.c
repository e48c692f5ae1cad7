#include "quant/affine/self_scaled.h"

#include "kernels/ggml/one_step.h"
#include "kernels/ggml/recipes.h"
#include "quant/affine/pass.h"
#include "quant/checks.h"
#include "quant/parallel.h"

/* The steps that the two types need, in order; the others are NULL. */
typedef struct self_scaled_chain {
    qnt_convert_fn *widen;
    qnt_self_scaled_fn *encode;
    qnt_weighted_fn *encode_weighted; /* if set, in place of `encode` */
    qnt_convert_fn *decode, *narrow;
    const qnt_tensor *in;
    const qnt_type_info *codes;
    qnt_type type;
    char *out;
    const float *importance;
    size_t columns;
    bool needs_row_sizes;
    _Atomic bool empty, not_finite, overflowed;
} self_scaled_chain;

/* Spans start on whole blocks, so this cannot fail. */
static size_t bytes_before(qnt_type type, size_t element) {
    size_t bytes = 0;
    (void)qnt_storage_size(type, element, &bytes);
    return bytes;
}

/* The input from element `begin`, widened into `buffer` if it needs to be. */
static const void *staged_input(const self_scaled_chain *chain, size_t begin, size_t n, float *buffer) {
    const void *source = (const char *)chain->in->data + bytes_before(chain->in->type, begin);
    if (!chain->widen)
        return source;
    chain->widen(source, buffer, n);
    return buffer;
}

/* What a weighted kernel takes for one stage. */
typedef struct staged_weights {
    float importance[QNT_STAGE], row_sizes[QNT_STAGE / QNT_GGML_BLOCK];
    float row_size; /* of the row in hand */
} staged_weights;

static float mean_square_of_row(const self_scaled_chain *chain, size_t begin, float *buffer) {
    float sum = 0;
    for (size_t done = 0, n = 0; done < chain->columns; done += n) {
        n = qnt_min_size(QNT_STAGE, chain->columns - done);
        sum = qnt_ggml_add_squares(sum, staged_input(chain, begin + done, n, buffer), n);
    }
    /* A row that overflows here is refused for its values. */
    return sum <= FLT_MAX ? sum / (float)chain->columns : 0;
}

static void stage_weights(const self_scaled_chain *chain, size_t begin, size_t n, staged_weights *weights,
                          float *buffer) {
    for (size_t done = 0, count = 0; done < n; done += count) {
        const size_t column = (begin + done) % chain->columns;
        count = qnt_min_size(chain->columns - column, n - done);
        memcpy(weights->importance + done, chain->importance + column, count * sizeof(float));
        if (chain->needs_row_sizes && column == 0)
            weights->row_size = mean_square_of_row(chain, begin + done, buffer);
        for (size_t i = done; i < done + count; i += QNT_GGML_BLOCK)
            weights->row_sizes[i / QNT_GGML_BLOCK] = weights->row_size;
    }
}

/* The kernel, whose bits are frozen, takes a leading -0 for the peak of a block of zeros. ggml takes +0, and
 * so stores a scale of -0. */
static void sign_zero_scales(const void *x, qnt_block_q4_0 *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float peak;
        if (qnt_load_u16(blocks[i].scale, 0) == 0 &&
            qnt_ggml_find_peak(qnt_source_at(x, i * QNT_GGML_BLOCK, QNT_FLOAT32), &peak) && peak == 0)
            qnt_store_u16(blocks[i].scale, 0, 0x8000);
    }
}

/* Whether a scale may be 0 or not finite. Four at a time, in the lanes of one word. Without its sign, a lane
 * reaches bit 15 by adding 0x400 only if it is not finite, and by subtracting 1 only if it or a lower one is
 * 0. */
static bool may_have_odd_scale(const uint8_t *blocks, size_t bytes, size_t count) {
    const uint64_t ones = 0x0001000100010001;
    uint64_t found = 0;
    for (; count >= 4; count -= 4, blocks += 4 * bytes) {
        const uint64_t low = qnt_load_u16(blocks, 0) | (uint64_t)qnt_load_u16(blocks + bytes, 0) << 16;
        const uint64_t high =
            qnt_load_u16(blocks + 2 * bytes, 0) | (uint64_t)qnt_load_u16(blocks + 3 * bytes, 0) << 16;
        const uint64_t sizes = (low | high << 32) & 0x7FFF * ones;
        found |= (sizes + 0x400 * ones) | (sizes - ones);
    }
    return count > 0 || (found & 0x8000 * ones) != 0;
}

/* q8_0 and q4_0 leave non-finite values out of a scale, so an infinite one has overflowed. */
static void encode_in_one_step(self_scaled_chain *chain, const void *x, uint8_t *blocks, size_t n) {
    const size_t bytes = chain->codes->block_bytes;
    if (!chain->encode(x, blocks, n))
        chain->empty = true;
    const size_t count = n / QNT_GGML_BLOCK;
    if (!may_have_odd_scale(blocks, bytes, count))
        return;
    for (size_t block = 0; block < count; block++)
        if (!qnt_ggml_is_finite(blocks + block * bytes, qnt_ggml_layout_of(QNT_Q8_0)))
            chain->overflowed = true;
    if (chain->codes->element == QNT_Q4_0)
        sign_zero_scales(x, (qnt_block_q4_0 *)blocks, count);
}

/* False if the blocks are unspecified. */
static bool encode_blocks(self_scaled_chain *chain, const void *x, const staged_weights *weights,
                          uint8_t *blocks, size_t n) {
    if (!chain->encode_weighted && (chain->codes->element == QNT_Q8_0 || chain->codes->element == QNT_Q4_0)) {
        encode_in_one_step(chain, x, blocks, n);
        return true;
    }
    if (chain->encode_weighted ? chain->encode_weighted(x, weights->importance, weights->row_sizes, blocks, n)
                               : chain->encode(x, blocks, n))
        return true;
    bool finite = true;
    for (size_t i = 0; i < n; i++)
        finite &= qnt_f32_is_finite(qnt_load_f32(x, i));
    *(finite ? &chain->overflowed : &chain->not_finite) = true;
    return false;
}

static void run_self_scaled_span(void *context, size_t begin, size_t end) {
    self_scaled_chain *chain = context;
    _Alignas(64) float reals[QNT_STAGE];
    _Alignas(64) uint8_t blocks[QNT_STAGE / QNT_GGML_BLOCK * sizeof(qnt_block_q8_0)];
    _Alignas(64) staged_weights weights;
    weights.row_size = 0;
    const bool staged =
        chain->widen || chain->narrow || chain->encode_weighted || (chain->encode && chain->decode);
    for (size_t n = 0; begin < end; begin += n) {
        /* Even unstaged blocks are checked while they are in cache. */
        n = qnt_min_size(staged ? QNT_STAGE : QNT_TASK_ELEMENTS, end - begin);
        if (chain->encode_weighted)
            stage_weights(chain, begin, n, &weights, reals);
        const void *source = staged_input(chain, begin, n, reals);
        void *target = chain->out + bytes_before(chain->type, begin);
        if (chain->encode) {
            if (!encode_blocks(chain, source, &weights, chain->decode ? blocks : target, n))
                continue;
            source = blocks;
        }
        if (chain->decode)
            chain->decode(source, chain->narrow ? reals : target, n);
        if (chain->narrow)
            chain->narrow(reals, target, n);
    }
}

static qnt_status run_chain(self_scaled_chain *chain, const qnt_affine_job *job, const qnt_threads *threads) {
    chain->in = job->tensor;
    chain->codes = job->encoding.info;
    if (qnt_is_real(job->tensor->type)) {
        chain->widen = qnt_convert_kernel(job->kernels, qnt_real_codec_of(job->tensor->type)->to_f32);
        chain->encode = qnt_self_scaled_kernel(job->kernels, job->encoding.codec->encode);
    }
    if (qnt_is_real(chain->type)) {
        chain->decode = qnt_convert_kernel(job->kernels, job->encoding.codec->decode);
        chain->narrow = qnt_convert_kernel(job->kernels, qnt_real_codec_of(chain->type)->from_f32);
    }
    /* A row's size is found at its start, so tasks then take whole rows. */
    const size_t unit = chain->needs_row_sizes ? chain->columns : 1;
    qnt_run_spans(threads, job->grouping.elements, qnt_divide_up(QNT_TASK_ELEMENTS, unit) * unit,
                  run_self_scaled_span, chain);
    QNT_REQUIRE(!chain->not_finite, QNT_ERROR_NOT_FINITE);
    QNT_REQUIRE(!chain->empty, QNT_ERROR_EMPTY);
    return chain->overflowed ? QNT_ERROR_SCALE : QNT_OK;
}

qnt_status qnt_run_self_scaled(const qnt_affine_job *job, qnt_type type, void *out,
                               const qnt_threads *threads) {
    return run_chain(&(self_scaled_chain){.type = type, .out = out}, job, threads);
}

/* The loop has no early exit, so that it vectorises. */
static qnt_status check_importance(const float *importance, size_t count) {
    int not_finite = 0, negative = 0;
    for (size_t i = 0; i < count; i++) {
        not_finite |= !qnt_f32_is_finite(importance[i]);
        negative |= importance[i] < 0;
    }
    return not_finite ? QNT_ERROR_NOT_FINITE : negative ? QNT_ERROR_OPTION : QNT_OK;
}

qnt_status qnt_quantize_weighted(const qnt_tensor *x, const qnt_encoding *encoding, const float *importance,
                                 size_t count, void *codes, const qnt_threads *threads) {
    qnt_affine_job job;
    QNT_TRY(qnt_check_encoding(encoding, &job.encoding));
    QNT_REQUIRE(qnt_is_self_scaled(&job.encoding), QNT_ERROR_TYPE);
    QNT_TRY(qnt_start_real_job(x, encoding, 0, &job));
    QNT_REQUIRE((codes || job.grouping.elements == 0) && (importance || count == 0), QNT_ERROR_NULL);
    QNT_REQUIRE(!importance || count == x->dims[x->rank - 1], QNT_ERROR_COUNT);
    QNT_TRY(check_importance(importance, count));
    self_scaled_chain chain = {
        .type = encoding->type, .out = codes, .importance = importance, .columns = count};
    if (count > 0) {
        chain.encode_weighted = qnt_weighted_kernel(job.kernels, qnt_weighted_slot_of(encoding->type));
        chain.needs_row_sizes = qnt_ggml_recipe_of(encoding->type, true)->weights == QNT_GGML_BY_ROW_SIZE;
    }
    return run_chain(&chain, &job, threads);
}
