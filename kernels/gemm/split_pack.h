/* Packs weights for split.h. VPMADDUBSW adds two products of a uint8 and a weight in 16 bits, which can
 * saturate only if the two weights sum beyond 128 or -128. Few pairs of real weights do. The first weight of
 * each such pair moves to a list, and leaves 0 in its place. If the lists outgrow their room, the weights are
 * packed for pmaddwd.h instead. */
#ifndef QNT_KERNELS_GEMM_SPLIT_PACK_H_PER_TIER
#define QNT_KERNELS_GEMM_SPLIT_PACK_H_PER_TIER

#include "kernels/gemm/panels.h"

#define SPLIT_SLICE ((size_t)512) /* of the depth, staged at once */
/* Beyond one move for this many weights, the lists cost more than the tile saves. */
#define SPLIT_WEIGHTS_PER_MOVE 32

/* The weight is the first or the third of its run of four, and the other is 0. Each is the high byte of an
 * int16, so one shift makes the factors for VPMADDWD. */
typedef struct split_move {
    uint8_t pair; /* within the slice */
    int8_t first;
    uint8_t column; /* within the list */
    int8_t third;
} split_move;

/* A group's weights lie as [slice][panel][run][column][4]. After all groups comes this, and then the moves.
 * There is a list for each group, slice and QNT_COLUMN_GRAIN columns, in that order. It goes column by
 * column, and a column that needs no move has one of weight 0. */
typedef struct split_index {
    size_t chosen; /* 0 if the panels are those of pmaddwd.h */
    size_t starts[];
} split_index;

QNT_INLINE size_t split_list(const qnt_filter *filter, size_t group, size_t first, size_t column) {
    return (group * qnt_divide_up(filter->depth, SPLIT_SLICE) + first / SPLIT_SLICE) *
               qnt_divide_up(filter->outputs, QNT_COLUMN_GRAIN) +
           column / QNT_COLUMN_GRAIN;
}

QNT_INLINE size_t split_index_offset(const qnt_filter *filter) {
    return tile_panel_offset(filter, filter->groups, 0);
}

QNT_INLINE const split_index *split_index_of(const qnt_filter *filter) {
    return (const void *)(filter->weights + split_index_offset(filter));
}

QNT_INLINE size_t split_index_bytes(const qnt_filter *filter) {
    return sizeof(split_index) + (split_list(filter, filter->groups, 0, 0) + 1) * sizeof(size_t);
}

QNT_INLINE uint64_t split_most_moves(const qnt_filter *filter) {
    return (uint64_t)filter->groups * filter->outputs * filter->depth / SPLIT_WEIGHTS_PER_MOVE;
}

QNT_INLINE size_t split_slice_depth(const qnt_filter *filter, size_t first) {
    return qnt_min_size(SPLIT_SLICE, filter->depth - first);
}

/* The panel that holds a column, in the slice that starts at `first`. */
QNT_INLINE size_t split_panel_offset(const qnt_filter *filter, size_t group, size_t first, size_t column) {
    return tile_panel_offset(filter, group, 0) + first * tile_group_panels(filter) * TILE.columns +
           column / TILE.columns * tile_panel_bytes(split_slice_depth(filter, first));
}

/* Packs one slice of a column, and returns how many moves it wrote. */
QNT_NOINLINE size_t split_pack_column(const qnt_filter *filter, const qnt_packing *packing, size_t group,
                                      size_t first, size_t column, split_move moves[SPLIT_SLICE / 2]) {
    const size_t depth = split_slice_depth(filter, first), channel = group * filter->outputs + column;
    int8_t codes[SPLIT_SLICE + 4];
    packing->read(packing->source, channel, first, depth, codes);
    memset(codes + depth, 0, 4);
    const split_move none = {.column = (uint8_t)(column % QNT_COLUMN_GRAIN)};
    moves[0] = none;
    size_t count = 0;
    int32_t total = 0;
    for (size_t k = 0; k < depth; k += 2) {
        const int32_t sum = codes[k] + codes[k + 1];
        total += sum;
        if (sum >= -128 && sum <= 128)
            continue;
        split_move *move = &moves[count++];
        *move = none;
        move->pair = (uint8_t)(k / 2);
        *(k % 4 ? &move->third : &move->first) = codes[k];
        codes[k] = 0;
    }
    packing->weight_sums[channel] += total;
    uint8_t *panel = packing->weights + split_panel_offset(filter, group, first, column);
    for (size_t k = 0; k < depth; k += 4)
        memcpy(panel + k * TILE.columns + column % TILE.columns * 4, codes + k, 4);
    return qnt_max_size(count, 1);
}

/* False if the moves do not fit. */
QNT_INLINE bool split_try_packing(const qnt_filter *filter, const qnt_packing *packing, split_index *index) {
    split_move *lists = (void *)((uint8_t *)index + split_index_bytes(filter));
    size_t used = 0;
    for (size_t group = 0; group < filter->groups; group++) {
        for (size_t first = 0; first < filter->depth; first += SPLIT_SLICE) {
            for (size_t column = 0; column < filter->outputs; column++) {
                split_move moves[SPLIT_SLICE / 2];
                const size_t count = split_pack_column(filter, packing, group, first, column, moves);
                if (used + count > split_most_moves(filter))
                    return false;
                memcpy(lists + used, moves, count * sizeof *moves);
                used += count;
                index->starts[split_list(filter, group, first, column) + 1] = used;
            }
        }
    }
    return true;
}

static void split_pack(const qnt_filter *filter, const qnt_packing *packing) {
    split_index *index = (void *)(packing->weights + split_index_offset(filter));
    index->chosen = split_try_packing(filter, packing, index);
    if (index->chosen)
        return;
    memset(packing->weights, 0, split_index_offset(filter));
    tile_pack(filter, packing);
}

/* With less depth or fewer columns, the transpositions cost more than the tile saves. */
QNT_INLINE bool split_suits(const qnt_filter *filter, qnt_layer_traits traits) {
    return !traits.compact && !traits.has_zero_points && filter->depth >= 64 &&
           filter->outputs >= TILE.columns;
}

/* `run` must look at the index's `chosen`. */
QNT_INLINE qnt_layer_plan split_plan(const qnt_filter *filter, qnt_layer_kernel *run) {
    qnt_layer_plan plan = tile_plan(filter, run);
    plan.weight_bytes += split_index_bytes(filter) + split_most_moves(filter) * sizeof(split_move);
    plan.pack = split_pack;
    return plan;
}

#endif
