/* AVX2's kernel for weights like real ones: three instructions for 32 products, where pmaddwd.h takes four.
 * split_pack.h has moved out the weights that could make them saturate.
 *
 * The tile has a column in each lane. A moved weight belongs to one column, so its products have a row in
 * each lane: they take a transposed copy of the activations, and their sums are transposed back. */
#ifndef QNT_KERNELS_GEMM_SPLIT_H_PER_TIER
#define QNT_KERNELS_GEMM_SPLIT_H_PER_TIER

#include "kernels/conv/staging.h"
#include "kernels/gemm/split_pack.h"

#define SPLIT_ROWS 16U
#define SPLIT_ROW_BYTES (SPLIT_SLICE + 64)

typedef struct split_band {
    _Alignas(64) uint8_t staged[SPLIT_ROWS][SPLIT_ROW_BYTES];
    vint by_run[SPLIT_SLICE / 4][2]; /* each row's first and third activation, as int16 */
    /* Each row's running total along a list: 0, and then at the end of each column. Taking differences later
     * spares the list's loop from branching, and from waiting for a sum in memory. */
    vint totals[1 + QNT_COLUMN_GRAIN][2];
    int32_t sums[SPLIT_ROWS][TILE_STRIP_COLUMNS];
    int32_t seeds[TILE_STRIP_COLUMNS];
    const uint8_t *weights; /* of the strip, in the staged slice */
    size_t rows, columns, panels;
    size_t first, depth; /* what is staged */
} split_band;

QNT_NOINLINE qnt_pixel split_stage(split_band *band, const stage_source *from, qnt_pixel pixel) {
    return stage_windows(from, (stage_target){(uint8_t *)band->staged, SPLIT_ROW_BYTES, band->rows, false},
                         pixel, band->first, band->depth);
}

/* Within each 128 bits, as a matrix of 4 by 4 lanes. */
QNT_INLINE void split_transpose(vint v[4]) {
    const vint low[2] = {MM(unpacklo_epi32)(v[0], v[1]), MM(unpacklo_epi32)(v[2], v[3])};
    const vint high[2] = {MM(unpackhi_epi32)(v[0], v[1]), MM(unpackhi_epi32)(v[2], v[3])};
    v[0] = MM(unpacklo_epi64)(low[0], low[1]);
    v[1] = MM(unpackhi_epi64)(low[0], low[1]);
    v[2] = MM(unpacklo_epi64)(high[0], high[1]);
    v[3] = MM(unpackhi_epi64)(high[0], high[1]);
}

QNT_NOINLINE void split_transpose_staged(split_band *band) {
    const size_t rows = band->rows, depth = band->depth;
    for (size_t row = 0; row < rows; row += V_LANES) {
        for (size_t k = 0; k < depth; k += 16) {
            vint runs[4];
            V_UNROLLED
            for (size_t i = 0; i < 4; i++)
                runs[i] = v_load_blocks((uint8_t *)band->staged + (row + i) * SPLIT_ROW_BYTES + k,
                                        4 * SPLIT_ROW_BYTES);
            split_transpose(runs);
            V_UNROLLED
            for (size_t i = 0; i < 4; i++)
                band->by_run[k / 4 + i][row / V_LANES] = v_and(runs[i], vi16_set(0xFF));
        }
    }
}

QNT_INLINE void split_total_as(vint (*totals)[2], const uint8_t *by_run, const split_move *move,
                               const split_move *end, size_t vectors) {
    vint total[2] = {vi32_set(0), vi32_set(0)};
    for (; move < end; move++) {
        const vint w = MM(srai_epi16)(vi32_set(qnt_load_i32(move, 0)), 8);
        const uint8_t *x = by_run + ((size_t)move->pair & ~(size_t)1) * V_BYTES;
        vint *column = totals[move->column];
        V_UNROLLED
        for (size_t v = 0; v < vectors; v++)
            column[v] = total[v] = vi32_add(total[v], MM(madd_epi16)(v_load(x + v * V_BYTES), w));
    }
}

QNT_NOINLINE void split_total(vint (*totals)[2], const uint8_t *by_run, const split_move *move,
                              const split_move *end, size_t rows) {
    if (rows > V_LANES)
        split_total_as(totals, by_run, move, end, 2);
    else
        split_total_as(totals, by_run, move, end, 1);
}

