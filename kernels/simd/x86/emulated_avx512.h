/* AVX-512 through SIMDe, with its gaps filled. */
#ifndef QNT_KERNELS_SIMD_X86_EMULATED_AVX512_H
#define QNT_KERNELS_SIMD_X86_EMULATED_AVX512_H

#include "kernels/simd/x86/emulated_avx2.h"

/* One by one, because 0.7.2 does not install the header that joins them. */
#include <simde/x86/avx512/abs.h>
#include <simde/x86/avx512/add.h>
#include <simde/x86/avx512/adds.h>
#include <simde/x86/avx512/and.h>
#include <simde/x86/avx512/andnot.h>
#include <simde/x86/avx512/blend.h>
#include <simde/x86/avx512/broadcast.h>
#include <simde/x86/avx512/cast.h>
#include <simde/x86/avx512/cmp.h>
#include <simde/x86/avx512/cmpeq.h>
#include <simde/x86/avx512/cmpgt.h>
#include <simde/x86/avx512/cmplt.h>
#include <simde/x86/avx512/cvt.h>
#include <simde/x86/avx512/cvts.h>
#include <simde/x86/avx512/div.h>
#include <simde/x86/avx512/extract.h>
#include <simde/x86/avx512/fmadd.h>
#include <simde/x86/avx512/insert.h>
#include <simde/x86/avx512/load.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/madd.h>
#include <simde/x86/avx512/maddubs.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/min.h>
#include <simde/x86/avx512/mov.h>
#include <simde/x86/avx512/mov_mask.h>
#include <simde/x86/avx512/movm.h>
#include <simde/x86/avx512/mul.h>
#include <simde/x86/avx512/mulhi.h>
#include <simde/x86/avx512/mullo.h>
#include <simde/x86/avx512/or.h>
#include <simde/x86/avx512/packs.h>
#include <simde/x86/avx512/packus.h>
#include <simde/x86/avx512/permutex2var.h>
#include <simde/x86/avx512/permutexvar.h>
#include <simde/x86/avx512/sad.h>
#include <simde/x86/avx512/set.h>
#include <simde/x86/avx512/set1.h>
#include <simde/x86/avx512/setr.h>
#include <simde/x86/avx512/setzero.h>
#include <simde/x86/avx512/shuffle.h>
#include <simde/x86/avx512/sll.h>
#include <simde/x86/avx512/slli.h>
#include <simde/x86/avx512/sllv.h>
#include <simde/x86/avx512/sra.h>
#include <simde/x86/avx512/srai.h>
#include <simde/x86/avx512/srav.h>
#include <simde/x86/avx512/srl.h>
#include <simde/x86/avx512/srli.h>
#include <simde/x86/avx512/srlv.h>
#include <simde/x86/avx512/store.h>
#include <simde/x86/avx512/storeu.h>
#include <simde/x86/avx512/sub.h>
#include <simde/x86/avx512/subs.h>
#include <simde/x86/avx512/test.h>
#include <simde/x86/avx512/types.h>
#include <simde/x86/avx512/unpackhi.h>
#include <simde/x86/avx512/unpacklo.h>
#include <simde/x86/avx512/xor.h>

