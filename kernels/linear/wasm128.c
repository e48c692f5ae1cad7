/* 6 rows by 8 columns, in int16 products. A load widens one step of two columns, so each column has two lanes
 * until the run ends.
 *
 * Runtimes do all of a loop's loads before its arithmetic, and would spill most of an unrolled run. So a run
 * is a loop over its steps, for as many rows and columns at a time as fit x86's registers. */
#include "kernels/simd/simd.h"

#define LINEAR_VECTORS 2U
#define LINEAR_HALVES 0
#define LINEAR_WIDENS 1
#define LINEAR_BYTE_STEPS 8U

typedef vint linear_part;

QNT_INLINE linear_part linear_start(int32_t seed) { return vi32_set(seed); }

QNT_INLINE vint linear_sum(linear_part part, bool bytes) {
    (void)bytes;
    return part;
}

QNT_INLINE vint linear_spread(vint multipliers) { return multipliers; }
QNT_INLINE vint linear_weigh(linear_part part, vint spread) { return vi32_mul(part, spread); }

#include "kernels/linear/tile.h"

#define LINEAR_STEP_BYTES (4 * sizeof(int16_t)) /* of a row */

/* A run's products for `rows` by `vectors` parts, from parts[0][v] on. */
QNT_INLINE void linear_sum_steps(linear_part parts[][LINEAR_VECTORS], size_t v, size_t rows, size_t vectors,
                                 const uint8_t *x, const uint8_t *w, qnt_linear_shape shape) {
    vint sums[LINEAR_ROWS][2 * LINEAR_VECTORS];
    V_UNROLLED
    for (size_t i = 0; i < rows * 2 * vectors; i++)
        sums[i % rows][i / rows] = vi32_set(0);
    const uint8_t *const end = x + linear_run_steps(shape) * LINEAR_STEP_BYTES;
    V_ROLLED
    do {
        V_UNROLLED
        for (size_t i = 0; i < rows * 2 * vectors; i++) {
            const size_t r = i % rows, pair = i / rows;
            const vint codes = wasm_u16x8_load8x8(w + v * V_BYTES + pair * V_BYTES / 2);
            const vint inputs = wasm_v128_load64_splat(x + r * linear_x_chunk_bytes(shape));
            sums[r][pair] = vi32_add(sums[r][pair], vi32_multiply_halves(codes, inputs));
        }
        x += LINEAR_STEP_BYTES;
        w += LINEAR_WORD_BYTES;
    } while (x != end);
    V_UNROLLED
    for (size_t i = 0; i < rows * vectors; i++) {
        const vint *pairs = &sums[i % rows][i / rows * 2];
        parts[i % rows][v + i / rows] =
            vi32_add(v_even_pieces(pairs[0], pairs[1], 0), v_odd_pieces(pairs[0], pairs[1], 0));
    }
}

QNT_INLINE void linear_run(linear_part parts[LINEAR_ROWS][LINEAR_VECTORS], linear_block b,
                           const uint8_t *codes, size_t c, size_t first) {
    vint unpacked[QNT_LINEAR_STEPS][LINEAR_VECTORS];
    const uint8_t *w = codes + first * LINEAR_WORD_BYTES;
    if (!b.is_staged && b.shape.bits < 8) {
        V_UNROLLED
        for (size_t i = 0; i < linear_run_steps(b.shape) * LINEAR_VECTORS; i++)
            unpacked[i / LINEAR_VECTORS][i % LINEAR_VECTORS] =
                linear_codes(b, codes + i % LINEAR_VECTORS * V_BYTES, first + i / LINEAR_VECTORS);
        w = (const uint8_t *)unpacked;
    }
    const uint8_t *x = linear_chunk_rows(b, c) + first * LINEAR_STEP_BYTES;
    const size_t rows = b.rows == LINEAR_ROWS ? LINEAR_ROWS / 2 : b.rows, vectors = rows <= 2 ? 2 : 1;
    V_UNROLLED
    for (size_t r = 0; r < b.rows; r += rows) {
        V_UNROLLED
        for (size_t v = 0; v < LINEAR_VECTORS; v += vectors)
            linear_sum_steps(parts + r, v, rows, vectors, x + r * linear_x_chunk_bytes(b.shape), w, b.shape);
    }
    if (!linear_is_seeded(b.shape))
        return;
    V_UNROLLED
    for (size_t i = 0; i < b.rows * LINEAR_VECTORS; i++) {
        linear_part *part = &parts[i / LINEAR_VECTORS][i % LINEAR_VECTORS];
        *part = vi32_add(*part, vi32_set(linear_run_seed(b, i / LINEAR_VECTORS, c, first)));
    }
}

#include "kernels/linear/blocking.h"
