/* Checks a spec, and builds its linear layer in one piece of memory. */
#include "dispatch/platform.h"
#include "quant/linear/linear.h"
#include "quant/parallel.h"

static qnt_status linear_check_blocks(const qnt_linear_spec *spec, qnt_linear_matrix *matrix) {
    const qnt_type type = qnt_linear_code_type(spec);
    QNT_REQUIRE(qnt_linear_form_of(type, &matrix->form), QNT_ERROR_TYPE);
    const size_t prescribed = qnt_type_describe(type)->block;
    const size_t usual = prescribed ? prescribed : type == QNT_INT8 ? qnt_max_size(spec->k, 1) : 32;
    matrix->block = spec->group ? spec->group : usual;
    QNT_REQUIRE(spec->k % matrix->block == 0 && (!prescribed || matrix->block == prescribed),
                QNT_ERROR_BLOCK);
    QNT_REQUIRE(matrix->block <= (size_t)INT32_MAX / 127 / (type == QNT_INT8 ? 128 : 15), QNT_ERROR_DEPTH);
    matrix->blocks = spec->k / matrix->block;
    return QNT_OK;
}

static qnt_status linear_check_sources(const qnt_linear_spec *spec, const qnt_linear_matrix *matrix) {
    size_t elements = 0, bytes = 0;
    QNT_REQUIRE(qnt_multiply_sizes(spec->n, spec->k, &elements), QNT_ERROR_TOO_LARGE);
    QNT_TRY(qnt_storage_size(spec->weight_type, elements, &bytes));
    QNT_REQUIRE(spec->weights || elements == 0, QNT_ERROR_NULL);
    const qnt_type_kind kind = qnt_type_describe(spec->weight_type)->kind;
    /* What would be ignored is a slip. */
    QNT_REQUIRE(kind == QNT_KIND_REAL || spec->quantize_to == 0 || spec->quantize_to == spec->weight_type,
                QNT_ERROR_OPTION);
    QNT_REQUIRE(kind == QNT_KIND_INTEGER || (!spec->scales && !spec->zero_points), QNT_ERROR_OPTION);
    QNT_REQUIRE(spec->scale_count == (kind == QNT_KIND_INTEGER ? spec->n * matrix->blocks : 0),
                QNT_ERROR_COUNT);
    QNT_REQUIRE(spec->scales || spec->scale_count == 0, QNT_ERROR_NULL);
    return QNT_OK;
}

/* The handle comes first, so that it is also the allocation. The bias follows it, and then the weights. */
typedef struct linear_draft {
    qnt_linear linear;
    size_t bias_at, weights_at, bytes; /* the last includes room to align the start */
} linear_draft;

static size_t linear_round_up(size_t n, size_t grain) { return qnt_divide_up(n, grain) * grain; }

static qnt_status linear_start_draft(const qnt_kernels *kernels, const qnt_linear_spec *spec,
                                     linear_draft *draft) {
    QNT_REQUIRE(spec, QNT_ERROR_NULL);
    QNT_REQUIRE(QNT_RESERVED_IS_ZERO(spec), QNT_ERROR_OPTION);
    qnt_linear *linear = &draft->linear;
    *linear = (qnt_linear){.n = spec->n, .k = spec->k};
    QNT_TRY(linear_check_blocks(spec, &linear->matrix));
    QNT_TRY(linear_check_sources(spec, &linear->matrix));
    if (!kernels)
        QNT_TRY(qnt_active_kernels(&kernels));
    linear->plan = kernels->linear(&linear->matrix);

    size_t weight_bytes = 0;
    QNT_REQUIRE(spec->n <= PTRDIFF_MAX / 16 &&
                    qnt_multiply_sizes(linear_round_up(spec->n, linear->plan.columns), linear->matrix.blocks,
                                       &weight_bytes) &&
                    qnt_multiply_sizes(weight_bytes, linear->plan.weight_bytes, &weight_bytes) &&
                    weight_bytes <= PTRDIFF_MAX / 2,
                QNT_ERROR_TOO_LARGE);
    draft->bias_at = linear_round_up(sizeof *linear, QNT_ALIGNMENT);
    draft->weights_at = draft->bias_at + linear_round_up(spec->n, QNT_LINEAR_COLUMN_GRAIN) * sizeof(float);
    draft->bytes = draft->weights_at + weight_bytes + QNT_ALIGNMENT - 1;
    return QNT_OK;
}

