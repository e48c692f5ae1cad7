/* One block of channels of one output pixel, from its taps to its outputs. */
#ifndef QNT_KERNELS_DEPTHWISE_BLOCK_H_PER_TIER
#define QNT_KERNELS_DEPTHWISE_BLOCK_H_PER_TIER

#include "kernels/depthwise/layout.h"
#include "kernels/gemm/epilogue.h"

/* The compiler specialises the loop for whichever of these are constants. */
typedef struct depthwise_form {
    size_t taps;
    bool unrolled; /* `taps` is a constant */
    bool flip;
    bool plain_float; /* a plain QNT_EPILOGUE_FLOAT */
} depthwise_form;

typedef struct depthwise_block {
    const uint8_t *const *sources; /* one for each tap */
    size_t offset;                 /* from each source */
    size_t readable;               /* bytes there, up to V_BYTES */
    const uint8_t *rows;
} depthwise_block;

QNT_INLINE vint depthwise_row(depthwise_block b, size_t row, size_t vector) {
    return v_load(b.rows + (row * 4 + vector) * V_BYTES);
}

/* A spare tap has weight 0, so any value will do. */
QNT_INLINE vint depthwise_tap(depthwise_form f, depthwise_block b, size_t tap) {
    const uint8_t *x = b.sources[qnt_min_size(tap, f.taps - 1)] + b.offset;
    const vint codes = b.readable == V_BYTES ? v_load(x) : v_load_tail(x, b.readable);
    return v_pinned(f.flip ? v_xor(codes, vi8_set(INT8_MIN)) : codes);
}

#if !V_HAS_DOT
/* parts[2 * digit + half] gains taps `tap` and `tap + 1`. */
QNT_INLINE void depthwise_add_pair(vint parts[4], bool first, depthwise_form f, depthwise_block b,
                                   size_t tap) {
    const vint x[2] = {depthwise_tap(f, b, tap), depthwise_tap(f, b, tap + 1)};
    const uint8_t *row = b.rows + (DEPTHWISE_WEIGHT_ROW + tap / 2) * DEPTHWISE_ROW_BYTES;
    V_UNROLLED
    for (size_t i = 0; i < 4; i++)
        parts[i] = vi16_add_pair(first ? NULL : &parts[i], x, tap + 1 < f.taps ? 2 : 1,
                                 row + (i & 2) * V_BYTES, i % 2);
}

QNT_INLINE void depthwise_add_taps(vint sums[4], depthwise_form f, depthwise_block b, size_t tap) {
    vint parts[4];
    V_UNROLLED
    for (size_t i = 0; i < DEPTHWISE_ROUND; i += 2) {
        if (i == 0 || tap + i < f.taps)
            depthwise_add_pair(parts, i == 0, f, b, tap + i);
    }
    V_UNROLLED
    for (size_t v = 0; v < 4; v++)
        sums[v] = vi32_add_weighed(sums[v], parts[v / 2], parts[2 + v / 2], DEPTHWISE_BASE, v % 2);
}
#else
QNT_INLINE void depthwise_add_taps(vint sums[4], depthwise_form f, depthwise_block b, size_t tap) {
    vint x[4];
    V_UNROLLED
    for (size_t i = 0; i < 4; i++)
        x[i] = depthwise_tap(f, b, tap + i);
    V_UNROLLED
    for (size_t v = 0; v < 4; v++) {
        const vint quads = vi16_zip(vi8_zip(x[0], x[1], v / 2), vi8_zip(x[2], x[3], v / 2), v % 2);
        sums[v] = vi32_add_dot(sums[v], quads, depthwise_row(b, DEPTHWISE_WEIGHT_ROW + tap / 4, v));
    }
}
#endif

QNT_INLINE void depthwise_sum(vint sums[4], depthwise_form f, depthwise_block b) {
    const size_t step = V_HAS_DOT ? 4 : DEPTHWISE_ROUND;
    V_UNROLLED
    for (size_t v = 0; v < 4; v++)
        sums[v] = depthwise_row(b, DEPTHWISE_SEED_ROW, v);
    if (f.unrolled) {
        V_UNROLLED
        for (size_t tap = 0; tap < f.taps; tap += step)
            depthwise_add_taps(sums, f, b, tap);
    } else {
        for (size_t tap = 0; tap < f.taps; tap += step)
            depthwise_add_taps(sums, f, b, tap);
    }
}

/* 32-bit outputs are not packed, so they have to be put back in order. */
QNT_INLINE void depthwise_store_sums(uint8_t *y, const vint out[4], size_t count) {
    int32_t slots[V_BYTES];
    V_UNROLLED
    for (size_t v = 0; v < 4; v++)
        v_store(slots + v * V_LANES, out[v]);
    size_t c = 0;
    for (; c + 4 <= count; c += 4)
        memcpy(y + c * sizeof *slots, slots + depthwise_slot(c), 4 * sizeof *slots);
    for (; c < count; c++)
        qnt_store_i32(y, c, slots[depthwise_slot(c)]);
}

QNT_INLINE void depthwise_scale(vint sums[4], const qnt_epilogue *e, qnt_epilogue_kind kind, bool plain,
                                depthwise_block b) {
    V_UNROLLED
    for (size_t v = 0; v < 4; v++) {
        if (!plain && e->bias)
            sums[v] = vi32_add_saturated(sums[v], depthwise_row(b, DEPTHWISE_BIAS_ROW, v));
        sums[v] = epilogue_scale(e, kind, !plain, sums[v], depthwise_row(b, DEPTHWISE_FACTOR_ROW, v),
                                 depthwise_row(b, DEPTHWISE_TERM_ROW, v));
    }
}

/* Writes outputs [at, at + count) of y. */
QNT_INLINE void depthwise_outputs(const qnt_epilogue *e, depthwise_form f, depthwise_block b, uint8_t *y,
                                  size_t at, size_t count) {
    vint out[4];
    depthwise_sum(out, f, b);
    if (f.plain_float)
        depthwise_scale(out, e, QNT_EPILOGUE_FLOAT, true, b);
    else if (e->plain && e->kind == QNT_EPILOGUE_Q31)
        depthwise_scale(out, e, QNT_EPILOGUE_Q31, true, b);
    else if (e->plain && e->kind == QNT_EPILOGUE_FLOAT_BIAS)
        depthwise_scale(out, e, QNT_EPILOGUE_FLOAT_BIAS, true, b);
    else
        depthwise_scale(out, e, e->kind, false, b);
    if (!f.plain_float && !qnt_epilogue_gives_codes(e->kind)) {
        depthwise_store_sums(y + at * sizeof(int32_t), out, count);
        return;
    }
    const vint codes = v_pack_codes_arranged(out[0], out[1], out[2], out[3], e->limits, true);
    if (count == V_BYTES)
        v_store(y + at, codes);
    else
        v_store_partial(y + at, codes, count);
}

#endif
