/* Lays weights out as the tier's kernels read them. */
#include "kernels/depthwise/layout.h"
#include "kernels/gemm/layout.h"
#include "quant/layers/layer.h"

/* A longer period would push the blocks out of the first-level cache. */
#define PACK_LONGEST_PERIOD 640
/* Lets a run along the image's top or bottom edge cover many pixels. */
#define PACK_LEAST_PADDING 8192
/* With fewer input channels, the transforms of kernels/gemm/winograd.h cost more than they save. */
#define PACK_LEAST_WINOGRAD_INPUTS 16
/* Beyond this its larger weights come from memory, which also costs more than it saves. */
#define PACK_MOST_WINOGRAD_BYTES ((size_t)4 << 20)

static qnt_panel_layout pack_panel_layout(const qnt_layer_draft *draft) {
#define PACK_PANEL_ROW(tier) [QNT_TIER_##tier] = QNT_PANEL_##tier,
    const qnt_panel_layout layouts[] = {PACK_PANEL_ROW(scalar) QNT_VECTOR_TIERS(PACK_PANEL_ROW)};
    return layouts[draft->layer.kernels->tier];
}

static qnt_depthwise_layout pack_block_layout(const qnt_layer_draft *draft) {
#define PACK_BLOCK_ROW(tier) [QNT_TIER_##tier] = QNT_DEPTHWISE_##tier,
    const qnt_depthwise_layout layouts[] = {PACK_BLOCK_ROW(scalar) QNT_VECTOR_TIERS(PACK_BLOCK_ROW)};
    return layouts[draft->layer.kernels->tier];
}

static bool pack_uses_blocks(const qnt_layer_draft *draft) {
    return draft->layer.depthwise && pack_block_layout(draft).channels > 0;
}

/* With stride 1 a row of pixels is one long row of channels, so several pixels can share a block. */
static size_t pack_period(const qnt_filter *filter, size_t block_channels) {
    size_t period = filter->groups;
    while (filter->x.stride == 1 && period % block_channels != 0 && period <= PACK_LONGEST_PERIOD)
        period *= 2;
    return period <= PACK_LONGEST_PERIOD ? period : filter->groups;
}

static bool pack_plan_blocks(qnt_layer_draft *draft) {
    const qnt_depthwise_layout layout = pack_block_layout(draft);
    qnt_filter *filter = &draft->layer.filter;
    filter->depthwise.digits = !layout.has_dot || draft->has_zero_points;
    filter->depthwise.period = pack_period(filter, layout.channels);
    filter->padding_bytes = qnt_max_size(filter->depthwise.period, PACK_LEAST_PADDING);
    filter->panel_bytes = qnt_depthwise_block_bytes(layout.channels, filter->depth, filter->depthwise.digits);
    const bool fits = qnt_multiply_sizes(qnt_divide_up(filter->depthwise.period, layout.channels),
                                         filter->panel_bytes, &filter->group_bytes);
    draft->weight_bytes = filter->group_bytes;
    return fits;
}

static bool pack_suits_winograd(const qnt_layer_draft *draft) {
    const qnt_filter *filter = &draft->layer.filter;
    const qnt_window *y = &filter->y, *x = &filter->x;
    return pack_panel_layout(draft).form == QNT_PANEL_WORDS && !draft->spec->compact && y->taps == 3 &&
           x->taps == 3 && (filter->groups | y->stride | x->stride | y->dilation | x->dilation) == 1 &&
           filter->inputs >= PACK_LEAST_WINOGRAD_INPUTS && draft->largest_sum <= INT32_MAX / 4 &&
           filter->outputs <= PACK_MOST_WINOGRAD_BYTES / (16 * sizeof(int16_t)) / filter->inputs;
}

static bool pack_plan_panels(qnt_layer_draft *draft) {
    const qnt_panel_layout layout = pack_panel_layout(draft);
    qnt_filter *filter = &draft->layer.filter;
    filter->winograd = pack_suits_winograd(draft);
    filter->padding_bytes = filter->winograd ? filter->inputs : 0;
    const size_t depth = filter->winograd ? filter->inputs : filter->depth;
    /* A tile always takes one step. */
    const size_t steps = qnt_max_size(qnt_divide_up(depth, layout.depth_step), 1);
    filter->panel_bytes =
        steps * layout.depth_step * layout.columns * (filter->winograd ? 16 * sizeof(int16_t) : 1);
    return qnt_multiply_sizes(qnt_divide_up(filter->outputs, layout.columns), filter->panel_bytes,
                              &filter->group_bytes) &&
           qnt_multiply_sizes(filter->groups, filter->group_bytes, &draft->weight_bytes);
}

