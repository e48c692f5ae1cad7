/* q8_0 and q4_0, V_LANES blocks at a time; one_step.h has the formulas. */
#ifndef QNT_KERNELS_GGML_ONE_STEP_SIMD_H_PER_TIER
#define QNT_KERNELS_GGML_ONE_STEP_SIMD_H_PER_TIER

#include "kernels/blocks/fold.h"
#include "kernels/ggml/one_step.h"

/* The steps of a batch of blocks. Codes are written a batch later, so that its two divisions are hidden. */
typedef struct one_step_batch {
    float reciprocals[V_LANES];
    uint16_t steps[V_LANES];
    bool general; /* some value or reciprocal is not finite */
} one_step_batch;

/* The greatest bit pattern in each block after `mask`, as signed or unsigned integers. */
QNT_INLINE vint one_step_greatest_bits(const void *x, int32_t mask, fold_by by) {
    vint fours[V_LANES / 4];
    for (size_t four = 0; four < V_LANES / 4; four++) {
        vint greatest[4];
        for (size_t k = 0; k < 4; k++) {
            const size_t start = (4 * four + k) * QNT_GGML_BLOCK;
            greatest[k] = v_and(v_load(qnt_source_at(x, start, QNT_FLOAT32)), vi32_set(mask));
            for (size_t i = V_LANES; i < QNT_GGML_BLOCK; i += V_LANES) {
                const vint bits = v_and(v_load(qnt_source_at(x, start + i, QNT_FLOAT32)), vi32_set(mask));
                greatest[k] = by == FOLD_MAX_U32 ? vu32_max(greatest[k], bits) : vi32_max(greatest[k], bits);
            }
        }
        fours[four] = fold_four(greatest, 0, by);
    }
    return fold_finish(fours, by);
}

/* Searches the blocks marked in `lanes` in order. False if one has no finite value. */
QNT_NOINLINE bool one_step_settle_peaks(const void *x, uint32_t lanes, float *peaks) {
    bool none_empty = true;
    for (size_t k = 0; lanes >> k; k++) {
        if (!(lanes >> k & 1))
            continue;
        const void *block = qnt_source_at(x, k * QNT_GGML_BLOCK, QNT_FLOAT32);
        if (!qnt_f32_is_finite(peaks[k])) {
            none_empty &= qnt_ggml_find_peak(block, &peaks[k]);
            continue;
        }
        size_t first = 0;
        while (qnt_f32_abs(qnt_load_f32(block, first)) != qnt_f32_abs(peaks[k]))
            first++;
        peaks[k] = qnt_load_f32(block, first);
    }
    return none_empty;
}

QNT_INLINE bool one_step_prepare(const void *x, one_step_batch *batch, qnt_type type) {
    vint magnitude;
    vf32 peak;
    vmask tied = vmask_first(0);
    if (type == QNT_Q8_0) {
        magnitude = one_step_greatest_bits(x, INT32_MAX, FOLD_MAX_I32);
        peak = vf32_from_bits(magnitude);
    } else {
        /* As signed integers the positive floats come out on top, and as unsigned ones the negative. */
        const vint positive = one_step_greatest_bits(x, -1, FOLD_MAX_I32);
        const vint negative = one_step_greatest_bits(x, -1, FOLD_MAX_U32);
        const vint negated = v_xor(negative, vi32_set(INT32_MIN));
        magnitude = vi32_max(positive, negated);
        peak = vf32_from_bits(vi32_select(vi32_less(positive, negated), negative, positive));
        tied = vi32_equal(positive, negated);
    }
    const vmask not_finite = vi32_less(vi32_set(QNT_F32_INFINITY - 1), magnitude);
    bool none_empty = true;
    if (vmask_any(vmask_or(tied, not_finite))) {
        float peaks[V_LANES];
        vf32_store(peaks, peak);
        none_empty = one_step_settle_peaks(x, vmask_bits(vmask_or(tied, not_finite)), peaks);
        peak = vf32_load(peaks);
    }
    const vf32 zero = vf32_set(0);
    const vf32 step =
        type == QNT_Q8_0 ? vf32_div(vf32_abs(peak), vf32_set(127)) : vf32_mul(peak, vf32_set(-0.125F));
    const vf32 reciprocal = vf32_select(vf32_equal(step, zero), zero, vf32_div(vf32_set(1), step));
    vf32_store(batch->reciprocals, reciprocal);
    vf32_store_real(batch->steps, 0, QNT_FLOAT16, V_LANES, step);
    batch->general = vmask_any(vmask_or(not_finite, vf32_equal(vf32_abs(reciprocal), vf32_set(INFINITY))));
    return none_empty;
}

/* The codes of a vector from element i. A q4_0 code may still be 16. */
QNT_INLINE vint one_step_codes(const void *x, size_t i, const float *reciprocals, qnt_type type,
                               bool general) {
    const vf32 reciprocal = vf32_set(reciprocals[i / QNT_GGML_BLOCK]);
    vf32 steps = vf32_unfused(vf32_mul(vf32_load_real(x, i, QNT_FLOAT32, V_LANES), reciprocal));
    if (general) {
        const float limit = type == QNT_Q8_0 ? 127 : 8, of_code_0 = type == QNT_Q8_0 ? 0 : -8;
        steps = vf32_select(vf32_equal(vf32_abs(reciprocal), vf32_set(INFINITY)), vf32_set(of_code_0),
                            vf32_clamp(vf32_zero_nan(steps), vf32_set(-limit), vf32_set(limit)));
    }
    if (type == QNT_Q4_0)
        return vi32_from_f32_trunc(vf32_add(steps, vf32_set(8.5F)));
    /* A tie's last bit is clear. Setting it moves ties outwards, and no other value onto or past one. */
    return V_HAS_TIES_AWAY ? vi32_from_f32_away(steps)
                           : vi32_from_f32_even(vf32_from_bits(v_or(vf32_bits(steps), vi32_set(1))));
}

