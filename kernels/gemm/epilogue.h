/* A layer's epilogue for one vector of sums. */
#ifndef QNT_KERNELS_GEMM_EPILOGUE_H_PER_TIER
#define QNT_KERNELS_GEMM_EPILOGUE_H_PER_TIER

#include "kernels/gemm/job.h"
#include "kernels/requantize/steps.h"

/* The bits of a 32-bit output, or a value for v_pack_codes. The bias is already in. */
QNT_INLINE vint epilogue_scale(const qnt_epilogue *e, qnt_epilogue_kind kind, bool may_grow, vint acc,
                               vint factors, vint terms) {
    const vf32 product = vf32_mul(vf32_from_i32(acc), vf32_from_bits(factors));
    switch (kind) {
    case QNT_EPILOGUE_FLOAT: return vi32_scale_by_float(acc, vf32_from_bits(factors), may_grow);
    case QNT_EPILOGUE_Q31: return vi32_scale_by_q31(acc, factors, terms, may_grow, false);
    case QNT_EPILOGUE_REAL: {
        const vf32 real = vf32_add(vf32_unfused(product), vf32_from_bits(terms));
        return vf32_bits(vf32_clamp(real, vf32_set(e->low), vf32_set(e->high)));
    }
    case QNT_EPILOGUE_FLOAT_BIAS: {
        const vf32 real =
            vf32_add(vf32_unfused(vf32_mul(product, vf32_set(e->ratio))), vf32_from_bits(terms));
        return vi32_from_f32(V_CONVERT_SATURATES ? real : vf32_min(real, vf32_set(0x1p16F)), true);
    }
    default: return acc;
    }
}

#endif
