/* A band of rows times a panel. One lane holds one output, so no sum depends on the width of a vector.
 *
 * Products are added up in `parts`, which fill the registers, for a run of as many steps as cannot overflow
 * them. The runs of a block meet in int32 totals, and the blocks in float sums; both are in memory.
 * A tier's file defines, before it includes blocking.h:
 *
 *     LINEAR_VECTORS                  the width of a panel
 *     LINEAR_HALVES                   1 for the arithmetic of pmaddubsw.h
 *     LINEAR_BYTE_STEPS               the length of a run of 8-bit codes
 *     linear_part                     a vector of columns' products with one row
 *     linear_start(seed)              a part without products
 *     linear_product(w, x, bytes)     a part of one step; `bytes` says that the codes have 8 bits
 *     linear_add(part, w, x, bytes)   a part with one more step
 *     linear_now(part)                see v_computed_now
 *     linear_sum(part, bytes)         a part as int32
 *     linear_weigh(part, spread)      that times multipliers, which came through linear_spread
 *
 * One that multiplies two rows at once defines LINEAR_PAIRS as 1, and its own linear_run and
 * linear_pair_rows. One that takes all activations as int16 defines LINEAR_WIDENS as 1, and its own
 * linear_run.
 */
#ifndef QNT_KERNELS_LINEAR_TILE_H_PER_TIER
#define QNT_KERNELS_LINEAR_TILE_H_PER_TIER

#include <stdatomic.h>

#include "kernels/linear/activations.h"

/* Whether a part is a dot product's int32 sum, which can take any number of steps. */
#define LINEAR_LONG_RUNS (LINEAR_BYTE_STEPS == QNT_LINEAR_STEPS && !LINEAR_PAIRS && !LINEAR_WIDENS)
#define LINEAR_COLUMNS (LINEAR_VECTORS * V_LANES)
#define LINEAR_WORD_BYTES (LINEAR_COLUMNS * 4)
/* Most memory gives more when several places are read in turn, so a short band takes several panels at once.
 */
#ifndef LINEAR_STREAMS
#define LINEAR_STREAMS 4U
#endif
/* The size of the codes that are unpacked at once, for all full bands. */
#define LINEAR_STAGED_BYTES 16384U

typedef struct linear_work {
    const uint8_t *x, *w;
    const uint8_t *staged;
    size_t blocks, chunks; /* the chunks of one block */
    size_t panels, panel_bytes;
    float *sums;     /* [panel][row][column] */
    int32_t *totals; /* the same */
} linear_work;

/* One panel's block, and the band's. */
typedef struct linear_block {
    qnt_linear_shape shape;
    size_t rows;
    bool is_staged;
    bool resumes; /* a run adds to the parts that it is given */
    const uint8_t *x, *w;
    float *sums;
    int32_t *totals;
} linear_block;

QNT_INLINE bool linear_stages(qnt_linear_shape shape, size_t rows) {
    return rows == LINEAR_ROWS && shape.block && shape.bits < 8;
}

QNT_INLINE size_t linear_chunk_steps(qnt_linear_shape shape) {
    return linear_x_is_wide(shape) ? 2 * QNT_LINEAR_STEPS : QNT_LINEAR_STEPS;
}

QNT_INLINE size_t linear_run_steps(qnt_linear_shape shape) {
    if (shape.bits == 8)
        return LINEAR_BYTE_STEPS;
    return shape.bits == 6 || (shape.bits == 5 && LINEAR_HALVES) ? 4 : 8;
}

QNT_INLINE bool linear_is_one_run(qnt_linear_shape shape) {
    return shape.block == QNT_LINEAR_CHUNK && linear_run_steps(shape) == linear_chunk_steps(shape);
}

QNT_INLINE vint linear_bits(const uint8_t *chunk, size_t word, int shift, uint32_t mask) {
    const vint bits = v_load(chunk + word * LINEAR_WORD_BYTES);
#if V_HAS_BYTE_SHIFT
    if (shift == 4 && mask == 15)
        return vu8_high_nibbles(bits);
#endif
    const vint moved = shift > 0   ? vu32_shift_right(bits, shift)
                       : shift < 0 ? vi32_shift_left(bits, -shift)
                                   : bits;
    return v_and(moved, vi32_set((int32_t)QNT_EACH_BYTE(mask)));
}

