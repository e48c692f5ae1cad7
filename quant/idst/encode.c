#include "dispatch/dispatch.h"
#include "quant/checks.h"
#include "quantkern/idst.h"

/* A batch is a multiple of 8 entries, so that each one starts on a byte in both streams. */
enum {
    IDST_WRITE_BATCH = 2048,
    IDST_NARROWEST_GAP = 2,
    IDST_WIDEST_GAP = 8,
    IDST_TALLIED_GAPS = 256,
    IDST_MASK_BITS = 64
};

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

/* Bit i tells whether q[i] is not zero, for up to 64 codes. Zeros come at random, so a branch on each would
 * be a coin toss. */
static uint64_t idst_nonzero_mask(const int8_t *q, size_t n) {
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7FU;
    const uint64_t gather_top_bits = 0x0002040810204081U;
    uint8_t padded[IDST_MASK_BITS];
    const uint8_t *p = (const uint8_t *)q;
    if (n < IDST_MASK_BITS) {
        memset(padded, 0, sizeof padded);
        p = memcpy(padded, q, n);
    }
    uint64_t mask = 0;
    for (size_t i = 0; i < IDST_MASK_BITS; i += 8, p += 8) {
        const uint64_t word = p[0] | (uint64_t)p[1] << 8 | (uint64_t)p[2] << 16 | (uint64_t)p[3] << 24 |
                              (uint64_t)p[4] << 32 | (uint64_t)p[5] << 40 | (uint64_t)p[6] << 48 |
                              (uint64_t)p[7] << 56;
        const uint64_t top_bits = (((word & low_bits) + low_bits) | word) & ~low_bits;
        mask |= top_bits * gather_top_bits >> 56 << i;
    }
    return mask;
}

static size_t idst_lowest_bit(uint64_t mask) {
#if defined(__GNUC__) || defined(__clang__)
    return (size_t)__builtin_ctzll(mask);
#else
    size_t bit = 0;
    while (!(mask >> bit & 1))
        bit++;
    return bit;
#endif
}

/* The entries at each gap width, in one pass. Needs n > 0. */
static void idst_count_entries(const int8_t *q, size_t n, size_t *entries) {
    size_t tally[IDST_TALLIED_GAPS] = {0};
    size_t last = 0;
    for (size_t start = 1; start < n; start += IDST_MASK_BITS) {
        for (uint64_t mask = idst_nonzero_mask(q + start, n - start); mask; mask &= mask - 1) {
            const size_t gap = start + idst_lowest_bit(mask) - last;
            if (gap < IDST_TALLIED_GAPS)
                tally[gap]++;
            else
                idst_count_steps(entries, gap, 1);
            last += gap;
        }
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
    const bool countable = plan->entries == (uint32_t)plan->entries;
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

typedef struct idst_batch {
    uint8_t *gap_stream, *index_stream;
    uint8_t gaps[IDST_WRITE_BATCH], codes[IDST_WRITE_BATCH];
} idst_batch;

static void idst_flush(const qnt_kernels *kernels, const idst_plan *plan, idst_batch *batch, size_t held) {
    kernels->bitstream_pack(batch->gaps, batch->gap_stream, held, plan->gap_bits, 0);
    kernels->bitstream_pack(batch->codes, batch->index_stream, held, plan->bits, idst_index_of_zero(plan));
    batch->gap_stream += qnt_bitstream_size(held, plan->gap_bits);
    batch->index_stream += qnt_bitstream_size(held, plan->bits);
}

/* Returns how many entries the batch holds now. */
static inline size_t idst_add_entry(const qnt_kernels *kernels, const idst_plan *plan, idst_batch *batch,
                                    size_t held, size_t gap, int8_t code) {
    batch->gaps[held] = (uint8_t)gap;
    batch->codes[held] = (uint8_t)code;
    if (held + 1 < IDST_WRITE_BATCH)
        return held + 1;
    idst_flush(kernels, plan, batch, IDST_WRITE_BATCH);
    return 0;
}

static void idst_put_sparse(const qnt_kernels *kernels, uint8_t *out, const int8_t *q,
                            const idst_plan *plan) {
    idst_batch batch;
    out = idst_put_integer(out, plan->entries, sizeof(uint32_t));
    batch.gap_stream = idst_put_integer(out, plan->gap_bits, 1);
    batch.index_stream =
        idst_put_table(batch.gap_stream + qnt_bitstream_size(plan->entries, plan->gap_bits), plan);
    const size_t longest_gap = ((size_t)1 << plan->gap_bits) - 1;
    size_t held = 0;
    size_t last = 0;
    for (size_t start = 0; start < plan->n; start += IDST_MASK_BITS) {
        for (uint64_t mask = idst_nonzero_mask(q + start, plan->n - start); mask; mask &= mask - 1) {
            const size_t position = start + idst_lowest_bit(mask);
            for (; position - last > longest_gap; last += longest_gap)
                held = idst_add_entry(kernels, plan, &batch, held, longest_gap, 0);
            held = idst_add_entry(kernels, plan, &batch, held, position - last, q[position]);
            last = position;
        }
    }
    for (; plan->n - last > longest_gap; last += longest_gap)
        held = idst_add_entry(kernels, plan, &batch, held, longest_gap, 0);
    idst_flush(kernels, plan, &batch, held);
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
