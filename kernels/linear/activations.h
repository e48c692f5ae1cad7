/* Quantizes activations into the order in which a tile reads them.
 *
 * Rows go in bands of LINEAR_ROWS, and the rest in one of 1, 2, 4 or 6, with the last row repeated to fill
 * it. For each block a band has every row's head, then chunk after chunk every row's codes. A head is the
 * block's scale, and then what the weights' form needs of the codes' sums:
 *
 *     with mins               each chunk's sum, as an int16
 *     with a zero point       a seed for each group, or for the block: -zero point * sum
 *     with one for each block the sum
 *     8 bits                  a seed that undoes LINEAR_BYTE_BIAS
 */
#ifndef QNT_KERNELS_LINEAR_ACTIVATIONS_H_PER_TIER
#define QNT_KERNELS_LINEAR_ACTIVATIONS_H_PER_TIER

#include "kernels/linear/panel.h"
#include "kernels/simd/simd.h"

#ifndef LINEAR_PAIRS
#define LINEAR_PAIRS 0
#endif
#ifndef LINEAR_WIDENS
#define LINEAR_WIDENS 0
#endif
#define LINEAR_ROWS ((size_t)QNT_LINEAR_ROW_GRAIN)
/* Added to 8-bit weights where they must be unsigned; with LINEAR_HALVES, to the low byte of each two. */
#define LINEAR_BYTE_BIAS (V_SIGNED_INPUTS ? 0 : 128)
#define LINEAR_CHUNK_VECTORS (QNT_LINEAR_CHUNK / V_LANES)

QNT_INLINE size_t linear_band_height(size_t rows) { return rows <= 2 ? rows : rows <= 4 ? 4 : LINEAR_ROWS; }

QNT_INLINE size_t linear_x_head_bytes(qnt_linear_shape shape) {
    return shape.has_mins ? 20 : shape.group ? 68 : 8;
}

/* For the int16 products of pmaddubsw.h, a chunk is its first half, then second - 256 * first. */
QNT_INLINE bool linear_x_is_wide(qnt_linear_shape shape) { return LINEAR_HALVES && shape.bits == 8; }

QNT_INLINE size_t linear_x_chunk_bytes(qnt_linear_shape shape) {
    return LINEAR_WIDENS || linear_x_is_wide(shape) ? 64 : 32;
}

/* Of one row. */
QNT_INLINE size_t linear_x_block_bytes(const qnt_linear_matrix *w) {
    const qnt_linear_shape shape = qnt_linear_shape_of(w->form);
    return linear_x_head_bytes(shape) + qnt_linear_chunks(w) * linear_x_chunk_bytes(shape);
}

/* The weights that go with those activations. */
static void linear_arrange_bytes(const int8_t *codes, uint32_t steps[QNT_LINEAR_STEPS]) {
    for (size_t i = 0; i < QNT_LINEAR_CHUNK; i++) {
        const int8_t code = codes[LINEAR_HALVES ? i / 2 + i % 2 * 16 : i];
        qnt_store_u8(steps, i, (uint8_t)(code + (LINEAR_HALVES && i % 2 ? 0 : LINEAR_BYTE_BIAS)));
    }
}

/* Elements [i, i + 32) of a block of `length`, with zeros past its end. */
QNT_INLINE void linear_load_chunk(vf32 reals[LINEAR_CHUNK_VECTORS], const void *x, qnt_type type, size_t i,
                                  size_t length) {
    float padded[QNT_LINEAR_CHUNK];
    x = qnt_source_at(x, i, type);
    if (length - i < QNT_LINEAR_CHUNK)
        x = memcpy(memset(padded, 0, sizeof padded), x, (length - i) * qnt_element_size(type));
    V_UNROLLED
    for (size_t v = 0; v < LINEAR_CHUNK_VECTORS; v++)
        reals[v] = vf32_load_real(x, v * V_LANES, type, V_LANES);
}

QNT_INLINE qnt_linear_scaling linear_block_scaling(const void *x, qnt_type type, size_t length) {
    vint greatest = vi32_set(0);
    for (size_t i = 0; i < length; i += QNT_LINEAR_CHUNK) {
        vf32 reals[LINEAR_CHUNK_VECTORS];
        linear_load_chunk(reals, x, type, i, length);
        V_UNROLLED
        for (size_t v = 0; v < LINEAR_CHUNK_VECTORS; v++)
            greatest = vi32_max(greatest, vf32_bits(vf32_abs(reals[v])));
    }
    return qnt_linear_scale_for((uint32_t)vi32_reduce_max(greatest));
}

/* With LINEAR_HALVES it is two int16, for the first two and the last two depths of each step. */
QNT_INLINE int32_t linear_seed(vint sums, int32_t zero_point) {
    static const int32_t halves[4] = {1, 1, 0x10000, 0x10000};
    if (!LINEAR_HALVES)
        return -zero_point * vi32_reduce_add(sums);
    const uint32_t both =
        (uint32_t)-zero_point * (uint32_t)vi32_reduce_add(vi32_mul(sums, v_load_table(halves)));
    return (int32_t)(both + (both & 0x8000) * 2); /* gives back what a negative low half borrowed */
}

