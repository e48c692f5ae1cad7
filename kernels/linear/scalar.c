/* The definition. Its panels have one column. In the workspace, a block is its scale and then its codes. */
#include "kernels/linear/panel.h"

/* So many rows share the unpacking of each chunk. */
#define LINEAR_REFERENCE_ROWS 8

QNT_INLINE size_t linear_reference_x_bytes(const qnt_linear_matrix *w) {
    return sizeof(float) + qnt_linear_chunks(w) * QNT_LINEAR_CHUNK;
}

static void linear_reference_pack(const qnt_linear_matrix *w, const qnt_linear_piece *piece) {
    qnt_linear_pack_piece(w, piece, 1, NULL, false);
}

static void linear_reference_quantize(const qnt_linear_job *job, size_t first_row, size_t rows) {
    const qnt_linear_matrix *w = job->w;
    const size_t bytes = linear_reference_x_bytes(w);
    for (size_t index = first_row * w->blocks; index < (first_row + rows) * w->blocks; index++) {
        const size_t first = index / w->blocks * job->x_stride + index % w->blocks * w->block;
        uint32_t magnitude = 0;
        for (size_t i = 0; i < w->block; i++) {
            const uint32_t bits = qnt_f32_bits(qnt_load_real(job->x, first + i, job->x_type)) & ~QNT_F32_SIGN;
            magnitude = bits > magnitude ? bits : magnitude;
        }
        const qnt_linear_scaling by = qnt_linear_scale_for(magnitude);
        uint8_t *block = memset(job->workspace + index * bytes, 0, bytes);
        qnt_store_f32(block, 0, by.scale);
        for (size_t i = 0; by.factor != 0 && i < w->block; i++) {
            const float code =
                qnt_f32_round(qnt_load_real(job->x, first + i, job->x_type) * by.factor, false);
            block[sizeof(float) + i] = (uint8_t)(int32_t)code;
        }
    }
}

/* Four codes of a chunk; see panel.h. */
static uint32_t linear_reference_step(const uint8_t *chunk, size_t bits, size_t s) {
    uint32_t words[QNT_LINEAR_STEPS];
    for (size_t i = 0; i < bits; i++)
        words[i] = (uint32_t)qnt_load_i32(chunk, i);
    if (bits == 8)
        return words[s];
    if (bits == 6) {
        const uint32_t *three = words + s / 4 * 3;
        if (s % 4 < 3)
            return three[s % 4] & QNT_EACH_BYTE(63);
        return (three[0] >> 6 & QNT_EACH_BYTE(3)) | (three[1] >> 4 & QNT_EACH_BYTE(12)) |
               (three[2] >> 2 & QNT_EACH_BYTE(48));
    }
    const uint32_t top = bits == 5 ? (words[4] >> s & QNT_EACH_BYTE(1)) << 4 : 0;
    return (words[s / 2] >> s % 2 * 4 & QNT_EACH_BYTE(15)) | top;
}

/* Chunk c of a block, as multiplier * (code - zero point). */
static void linear_reference_chunk(qnt_linear_shape shape, const uint8_t *head, size_t c,
                                   int32_t weights[QNT_LINEAR_CHUNK]) {
    const bool own_zero_point = !shape.block && shape.bits == 4;
    const int32_t zero_point =
        own_zero_point ? qnt_load_u16(head + QNT_LINEAR_ZERO_POINT_AT, 0) : shape.zero_point;
    for (size_t s = 0; s < QNT_LINEAR_STEPS; s++) {
        const uint32_t step =
            linear_reference_step(head + shape.head_bytes + c * shape.bits * 4, shape.bits, s);
        const size_t k = c * QNT_LINEAR_CHUNK + 4 * s;
        const int32_t multiplier =
            shape.group ? qnt_load_code(head + shape.multipliers_at, k / shape.group, QNT_INT8) : 1;
        for (size_t i = 0; i < 4; i++)
            weights[4 * s + i] = multiplier * (qnt_load_code(&step, i, QNT_INT8) - zero_point);
    }
}

/* Adds one block's terms to the sums of some rows, whose blocks lie `row_bytes` apart. */
static void linear_reference_block(const qnt_linear_matrix *w, const uint8_t *head, const uint8_t *x,
                                   size_t row_bytes, size_t rows, float *sums) {
    const qnt_linear_shape shape = qnt_linear_shape_of(w->form);
    int32_t s[LINEAR_REFERENCE_ROWS] = {0}, t[LINEAR_REFERENCE_ROWS] = {0};
    for (size_t c = 0; c < qnt_linear_chunks(w); c++) {
        int32_t weights[QNT_LINEAR_CHUNK];
        linear_reference_chunk(shape, head, c, weights);
        const int32_t min = shape.has_mins ? head[QNT_LINEAR_MINS_AT + c] : 0;
        for (size_t r = 0; r < rows; r++) {
            const int8_t *a = (const int8_t *)x + r * row_bytes + sizeof(float) + c * QNT_LINEAR_CHUNK;
            int32_t products = 0, inputs = 0;
            for (size_t i = 0; i < QNT_LINEAR_CHUNK; i++) {
                products += weights[i] * a[i];
                inputs += a[i];
            }
            s[r] += products;
            t[r] += min * inputs;
        }
    }
    const float dw = qnt_load_real(head, 0, shape.block ? QNT_FLOAT16 : QNT_FLOAT32);
    for (size_t r = 0; r < rows; r++) {
        const float dx = qnt_load_f32(x + r * row_bytes, 0);
        float term = qnt_f32_unfused((float)s[r] * (dw * dx));
        if (shape.has_mins)
            term -= qnt_f32_unfused((float)t[r] *
                                    (qnt_load_real(head + QNT_LINEAR_MIN_SCALE_AT, 0, QNT_FLOAT16) * dx));
        sums[r] += term;
    }
}

static void linear_reference_multiply(const qnt_linear_job *job, qnt_linear_part part) {
    const qnt_linear_matrix *w = job->w;
    const size_t x_bytes = linear_reference_x_bytes(w), end = part.first_row + part.rows;
    for (size_t row = part.first_row; row < end; row += LINEAR_REFERENCE_ROWS) {
        const size_t rows = qnt_min_size(LINEAR_REFERENCE_ROWS, end - row);
        for (size_t c = part.first_column; c < part.first_column + part.columns; c++) {
            float sums[LINEAR_REFERENCE_ROWS] = {0};
            for (size_t b = 0; b < w->blocks; b++)
                linear_reference_block(w, w->weights + (c * w->blocks + b) * qnt_linear_block_bytes(w),
                                       job->workspace + (row * w->blocks + b) * x_bytes, w->blocks * x_bytes,
                                       rows, sums);
            for (size_t r = 0; r < rows; r++) {
                const float y = sums[r] + w->bias[c];
                qnt_store_real(job->y, (row + r) * job->y_stride + c, job->y_type,
                               qnt_f32_is_nan(y) ? qnt_f32_from_bits(QNT_F32_QUIET_NAN) : y);
            }
        }
    }
}

qnt_linear_plan KERNEL(linear)(const qnt_linear_matrix *w) {
    return (qnt_linear_plan){1,
                             qnt_linear_block_bytes(w),
                             linear_reference_x_bytes(w),
                             linear_reference_pack,
                             linear_reference_quantize,
                             linear_reference_multiply};
}
