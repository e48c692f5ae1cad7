/* The loops around the tile, which make a tier's plan.
 *
 * A batch of rows is small enough to stay in the second-level cache while all columns pass over it. Its full
 * bands take one panel at a time. If its codes need unpacking, that is done once for all of them, for as much
 * of the depth as suits the first-level cache. */
#ifndef QNT_KERNELS_LINEAR_BLOCKING_H_PER_TIER
#define QNT_KERNELS_LINEAR_BLOCKING_H_PER_TIER

#include "kernels/linear/tile.h"

#define LINEAR_BATCH_ROWS (8 * LINEAR_ROWS)

typedef void linear_loop(const linear_work *work);

#define LINEAR_DEFINE_TILE(form, rows)                                       \
    QNT_NOINLINE void linear_tile_##form##_##rows(const linear_work *work) { \
        linear_tile(work, QNT_LINEAR_##form, rows);                          \
    }
#define LINEAR_DEFINE_TILES(form) \
    LINEAR_DEFINE_TILE(form, 1)   \
    LINEAR_DEFINE_TILE(form, 2) LINEAR_DEFINE_TILE(form, 4) LINEAR_DEFINE_TILE(form, 6)
QNT_LINEAR_FORMS(LINEAR_DEFINE_TILES)

#define LINEAR_TILE(form, rows) linear_tile_##form##_##rows
#define LINEAR_TILES(form) \
    {LINEAR_TILE(form, 1), LINEAR_TILE(form, 2), LINEAR_TILE(form, 4), LINEAR_TILE(form, 6)},
/* By form, and by half the band's height. */
static linear_loop *const linear_tiles[][4] = {QNT_LINEAR_FORMS(LINEAR_TILES)};

QNT_INLINE void linear_stage_as(const linear_work *work, size_t head_bytes, size_t bits, uint8_t *staged) {
    const uint8_t *w = work->w;
    const size_t blocks = work->blocks, chunks = work->chunks;
    for (size_t b = 0; b < blocks; b++) {
        w += head_bytes * LINEAR_COLUMNS;
        for (size_t c = 0; c < chunks; c++) {
            for (size_t v = 0; v < LINEAR_VECTORS; v++) {
                vint steps[QNT_LINEAR_STEPS];
                V_UNROLLED
                for (size_t s = 0; s < QNT_LINEAR_STEPS; s++)
                    steps[s] = linear_unpack(bits, w + v * V_BYTES, s);
                V_UNROLLED
                for (size_t s = 0; s < QNT_LINEAR_STEPS; s++)
                    v_store(staged + s * LINEAR_WORD_BYTES + v * V_BYTES, steps[s]);
            }
            w += bits * LINEAR_WORD_BYTES;
            staged += QNT_LINEAR_STEPS * LINEAR_WORD_BYTES;
        }
    }
}

QNT_NOINLINE void linear_stage(const linear_work *work, qnt_linear_shape shape, uint8_t *staged) {
    switch (shape.bits) {
    case 4: linear_stage_as(work, shape.head_bytes, 4, staged); break;
    case 5: linear_stage_as(work, shape.head_bytes, 5, staged); break;
    default: linear_stage_as(work, shape.head_bytes, 6, staged);
    }
}

/* The part is no wider than a panel. */
QNT_INLINE void linear_write_as(const qnt_linear_job *job, qnt_type type, qnt_linear_part part,
                                const float *sums) {
    const vf32 nan = vf32_from_bits(vi32_set(QNT_F32_QUIET_NAN));
    for (size_t r = 0; r < part.rows; r++) {
        void *y = qnt_target_at(job->y, (part.first_row + r) * job->y_stride + part.first_column, type);
        for (size_t c = 0; c < part.columns; c += V_LANES) {
            const vf32 real = vf32_add(vf32_load(sums + r * LINEAR_COLUMNS + c),
                                       vf32_load(job->w->bias + part.first_column + c));
            vf32_store_real(y, c, type, qnt_min_size(V_LANES, part.columns - c),
                            vf32_select(vf32_equal(real, real), real, nan));
        }
    }
}

QNT_NOINLINE void linear_write(const qnt_linear_job *job, qnt_linear_part part, const float *sums) {
    if (job->y_type == QNT_FLOAT32)
        linear_write_as(job, QNT_FLOAT32, part, sums);
    else
        linear_write_as(job, job->y_type == QNT_FLOAT16 ? QNT_FLOAT16 : QNT_BFLOAT16, part, sums);
}

