#include "bench/case.h"

enum { BITSTREAM_COLUMNS = 256 };

typedef struct stream_state {
    __typeof__(qnt_bitstream_pack) *move;
    const uint8_t *from;
    uint8_t *to;
    size_t n;
    int32_t bits;
} stream_state;

static qnt_status move_fields(void *state) {
    const stream_state *s = state;
    return s->move(s->from, s->to, s->n, s->bits);
}

static size_t stream_size(size_t n, int32_t bits) { return (n * (size_t)bits + 7) / 8; }

static bench_call *set_up_pack(bench_job *job) {
    const int32_t bits = *(const int32_t *)job->config;
    uint8_t *fields = bench_custom_input(job, QNT_UINT8, job->n);
    for (size_t i = 0; i < job->n; i++)
        fields[i] = (uint8_t)(bench_random(i) >> (64 - bits));
    uint8_t *stream = bench_output(job, QNT_UINT8, stream_size(job->n, bits));
    stream_state *s = bench_state(job, sizeof *s);
    *s = (stream_state){BENCH_FUNCTION(job, qnt_bitstream_pack), fields, stream, job->n, bits};
    return move_fields;
}

static bench_call *set_up_unpack(bench_job *job) {
    const int32_t bits = *(const int32_t *)job->config;
    const uint8_t *stream = bench_input(job, QNT_UINT8, stream_size(job->n, bits), BENCH_BITS);
    uint8_t *fields = bench_output(job, QNT_UINT8, job->n);
    stream_state *s = bench_state(job, sizeof *s);
    *s = (stream_state){BENCH_FUNCTION(job, qnt_bitstream_unpack), stream, fields, job->n, bits};
    return move_fields;
}

typedef struct idst_state {
    __typeof__(qnt_idst_encode) *encode;
    __typeof__(qnt_idst_decode) *decode;
    const qnt_idst_options *options;
    qnt_idst_layout layout;
    int8_t *q;
    void *buffer;
    size_t n;
} idst_state;

static qnt_status encode(void *state) {
    idst_state *s = state;
    return s->encode(s->q, s->n / BITSTREAM_COLUMNS, BITSTREAM_COLUMNS, s->options, s->buffer, s->layout.size,
                     &s->layout);
}

static qnt_status decode(void *state) {
    const idst_state *s = state;
    return s->decode(s->buffer, &s->layout, s->q, s->n);
}

/* Fills q with codes, seven in eight of them zero for the sparse form, and measures their buffer. */
static idst_state *start_idst(bench_job *job, int8_t *q) {
    const qnt_idst_options *options = job->config;
    for (size_t i = 0; i < job->n; i++) {
        const uint64_t random = bench_random(i);
        const bool zero = options->form == QNT_IDST_SPARSE && random % 8 != 0;
        q[i] = (int8_t)(zero ? 0 : (int)(random >> (64 - options->bits)) - (1 << (options->bits - 1)));
    }
    idst_state *s = bench_state(job, sizeof *s);
    *s = (idst_state){BENCH_FUNCTION(job, qnt_idst_encode), BENCH_FUNCTION(job, qnt_idst_decode), options,
                      .q = q, .n = job->n};
    bench_require(job, BENCH_FUNCTION(job, qnt_idst_measure)(q, job->n / BITSTREAM_COLUMNS, BITSTREAM_COLUMNS,
                                                             options, &s->layout));
    return s;
}

static bench_call *set_up_encode(bench_job *job) {
    idst_state *s = start_idst(job, bench_custom_input(job, QNT_INT8, job->n));
    s->buffer = bench_output(job, QNT_UINT8, s->layout.size);
    return encode;
}

static bench_call *set_up_decode(bench_job *job) {
    idst_state *s = start_idst(job, bench_memory(job, job->n));
    s->buffer = bench_custom_input(job, QNT_UINT8, s->layout.size);
    bench_require(job, encode(s));
    s->q = bench_output(job, QNT_INT8, job->n);
    return decode;
}

static const int32_t three_bits = 3;
static const int32_t eight_bits = 8;
static const qnt_idst_options dense = {.bits = 4, .form = QNT_IDST_DENSE};
static const qnt_idst_options sparse = {.bits = 4, .form = QNT_IDST_SPARSE};

/* All widths under 8 run the same instructions. */
static const bench_case cases[] = {
    {"bitstream_pack", set_up_pack, &three_bits, .covers = "bitstream_max"},
    {"bitstream_pack", set_up_pack, &eight_bits, .variant = "8bit", .flags = BENCH_IN_CACHE},
    {"bitstream_unpack", set_up_unpack, .config = &three_bits},
    {"idst_encode", set_up_encode, &dense, .multiple = BITSTREAM_COLUMNS, .flags = BENCH_IN_CACHE},
    {"idst_encode", set_up_encode, &sparse, "sparse", .multiple = BITSTREAM_COLUMNS, .flags = BENCH_IN_CACHE},
    {"idst_decode", set_up_decode, &dense, .multiple = BITSTREAM_COLUMNS, .flags = BENCH_IN_CACHE},
    {"idst_decode", set_up_decode, &sparse, "sparse", .multiple = BITSTREAM_COLUMNS, .flags = BENCH_IN_CACHE},
};
BENCH_FAMILY(bitstream, cases);
