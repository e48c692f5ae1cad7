/* The epilogue. The tiles are in each tier's own file. */
#include "kernels/simd/simd.h"
#include "kernels/gemm/epilogue.h"

/* Four vectors of channels, down all rows, so that their parameters are loaded once. `plain` is the
 * epilogue's own flag where that is known to be set. */
QNT_INLINE void epilogue_columns(const qnt_epilogue *e, qnt_epilogue_kind kind, bool plain,
                                 qnt_sum_block block, size_t column, size_t count) {
    const size_t channel = block.first_channel + column;
    const bool codes = qnt_epilogue_gives_codes(kind);
    vint factors[4], terms[4];
    V_UNROLLED
    for (size_t v = 0; v < 4; v++) {
        factors[v] = v_load(e->scales + channel + v * V_LANES);
        terms[v] = v_load(e->addends + channel + v * V_LANES);
    }
    for (size_t row = 0; row < block.rows; row++) {
        const size_t at = row * block.y_stride + column;
        vint out[4] = {factors[0], factors[0], factors[0], factors[0]};
        V_UNROLLED
        for (size_t v = 0; v < 4; v++) {
            if (v == 2 && count <= V_BYTES / 2)
                break;
            vint acc = v_load(block.sums + row * block.sum_stride + column + v * V_LANES);
            if (!plain && e->bias)
                acc = vi32_add_saturated(acc, v_load(e->bias + channel + v * V_LANES));
            out[v] = epilogue_scale(e, kind, !plain, acc, factors[v], terms[v]);
            if (!codes && v * V_LANES < count)
                v_store_elements(block.y, at + v * V_LANES, QNT_INT32, count - v * V_LANES, out[v]);
        }
        if (!codes)
            continue;
        const vint packed = v_pack_codes(out[0], out[1], out[2], out[3], e->limits);
        if (count == V_BYTES)
            v_store((uint8_t *)block.y + at, packed);
        else
            v_store_partial((uint8_t *)block.y + at, packed, count);
    }
}

QNT_INLINE void epilogue_block(const qnt_epilogue *epilogue, qnt_epilogue_kind kind, bool plain,
                               const qnt_sum_block *sums) {
    /* Copies, which no store of a byte can be thought to change. */
    const qnt_epilogue e = *epilogue;
    const qnt_sum_block block = *sums;
    size_t column = 0;
    for (; column + V_BYTES <= block.columns; column += V_BYTES)
        epilogue_columns(&e, kind, plain, block, column, V_BYTES);
    if (column < block.columns)
        epilogue_columns(&e, kind, plain, block, column, block.columns % V_BYTES);
}

void KERNEL(gemm_epilogue)(const qnt_epilogue *epilogue, const qnt_sum_block *block) {
    if (!epilogue->plain) {
        epilogue_block(epilogue, epilogue->kind, false, block);
        return;
    }
    switch (epilogue->kind) {
    case QNT_EPILOGUE_SUM: epilogue_block(epilogue, QNT_EPILOGUE_SUM, true, block); break;
    case QNT_EPILOGUE_REAL: epilogue_block(epilogue, QNT_EPILOGUE_REAL, true, block); break;
    case QNT_EPILOGUE_FLOAT: epilogue_block(epilogue, QNT_EPILOGUE_FLOAT, true, block); break;
    case QNT_EPILOGUE_Q31: epilogue_block(epilogue, QNT_EPILOGUE_Q31, true, block); break;
    default: epilogue_block(epilogue, QNT_EPILOGUE_FLOAT_BIAS, true, block);
    }
}
