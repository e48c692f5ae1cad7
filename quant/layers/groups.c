/* A group with few outputs leaves most of a tile's columns idle. Several such groups run as one, in which
 * each output weighs the other groups' inputs by its zero point. That takes as many products, but stages and
 * finishes them in far fewer pieces. */
#include "quant/layers/layer.h"

/* Deeper groups gain nothing, and this is well within the limit on any depth. */
#define LAYER_JOINED_DEPTH 4096

qnt_filter qnt_join_groups(const qnt_filter *filter, size_t count) {
    qnt_filter joined = *filter;
    joined.groups /= count;
    joined.inputs *= count;
    joined.outputs *= count;
    joined.depth *= count;
    return joined;
}

/* The most that take no more room than they do apart. So scalar code, which has no idle columns, joins none.
 */
size_t qnt_groups_to_join(qnt_layer_planner *planner, const qnt_filter *filter, qnt_layer_traits traits) {
    if (filter->depth == 0 || filter->outputs == 0)
        return 1;
    traits.compact = true;
    const size_t most = qnt_min_size(QNT_COLUMN_GRAIN / filter->outputs, LAYER_JOINED_DEPTH / filter->depth);
    for (size_t count = qnt_min_size(most, filter->groups); count > 1; count--) {
        const qnt_filter joined = qnt_join_groups(filter, count);
        if (filter->groups % count == 0 &&
            planner(&joined, traits).weight_bytes <= planner(filter, traits).weight_bytes)
            return count;
    }
    return 1;
}

void qnt_read_joined_weights(void *source, size_t channel, size_t first, size_t count, int8_t *codes) {
    const qnt_layer_draft *draft = source;
    const size_t inputs = draft->layer.filter.inputs, tap_length = draft->joined * inputs;
    const size_t own = channel / draft->layer.filter.outputs % draft->joined * inputs;
    memset(codes, qnt_weight_zero_point(draft->spec, channel), count);
    for (size_t tap = first / tap_length; tap * tap_length < first + count; tap++) {
        const size_t start = tap * tap_length + own;
        const size_t from = qnt_max_size(start, first), to = qnt_min_size(start + inputs, first + count);
        if (from < to)
            qnt_read_weights(source, channel, tap * inputs + from - start, to - from, codes + from - first);
    }
}
