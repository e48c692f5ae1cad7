#include "quant/affine/self_scaled.h"

#include "quant/affine/pass.h"
#include "quant/parallel.h"

/* The steps that the two types need, in order; the others are NULL. */
typedef struct self_scaled_chain {
    qnt_convert_fn *widen;
    qnt_self_scaled_fn *encode;
    qnt_convert_fn *decode, *narrow;
    const qnt_tensor *in;
    qnt_type type;
    char *out;
    _Atomic qnt_status status;
} self_scaled_chain;

/* Spans start on whole blocks, so this cannot fail. */
static size_t bytes_before(qnt_type type, size_t element) {
    size_t bytes = 0;
    (void)qnt_storage_size(type, element, &bytes);
    return bytes;
}

static void run_self_scaled_span(void *context, size_t begin, size_t end) {
    self_scaled_chain *chain = context;
    _Alignas(64) float reals[QNT_STAGE];
    _Alignas(64) char blocks[2 * QNT_STAGE];
    const bool staged = chain->widen || chain->narrow || (chain->encode && chain->decode);
    for (size_t n = 0; begin < end; begin += n) {
        n = staged ? qnt_min_size(QNT_STAGE, end - begin) : end - begin;
        const void *source = (const char *)chain->in->data + bytes_before(chain->in->type, begin);
        void *target = chain->out + bytes_before(chain->type, begin);
        if (chain->widen) {
            chain->widen(source, reals, n);
            source = reals;
        }
        if (chain->encode) {
            if (!chain->encode(source, chain->decode ? blocks : target, n))
                chain->status = QNT_ERROR_EMPTY;
            source = blocks;
        }
        if (chain->decode)
            chain->decode(source, chain->narrow ? reals : target, n);
        if (chain->narrow)
            chain->narrow(reals, target, n);
    }
}

qnt_status qnt_run_self_scaled(const qnt_affine_job *job, qnt_type type, void *out,
                               const qnt_threads *threads) {
    self_scaled_chain chain = {.in = job->tensor, .type = type, .out = out};
    if (qnt_real_index(job->tensor->type) < QNT_REAL_TYPES) {
        chain.widen = qnt_convert_kernel(job->kernels, qnt_real_codec_of(job->tensor->type)->to_f32);
        chain.encode = qnt_self_scaled_kernel(job->kernels, job->coding.codec->encode);
    }
    if (qnt_real_index(type) < QNT_REAL_TYPES) {
        chain.decode = qnt_convert_kernel(job->kernels, job->coding.codec->decode);
        chain.narrow = qnt_convert_kernel(job->kernels, qnt_real_codec_of(type)->from_f32);
    }
    qnt_run_spans(threads, job->grouping.elements, QNT_TASK_ELEMENTS, run_self_scaled_span, &chain);
    return chain.status;
}
