#include "kernels/params/kernels.h"

#define QNT_DEFINE_PARAMS_REFERENCE(scheme)                                                          \
    bool KERNEL(params_##scheme)(const float *mins, const float *maxs, size_t n,                     \
                                 const qnt_params_rule *rule, float *scales, int32_t *zero_points) { \
        bool none_empty = true;                                                                      \
        for (size_t i = 0; i < n; i++) {                                                             \
            const bool empty = maxs[i] < mins[i];                                                    \
            const qnt_params params =                                                                \
                qnt_##scheme##_params(empty ? 0 : mins[i], empty ? 0 : maxs[i], *rule);              \
            none_empty &= !empty;                                                                    \
            scales[i] = params.scale;                                                                \
            if (zero_points)                                                                         \
                zero_points[i] = params.zero_point;                                                  \
        }                                                                                            \
        return none_empty;                                                                           \
    }
QNT_DEFINE_PARAMS_REFERENCE(symmetric)
QNT_DEFINE_PARAMS_REFERENCE(asymmetric)
QNT_DEFINE_PARAMS_REFERENCE(microscaled)