/* Step s of a vector of columns; see panel.h. */
QNT_INLINE vint linear_unpack(size_t bits, const uint8_t *chunk, size_t s) {
    const size_t first = s / 4 * 3;
    if (bits == 6 && s % 4 < 3)
        return linear_bits(chunk, first + s % 4, 0, 63);
    if (bits == 6)
        return v_or(v_or(linear_bits(chunk, first, 6, 3), linear_bits(chunk, first + 1, 4, 12)),
                    linear_bits(chunk, first + 2, 2, 48));
    const vint nibbles = linear_bits(chunk, s / 2, s % 2 ? 4 : 0, 15);
    return bits == 5 ? v_or(nibbles, linear_bits(chunk, 4, (int)s - 4, 16)) : nibbles;
}

QNT_INLINE vint linear_codes(linear_block b, const uint8_t *chunk, size_t s) {
#if LINEAR_HALVES
    if (b.shape.bits == 8) {
        const vint both = v_load(chunk + s / 2 * LINEAR_WORD_BYTES);
        return s % 2 ? linear_high_bytes(both) : both;
    }
#endif
    return b.is_staged || b.shape.bits == 8 ? v_load(chunk + s * LINEAR_WORD_BYTES)
                                            : linear_unpack(b.shape.bits, chunk, s);
}

/* Word i of a row's head, after the scale. */
QNT_INLINE int32_t linear_note(linear_block b, size_t row, size_t i) {
    return qnt_load_i32(b.x + row * linear_x_head_bytes(b.shape), 1 + i);
}

QNT_INLINE bool linear_is_seeded(qnt_linear_shape shape) {
    return shape.zero_point || (linear_is_one_run(shape) && LINEAR_BYTE_BIAS);
}

QNT_INLINE int32_t linear_run_seed(linear_block b, size_t row, size_t c, size_t first) {
    return linear_note(b, row, b.shape.group ? 2 * c + first / 4 : 0);
}

/* The rows' codes for chunk c. */
QNT_INLINE const uint8_t *linear_chunk_rows(linear_block b, size_t c) {
    return b.x + b.rows * (linear_x_head_bytes(b.shape) + c * linear_x_chunk_bytes(b.shape));
}

/* The run of chunk c that starts at step `first`. */
#if LINEAR_PAIRS || LINEAR_WIDENS
QNT_INLINE void linear_run(linear_part parts[LINEAR_ROWS][LINEAR_VECTORS], linear_block b,
                           const uint8_t *codes, size_t c, size_t first);
#else
QNT_INLINE void linear_run(linear_part parts[LINEAR_ROWS][LINEAR_VECTORS], linear_block b,
                           const uint8_t *codes, size_t c, size_t first) {
    const bool bytes = b.shape.bits == 8, seeded = linear_is_seeded(b.shape);
    const size_t row_bytes = linear_x_chunk_bytes(b.shape);
    const uint8_t *x = linear_chunk_rows(b, c);
    V_UNROLLED
    for (size_t i = 0; i < linear_run_steps(b.shape); i++) {
        const size_t s = first + i, word = linear_x_is_wide(b.shape) ? s / 2 + s % 2 * 8 : s;
        vint w[LINEAR_VECTORS];
        V_UNROLLED
        for (size_t v = 0; v < LINEAR_VECTORS; v++)
            w[v] = v_computed_now(linear_codes(b, codes + v * V_BYTES, s));
        V_UNROLLED
        for (size_t r = 0; r < b.rows; r++) {
            const vint a = vi32_set(qnt_load_i32(x + r * row_bytes, word));
            V_UNROLLED
            for (size_t v = 0; v < LINEAR_VECTORS; v++) {
                const bool starts = i == 0 && !b.resumes;
                if (starts && !seeded)
                    parts[r][v] = linear_now(linear_product(w[v], a, bytes));
                else
                    parts[r][v] = linear_now(
                        linear_add(starts ? linear_start(linear_run_seed(b, r, c, first)) : parts[r][v], w[v],
                                   a, bytes));
            }
        }
    }
}
#endif

QNT_INLINE vf32 linear_scales(linear_block b, size_t at, size_t v) {
    return vf32_load_real(b.w + at * LINEAR_COLUMNS, v * V_LANES, b.shape.block ? QNT_FLOAT16 : QNT_FLOAT32,
                          V_LANES);
}

QNT_INLINE vf32 linear_term(linear_block b, size_t row, vint sum, vf32 scales) {
    const vf32 dx = vf32_set(qnt_load_f32(b.x + row * linear_x_head_bytes(b.shape), 0));
    return vf32_unfused(vf32_mul(vf32_from_i32(sum), vf32_mul(scales, dx)));
}

