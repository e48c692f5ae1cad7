/* A run of values of any real type, and how to see it as float32. */
#ifndef QNT_QUANT_CALIBRATE_REALS_H
#define QNT_QUANT_CALIBRATE_REALS_H

#include "quant/affine/codecs.h"

/* Values that go through several kernels in turn: few enough to stay in the first cache. */
enum { QNT_REALS_AT_ONCE = 1024 };

typedef struct qnt_reals {
    const void *data;
    qnt_type type;
    size_t n;
} qnt_reals;

/* At most `most` values from `first` on. */
static inline qnt_reals qnt_reals_part(qnt_reals x, size_t first, size_t most) {
    return (qnt_reals){qnt_source_at(x.data, first, x.type), x.type, qnt_min_size(most, x.n - first)};
}

/* x's own data if it is float32, and otherwise `buffer`, filled. */
static inline const void *qnt_reals_as_f32(const qnt_kernels *kernels, qnt_reals x, float *buffer) {
    if (x.type == QNT_FLOAT32)
        return x.data;
    qnt_convert_kernel(kernels, qnt_real_codec_of(x.type)->to_f32)(x.data, buffer, x.n);
    return buffer;
}

static inline double qnt_reals_at(qnt_reals x, size_t i) {
    return x.type == QNT_FLOAT64 ? qnt_load_f64(x.data, i) : qnt_load_real(x.data, i, x.type);
}

static inline bool qnt_is_finite_double(double x) { return x >= -DBL_MAX && x <= DBL_MAX; }

/* An end of a range in float32, where a tiny negative double must not become -0. */
static inline float qnt_range_end(double x) { return qnt_f32_from_f64(x) + 0.0F; }

#endif