/* Adds the differences of the totals to a list's columns, four rows at a time. */
QNT_NOINLINE void split_add_totals(split_band *band, size_t column, size_t columns) {
    const size_t rows = band->rows, stride = band->first ? TILE_STRIP_COLUMNS : 0;
    for (size_t row = 0; row < rows; row += 4) {
        const int32_t *earlier = (band->first ? band->sums[row] : band->seeds) + column;
        int32_t *sums = (int32_t *)band->sums + row * TILE_STRIP_COLUMNS + column;
        const uint8_t *totals = (uint8_t *)band->totals + row * sizeof(int32_t);
        for (size_t c = 0; c < columns; c += V_LANES) {
            vint ends[5], moved[4];
            V_UNROLLED
            for (size_t i = 0; i < 5; i++)
                ends[i] =
                    v_load_blocks(totals + (c + i) * sizeof band->totals[0], 4 * sizeof band->totals[0]);
            V_UNROLLED
            for (size_t i = 0; i < 4; i++)
                moved[i] = vi32_sub(ends[i + 1], ends[i]);
            split_transpose(moved);
            V_UNROLLED
            for (size_t i = 0; i < 4; i++)
                v_store(sums + i * TILE_STRIP_COLUMNS + c,
                        vi32_add(v_load(earlier + i * stride + c), moved[i]));
        }
    }
}

/* One row has nothing to transpose. */
QNT_NOINLINE void split_add_list_to_row(split_band *band, size_t column, size_t columns,
                                        const split_move *move, const split_move *end) {
    uint32_t *totals = (uint32_t *)band->totals + 1, total = 0;
    for (; move < end; move++) {
        total += (uint32_t)(band->staged[0][2 * (size_t)move->pair] * (move->first + move->third));
        totals[move->column] = total;
    }
    const int32_t *earlier = (band->first ? band->sums[0] : band->seeds) + column;
    for (size_t c = 0; c < columns; c += V_LANES)
        v_store(&band->sums[0][column + c],
                vi32_add(v_load(earlier + c), vi32_sub(v_load(totals + c), v_load(totals + c - 1))));
}

/* The first slice's also start the sums from the seeds. */
QNT_INLINE void split_add_moves(split_band *band, const split_move *moves, const size_t *starts) {
    if (band->rows > 1)
        split_transpose_staged(band);
    for (size_t column = 0; column < band->columns; column += QNT_COLUMN_GRAIN, starts++) {
        const size_t columns = qnt_min_size(QNT_COLUMN_GRAIN, band->panels * TILE.columns - column);
        if (band->rows == 1) {
            split_add_list_to_row(band, column, columns, moves + starts[0], moves + starts[1]);
        } else {
            split_total(band->totals + 1, (uint8_t *)band->by_run, moves + starts[0], moves + starts[1],
                        band->rows);
            split_add_totals(band, column, columns);
        }
    }
}

/* Assembly, because this order, with the weights read again for each row, keeps the multipliers busiest. */
QNT_INLINE vint split_add_dot(vint sum, vint x, const uint8_t *w) {
#ifdef QNT_EMULATED
    return vi32_add(sum, MM(madd_epi16)(MM(maddubs_epi16)(x, v_load(w)), vi16_set(1)));
#else
    vint products;
    __asm__ volatile("vpmaddubsw {%3, %2, %1|%1, %2, %3}\n\t"
                     "vpmaddwd {%4, %1, %1|%1, %1, %4}\n\t"
                     "vpaddd {%1, %0, %0|%0, %0, %1}"
                     : "+x"(sum), "=&x"(products)
                     : "x"(x), "m"(*(const __m256i_u *)(const void *)w), "x"(vi16_set(1)));
    return sum;
#endif
}

/* Takes `panels` panels that are `apart` panels apart. A run past the depth meets staged zeros. */
QNT_INLINE void split_tile(split_band *band, size_t row, size_t rows, size_t panel, size_t panels,
                           size_t apart) {
    const uint8_t *w[4];
    vint sums[4][4][2];
    V_UNROLLED
    for (size_t p = 0; p < panels; p++)
        w[p] = band->weights + (panel + p * apart) * tile_panel_bytes(band->depth);
    V_UNROLLED
    for (size_t i = 0; i < rows * panels; i++) {
        const size_t r = i / panels, p = i % panels, column = (panel + p * apart) * TILE.columns;
        sums[r][p][0] = v_load(&band->sums[row + r][column]);
        sums[r][p][1] = v_load(&band->sums[row + r][column + V_LANES]);
    }
    const uint8_t *x = (uint8_t *)band->staged + row * SPLIT_ROW_BYTES, *const end = x + band->depth;
    do {
        V_UNROLLED
        for (size_t i = 0; i < 2 * rows; i++) {
            const size_t run = i / rows, r = i % rows;
            const vint codes = vi32_set(qnt_load_i32(x + r * SPLIT_ROW_BYTES, run));
            V_UNROLLED
            for (size_t p = 0; p < panels; p++) {
                if (r == 0 && rows == 4)
                    __builtin_prefetch(w[p] + run * 2 * V_BYTES + QNT_PREFETCH_BYTES);
                sums[r][p][0] = split_add_dot(sums[r][p][0], codes, w[p] + run * 2 * V_BYTES);
                sums[r][p][1] = split_add_dot(sums[r][p][1], codes, w[p] + (run * 2 + 1) * V_BYTES);
            }
        }
        V_UNROLLED
        for (size_t p = 0; p < panels; p++)
            w[p] += 4 * V_BYTES;
        x += 8;
    } while (x < end);
    V_UNROLLED
    for (size_t i = 0; i < rows * panels; i++) {
        const size_t r = i / panels, p = i % panels, column = (panel + p * apart) * TILE.columns;
        v_store(&band->sums[row + r][column], sums[r][p][0]);
        v_store(&band->sums[row + r][column + V_LANES], sums[r][p][1]);
    }
}

