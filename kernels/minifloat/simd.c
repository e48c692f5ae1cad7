#include "kernels/simd/simd.h"
#include "kernels/minifloat/kernels.h"
#include "kernels/runs.h"

/* The code of |t|, placed at the top of 16 bits. NaN counts as the largest value.
 *
 * Adding a float whose last place is worth one step of t's binade makes the adder round t, and leaves the
 * number of steps in the sum's low half. The high half still holds the binade, so a weighted sum of the
 * halves is the code. The addend's low half cancels the exponent's bias; it is even, so ties still go to
 * even. */
QNT_INLINE vint minifloat_encode_magnitude(vf32 t, qnt_minifloat format) {
    const int mantissa = format.mantissa_bits, spare = 16 - qnt_minifloat_bits(format);
    const int least = qnt_minifloat_least_exponent(format), raise = 23 - mantissa;
    const vf32 magnitude = vf32_min_skipping_nan(vf32_abs(t), vf32_set(format.largest));
    const vint binade =
        vi32_max(v_and(vf32_bits(magnitude), vi32_set(QNT_F32_INFINITY)), vi32_set((least + 127) << 23));
    const vint addend =
        vi32_add(binade, vi32_set((raise << 23) + 0x10000 - ((least + 127 + raise) << mantissa)));
    const vint sum = vf32_bits(vf32_add(magnitude, vf32_from_bits(addend)));
    return vi32_weigh_halves(sum, (int16_t)(1 << spare), (int16_t)(1 << (spare + mantissa - 7)));
}

/* Unless `nans`, there are none. */
QNT_INLINE vint minifloat_encode_pair(vf32 first, vf32 second, qnt_minifloat format, bool nans) {
    vf32 t[2] = {first, second};
    vint codes[2];
    for (size_t k = 0; k < 2; k++) {
        codes[k] = minifloat_encode_magnitude(t[k], format);
        if (nans) {
            codes[k] = vi32_select(vf32_equal(t[k], t[k]), codes[k],
                                   vi32_set(format.nan_code << (16 - qnt_minifloat_bits(format))));
            t[k] = vf32_zero_nan(t[k]);
        }
    }
    /* A saturating pack keeps each float's sign. */
    const vint signs = v_and(vi16_pack(vf32_bits(t[0]), vf32_bits(t[1])), vi16_set(INT16_MIN));
    return vu16_shift_right(v_or(vi16_pack(codes[0], codes[1]), signs), 16 - qnt_minifloat_bits(format));
}

QNT_INLINE vint minifloat_encode_group(const vf32 t[4], qnt_minifloat format) {
    if (vmask_any(vmask_or(vf32_either_nan(t[0], t[1]), vf32_either_nan(t[2], t[3]))))
        return vu8_pack(minifloat_encode_pair(t[0], t[1], format, true),
                        minifloat_encode_pair(t[2], t[3], format, true));
    return vu8_pack(minifloat_encode_pair(t[0], t[1], format, false),
                    minifloat_encode_pair(t[2], t[3], format, false));
}

/* A whole group that is divided but not yet encoded. Encoding it beside the next group's divisions keeps its
 * operations from filling the scheduler while they wait. */
typedef struct minifloat_pending {
    vf32 quotients[4];
    uint8_t *target;
} minifloat_pending;

QNT_INLINE void minifloat_quantize_group(const void *x, uint8_t *q, const tile_run *run, size_t i,
                                         size_t count, minifloat_pending *pending, qnt_minifloat format) {
    uint8_t *target = q + run->start + i;
    vf32 quotients[4];
    run_read_ahead(x, run, i);
    for (size_t part = 0; part < 4; part++) {
        const size_t lanes = run_part_count(count, part);
        quotients[part] =
            lanes ? vf32_div(run_load(x, run, i, part, lanes), run_params(run, i, part, lanes).scale)
                  : vf32_set(0);
    }
    if (count < V_BYTES) {
        v_store_partial(target, minifloat_encode_group(quotients, format), count);
    } else {
        v_store(pending->target, minifloat_encode_group(pending->quotients, format));
        for (size_t part = 0; part < 4; part++)
            pending->quotients[part] = quotients[part];
        pending->target = target;
    }
}

QNT_INLINE void minifloat_quantize(const void *x, uint8_t *q, qnt_tile tile, qnt_layout layout,
                                   qnt_minifloat format) {
    uint8_t discarded[V_BYTES];
    minifloat_pending pending = {.target = discarded};
    tile.zero_points = NULL;
    V_FOR_EACH_IN_RUNS(tile, layout, run, i, count,
                       minifloat_quantize_group(x, q, &run, i, count, &pending, format))
    v_store(pending.target, minifloat_encode_group(pending.quotients, format));
}