QNT_INLINE void linear_add_term(linear_block b, size_t row, size_t v, vf32 term) {
    float *sums = b.sums + row * LINEAR_COLUMNS + v * V_LANES;
    vf32_store(sums, vf32_add(vf32_load(sums), term));
}

QNT_INLINE void linear_open_block(linear_block b) {
    V_UNROLLED
    for (size_t v = 0; v < LINEAR_VECTORS; v++) {
        vint factor = vi32_set(0);
        if (!b.shape.group && b.shape.bits == 4)
            factor = vi32_sub(factor, vi32_load_code(b.w + QNT_LINEAR_ZERO_POINT_AT * LINEAR_COLUMNS,
                                                     v * V_LANES, QNT_INT16, V_LANES));
        V_UNROLLED
        for (size_t r = 0; r < b.rows; r++) {
            const vint note = vi32_set(b.shape.group ? 0 : linear_note(b, r, 0));
            v_store(b.totals + r * LINEAR_COLUMNS + v * V_LANES,
                    !b.shape.group && b.shape.bits == 4 ? vi32_mul(note, factor) : note);
        }
    }
}

/* `group` numbers the multiplier of the run. */
QNT_INLINE void linear_collect(linear_part parts[LINEAR_ROWS][LINEAR_VECTORS], linear_block b, size_t group) {
    const uint8_t *multipliers = b.w + (b.shape.multipliers_at + group) * LINEAR_COLUMNS;
    V_UNROLLED
    for (size_t v = 0; v < LINEAR_VECTORS; v++) {
        const vf32 scales = linear_is_one_run(b.shape) ? linear_scales(b, 0, v) : vf32_set(0);
        const vint spread = b.shape.group
                                ? linear_spread(vi32_load_code(multipliers, v * V_LANES, QNT_INT8, V_LANES))
                                : vi32_set(0);
        V_UNROLLED
        for (size_t r = 0; r < b.rows; r++) {
            const vint sum = b.shape.group ? linear_weigh(parts[r][v], spread)
                                           : linear_sum(parts[r][v], b.shape.bits == 8);
            int32_t *totals = b.totals + r * LINEAR_COLUMNS + v * V_LANES;
            if (linear_is_one_run(b.shape))
                linear_add_term(b, r, v, linear_term(b, r, sum, scales));
            else
                v_store(totals, vi32_add(sum, v_load(totals)));
        }
    }
}

QNT_INLINE void linear_close_block(linear_block b) {
    for (size_t v = 0; v < LINEAR_VECTORS; v++) {
        const vf32 scales = linear_scales(b, 0, v);
        const vf32 min_scales = b.shape.has_mins ? linear_scales(b, QNT_LINEAR_MIN_SCALE_AT, v) : scales;
        vint mins[4];
        V_UNROLLED
        for (size_t j = 0; j < 4; j++) {
            const uint8_t *pairs = b.w + (QNT_LINEAR_MINS_AT + 2 * j) * LINEAR_COLUMNS;
            mins[j] = b.shape.has_mins ? vi16_from_bytes(v_load_half(pairs + v * V_BYTES / 2)) : vi32_set(0);
        }
        V_UNROLLED
        for (size_t r = 0; r < b.rows; r++) {
            vf32 term = linear_term(b, r, v_load(b.totals + r * LINEAR_COLUMNS + v * V_LANES), scales);
            if (b.shape.has_mins) {
                vint t = vi32_set(0);
                V_UNROLLED
                for (size_t j = 0; j < 4; j++)
                    t = vi32_add(t, vi32_multiply_halves(mins[j], vi32_set(linear_note(b, r, j))));
                term = vf32_sub(term, linear_term(b, r, t, min_scales));
            }
            linear_add_term(b, r, v, term);
        }
    }
}

/* A staged tile fetches what will be staged next. Several fast streams lose by asking for much at once. */
QNT_INLINE void linear_read_ahead(linear_block b, const uint8_t *w, size_t bytes) {
    const size_t ahead = LINEAR_STREAMS == 1 ? 6144 : b.rows <= 2 && b.shape.bits == 8 ? 256 : 1024;
    V_UNROLLED
    for (size_t line = 0; line < bytes; line += QNT_CACHE_LINE)
        v_read_ahead(w + line, b.is_staged ? LINEAR_STAGED_BYTES / 8 * (b.shape.bits + 1) : ahead, 1);
}

