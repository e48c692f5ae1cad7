/* The short forms go straight to their kernels: on a few elements, the call is most of the cost. */
#include "quant/affine/codecs.h"
#include "quant/checks.h"
#include "quantkern/quantize.h"

QNT_INLINE qnt_status run_short_form(qnt_slot slot, const void *in, void *out, size_t n, float scale,
                                     int32_t zero_point, int32_t qmin) {
    const qnt_kernels *kernels = NULL;
    const qnt_tile tile = {1,
                           n,
                           &scale,
                           &zero_point,
                           {qmin, qmin + UINT8_MAX, false, false},
                           qnt_is_beyond_cache(n, QNT_FLOAT32)};
    QNT_REQUIRE((in && out) || n == 0, QNT_ERROR_NULL);
    QNT_REQUIRE(qnt_is_scale(scale), QNT_ERROR_SCALE);
    QNT_REQUIRE(zero_point >= tile.rule.qmin && zero_point <= tile.rule.qmax, QNT_ERROR_ZERO_POINT);
    QNT_TRY(qnt_active_kernels(&kernels));
    if (n > 0)
        qnt_tile_kernel(kernels, slot)(in, out, &tile);
    return QNT_OK;
}

qnt_status qnt_quantize_f32_i8(const float *x, int8_t *q, size_t n, float scale, int32_t zero_point) {
    return run_short_form(QNT_SLOT(quantize_f32_i8), x, q, n, scale, zero_point, INT8_MIN);
}

qnt_status qnt_quantize_f32_u8(const float *x, uint8_t *q, size_t n, float scale, int32_t zero_point) {
    return run_short_form(QNT_SLOT(quantize_f32_u8), x, q, n, scale, zero_point, 0);
}

qnt_status qnt_dequantize_i8_f32(const int8_t *q, float *x, size_t n, float scale, int32_t zero_point) {
    return run_short_form(QNT_SLOT(dequantize_i8_f32), q, x, n, scale, zero_point, INT8_MIN);
}

qnt_status qnt_dequantize_u8_f32(const uint8_t *q, float *x, size_t n, float scale, int32_t zero_point) {
    return run_short_form(QNT_SLOT(dequantize_u8_f32), q, x, n, scale, zero_point, 0);
}

qnt_status qnt_minmax_f32(const float *x, size_t n, float *min, float *max) {
    const qnt_kernels *kernels = NULL;
    float least = INFINITY, greatest = -INFINITY;
    QNT_REQUIRE((x || n == 0) && min && max, QNT_ERROR_NULL);
    QNT_TRY(qnt_active_kernels(&kernels));
    QNT_REQUIRE(n > 0, QNT_ERROR_EMPTY);
    kernels->minmax_f32(x, &(qnt_minmax_tile){1, n, n, &least, &greatest});
    QNT_REQUIRE(least <= greatest, QNT_ERROR_EMPTY);
    *min = least;
    *max = greatest;
    return QNT_OK;
}

qnt_status qnt_measure_error_f32(const void *x, const void *restored, size_t n, qnt_round_trip_error *error) {
    const qnt_kernels *kernels = NULL;
    qnt_error_sums sums = {0};
    QNT_REQUIRE(((x && restored) || n == 0) && error, QNT_ERROR_NULL);
    QNT_TRY(qnt_active_kernels(&kernels));
    kernels->sum_errors_f32(x, restored, n, &sums);
    *error = (qnt_round_trip_error){.largest = sums.largest, .non_finite = (size_t)sums.non_finite};
    for (size_t lane = 0; lane < QNT_ERROR_LANES; lane++) {
        error->signal += sums.signal[lane];
        error->noise += sums.noise[lane];
    }
    return QNT_OK;
}