qnt_status qnt_plan_packing(qnt_layer_draft *draft) {
    const qnt_filter *filter = &draft->layer.filter;
    draft->layer.depthwise = filter->groups > 1 && filter->inputs == 1 && filter->outputs == 1 &&
                             filter->depth <= QNT_DEPTHWISE_MAX_TAPS;
    QNT_REQUIRE(pack_uses_blocks(draft) ? pack_plan_blocks(draft) : pack_plan_panels(draft),
                QNT_ERROR_TOO_LARGE);
    return QNT_OK;
}

/* Spreads one column's codes over a panel. `first` is a multiple of the run. */
static void pack_runs(uint8_t *panel, qnt_panel_layout layout, size_t column, const int8_t *codes,
                      size_t first, size_t count) {
    const bool words = layout.form == QNT_PANEL_WORDS;
    const size_t half = layout.columns / 2, spacing = words ? 2 : 1;
    const uint8_t flip = words && column < half ? 0x80 : 0;
    size_t at = first * layout.columns +
                (words ? column % half * 2 * layout.run + column / half : column * layout.run);
    for (size_t k = 0; k < count; k += layout.run, at += layout.run * layout.columns) {
        for (size_t i = 0; i < qnt_min_size(layout.run, count - k); i++)
            panel[at + i * spacing] = (uint8_t)codes[k + i] ^ flip;
    }
}

static qnt_status pack_column(const qnt_layer_draft *draft, qnt_panel_layout layout, size_t channel) {
    const qnt_filter *filter = &draft->layer.filter;
    const size_t in_group = channel % filter->outputs;
    uint8_t *panel = draft->weights + channel / filter->outputs * filter->group_bytes +
                     in_group / layout.columns * filter->panel_bytes;
    const int32_t zero_point = qnt_weight_zero_point(draft->spec, channel);
    int32_t sum = -zero_point * (int32_t)filter->depth, excess = 0;
    for (size_t first = 0; first < filter->depth; first += QNT_WEIGHT_CHUNK) {
        int8_t codes[QNT_WEIGHT_CHUNK];
        const size_t count = qnt_min_size(QNT_WEIGHT_CHUNK, filter->depth - first);
        QNT_TRY(qnt_read_weights(draft, channel, first, count, codes));
        for (size_t k = 0; k < count; k++)
            sum += codes[k];
        for (size_t k = 0; layout.form == QNT_PANEL_ALTERNATING && k < count; k++)
            excess += k & layout.run ? codes[k] : 0;
        pack_runs(panel, layout, in_group % layout.columns, codes, first, count);
    }
    draft->weight_sums[channel] = sum;
    draft->zero_points[channel] = zero_point;
    draft->offsets[channel] = (int32_t)((uint32_t)draft->offsets[channel] - (uint32_t)excess);
    return QNT_OK;
}

/* Three weights, `step` apart, become the four factors of kernels/gemm/winograd.h. */
static void pack_transform(int32_t *g, size_t step) {
    const int32_t ends = g[0] + g[2 * step], middle = g[step];
    g[3 * step] = 2 * g[2 * step];
    g[2 * step] = ends - middle;
    g[step] = ends + middle;
    g[0] *= 2;
}

static qnt_status pack_winograd_column(const qnt_layer_draft *draft, qnt_panel_layout layout,
                                       size_t channel) {
    enum { CHUNK = 256 };
    const qnt_filter *filter = &draft->layer.filter;
    const size_t term_bytes = filter->panel_bytes / 16;
    const int32_t zero_point = qnt_weight_zero_point(draft->spec, channel);
    uint8_t *panel = draft->weights + channel / layout.columns * filter->panel_bytes;
    for (size_t first = 0; first < filter->inputs; first += CHUNK) {
        int8_t codes[9][CHUNK];
        const size_t count = qnt_min_size(CHUNK, filter->inputs - first);
        for (size_t tap = 0; tap < 9; tap++)
            QNT_TRY(qnt_read_weights(draft, channel, tap * filter->inputs + first, count, codes[tap]));
        for (size_t k = first; k < first + count; k++) {
            int32_t g[16];
            for (size_t tap = 0; tap < 9; tap++) {
                g[tap / 3 * 4 + tap % 3] = codes[tap][k - first] - zero_point;
                draft->weight_sums[channel] += g[tap / 3 * 4 + tap % 3];
            }
            for (size_t y = 0; y < 3; y++)
                pack_transform(g + 4 * y, 1);
            for (size_t x = 0; x < 4; x++)
                pack_transform(g + x, 4);
            const size_t at =
                (k / layout.run * layout.columns + channel % layout.columns) * layout.run + k % layout.run;
            for (size_t term = 0; term < 16; term++)
                qnt_store_u16(panel + term * term_bytes, at, (uint16_t)g[term]);
        }
    }
    return QNT_OK;
}