QNT_INLINE void linear_chunk(linear_block b, const uint8_t *staged, size_t c) {
    const size_t head_bytes = b.shape.head_bytes * LINEAR_COLUMNS,
                 chunk_bytes = b.shape.bits * LINEAR_WORD_BYTES;
    const uint8_t *packed = b.w + head_bytes + c * chunk_bytes;
    if (linear_is_one_run(b.shape))
        linear_read_ahead(b, b.w, head_bytes + chunk_bytes);
    else
        linear_read_ahead(b, packed, chunk_bytes);
    V_UNROLLED
    for (size_t run = 0; run < linear_chunk_steps(b.shape) / linear_run_steps(b.shape); run++) {
        linear_part parts[LINEAR_ROWS][LINEAR_VECTORS];
        linear_run(parts, b, b.is_staged ? staged : packed, c, run * linear_run_steps(b.shape));
        linear_collect(parts, b, b.shape.group == 16 ? 2 * c + run : c);
        atomic_signal_fence(
            memory_order_seq_cst); /* or the totals are kept beside the next parts, and spilled */
    }
}

/* A group of int8 codes as a single run, so that its parts never leave the registers. */
QNT_INLINE void linear_long_run(linear_block b, size_t chunks) {
    linear_part parts[LINEAR_ROWS][LINEAR_VECTORS];
    V_UNROLLED
    for (size_t i = 0; i < b.rows * LINEAR_VECTORS; i++)
        parts[i / LINEAR_VECTORS][i % LINEAR_VECTORS] = linear_start(0);
    b.resumes = true;
    const size_t chunk_bytes = b.shape.bits * LINEAR_WORD_BYTES;
    const uint8_t *codes = b.w + b.shape.head_bytes * LINEAR_COLUMNS;
    size_t c = 0;
    V_ROLLED
    do {
        linear_read_ahead(b, codes, chunk_bytes);
        linear_run(parts, b, codes, c, 0);
        codes += chunk_bytes;
    } while (++c < chunks);
    linear_collect(parts, b, 0);
}

QNT_INLINE linear_block linear_in_panel(linear_block b, size_t panel, size_t panel_bytes) {
    b.w += panel * panel_bytes;
    b.sums += panel * b.rows * LINEAR_COLUMNS;
    b.totals += panel * b.rows * LINEAR_COLUMNS;
    return b;
}

/* The form and the rows are constants. */
QNT_INLINE void linear_tile(const linear_work *work, qnt_linear_form form, size_t rows) {
    const qnt_linear_shape shape = qnt_linear_shape_of(form);
    const size_t chunks = shape.block ? shape.block / QNT_LINEAR_CHUNK : work->chunks;
    const bool one_panel = rows == LINEAR_ROWS || LINEAR_STREAMS == 1;
    const bool long_run = form == QNT_LINEAR_INT8 && one_panel ? LINEAR_LONG_RUNS : false;
    const size_t panels = one_panel ? 1 : work->panels, panel_bytes = work->panel_bytes;
    const uint8_t *staged = work->staged;
    linear_block b = {shape,      rows,        linear_stages(shape, rows), false, work->x, work->w,
                      work->sums, work->totals};
    for (size_t left = work->blocks; left > 0; left--) {
        for (size_t p = 0; !linear_is_one_run(shape) && p < panels; p++) {
            linear_read_ahead(b, b.w + p * panel_bytes, shape.head_bytes * LINEAR_COLUMNS);
            linear_open_block(linear_in_panel(b, p, panel_bytes));
        }
        if (long_run)
            linear_long_run(b, chunks);
        V_ROLLED
        for (size_t c = long_run ? chunks : 0; c < chunks; c++) {
            V_ROLLED
            for (size_t p = 0; p < panels; p++)
                linear_chunk(linear_in_panel(b, p, panel_bytes), staged, c);
            staged += b.is_staged ? QNT_LINEAR_STEPS * LINEAR_WORD_BYTES : 0;
        }
        for (size_t p = 0; !linear_is_one_run(shape) && p < panels; p++)
            linear_close_block(linear_in_panel(b, p, panel_bytes));
        b.x += rows * (linear_x_head_bytes(shape) + chunks * linear_x_chunk_bytes(shape));
        b.w += shape.head_bytes * LINEAR_COLUMNS + chunks * shape.bits * LINEAR_WORD_BYTES;
    }
}

#endif
