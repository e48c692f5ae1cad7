#include "dispatch/dispatch.h"
#include "quant/checks.h"
#include "quantkern/idst.h"

/* A batch is a multiple of 8 entries, so that each one starts on a byte in both streams. */
enum { IDST_WRITE_BATCH = 2048, IDST_NARROWEST_GAP = 2, IDST_WIDEST_GAP = 8, IDST_TALLIED_GAPS = 256 };

typedef struct idst_plan {
    qnt_idst_layout layout;
    size_t n;
    unsigned bits;
    size_t entries; /* this and gap_bits only for the sparse form */
    unsigned gap_bits;
} idst_plan;

/* Counts what `times` steps of `gap` positions take at each gap width: their ends, and fillers on the way. */
static void idst_count_steps(size_t *entries, size_t gap, size_t times) {
    for (unsigned width = IDST_NARROWEST_GAP; width <= IDST_WIDEST_GAP; width++)
        entries[width] += times * qnt_divide_up(gap, ((size_t)1 << width) - 1);
}

/* The entries at each gap width, in one pass. Needs n > 0. */
static void idst_count_entries(const int8_t *q, size_t n, size_t *entries) {
    size_t tally[IDST_TALLIED_GAPS] = {0};
    size_t last = 0;
    for (size_t start = 1; start < n; start += UINT8_MAX) {
        /* Zeros come at random, so collect the others' places without a branch. */
        uint8_t places[UINT8_MAX];
        size_t found = 0;
        const size_t length = qnt_min_size(UINT8_MAX, n - start);
        for (size_t i = 0; i < length; i++) {
            places[found] = (uint8_t)i;
            found += q[start + i] != 0;
        }
        if (found == 0)
            continue;
        idst_count_steps(entries, start + places[0] - last, 1);
        for (size_t i = 1; i < found; i++)
            tally[places[i] - places[i - 1]]++;
        last = start + places[found - 1];
    }
    for (size_t gap = 1; gap < IDST_TALLIED_GAPS; gap++)
        if (tally[gap] > 0)
            idst_count_steps(entries, gap, tally[gap]);
    /* A code at position 0 has a gap of 0, and fillers go on after the last code. */
    for (unsigned width = IDST_NARROWEST_GAP; width <= IDST_WIDEST_GAP; width++)
        entries[width] += (q[0] != 0) + (n - 1 - last) / (((size_t)1 << width) - 1);
}

/* Returns the bytes of both streams at the best gap width. */
static size_t idst_choose_gap_bits(const int8_t *q, idst_plan *plan) {
    size_t entries[IDST_WIDEST_GAP + 1] = {0};
    idst_count_entries(q, plan->n, entries);
    size_t least = SIZE_MAX;
    for (unsigned width = IDST_NARROWEST_GAP; width <= IDST_WIDEST_GAP; width++) {
        const size_t bytes =
            qnt_bitstream_size(entries[width], width) + qnt_bitstream_size(entries[width], plan->bits);
        if (bytes < least) {
            least = bytes;
            plan->entries = entries[width];
            plan->gap_bits = width;
        }
    }
    return least;
}

static qnt_status idst_make_plan(const int8_t *q, size_t rows, size_t cols, const qnt_idst_options *options,
                                 idst_plan *plan) {
    const qnt_idst_options asked = options ? *options : (qnt_idst_options){0};
    QNT_REQUIRE(asked.bits >= 0 && asked.bits <= 8 && (unsigned)asked.form <= QNT_IDST_SPARSE &&
                    QNT_RESERVED_IS_ZERO(&asked),
                QNT_ERROR_OPTION);
    *plan = (idst_plan){.bits = asked.bits ? (unsigned)asked.bits : 8};
    const uint64_t longest = qnt_max_size(rows, cols);
    QNT_REQUIRE(longest <= UINT32_MAX && qnt_multiply_sizes(rows, cols, &plan->n) && plan->n <= SIZE_MAX / 4,
                QNT_ERROR_TOO_LARGE);

    plan->layout.shape_int32 = longest > UINT16_MAX;
    const size_t shape_and_table = (plan->layout.shape_int32 ? 9 : 5) + 1 + ((size_t)1 << plan->bits);
    plan->layout.form = QNT_IDST_DENSE;
    plan->layout.size = shape_and_table + qnt_bitstream_size(plan->n, plan->bits);
    if (asked.form == QNT_IDST_DENSE || plan->n == 0)
        return QNT_OK;

    QNT_REQUIRE(q, QNT_ERROR_NULL);
    const size_t sparse_size = shape_and_table + sizeof(uint32_t) + 1 + idst_choose_gap_bits(q, plan);
    const bool countable = (uint64_t)plan->entries <= UINT32_MAX;
    QNT_REQUIRE(countable || asked.form == QNT_IDST_AUTO, QNT_ERROR_TOO_LARGE);
    if (plan->entries > 0 && countable &&
        (asked.form == QNT_IDST_SPARSE || sparse_size < plan->layout.size)) {
        plan->layout.form = QNT_IDST_SPARSE;
        plan->layout.size = sparse_size;
    }
    return QNT_OK;
}

