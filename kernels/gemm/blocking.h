/* The loops around a tier's tile, which define its gemm and conv kernels.
 *
 * A strip of columns is small enough for its weights to stay in the outer caches while all rows pass over it.
 * A band of rows is staged, as much of its depth as fits the first-level cache, and meets each panel of the
 * strip in turn. Its sums then go to the epilogue from that same cache.
 *
 * A shallow and narrow layer would spend too long between tiles, so its band has rows for several turns of
 * the tile. They share the same buffers, side by side: with two turns, one takes the even rows. */
#ifndef QNT_KERNELS_GEMM_BLOCKING_H_PER_TIER
#define QNT_KERNELS_GEMM_BLOCKING_H_PER_TIER

#include "kernels/conv/staging.h"
#include "kernels/gemm/panels.h"
#if TILE_WIDENS
#include "kernels/conv/winograd.h"
#endif

#define GEMM_STAGED_BYTES 15360
/* Fewer rows can be staged deeper. The last 64 bytes of each are for what staging writes past the end. */
#define GEMM_ROW_BYTES(rows) (GEMM_STAGED_BYTES / (rows) / 64 * (size_t)64)
#define GEMM_STAGED_DEPTH(row_bytes) (((row_bytes)-64) / TILE_INPUT_BYTES)

typedef struct gemm_band {
    _Alignas(64) uint8_t staged[GEMM_STAGED_BYTES];
    int32_t sums[TILE_ROWS * TILE_STRIP_COLUMNS];
    int32_t seeds[TILE_STRIP_COLUMNS];
    int32_t row_sums[TILE_ROWS];   /* of the activations so far, for the weights' zero points */
    int32_t row_excess[TILE_ROWS]; /* of those now staged, for pmaddwd.h */
    const uint8_t *weights;        /* of the strip */
    uint8_t *turn_staged;
    int32_t *turn_sums;
    size_t panel_bytes, panels;
    size_t first, depth; /* what is staged */
} gemm_band;

QNT_INLINE void gemm_tile(gemm_band *band, size_t first_panel, size_t rows, size_t panels) {
    const uint8_t *w = band->weights + first_panel * band->panel_bytes + band->first * TILE.columns;
    tile_sums sums;
    tile_multiply(
        &sums,
        (tile_inputs){band->turn_staged, w, GEMM_ROW_BYTES(rows), band->panel_bytes, rows, panels, false},
        band->depth);

    const bool resumed = band->first > 0;
    int32_t *const out = band->turn_sums + first_panel * TILE.columns;
    const int32_t *earlier = resumed ? out : band->seeds + first_panel * TILE.columns;
    V_UNROLLED
    for (size_t r = 0; r < rows; r++) {
        V_UNROLLED
        for (size_t p = 0; p < panels; p++) {
#if TILE_WIDENS
            pmaddwd_separate(sums.at[r][p], band->row_excess[r]);
#endif
            V_UNROLLED
            for (size_t v = 0; v < TILE.columns / V_LANES; v++) {
                const size_t column = p * TILE.columns + v * V_LANES;
                v_store(out + r * TILE_STRIP_COLUMNS + column,
                        vi32_add(sums.at[r][p][v], v_load(earlier + column)));
            }
        }
        earlier += resumed ? TILE_STRIP_COLUMNS : 0;
    }
}

QNT_INLINE void gemm_tiles(gemm_band *band, size_t rows) {
    const size_t together = tile_panels(rows);
    size_t panel = 0;
    for (; panel + together <= band->panels; panel += together)
        gemm_tile(band, panel, rows, together);
    for (; together > 1 && panel < band->panels; panel++)
        gemm_tile(band, panel, rows, 1);
}

/* A function of its own, so that scripts/model-layers can find the loop. */
QNT_NOINLINE void gemm_full_band(gemm_band *band) { gemm_tiles(band, TILE_ROWS); }

QNT_NOINLINE void gemm_short_band(gemm_band *band, size_t rows) {
    switch (rows) {
    case 1: gemm_tiles(band, 1); break;
    case 2: gemm_tiles(band, 2); break;
#if TILE_ROWS > 4
    case 4: gemm_tiles(band, 4); break;
    case 5: gemm_tiles(band, 5); break;
#endif
    default: gemm_tiles(band, 3);
    }
}

QNT_NOINLINE void gemm_sum_rows(gemm_band *band, size_t rows, size_t row_bytes) {
    int32_t sums[TILE_ROWS];
    if (rows == TILE_ROWS)
        stage_sum(band->turn_staged, GEMM_ROW_BYTES(TILE_ROWS), TILE_ROWS, band->depth, sums);
    for (size_t r = 0; r < rows; r++) {
        if (rows < TILE_ROWS)
            stage_sum(band->turn_staged + r * row_bytes, 0, 1, band->depth, sums + r);
        band->row_sums[r] = sums[r] + (band->first ? band->row_sums[r] : 0);
        band->row_excess[r] = 128 * sums[r];
    }
}

QNT_INLINE void gemm_apply_zero_points(gemm_band *band, size_t rows, const int32_t *zero_points) {
    for (size_t r = 0; r < rows; r++) {
        const vint row_sum = vi32_set(band->row_sums[r]);
        int32_t *sums = band->turn_sums + r * TILE_STRIP_COLUMNS;
        for (size_t c = 0; c < band->panels * TILE.columns; c += V_LANES)
            v_store(sums + c, vi32_sub(v_load(sums + c), vi32_mul(v_load(zero_points + c), row_sum)));
    }
}