/* Gives the sums of the chunk's two halves, lane by lane. */
QNT_INLINE void linear_store_chunk(const vf32 *reals, float factor, bool wide, uint8_t *codes, vint sums[2]) {
    const size_t half = LINEAR_CHUNK_VECTORS / 2;
    sums[0] = sums[1] = vi32_set(0);
    V_UNROLLED
    for (size_t v = 0; v < half; v++) {
        const vint first = vi32_from_f32_even(vf32_mul(reals[v], vf32_set(factor)));
        const vint second = vi32_from_f32_even(vf32_mul(reals[half + v], vf32_set(factor)));
        const qnt_type type = LINEAR_WIDENS || wide ? QNT_INT16 : QNT_INT8;
        vi32_store_code(codes, v * V_LANES, type, V_LANES, first);
        vi32_store_code(codes, (half + v) * V_LANES, type, V_LANES,
                        wide ? vi32_sub(second, vi32_shift_left(first, 8)) : second);
        sums[0] = vi32_add(sums[0], first);
        sums[1] = vi32_add(sums[1], second);
    }
}

QNT_INLINE void linear_quantize_block(qnt_linear_shape shape, const void *x, qnt_type type, size_t length,
                                      uint8_t *head, uint8_t *codes, size_t chunk_step) {
    const qnt_linear_scaling by = linear_block_scaling(x, type, length);
    const bool wide = linear_x_is_wide(shape);
    uint8_t *const notes = head + sizeof(float);
    vint total = vi32_set(0);
    qnt_store_f32(head, 0, by.scale);
    for (size_t c = 0; c * QNT_LINEAR_CHUNK < length; c++) {
        vf32 reals[LINEAR_CHUNK_VECTORS];
        vint sums[2];
        linear_load_chunk(reals, x, type, c * QNT_LINEAR_CHUNK, length);
        if (by.factor == 0)
            memset(reals, 0, sizeof reals);
        linear_store_chunk(reals, by.factor, wide, codes + c * chunk_step, sums);
        if (shape.has_mins) {
            qnt_store_u16(notes, c, (uint16_t)vi32_reduce_add(vi32_add(sums[0], sums[1])));
        } else if (shape.group) {
            qnt_store_i32(notes, 2 * c, linear_seed(sums[0], shape.zero_point));
            qnt_store_i32(notes, 2 * c + 1, linear_seed(sums[1], shape.zero_point));
        } else {
            total = vi32_add(total, wide ? sums[0] : vi32_add(sums[0], sums[1]));
        }
    }
    if (shape.group)
        return;
    qnt_store_i32(notes, 0,
                  shape.zero_point ? linear_seed(total, shape.zero_point)
                                   : vi32_reduce_add(total) * (shape.bits == 8 ? -LINEAR_BYTE_BIAS : 1));
}

#if LINEAR_PAIRS
/* Interleaves one chunk's rows, two by two. */
QNT_INLINE void linear_pair_rows(uint8_t *codes, size_t rows);

QNT_INLINE void linear_pair_band(const qnt_linear_matrix *w, uint8_t *band, size_t height) {
    for (size_t b = 0; height > 1 && b < w->blocks; b++) {
        band += height * linear_x_head_bytes(qnt_linear_shape_of(w->form));
        for (size_t c = 0; c < qnt_linear_chunks(w); c++, band += height * QNT_LINEAR_CHUNK)
            linear_pair_rows(band, height);
    }
}
#endif

QNT_INLINE void linear_quantize_as(const qnt_linear_job *job, qnt_type type, size_t length, size_t first_row,
                                   size_t rows) {
    const qnt_linear_shape shape = qnt_linear_shape_of(job->w->form);
    const size_t blocks = job->w->blocks, block_bytes = linear_x_block_bytes(job->w);
    const size_t head_bytes = linear_x_head_bytes(shape), chunk_bytes = linear_x_chunk_bytes(shape);
    for (size_t row = first_row, end = first_row + rows; row < end; row += LINEAR_ROWS) {
        const size_t height = linear_band_height(end - row);
        for (size_t r = 0; r < height; r++) {
            const void *x = qnt_source_at(job->x, qnt_min_size(row + r, end - 1) * job->x_stride, type);
            uint8_t *block = job->workspace + row * blocks * block_bytes;
            for (size_t b = 0; b < blocks; b++, block += height * block_bytes)
                linear_quantize_block(shape, qnt_source_at(x, b * length, type), type, length,
                                      block + r * head_bytes, block + height * head_bytes + r * chunk_bytes,
                                      height * chunk_bytes);
        }
#if LINEAR_PAIRS
        linear_pair_band(job->w, job->workspace + row * blocks * block_bytes, height);
#endif
    }
}

static void linear_quantize(const qnt_linear_job *job, size_t first_row, size_t rows) {
    if (job->x_type == QNT_FLOAT32 && job->w->block == QNT_LINEAR_CHUNK)
        linear_quantize_as(job, QNT_FLOAT32, QNT_LINEAR_CHUNK, first_row, rows);
    else if (job->x_type == QNT_FLOAT32)
        linear_quantize_as(job, QNT_FLOAT32, job->w->block, first_row, rows);
    else
        linear_quantize_as(job, job->x_type == QNT_FLOAT16 ? QNT_FLOAT16 : QNT_BFLOAT16, job->w->block,
                           first_row, rows);
}

#endif