QNT_NOINLINE void split_wide_tiles(split_band *band, size_t row, size_t end, size_t panel, size_t apart) {
    for (; row < end; row += 2)
        split_tile(band, row, 2, panel, 2, apart);
}

/* Rows [0, end), in fours. A wide tile is the faster, but a tall one reads each weight from memory once. */
QNT_NOINLINE void split_many_rows(split_band *band, size_t end) {
    size_t panel = 0;
    for (; end > 8 && panel + 2 <= band->panels; panel += 2)
        split_wide_tiles(band, 0, end, panel, 1);
    for (; panel < band->panels; panel++) {
        for (size_t row = 0; row < end; row += 4)
            split_tile(band, row, 4, panel, 1, 0);
    }
}

/* One row or two wait for their weights, which arrive faster as several long streams. */
QNT_NOINLINE void split_few_rows(split_band *band, size_t row, size_t rows) {
    const size_t together = rows == 2 ? 2 : 4, apart = band->panels / together;
    for (size_t panel = 0; panel < apart; panel++) {
        if (rows == 2)
            split_wide_tiles(band, row, row + 2, panel, apart);
        else
            split_tile(band, row, 1, panel, 4, apart);
    }
    for (size_t panel = apart * together; panel < band->panels; panel++) {
        for (size_t r = row; r < row + rows; r++)
            split_tile(band, r, 1, panel, 1, 0);
    }
}

QNT_INLINE void split_prefetch(const split_move *moves, const size_t *starts, size_t columns) {
    for (size_t i = starts[0]; i < starts[qnt_divide_up(columns, QNT_COLUMN_GRAIN)]; i += 64 / sizeof *moves)
        __builtin_prefetch(moves + i);
}

QNT_NOINLINE void split_strip(const qnt_layer_job *job, const qnt_layer_part *strip) {
    const qnt_filter *filter = job->filter;
    const size_t group = strip->group, column = strip->first_column,
                 channel = group * filter->outputs + column;
    const split_index *index = split_index_of(filter);
    const split_move *moves = (const void *)((const uint8_t *)index + split_index_bytes(filter));
    const stage_source from = stage_open(job, group);
    split_band band;
    band.columns = strip->columns;
    band.panels = qnt_divide_up(strip->columns, TILE.columns);
    tile_seeds(band.seeds, filter, channel, strip->columns,
               qnt_flipped_code(job->x_zero_point, job->x_type, false));
    /* The transpositions take whole vectors of columns and rows. */
    memset(band.totals, 0, strip->pixels > 1 ? sizeof band.totals : (1 + QNT_COLUMN_GRAIN) * sizeof(int32_t));
    for (size_t row = strip->pixels; row > 1 && row < SPLIT_ROWS && row % V_LANES; row++)
        memset(band.staged[row], 0, SPLIT_ROW_BYTES);

    qnt_pixel pixel = qnt_output_pixel(job, strip->first_pixel);
    for (size_t done = 0; done < strip->pixels; done += SPLIT_ROWS) {
        const size_t rows = band.rows = qnt_min_size(SPLIT_ROWS, strip->pixels - done);
        const qnt_pixel start = pixel;
        for (band.first = 0; band.first < filter->depth; band.first += SPLIT_SLICE) {
            band.depth = split_slice_depth(filter, band.first);
            band.weights = filter->weights + split_panel_offset(filter, group, band.first, column);
            pixel = split_stage(&band, &from, start);
            split_add_moves(&band, moves, index->starts + split_list(filter, group, band.first, column));
            const size_t next = band.first + SPLIT_SLICE;
            if (rows < 4 && next < filter->depth)
                split_prefetch(moves, index->starts + split_list(filter, group, next, column), band.columns);
            if (rows >= 4)
                split_many_rows(&band, rows / 4 * 4);
            if (rows & 2)
                split_few_rows(&band, rows / 4 * 4, 2);
            if (rows & 1)
                split_few_rows(&band, rows - 1, 1);
        }
        void *y = qnt_target_at(job->y, (strip->first_pixel + done) * job->y_stride + channel,
                                filter->epilogue.type);
        job->finish(&filter->epilogue, &(qnt_sum_block){band.sums[0], TILE_STRIP_COLUMNS, rows,
                                                        strip->columns, channel, y, job->y_stride});
    }
}

#endif