#undef _mm512_roundscale_ps
QNT_FILL2(_mm512_roundscale_ps, __m512, f32, __m512, int, (float)qnt_x86_round(a.f32[i], b.i32[0]))
#undef _mm512_sqrt_ps
QNT_FILL1(_mm512_sqrt_ps, __m512, f32, __m512, sqrtf(a.f32[i]))
#undef _mm512_min_ps
QNT_FILL2(_mm512_min_ps, __m512, f32, __m512, __m512, a.f32[i] < b.f32[i] ? a.f32[i] : b.f32[i])
#undef _mm512_max_ps
QNT_FILL2(_mm512_max_ps, __m512, f32, __m512, __m512, a.f32[i] > b.f32[i] ? a.f32[i] : b.f32[i])
#undef _mm512_fmadd_ps
QNT_FILL3(_mm512_fmadd_ps, __m512, f32, __m512, __m512, __m512, fmaf(a.f32[i], b.f32[i], c.f32[i]))
#undef _mm512_cvtps_epi32
QNT_FILL1(_mm512_cvtps_epi32, __m512i, i32, __m512, qnt_x86_to_i32(rintf(a.f32[i])))
#undef _mm512_cvttps_epi32
QNT_FILL1(_mm512_cvttps_epi32, __m512i, i32, __m512, qnt_x86_to_i32(truncf(a.f32[i])))
#undef _mm512_cvttpd_epi32
QNT_FILL1(_mm512_cvttpd_epi32, __m256i, i32, __m512d, qnt_x86_to_i32(trunc(a.f64[i])))
#undef _mm512_cvtepi32_ps
QNT_FILL1(_mm512_cvtepi32_ps, __m512, f32, __m512i, (float)a.i32[i])
#undef _mm512_cvtepi32_pd
QNT_FILL1(_mm512_cvtepi32_pd, __m512d, f64, __m256i, a.i32[i])
#undef _mm512_cvtps_pd
QNT_FILL1(_mm512_cvtps_pd, __m512d, f64, __m256, a.f32[i])
#undef _mm512_cvtpd_ps
QNT_FILL1(_mm512_cvtpd_ps, __m256, f32, __m512d, (float)a.f64[i])
#undef _mm512_cvtph_ps
QNT_FILL1(_mm512_cvtph_ps, __m512, f32, __m256i, qnt_f32_from_f16(a.u16[i]))
#undef _mm512_cvtps_ph
QNT_FILL2(_mm512_cvtps_ph, __m256i, u16, __m512, int, qnt_f16_from_f32(a.f32[i]))
#undef _mm512_cvtepi8_epi32
QNT_FILL1(_mm512_cvtepi8_epi32, __m512i, i32, __m128i, a.i8[i])
#undef _mm512_cvtepu8_epi32
QNT_FILL1(_mm512_cvtepu8_epi32, __m512i, i32, __m128i, a.u8[i])
#undef _mm512_cvtepi16_epi32
QNT_FILL1(_mm512_cvtepi16_epi32, __m512i, i32, __m256i, a.i16[i])
#undef _mm512_cvtepu16_epi32
QNT_FILL1(_mm512_cvtepu16_epi32, __m512i, i32, __m256i, a.u16[i])
#undef _mm512_cvtepi32_epi8
QNT_FILL1(_mm512_cvtepi32_epi8, __m128i, u8, __m512i, (uint8_t)a.u32[i])
#undef _mm512_cvtepi32_epi16
QNT_FILL1(_mm512_cvtepi32_epi16, __m256i, u16, __m512i, (uint16_t)a.u32[i])
#undef _mm512_slli_epi32
QNT_FILL2(_mm512_slli_epi32, __m512i, u32, __m512i, int, a.u32[i] << b.i32[0])
#undef _mm512_sllv_epi32
QNT_FILL2(_mm512_sllv_epi32, __m512i, u32, __m512i, __m512i, b.u32[i] < 32 ? a.u32[i] << b.u32[i] : 0)
#undef _mm512_srli_epi32
QNT_FILL2(_mm512_srli_epi32, __m512i, u32, __m512i, int, a.u32[i] >> b.i32[0])
#undef _mm512_srai_epi32
QNT_FILL2(_mm512_srai_epi32, __m512i, i32, __m512i, int, a.i32[i] >> b.i32[0])
#undef _mm512_madd_epi16
QNT_FILL2(_mm512_madd_epi16, __m512i, u32, __m512i, __m512i,
          (uint32_t)(a.i16[2 * i] * b.i16[2 * i]) + (uint32_t)(a.i16[2 * i + 1] * b.i16[2 * i + 1]))
#undef _mm512_castsi128_si512
QNT_FILL1(_mm512_castsi128_si512, __m512i, i32, __m128i, i < 4 ? a.i32[i] : -1)
#undef _mm512_castsi256_si512
QNT_FILL1(_mm512_castsi256_si512, __m512i, i32, __m256i, i < 8 ? a.i32[i] : -1)
#undef _mm512_shuffle_ps
QNT_FILL3(_mm512_shuffle_ps, __m512, u32, __m512, __m512, int,
          (i % 4 < 2 ? a : b).u32[i / 4 * 4 + (c.u32[0] >> i % 4 * 2 & 3)])
#undef _mm512_shuffle_i32x4
QNT_FILL3(_mm512_shuffle_i32x4, __m512i, i32, __m512i, __m512i, int,
          (i < 8 ? a : b).i32[(c.u32[0] >> i / 4 * 2 & 3) * 4 + i % 4])

#undef _mm512_cmpeq_epi16_mask
static inline uint32_t _mm512_cmpeq_epi16_mask(__m512i first, __m512i second) {
    QNT_LANES_OF(a, first);
    QNT_LANES_OF(b, second);
    uint32_t mask = 0;
    for (size_t i = 0; i < 32; i++)
        mask |= (uint32_t)(a.i16[i] == b.i16[i]) << i;
    return mask;
}

/* SIMDe's masked loads and stores touch the unselected lanes. */
#undef _mm512_maskz_loadu_epi8
static inline __m512i _mm512_maskz_loadu_epi8(uint64_t mask, const void *p) {
    QNT_RETURN_LANES(__m512i, u8, mask >> i & 1 ? qnt_load_u8(p, i) : 0);
}

#undef _mm512_mask_storeu_epi8
static inline void _mm512_mask_storeu_epi8(void *p, uint64_t mask, __m512i value) {
    QNT_LANES_OF(a, value);
    for (size_t i = 0; i < 64; i++) {
        if (mask >> i & 1)
            qnt_store_u8(p, i, a.u8[i]);
    }
}

#undef _mm512_cvtepu8_epi16
QNT_FILL1(_mm512_cvtepu8_epi16, __m512i, u16, __m256i, a.u8[i])

#undef _mm512_stream_si512
#define _mm512_stream_si512 _mm512_storeu_si512

#undef _mm512_srav_epi32 /* counts from 0 to 31 */
QNT_FILL2(_mm512_srav_epi32, __m512i, i32, __m512i, __m512i, a.i32[i] >> b.i32[i])
#undef _mm512_srli_epi16
QNT_FILL2(_mm512_srli_epi16, __m512i, u16, __m512i, int, (uint16_t)(a.u16[i] >> b.i32[0]))
#undef _mm512_dpbusd_epi32
QNT_FILL3(_mm512_dpbusd_epi32, __m512i, u32, __m512i, __m512i, __m512i,
          a.u32[i] + QNT_FOUR_PRODUCTS(b.u8 + 4 * i, c.i8 + 4 * i))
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
