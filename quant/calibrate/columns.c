#include "quant/calibrate/columns.h"

enum { COLUMNS_AT_ONCE = 512 };

typedef struct columns_state {
    _Alignas(64) double sums[COLUMNS_AT_ONCE], totals[COLUMNS_AT_ONCE];
    float mins[COLUMNS_AT_ONCE], maxs[COLUMNS_AT_ONCE];
    int32_t finite[COLUMNS_AT_ONCE];
} columns_state;

/* Returns the summaries of a matrix that has no rows yet. */
static qnt_column_summaries columns_start(columns_state *state, qnt_type type, size_t columns,
                                          size_t stride) {
    for (size_t column = 0; column < columns; column++) {
        state->sums[column] = state->totals[column] = 0;
        state->mins[column] = INFINITY;
        state->maxs[column] = -INFINITY;
        state->finite[column] = 0;
    }
    return (qnt_column_summaries){type,        0,           columns,     stride,
                                  state->sums, state->mins, state->maxs, state->finite};
}

/* Row i belongs to partial sum i % QNT_SUM_LANES, so each of those is a matrix with a longer stride. */
static void columns_sum_wide(columns_state *state, const qnt_kernels *kernels, const void *x, qnt_type type,
                             size_t rows, size_t columns, size_t stride) {
    qnt_column_summaries summaries = columns_start(state, type, columns, QNT_SUM_LANES * stride);
    for (size_t lane = 0; lane < qnt_min_size(QNT_SUM_LANES, rows); lane++) {
        summaries.rows = qnt_divide_up(rows - lane, QNT_SUM_LANES);
        kernels->summarize_columns(qnt_source_at(x, lane * stride, type), &summaries);
        for (size_t column = 0; column < columns; column++) {
            state->totals[column] += state->sums[column];
            state->sums[column] = 0;
        }
    }
}

/* Few columns with no gaps: QNT_SUM_LANES rows are taken as one, which fills the vectors. */
static void columns_sum_narrow(columns_state *state, const qnt_kernels *kernels, const void *x, qnt_type type,
                               size_t rows, size_t columns) {
    const size_t line = QNT_SUM_LANES * columns, lines = rows / QNT_SUM_LANES;
    qnt_column_summaries summaries = columns_start(state, type, line, line);
    summaries.rows = lines;
    kernels->summarize_columns(x, &summaries);
    summaries.rows = 1;
    summaries.columns = rows % QNT_SUM_LANES * columns;
    kernels->summarize_columns(qnt_source_at(x, lines * line, type), &summaries);
    for (size_t column = 0; column < columns; column++) {
        for (size_t i = column; i < line; i += columns) {
            state->totals[column] += state->sums[i];
            state->mins[column] = state->mins[i] < state->mins[column] ? state->mins[i] : state->mins[column];
            state->maxs[column] = state->maxs[i] > state->maxs[column] ? state->maxs[i] : state->maxs[column];
            state->finite[column] += i == column ? 0 : state->finite[i];
        }
    }
}

void qnt_tally_columns(qnt_channel *channels, const qnt_kernels *kernels, const void *x, qnt_type type,
                       size_t rows, size_t columns, size_t stride) {
    columns_state state;
    for (size_t first = 0; first < columns; first += COLUMNS_AT_ONCE) {
        const size_t n = qnt_min_size(COLUMNS_AT_ONCE, columns - first);
        if (columns == stride && QNT_SUM_LANES * columns <= COLUMNS_AT_ONCE)
            columns_sum_narrow(&state, kernels, x, type, rows, n);
        else
            columns_sum_wide(&state, kernels, qnt_source_at(x, first, type), type, rows, n, stride);
        for (size_t i = 0; i < n; i++) {
            qnt_channel *channel = &channels[first + i];
            const size_t finite = (size_t)state.finite[i];
            qnt_add_tally(&channel->latest,
                          (qnt_tally){state.mins[i], state.maxs[i], state.totals[i], finite});
            channel->non_finite += rows - finite;
        }
    }
}
