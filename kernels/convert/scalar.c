#include "kernels/scalar.h"
#include "kernels/convert/kernels.h"

QNT_INLINE void convert_reference(const void *in, void *out, size_t n, qnt_type from, qnt_type to) {
    for (size_t i = 0; i < n; i++) {
        const float value = qnt_load_real(in, i, from);
        qnt_store_real(out, i, to, qnt_f32_is_nan(value) ? qnt_f32_from_bits(QNT_F32_QUIET_NAN) : value);
    }
}

#define QNT_DEFINE_CONVERT_REFERENCE(pair, from, to)                   \
    void KERNEL(convert_##pair)(const void *in, void *out, size_t n) { \
        convert_reference(in, out, n, from, to);                       \
    }
QNT_CONVERT_PAIRS(QNT_DEFINE_CONVERT_REFERENCE)
