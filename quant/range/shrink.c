/* Requantizes int32 codes to the range that they use. */
#include "dispatch/dispatch.h"
#include "quant/checks.h"
#include "quant/parallel.h"
#include "quant/range/constants.h"

#define QNT_SHRINK_MAX_SPANS 256

typedef struct shrink_scan {
    const qnt_kernels *kernels;
    const int32_t *codes;
    size_t grain;
    int32_t extremes[2 * QNT_SHRINK_MAX_SPANS];
} shrink_scan;

static void shrink_scan_span(void *context, size_t begin, size_t end) {
    shrink_scan *scan = context;
    int32_t *extremes = &scan->extremes[2 * (begin / scan->grain)];
    scan->kernels->range_minmax_i32(scan->codes + begin, end - begin, &extremes[0], &extremes[1]);
}

static void shrink_find_extremes(const qnt_kernels *kernels, const int32_t *codes, size_t n, int32_t *min,
                                 int32_t *max, const qnt_threads *threads) {
    if (qnt_worker_count(threads) == 1) {
        kernels->range_minmax_i32(codes, n, min, max);
        return;
    }
    const size_t grain = qnt_max_size(QNT_TASK_ELEMENTS, qnt_divide_up(n, QNT_SHRINK_MAX_SPANS));
    shrink_scan scan = {.kernels = kernels, .codes = codes, .grain = grain};
    qnt_run_spans(threads, n, grain, shrink_scan_span, &scan);
    kernels->range_minmax_i32(scan.extremes, 2 * qnt_divide_up(n, grain), min, max);
}

qnt_status qnt_range_shrink(const int32_t *codes, uint8_t *result, size_t n, qnt_code_range from,
                            const qnt_shrink_options *options, qnt_code_range *to,
                            const qnt_threads *threads) {
    const qnt_shrink_options chosen = options ? *options : (qnt_shrink_options){0};
    QNT_REQUIRE(to && (n == 0 || (codes && result)), QNT_ERROR_NULL);
    QNT_REQUIRE(n <= SIZE_MAX / sizeof(int64_t), QNT_ERROR_TOO_LARGE);
    QNT_REQUIRE(from.type == QNT_INT32, QNT_ERROR_TYPE);
    QNT_TRY(qnt_check_code_range(from));
    QNT_REQUIRE(QNT_RESERVED_IS_ZERO(&chosen), QNT_ERROR_OPTION);
    QNT_REQUIRE(n > 0, QNT_ERROR_EMPTY);
    const qnt_kernels *kernels = NULL;
    QNT_TRY(qnt_active_kernels(&kernels));

    int32_t least = 0;
    int32_t greatest = 0;
    shrink_find_extremes(kernels, codes, n, &least, &greatest, threads);
    const qnt_range_decoder decoder = qnt_range_make_decoder(from);
    const float min = qnt_range_decode(least, &decoder);
    const float max = qnt_range_decode(greatest, &decoder);
    const bool keep_max = max > 0 || (max < 0 && chosen.keep_range);
    const qnt_code_range used = {QNT_UINT8, min < 0 ? min : 0, keep_max ? max : 0};
    QNT_TRY(qnt_range_requantize(codes, result, n, from, used, chosen.path, threads));
    *to = used;
    return QNT_OK;
}