/* As 16-bit lanes, the code bytes from `byte` on: two vectors' worth. */
QNT_INLINE vint one_step_code_pair(const void *x, size_t byte, const float *reciprocals, qnt_type type,
                                   bool general) {
    if (type == QNT_Q8_0)
        return vi16_pack(one_step_codes(x, byte, reciprocals, type, general),
                         one_step_codes(x, byte + V_LANES, reciprocals, type, general));
    const size_t half = QNT_GGML_BLOCK / 2, next = byte + V_LANES;
    const size_t first = byte / half * QNT_GGML_BLOCK + byte % half,
                 second = next / half * QNT_GGML_BLOCK + next % half;
    const vint low = vi16_pack(one_step_codes(x, first, reciprocals, type, general),
                               one_step_codes(x, second, reciprocals, type, general));
    const vint high = vi16_pack(one_step_codes(x, first + half, reciprocals, type, general),
                                one_step_codes(x, second + half, reciprocals, type, general));
    return v_or(vi16_min(low, vi16_set(15)), vi32_shift_left(vi16_min(high, vi16_set(15)), 4));
}

/* Writes the fewest blocks that fill whole vectors with codes, and returns their number. */
QNT_INLINE size_t one_step_write_few(const void *x, uint8_t *blocks, const float *reciprocals,
                                     const uint16_t *steps, qnt_type type, bool general) {
    const size_t block_bytes = qnt_ggml_block_bytes(type), code_bytes = block_bytes - QNT_GGML_HEADER;
    const size_t count = qnt_divide_up(V_BYTES, code_bytes);
    uint8_t codes[V_BYTES];
    const size_t past_next_batch = 4096;
    v_read_ahead(x, past_next_batch, count * QNT_GGML_BLOCK * sizeof(float));
    for (size_t byte = 0; byte < count * code_bytes; byte += V_BYTES) {
        const vint first = one_step_code_pair(x, byte, reciprocals, type, general);
        const vint second = one_step_code_pair(x, byte + 2 * V_LANES, reciprocals, type, general);
        v_store(count == 1 ? blocks + QNT_GGML_HEADER + byte : codes,
                type == QNT_Q8_0 ? vi8_pack(first, second) : vu8_pack(first, second));
    }
    for (size_t k = 0; k < count; k++) {
        qnt_store_u16(blocks + k * block_bytes, 0, steps[k]);
        if (count > 1)
            memcpy(blocks + k * block_bytes + QNT_GGML_HEADER, codes + k * code_bytes, code_bytes);
    }
    return count;
}

QNT_INLINE void one_step_write(const void *x, uint8_t *blocks, const one_step_batch *batch, qnt_type type,
                               bool general) {
    for (size_t k = 0; k < V_LANES;)
        k += one_step_write_few(qnt_source_at(x, k * QNT_GGML_BLOCK, QNT_FLOAT32),
                                blocks + k * qnt_ggml_block_bytes(type), batch->reciprocals + k,
                                batch->steps + k, type, general);
}

QNT_INLINE bool one_step_batches(const void *x, uint8_t *blocks, size_t batches, qnt_type type) {
    const size_t elements = V_LANES * QNT_GGML_BLOCK, bytes = V_LANES * qnt_ggml_block_bytes(type);
    one_step_batch prepared[2];
    bool none_empty = true;
    for (size_t next = 0; next <= batches; next++) {
        if (next < batches)
            none_empty &=
                one_step_prepare(qnt_source_at(x, next * elements, QNT_FLOAT32), &prepared[next % 2], type);
        if (next == 0)
            continue;
        const size_t now = next - 1;
        const void *values = qnt_source_at(x, now * elements, QNT_FLOAT32);
        if (prepared[now % 2].general)
            one_step_write(values, blocks + now * bytes, &prepared[now % 2], type, true);
        else
            one_step_write(values, blocks + now * bytes, &prepared[now % 2], type, false);
    }
    return none_empty;
}

QNT_NOINLINE bool one_step_batches_q8_0(const void *x, uint8_t *blocks, size_t batches) {
    return one_step_batches(x, blocks, batches, QNT_Q8_0);
}

QNT_NOINLINE bool one_step_batches_q4_0(const void *x, uint8_t *blocks, size_t batches) {
    return one_step_batches(x, blocks, batches, QNT_Q4_0);
}

/* Pads the last batch with zeros. */
QNT_INLINE bool ggml_one_step(const void *x, uint8_t *blocks, size_t n, qnt_type type) {
    bool (*quantize_batches)(const void *, uint8_t *, size_t) =
        type == QNT_Q8_0 ? one_step_batches_q8_0 : one_step_batches_q4_0;
    const size_t elements = V_LANES * QNT_GGML_BLOCK, rest = n % elements,
                 block_bytes = qnt_ggml_block_bytes(type);
    bool none_empty = quantize_batches(x, blocks, n / elements);
    if (rest > 0) {
        float values[V_LANES * QNT_GGML_BLOCK] = {0};
        uint8_t last[V_LANES * (QNT_GGML_HEADER + QNT_GGML_BLOCK)];
        memcpy(values, qnt_source_at(x, n - rest, QNT_FLOAT32), rest * sizeof(float));
        none_empty &= quantize_batches(values, last, 1);
        memcpy(blocks + (n - rest) / QNT_GGML_BLOCK * block_bytes, last, rest / QNT_GGML_BLOCK * block_bytes);
    }
    return none_empty;
}

#endif
