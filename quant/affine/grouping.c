#include "quant/affine/grouping.h"

#include "quant/checks.h"

static size_t product_of_dims(const qnt_tensor *tensor, size_t first, size_t end) {
    size_t product = 1;
    for (size_t axis = first; axis < end; axis++)
        product *= tensor->dims[axis];
    return product;
}

/* These fill their result in place, since copying it straight after stalls the CPU. */
static void group_in_rows(qnt_grouping *grouping, size_t rows, size_t length) {
    grouping->elements = grouping->period = rows * length;
    grouping->groups = grouping->runs = rows;
    grouping->width = 1;
    grouping->run = length;
    grouping->shared = false;
}

static void group_in_columns(qnt_grouping *grouping, size_t elements, size_t width) {
    grouping->elements = elements;
    grouping->groups = grouping->width = width;
    grouping->period = grouping->run = qnt_divide_up(elements, width);
    grouping->runs = 1;
    grouping->shared = false;
}

static void group_by_axis(qnt_grouping *grouping, size_t outer, size_t extent, size_t inner) {
    if (outer == 1 && inner != 1) {
        group_in_rows(grouping, extent, inner);
    } else if (extent == 1) {
        group_in_rows(grouping, 1, outer * inner);
    } else if (inner == 1 && extent > 0) {
        group_in_columns(grouping, outer * extent, extent);
    } else {
        group_in_rows(grouping, extent, inner);
        grouping->elements *= outer;
        grouping->shared = true;
    }
}

static void group_by_block(qnt_grouping *grouping, size_t outer, size_t extent, size_t inner, size_t block) {
    grouping->run = qnt_min_size(block, qnt_max_size(extent, 1));
    grouping->runs = qnt_divide_up(extent, grouping->run);
    grouping->elements = outer * extent * inner;
    grouping->groups = outer * grouping->runs * inner;
    grouping->width = inner;
    grouping->period = extent;
    grouping->shared = false;
    /* Without short blocks the periods join up, and tiles can span them. */
    if (extent % grouping->run == 0) {
        grouping->period *= outer;
        grouping->runs *= outer;
    }
}

static qnt_status group_along_axis(const qnt_tensor *tensor, const qnt_encoding *encoding,
                                   qnt_grouping *grouping) {
    const int64_t rank = (int64_t)tensor->rank;
    QNT_REQUIRE(encoding->axis >= -rank && encoding->axis < rank, QNT_ERROR_AXIS);
    const size_t axis = (size_t)(encoding->axis < 0 ? encoding->axis + rank : encoding->axis);
    const size_t outer = product_of_dims(tensor, 0, axis),
                 inner = product_of_dims(tensor, axis + 1, tensor->rank);
    if (encoding->granularity == QNT_PER_AXIS) {
        group_by_axis(grouping, outer, tensor->dims[axis], inner);
        return QNT_OK;
    }
    QNT_REQUIRE(encoding->block > 0, QNT_ERROR_BLOCK);
    group_by_block(grouping, outer, tensor->dims[axis], inner, encoding->block);
    return QNT_OK;
}

qnt_status qnt_group_tensor(const qnt_tensor *tensor, const qnt_encoding *encoding, qnt_grouping *grouping) {
    size_t elements = 0;
    QNT_TRY(qnt_element_count(tensor, &elements));
    const size_t last = tensor->rank ? tensor->dims[tensor->rank - 1] : 1;
    const qnt_type_info *info = qnt_type_describe(encoding->type);
    const size_t prescribed = info->block;
    if (prescribed) {
        QNT_REQUIRE(last % prescribed == 0, QNT_ERROR_BLOCK);
        group_in_rows(grouping, elements / prescribed, prescribed);
        if (info->kind == QNT_KIND_SELF_SCALED)
            grouping->groups = 0;
    } else if (encoding->granularity == QNT_PER_TENSOR) {
        group_in_rows(grouping, 1, elements);
    } else if (encoding->granularity == QNT_PER_ROW) {
        group_in_rows(grouping, tensor->rank ? product_of_dims(tensor, 0, tensor->rank - 1) : 1, last);
    } else {
        return group_along_axis(tensor, encoding, grouping);
    }
    return QNT_OK;
}

qnt_piece qnt_piece_at(const qnt_grouping *grouping, size_t begin, size_t end) {
    const size_t left = end - begin, width = grouping->width, run = grouping->run;
    if (grouping->groups == 1)
        return (qnt_piece){begin, 1, left, 0, QNT_BY_ROW};

    const size_t line = begin / width, column = begin % width, in_period = line % grouping->period;
    const size_t band = (grouping->shared ? 0 : line / grouping->period * grouping->runs) + in_period / run;
    const size_t lines_in_period = grouping->period - in_period;
    const size_t lines_in_band = qnt_min_size(run - in_period % run, lines_in_period);
    if (width > 1) {
        if (column > 0 || left < width)
            return (qnt_piece){begin, 1, qnt_min_size(width - column, left), band * width + column,
                               QNT_BY_COLUMN};
        return (qnt_piece){begin, qnt_min_size(lines_in_band, left / width), width, band * width,
                           QNT_BY_COLUMN};
    }
    if (lines_in_band < run || left < run)
        return (qnt_piece){begin, 1, qnt_min_size(lines_in_band, left), band, QNT_BY_ROW};
    return (qnt_piece){begin, qnt_min_size(lines_in_period, left) / run, run, band, QNT_BY_ROW};
}

bool qnt_find_pattern(const qnt_grouping *grouping, qnt_grouping *pattern) {
    const bool one_band = grouping->width > 1 && grouping->groups == grouping->width;
    const size_t cycle = one_band ? grouping->width : grouping->shared ? grouping->period : 0;
    /* Setting up a column costs about as much as using it a few times. */
    const size_t fewest_lines = 8;
    if (cycle == 0 || cycle > QNT_LONGEST_CYCLE || grouping->elements < fewest_lines * cycle)
        return false;
    const size_t width =
        qnt_min_size(QNT_WIDEST_PATTERN - QNT_LONGEST_CYCLE, grouping->elements / fewest_lines);
    group_in_columns(pattern, grouping->elements, qnt_divide_up(width, cycle) * cycle);
    return true;
}
