/* Which elements of a tensor share parameters, and how to cut it into tiles for the kernels. */
#ifndef QNT_QUANT_AFFINE_GROUPING_H
#define QNT_QUANT_AFFINE_GROUPING_H

#include "kernels/affine.h"
#include "quantkern/quantize.h"

/* Every granularity has this one form. The tensor is a sequence of lines of `width` elements. Each `period`
 * lines are cut into `runs` bands of `run` lines, the last perhaps shorter. A group is one column of a band.
 * Each period has groups of its own, or else they all share the first one's. */
typedef struct qnt_grouping {
    size_t elements, groups;
    size_t width, period, run, runs;
    bool shared;
} qnt_grouping;

/* A dense tile that starts at element `begin` and at group `group`. */
typedef struct qnt_piece {
    size_t begin, rows, columns, group;
    qnt_layout layout;
} qnt_piece;

qnt_status qnt_group_tensor(const qnt_tensor *tensor, const qnt_encoding *encoding, qnt_grouping *grouping);

/* The largest piece that starts at element `begin` and ends by `end`. */
qnt_piece qnt_piece_at(const qnt_grouping *grouping, size_t begin, size_t end);

#define QNT_FOR_EACH_PIECE(piece, grouping, from, to)                                   \
    for (qnt_piece piece = {.begin = (from)};                                           \
         piece.begin < (to) && (piece = qnt_piece_at(grouping, piece.begin, to), true); \
         piece.begin += piece.rows * piece.columns)

/* The first element of a band, which may be the one past the last. */
static inline size_t qnt_band_start(const qnt_grouping *grouping, size_t band) {
    return (band / grouping->runs * grouping->period + band % grouping->runs * grouping->run) *
           grouping->width;
}

/* Rows shorter than this go to the kernels of the blocks family, which take several at a time. */
enum { QNT_SHORT_ROW = 256 };

static inline bool qnt_has_short_rows(const qnt_grouping *grouping) {
    return grouping->width == 1 && grouping->run < QNT_SHORT_ROW && grouping->groups > 1 && !grouping->shared;
}

/* That family's tile kernels gain only on rows of whole vectors. */
static inline bool qnt_has_vector_blocks(const qnt_grouping *grouping) {
    return qnt_has_short_rows(grouping) && grouping->run % 16 == 0;
}

/* Groups that repeat every few elements, like the channels of an RGB image, would leave vectors mostly empty.
 * Such a tensor is regrouped into wide lines of whole repeats, with a group for each column. */
enum { QNT_LONGEST_CYCLE = 128, QNT_WIDEST_PATTERN = 512 + QNT_LONGEST_CYCLE };

/* False if the tensor gains nothing from that. */
bool qnt_find_pattern(const qnt_grouping *grouping, qnt_grouping *pattern);

/* Runs `step` for each column of the pattern, with the tensor's own group for it. */
#define QNT_FOR_EACH_IN_PATTERN(grouping, pattern, column, group, step)           \
    for (size_t column = 0; column < (pattern)->width;) {                         \
        const size_t columns_each = (grouping)->width == 1 ? (grouping)->run : 1; \
        for (size_t group = 0; group < (grouping)->groups; group++) {             \
            for (size_t repeat = 0; repeat < columns_each; repeat++, column++)    \
                step;                                                             \
        }                                                                         \
    }

#endif
