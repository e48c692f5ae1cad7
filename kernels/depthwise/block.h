/* One block of channels of one output pixel, from its taps to its outputs. */
#ifndef QNT_KERNELS_DEPTHWISE_BLOCK_H_PER_TIER
#define QNT_KERNELS_DEPTHWISE_BLOCK_H_PER_TIER

#include "kernels/depthwise/layout.h"
#include "kernels/gemm/epilogue.h"
#include "kernels/simd/products.h"

/* The compiler specialises the loop for whichever of these are constants. */
#define depthwise_form TIERED(depthwise_form)
typedef struct depthwise_form {
    size_t taps;
    bool unrolled; /* `taps` is a constant */
    bool digits, flip;
    bool plain_float; /* a plain QNT_EPILOGUE_FLOAT */
} depthwise_form;

#define depthwise_block TIERED(depthwise_block)
typedef struct depthwise_block {
    const uint8_t *const *sources; /* one for each tap */
    size_t offset;                 /* from each source */
    size_t readable;               /* bytes there, up to V_BYTES */
    const uint8_t *rows;
} depthwise_block;

QNT_INLINE vint TIERED(depthwise_row)(depthwise_block b, size_t row, size_t vector) {
    return v_load(b.rows + (row * 4 + vector) * V_BYTES);
}

/* A spare tap has weight 0, so any value will do. */
QNT_INLINE vint TIERED(depthwise_tap)(depthwise_form f, depthwise_block b, size_t tap) {
    const uint8_t *x = b.sources[qnt_min_size(tap, f.taps - 1)] + b.offset;
    const vint codes = b.readable == V_BYTES ? v_load(x) : v_load_partial(x, b.readable);
    return v_pinned(f.flip ? v_xor(codes, vi8_set(INT8_MIN)) : codes);
}

/* parts[2 * digit + half] gains taps `tap` and `tap + 1`. */
QNT_INLINE void TIERED(depthwise_add_pair)(vint parts[4], bool first, depthwise_form f, depthwise_block b,
                                           size_t tap) {
    const vint x0 = TIERED(depthwise_tap)(f, b, tap), x1 = TIERED(depthwise_tap)(f, b, tap + 1);
    const size_t row = QNT_DEPTHWISE_WEIGHT_ROW + tap / 2;
    V_UNROLLED
    for (size_t i = 0; i < 4; i++) {
#if QNT_ON_ARM
        const vint w = TIERED(depthwise_row)(b, row, i & 2);
        parts[i] = first ? vi16_product(x0, w, i % 2) : vi16_add_product(parts[i], x0, w, i % 2);
        if (tap + 1 < f.taps)
            parts[i] = vi16_add_product(parts[i], x1, TIERED(depthwise_row)(b, row, i | 1), i % 2);
#else
        const vint pair = MM(maddubs_epi16)(vi8_zip(x0, x1, i % 2), TIERED(depthwise_row)(b, row, i));
        parts[i] = first ? pair : v_pinned(MM(add_epi16)(parts[i], pair));
#endif
    }
}

QNT_INLINE vint TIERED(depthwise_join_digits)(vint sum, vint low, vint high, bool upper) {
#if QNT_ON_ARM
    const int16x8_t lows = AS_I16(low), highs = AS_I16(high), base = vdupq_n_s16(QNT_DEPTHWISE_BASE);
    return upper ? vmlal_high_s16(vaddw_high_s16(sum, lows), highs, base)
                 : vmlal_s16(vaddw_s16(sum, vget_low_s16(lows)), vget_low_s16(highs), vget_low_s16(base));
#else
    return vi32_add(sum, MM(madd_epi16)(vi16_zip(low, high, upper), vi32_set(QNT_DEPTHWISE_BASE << 16 | 1)));
#endif
}

QNT_INLINE void TIERED(depthwise_add_round)(vint sums[4], depthwise_form f, depthwise_block b, size_t tap) {
    vint parts[4];
    V_UNROLLED
    for (size_t i = 0; i < QNT_DEPTHWISE_ROUND; i += 2) {
        if (i == 0 || tap + i < f.taps)
            TIERED(depthwise_add_pair)(parts, i == 0, f, b, tap + i);
    }
    V_UNROLLED
    for (size_t v = 0; v < 4; v++)
        sums[v] = TIERED(depthwise_join_digits)(sums[v], parts[v / 2], parts[2 + v / 2], v % 2);
}

