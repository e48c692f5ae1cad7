/* VPCOMPRESSD, which older SIMDe releases lack. */
#ifndef QNT_KERNELS_SIMD_EMULATED_COMPRESS_H
#define QNT_KERNELS_SIMD_EMULATED_COMPRESS_H

#include "kernels/simd/emulated/avx512.h"

#undef _mm512_maskz_compress_epi32
static inline __m512i _mm512_maskz_compress_epi32(uint16_t mask, __m512i value) {
    QNT_LANES_OF(a, value);
    size_t kept = 0;
    for (size_t i = 0; i < 16; i++) {
        if (mask >> i & 1)
            a.i32[kept++] = a.i32[i];
    }
    QNT_RETURN_LANES(__m512i, i32, i < kept ? a.i32[i] : 0);
}

#endif