/* Full bands by one panel, or one short band by its streams. */
QNT_NOINLINE void linear_bands(const qnt_linear_job *job, qnt_linear_part part, size_t height) {
    _Alignas(64) uint8_t staged[LINEAR_STAGED_BYTES];
    _Alignas(64) float sums[LINEAR_BATCH_ROWS * LINEAR_COLUMNS];
    _Alignas(64) int32_t totals[(LINEAR_STREAMS > 1 ? LINEAR_STREAMS * 4 : LINEAR_ROWS) * LINEAR_COLUMNS];
    const qnt_linear_matrix *w = job->w;
    const qnt_linear_shape shape = qnt_linear_shape_of(w->form);
    const bool stages = linear_stages(shape, height);
    const size_t block_bytes = qnt_linear_block_bytes(w) * LINEAR_COLUMNS, x_bytes = linear_x_block_bytes(w);
    const size_t most_blocks = stages ? LINEAR_STAGED_BYTES / LINEAR_COLUMNS / shape.block : w->blocks;
    linear_work work = {.staged = staged,
                        .chunks = qnt_linear_chunks(w),
                        .panels = qnt_divide_up(part.columns, LINEAR_COLUMNS),
                        .panel_bytes = w->blocks * block_bytes,
                        .totals = totals};
    memset(sums, 0, work.panels * qnt_divide_up(part.rows, height) * height * LINEAR_COLUMNS * sizeof *sums);
    for (size_t b = 0; b < w->blocks; b += work.blocks) {
        work.blocks = qnt_min_size(most_blocks, w->blocks - b);
        work.w = w->weights + part.first_column / LINEAR_COLUMNS * work.panel_bytes + b * block_bytes;
        if (stages)
            linear_stage(&work, shape, staged);
        for (size_t r = 0; r < part.rows; r += height) {
            work.x = job->workspace + ((part.first_row + r) * w->blocks + b * height) * x_bytes;
            work.sums = sums + r * LINEAR_COLUMNS;
            linear_tiles[w->form][height / 2](&work);
        }
    }
    for (size_t c = 0; c < part.columns; c += LINEAR_COLUMNS) {
        const size_t columns = qnt_min_size(LINEAR_COLUMNS, part.columns - c);
        linear_write(job, (qnt_linear_part){part.first_row, part.rows, part.first_column + c, columns},
                     sums + c * height);
    }
}

QNT_INLINE void linear_strip(const qnt_linear_job *job, qnt_linear_part strip) {
    const size_t height = linear_band_height(strip.rows),
                 width = (height < LINEAR_ROWS ? LINEAR_STREAMS : 1) * LINEAR_COLUMNS;
    for (size_t c = 0; strip.rows && c < strip.columns; c += width)
        linear_bands(job,
                     (qnt_linear_part){strip.first_row, strip.rows, strip.first_column + c,
                                       qnt_min_size(width, strip.columns - c)},
                     height);
}

/* The short band takes each strip of columns while that is still in the caches. */
static void linear_multiply(const qnt_linear_job *job, qnt_linear_part part) {
    const size_t width = LINEAR_STREAMS * LINEAR_COLUMNS;
    for (size_t done = 0; done < part.rows; done += LINEAR_BATCH_ROWS) {
        const size_t row = part.first_row + done, rows = qnt_min_size(LINEAR_BATCH_ROWS, part.rows - done);
        const size_t rest = linear_band_height(rows % LINEAR_ROWS) < LINEAR_ROWS ? rows % LINEAR_ROWS : 0;
        for (size_t c = 0; c < part.columns; c += width) {
            const size_t column = part.first_column + c, columns = qnt_min_size(width, part.columns - c);
            linear_strip(job, (qnt_linear_part){row, rows - rest, column, columns});
            linear_strip(job, (qnt_linear_part){row + rows - rest, rest, column, columns});
        }
    }
}

static void linear_pack(const qnt_linear_matrix *w, const qnt_linear_piece *piece) {
    qnt_linear_pack_piece(w, piece, LINEAR_COLUMNS, linear_arrange_bytes, LINEAR_PAIRS);
}

qnt_linear_plan KERNEL(linear)(const qnt_linear_matrix *w) {
    return (qnt_linear_plan){LINEAR_COLUMNS, qnt_linear_block_bytes(w), linear_x_block_bytes(w),
                             linear_pack,    linear_quantize,           linear_multiply};
}

#endif