#if V_HAS_DOT
QNT_INLINE void TIERED(depthwise_add_quad)(vint sums[4], depthwise_form f, depthwise_block b, size_t tap) {
    vint x[4];
    V_UNROLLED
    for (size_t i = 0; i < 4; i++)
        x[i] = TIERED(depthwise_tap)(f, b, tap + i);
    V_UNROLLED
    for (size_t v = 0; v < 4; v++) {
        const vint quads = vi16_zip(vi8_zip(x[0], x[1], v / 2), vi8_zip(x[2], x[3], v / 2), v % 2);
        sums[v] =
            vi32_add_dot(sums[v], quads, TIERED(depthwise_row)(b, QNT_DEPTHWISE_WEIGHT_ROW + tap / 4, v));
    }
}
#endif

QNT_INLINE void TIERED(depthwise_add_taps)(vint sums[4], depthwise_form f, depthwise_block b, size_t tap) {
#if V_HAS_DOT
    if (!f.digits) {
        TIERED(depthwise_add_quad)(sums, f, b, tap);
        return;
    }
#endif
    TIERED(depthwise_add_round)(sums, f, b, tap);
}

QNT_INLINE void TIERED(depthwise_sum)(vint sums[4], depthwise_form f, depthwise_block b) {
    const size_t step = f.digits ? QNT_DEPTHWISE_ROUND : 4;
    V_UNROLLED
    for (size_t v = 0; v < 4; v++)
        sums[v] = TIERED(depthwise_row)(b, QNT_DEPTHWISE_SEED_ROW, v);
    if (f.unrolled) {
        V_UNROLLED
        for (size_t tap = 0; tap < f.taps; tap += step)
            TIERED(depthwise_add_taps)(sums, f, b, tap);
    } else {
        for (size_t tap = 0; tap < f.taps; tap += step)
            TIERED(depthwise_add_taps)(sums, f, b, tap);
    }
}

/* 32-bit outputs are not packed, so they have to be put back in order. */
QNT_INLINE void TIERED(depthwise_store_words)(uint8_t *y, const vint out[4], size_t count) {
    int32_t slots[V_BYTES];
    V_UNROLLED
    for (size_t v = 0; v < 4; v++)
        v_store(slots + v * V_LANES, out[v]);
    size_t c = 0;
    for (; c + 4 <= count; c += 4)
        memcpy(y + c * sizeof *slots, slots + qnt_depthwise_slot(c, V_BYTES, 4), 4 * sizeof *slots);
    for (; c < count; c++)
        qnt_store_i32(y, c, slots[qnt_depthwise_slot(c, V_BYTES, 4)]);
}

QNT_INLINE void TIERED(depthwise_scale)(vint sums[4], const qnt_epilogue *e, qnt_epilogue_kind kind,
                                        bool plain, depthwise_block b) {
    V_UNROLLED
    for (size_t v = 0; v < 4; v++) {
        if (!plain && e->bias)
            sums[v] = vi32_add_saturated(sums[v], TIERED(depthwise_row)(b, QNT_DEPTHWISE_BIAS_ROW, v));
        sums[v] = TIERED(epilogue_scale)(e, kind, !plain, sums[v],
                                         TIERED(depthwise_row)(b, QNT_DEPTHWISE_FACTOR_ROW, v),
                                         TIERED(depthwise_row)(b, QNT_DEPTHWISE_TERM_ROW, v));
    }
}

/* Writes outputs [at, at + count) of y. */
QNT_INLINE void TIERED(depthwise_outputs)(const qnt_epilogue *e, depthwise_form f, depthwise_block b,
                                          uint8_t *y, size_t at, size_t count) {
    vint out[4];
    TIERED(depthwise_sum)(out, f, b);
    if (f.plain_float)
        TIERED(depthwise_scale)(out, e, QNT_EPILOGUE_FLOAT, true, b);
    else if (e->plain && e->kind == QNT_EPILOGUE_Q31)
        TIERED(depthwise_scale)(out, e, QNT_EPILOGUE_Q31, true, b);
    else if (e->plain && e->kind == QNT_EPILOGUE_FLOAT_BIAS)
        TIERED(depthwise_scale)(out, e, QNT_EPILOGUE_FLOAT_BIAS, true, b);
    else
        TIERED(depthwise_scale)(out, e, e->kind, false, b);
    if (!f.plain_float && !qnt_epilogue_gives_codes(e->kind)) {
        TIERED(depthwise_store_words)(y + at * sizeof(int32_t), out, count);
        return;
    }
    const vint codes = v_pack_codes_arranged(out[0], out[1], out[2], out[3], e->limits, true);
    if (count == V_BYTES)
        v_store(y + at, codes);
    else
        v_store_partial(y + at, codes, count);
}

#endif