QNT_INLINE void gemm_take_turn(gemm_band *band, const qnt_filter *filter, size_t channel, size_t rows,
                               size_t row_bytes) {
    if (TILE_WIDENS || filter->zero_points)
        gemm_sum_rows(band, rows, row_bytes);
    for (size_t r = 0; TILE.inverted && r < rows; r++)
        stage_invert(band->turn_staged + r * row_bytes, band->depth);
#if TILE_PAIRS
    tile_pair_rows(band->turn_staged, row_bytes, rows, band->depth);
#endif
    if (rows == TILE_ROWS)
        gemm_full_band(band);
    else
        gemm_short_band(band, rows);
    if (filter->zero_points && band->first + band->depth == filter->depth)
        gemm_apply_zero_points(band, rows, filter->zero_points + channel);
}

/* The logarithm of how many turns fit, and have rows. */
QNT_INLINE unsigned gemm_turn_bits(size_t depth, size_t columns, size_t pixels) {
    unsigned bits = 2;
    while (bits > 0 && (depth > GEMM_STAGED_DEPTH(GEMM_ROW_BYTES(TILE_ROWS) >> bits) ||
                        columns > (size_t)TILE_STRIP_COLUMNS >> bits || pixels < TILE_ROWS << bits))
        bits--;
    return bits;
}

QNT_NOINLINE qnt_pixel gemm_stage(gemm_band *band, const stage_source *from, qnt_pixel pixel, size_t rows,
                                  size_t row_bytes) {
    return stage_windows(from, (stage_target){band->staged, row_bytes, rows, TILE_WIDENS}, pixel, band->first,
                         band->depth);
}

QNT_NOINLINE void gemm_strip(const qnt_layer_job *job, const qnt_layer_part *strip) {
    const qnt_filter *filter = job->filter;
    const size_t channel = strip->group * filter->outputs + strip->first_column;
    const stage_source from = stage_open(job, strip->group);
    gemm_band band;
    band.panel_bytes = tile_panel_bytes(filter->depth);
    band.panels = qnt_divide_up(strip->columns, TILE.columns);
    band.weights = filter->weights + tile_panel_offset(filter, strip->group, strip->first_column);
    tile_seeds(band.seeds, filter, channel, strip->columns,
               qnt_flipped_code(job->x_zero_point, job->x_type, V_SIGNED_INPUTS));

    qnt_pixel pixel = qnt_output_pixel(job, strip->first_pixel);
    for (size_t done = 0; done < strip->pixels;) {
        const size_t rows = qnt_min_size(TILE_ROWS, strip->pixels - done);
        const size_t row_bytes = rows == TILE_ROWS ? GEMM_ROW_BYTES(TILE_ROWS) : GEMM_ROW_BYTES(rows);
        const unsigned bits = gemm_turn_bits(filter->depth, strip->columns, strip->pixels - done);
        const size_t sum_stride = (size_t)TILE_STRIP_COLUMNS >> bits;
        const qnt_pixel start = pixel;
        band.first = 0;
        do {
            band.depth = qnt_min_size(GEMM_STAGED_DEPTH(row_bytes), filter->depth - band.first);
            pixel = gemm_stage(&band, &from, start, rows << bits, row_bytes >> bits);
            for (size_t turn = 0; turn < 1U << bits; turn++) {
                band.turn_staged = band.staged + turn * (row_bytes >> bits);
                band.turn_sums = band.sums + turn * sum_stride;
                gemm_take_turn(&band, filter, channel, rows, row_bytes);
            }
            band.first += band.depth;
        } while (band.first < filter->depth);
        void *y = qnt_target_at(job->y, (strip->first_pixel + done) * job->y_stride + channel,
                                filter->epilogue.type);
        job->finish(&filter->epilogue, &(qnt_sum_block){band.sums, sum_stride, rows << bits, strip->columns,
                                                        channel, y, job->y_stride});
        done += rows << bits;
    }
}

QNT_INLINE void gemm_strips(const qnt_layer_job *job, const qnt_layer_part *part, qnt_layer_kernel *run) {
    qnt_layer_part strip = *part;
    for (size_t done = 0; done < part->columns; done += TILE_STRIP_COLUMNS) {
        strip.first_column = part->first_column + done;
        strip.columns = qnt_min_size(TILE_STRIP_COLUMNS, part->columns - done);
        run(job, &strip);
    }
}

static void gemm_part(const qnt_layer_job *job, const qnt_layer_part *part) {
    gemm_strips(job, part, gemm_strip);
}

#if TILE_HAS_RIVAL
QNT_INLINE qnt_layer_plan gemm_plan(const qnt_filter *filter, qnt_layer_traits traits);
#else
QNT_INLINE qnt_layer_plan gemm_plan(const qnt_filter *filter, qnt_layer_traits traits) {
    (void)traits;
    return tile_plan(filter, gemm_part);
}
#endif

qnt_layer_plan KERNEL(gemm)(const qnt_filter *filter, qnt_layer_traits traits) {
    return gemm_plan(filter, traits);
}

qnt_layer_plan KERNEL(conv)(const qnt_filter *filter, qnt_layer_traits traits) {
#if TILE_WIDENS
    if (winograd_suits(filter, traits))
        return winograd_plan(filter);
#endif
    return KERNEL(gemm)(filter, traits);
}

#endif