typedef struct linear_packing {
    const qnt_linear *linear;
    const qnt_linear_spec *spec;
    _Atomic uint32_t status, magnitude, error; /* the last two are floats' bits, which order as they do */
} linear_packing;

static void linear_raise(_Atomic uint32_t *greatest, uint32_t value) {
    uint32_t seen = 0;
    while (value > seen && !atomic_compare_exchange_weak(greatest, &seen, value))
        continue;
}

/* Of several errors the highest counts, so that the threads cannot change which. */
static void linear_pack_columns(void *job, size_t begin, size_t end) {
    linear_packing *packing = job;
    qnt_linear_loss loss = {0, 0};
    for (size_t column = begin; column < end; column++)
        linear_raise(&packing->status,
                     (uint32_t)qnt_pack_linear_column(packing->linear, packing->spec, column, &loss));
    linear_raise(&packing->magnitude, qnt_f32_bits(loss.magnitude));
    linear_raise(&packing->error, qnt_f32_bits(loss.error));
}

static qnt_status linear_fill(qnt_linear *linear, const qnt_linear_spec *spec, float *bias,
                              const qnt_threads *threads) {
    for (size_t c = 0; spec->bias && c < spec->n; c++) {
        QNT_REQUIRE(qnt_f32_is_finite(spec->bias[c]), QNT_ERROR_RANGE);
        bias[c] = spec->bias[c];
    }
    linear->matrix.bias = bias;
    linear_packing packing = {linear, spec, QNT_OK, 0, 0};
    qnt_run_spans(threads, spec->n, QNT_LINEAR_COLUMN_GRAIN, linear_pack_columns, &packing);
    QNT_TRY((qnt_status)atomic_load(&packing.status));
    /* A block whose scale underflows does no harm beside far larger ones. */
    const float magnitude = qnt_f32_from_bits(atomic_load(&packing.magnitude));
    return qnt_f32_from_bits(atomic_load(&packing.error)) > magnitude / 2 ? QNT_ERROR_SCALE : QNT_OK;
}

qnt_status qnt_measure_linear(const qnt_kernels *kernels, const qnt_linear_spec *spec, size_t *bytes) {
    QNT_REQUIRE(bytes, QNT_ERROR_NULL);
    linear_draft draft;
    QNT_TRY(linear_start_draft(kernels, spec, &draft));
    *bytes = draft.bytes;
    return QNT_OK;
}

qnt_status qnt_build_linear(const qnt_kernels *kernels, const qnt_linear_spec *spec, void *memory,
                            size_t bytes, const qnt_threads *threads, qnt_linear **linear) {
    QNT_REQUIRE(linear, QNT_ERROR_NULL);
    linear_draft draft;
    QNT_TRY(linear_start_draft(kernels, spec, &draft));
    QNT_REQUIRE(!memory || bytes >= draft.bytes, QNT_ERROR_BUFFER);
    uint8_t *start = memory ? memset(memory, 0, draft.bytes) : qnt_allocate(draft.bytes);
    QNT_REQUIRE(start, QNT_ERROR_MEMORY);
    start += -(uintptr_t)start % QNT_ALIGNMENT;
    qnt_linear *built = (void *)start;
    *built = draft.linear;
    built->allocated = !memory;
    built->matrix.weights = start + draft.weights_at;
    const qnt_status status = linear_fill(built, spec, (void *)(start + draft.bias_at), threads);
    if (status == QNT_OK)
        *linear = built;
    else
        qnt_linear_free(built);
    return status;
}

qnt_status qnt_linear_size(const qnt_linear_spec *spec, size_t *bytes) {
    return qnt_measure_linear(NULL, spec, bytes);
}

qnt_status qnt_linear_create(const qnt_linear_spec *spec, void *memory, size_t bytes,
                             const qnt_threads *threads, qnt_linear **linear) {
    return qnt_build_linear(NULL, spec, memory, bytes, threads, linear);
}

qnt_status qnt_linear_pack(const void *w, qnt_type type, size_t n, size_t k, qnt_linear **linear) {
    const qnt_type_info *info = qnt_type_describe(type);
    QNT_REQUIRE(info && info->kind == QNT_KIND_SELF_SCALED, QNT_ERROR_TYPE);
    return qnt_linear_create(&(qnt_linear_spec){.n = n, .k = k, .weights = w, .weight_type = type}, NULL, 0,
                             NULL, linear);
}

void qnt_linear_free(qnt_linear *linear) {
    if (linear && linear->allocated)
        qnt_release(linear);
}