static qnt_status pack_panels(qnt_layer_draft *draft) {
    const qnt_panel_layout layout = pack_panel_layout(draft);
    const bool winograd = draft->layer.filter.winograd;
    for (size_t channel = 0; channel < draft->spec->output_channels; channel++)
        QNT_TRY((winograd ? pack_winograd_column : pack_column)(draft, layout, channel));
    if (draft->has_zero_points && !winograd)
        draft->layer.filter.zero_points = draft->zero_points;
    return QNT_OK;
}

static void pack_digits(uint8_t *row, qnt_depthwise_layout layout, size_t lane, size_t tap, int32_t weight) {
    const int32_t high = (weight + (weight < 0 ? -1 : 1) * (QNT_DEPTHWISE_BASE / 2)) / QNT_DEPTHWISE_BASE;
    const size_t at =
        layout.planar ? tap * layout.channels + lane : qnt_depthwise_slot(lane, layout.channels, 2) * 2 + tap;
    row[at] = (uint8_t)(weight - high * QNT_DEPTHWISE_BASE);
    row[at + 2 * layout.channels] = (uint8_t)high;
}

/* `position` is a channel of any pixel in the period. */
static qnt_status pack_block_channel(const qnt_layer_draft *draft, qnt_depthwise_layout layout,
                                     size_t position) {
    const qnt_filter *filter = &draft->layer.filter;
    const size_t channel = position % filter->groups, lane = position % layout.channels;
    const size_t slot = qnt_depthwise_slot(lane, layout.channels, 4), row_bytes = 4 * layout.channels;
    uint8_t *block = draft->weights + position / layout.channels * filter->panel_bytes;
    uint8_t *rows = block + QNT_DEPTHWISE_WEIGHT_ROW * row_bytes;
    _Static_assert(QNT_DEPTHWISE_MAX_TAPS <= QNT_WEIGHT_CHUNK, "a channel is read at once");
    int8_t codes[QNT_DEPTHWISE_MAX_TAPS];
    QNT_TRY(qnt_read_weights(draft, channel, 0, filter->depth, codes));
    int32_t sum = 0;
    for (size_t tap = 0; tap < filter->depth; tap++) {
        const int32_t weight = codes[tap] - qnt_weight_zero_point(draft->spec, channel);
        if (filter->depthwise.digits)
            pack_digits(rows + tap / 2 * row_bytes, layout, lane, tap % 2, weight);
        else
            rows[tap / 4 * row_bytes + slot * 4 + tap % 4] = (uint8_t)weight;
        sum += weight;
    }
    const int32_t zero_point = qnt_flipped_code(draft->spec->input_zero_point, draft->spec->input_type,
                                                pack_panel_layout(draft).signed_inputs);
    qnt_store_i32(block + QNT_DEPTHWISE_BIAS_ROW * row_bytes, slot, draft->bias[channel]);
    qnt_store_i32(block + QNT_DEPTHWISE_TERM_ROW * row_bytes, slot, qnt_load_i32(draft->terms, channel));
    qnt_store_i32(block + QNT_DEPTHWISE_FACTOR_ROW * row_bytes, slot, qnt_load_i32(draft->factors, channel));
    qnt_store_i32(block + QNT_DEPTHWISE_SEED_ROW * row_bytes, slot,
                  draft->offsets[channel] - zero_point * sum);
    return QNT_OK;
}

static qnt_status pack_blocks(qnt_layer_draft *draft) {
    const qnt_depthwise_layout layout = pack_block_layout(draft);
    qnt_filter *filter = &draft->layer.filter;
    for (size_t position = 0; position < filter->depthwise.period; position++)
        QNT_TRY(pack_block_channel(draft, layout, position));
    return QNT_OK;
}

qnt_status qnt_pack_weights(qnt_layer_draft *draft) {
    qnt_filter *filter = &draft->layer.filter;
    filter->weights = draft->weights;
    filter->padding =
        memset(draft->padding, draft->spec->input_zero_point, filter->padding_bytes + QNT_CHANNEL_SLACK);
    filter->offsets = draft->offsets;
    filter->weight_sums = draft->weight_sums;
    return pack_uses_blocks(draft) ? pack_blocks(draft) : pack_panels(draft);
}