/* Half a vector of codes as float16. e5m2 is its high byte, and holds every e2m1 value. e4m3 gets there by
 * moving its fields, which leaves QNT_E4M3_REBIAS to multiply by. */
#define QNT_E4M3_REBIAS 0x1p8F
QNT_INLINE vint minifloat_as_f16(vint codes, qnt_minifloat format) {
    static const uint8_t e2m1_as_e5m2[16] = {0x00, 0x38, 0x3C, 0x3E, 0x40, 0x42, 0x44, 0x46,
                                             0x80, 0xB8, 0xBC, 0xBE, 0xC0, 0xC2, 0xC4, 0xC6};
    if (format.exponent_bits == 2)
        codes = vi8_lookup(v_load_table(e2m1_as_e5m2), v_and(codes, vi8_set(15)));
    const vint wide = vi16_from_bytes(codes);
    if (format.exponent_bits == 4)
        return vi32_shift_left(vi32_add(wide, v_and(wide, vi16_set(0x80))), 7);
    return vi32_shift_left(wide, 8);
}

/* A NaN's magnitude is the only kind that carries into the top bit of its byte. */
QNT_INLINE bool minifloat_any_nan(vint codes, qnt_minifloat format) {
    const vint carried =
        vi32_add(v_and(codes, vi8_set(0x7F)), vi8_set((int8_t)(0x7F - qnt_minifloat_last_number(format))));
    return vmask_bits(vi32_equal(v_and(carried, vi8_set(INT8_MIN)), vi32_set(0))) != (1U << V_LANES) - 1;
}

QNT_INLINE void minifloat_store_nans(const uint8_t *q, void *x, size_t count, int32_t last_number) {
    V_FOR_EACH(i, lanes, 0, count, {
        const vmask nan =
            vi32_less(vi32_set(last_number), v_and(vi32_load_code(q, i, QNT_UINT8, lanes), vi32_set(0x7F)));
        const vint bits =
            vi32_select(nan, vi32_set(QNT_F32_QUIET_NAN), vi32_load_code(x, i, QNT_INT32, lanes));
        vi32_store_code(x, i, QNT_INT32, lanes, bits);
    });
}

QNT_INLINE void minifloat_dequantize_group(const uint8_t *q, void *x, const tile_run *run, size_t i,
                                           size_t count, qnt_minifloat format) {
    const vf32 rebias = vf32_set(QNT_E4M3_REBIAS);
    const size_t at = run->start + i;
    uint16_t halves[V_BYTES];
    for (size_t first = 0; first < count; first += V_BYTES / 2) {
        const vint codes = count - first < V_BYTES / 2 ? v_load_partial(q + at + first, count - first)
                                                       : v_load_half(q + at + first);
        v_store(halves + first, minifloat_as_f16(codes, format));
    }
    for (size_t part = 0; part * V_LANES < count; part++) {
        const size_t lanes = run_part_count(count, part);
        const vf32 values = vf32_load_real(halves, part * V_LANES, QNT_FLOAT16, V_LANES);
        const vf32 scale = run_params(run, i, part, lanes).scale;
        vf32_store_real(x, at + part * V_LANES, QNT_FLOAT32, lanes,
                        vf32_mul(format.exponent_bits == 4 ? vf32_mul(values, rebias) : values, scale));
    }
    if (format.nan_code &&
        minifloat_any_nan(count < V_BYTES ? v_load_partial(q + at, count) : v_load(q + at), format))
        minifloat_store_nans(q + at, qnt_target_at(x, at, QNT_FLOAT32), count,
                             qnt_minifloat_last_number(format));
}

QNT_INLINE void minifloat_dequantize(const uint8_t *q, void *x, qnt_tile tile, qnt_layout layout,
                                     qnt_minifloat format) {
    tile.zero_points = NULL;
    V_FOR_EACH_IN_RUNS(tile, layout, run, i, count, minifloat_dequantize_group(q, x, &run, i, count, format))
}

#define QNT_DEFINE_MINIFLOAT(type, format) \
    QNT_DEFINE_MINIFLOAT_KERNELS(type, format, minifloat_quantize, minifloat_dequantize)
QNT_MINIFLOAT_TYPES(QNT_DEFINE_MINIFLOAT)