static uint8_t idst_index_of_zero(const idst_plan *plan) { return (uint8_t)(1U << (plan->bits - 1)); }

static uint8_t *idst_put_integer(uint8_t *out, size_t value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        *out++ = (uint8_t)(value >> 8 * i);
    return out;
}

static uint8_t *idst_put_table(uint8_t *out, const idst_plan *plan) {
    const unsigned length = 1U << plan->bits;
    *out++ = (uint8_t)length;
    for (unsigned index = 0; index < length; index++)
        *out++ = (uint8_t)(index - idst_index_of_zero(plan));
    return out;
}

static void idst_put_sparse(const qnt_kernels *kernels, uint8_t *out, const int8_t *q,
                            const idst_plan *plan) {
    out = idst_put_integer(out, plan->entries, sizeof(uint32_t));
    uint8_t *gap_stream = idst_put_integer(out, plan->gap_bits, 1);
    uint8_t *index_stream =
        idst_put_table(gap_stream + qnt_bitstream_size(plan->entries, plan->gap_bits), plan);
    const unsigned longest_gap = (1U << plan->gap_bits) - 1;
    unsigned gap = 0;
    for (size_t i = 0; i < plan->n;) {
        uint8_t gaps[IDST_WRITE_BATCH];
        uint8_t codes[IDST_WRITE_BATCH];
        size_t held = 0;
        for (; i < plan->n && held < IDST_WRITE_BATCH; i++) {
            /* Always write an entry, and keep it or not: a branch here would be a coin toss. */
            const unsigned keep = (q[i] != 0) | (gap == longest_gap);
            gaps[held] = (uint8_t)gap;
            codes[held] = (uint8_t)q[i];
            held += keep;
            gap = (gap & (keep - 1)) + 1;
        }
        kernels->bitstream_pack(gaps, gap_stream, held, plan->gap_bits, 0);
        kernels->bitstream_pack(codes, index_stream, held, plan->bits, idst_index_of_zero(plan));
        gap_stream += qnt_bitstream_size(held, plan->gap_bits);
        index_stream += qnt_bitstream_size(held, plan->bits);
    }
}

qnt_status qnt_idst_measure(const int8_t *q, size_t rows, size_t cols, const qnt_idst_options *options,
                            qnt_idst_layout *layout) {
    idst_plan plan;
    QNT_REQUIRE(layout, QNT_ERROR_NULL);
    QNT_TRY(idst_make_plan(q, rows, cols, options, &plan));
    *layout = plan.layout;
    return QNT_OK;
}

qnt_status qnt_idst_encode(const int8_t *q, size_t rows, size_t cols, const qnt_idst_options *options,
                           void *buffer, size_t capacity, qnt_idst_layout *layout) {
    idst_plan plan;
    const qnt_kernels *kernels;
    QNT_TRY(idst_make_plan(q, rows, cols, options, &plan));
    QNT_REQUIRE(layout && buffer && (q || plan.n == 0), QNT_ERROR_NULL);
    QNT_REQUIRE(capacity >= plan.layout.size, QNT_ERROR_BUFFER);
    QNT_TRY(qnt_active_kernels(&kernels));
    const uint8_t *codes = (const uint8_t *)q;
    const uint8_t zero = idst_index_of_zero(&plan);
    QNT_REQUIRE(plan.bits == 8 || kernels->bitstream_max(codes, plan.n, zero) >> plan.bits == 0,
                QNT_ERROR_CODE);

    const size_t extent_bytes = plan.layout.shape_int32 ? 4 : 2;
    uint8_t *out = idst_put_integer(buffer, 2, 1);
    out = idst_put_integer(out, rows, extent_bytes);
    out = idst_put_integer(out, cols, extent_bytes);
    if (plan.layout.form == QNT_IDST_SPARSE)
        idst_put_sparse(kernels, out, q, &plan);
    else
        kernels->bitstream_pack(codes, idst_put_table(out, &plan), plan.n, plan.bits, zero);
    *layout = plan.layout;
    return QNT_OK;
}
