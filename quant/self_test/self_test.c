#include "quant/checks.h"

#include "dispatch/dispatch.h"
#include "quant/self_test/probes.h"
#include "quantkern/self_test.h"

/* Stops the build if the optimiser drops an addition of 0 or turns a division into a product. It is here
 * because every build has this file. */
static void require_strict_compiler(float x) {
#if defined(__clang__) && __clang_major__ >= 14
    extern void qnt_require_strict_float(void) __attribute__((
        error("quantkern needs exact arithmetic: compile it without -funsafe-math-optimizations")));
    const bool drops_zero = qnt_f32_bits(x + 0.0F) == qnt_f32_bits(x);
    const bool multiplies = qnt_f32_bits(x / 3) == qnt_f32_bits(x * (1.0F / 3));
    const bool regroups = qnt_f32_bits(x * 3 * 5) == qnt_f32_bits(x * 15);
    if (__builtin_constant_p(drops_zero) || __builtin_constant_p(multiplies) ||
        __builtin_constant_p(regroups))
        qnt_require_strict_float();
#else
    (void)x;
#endif
}

/* By experiment, which works on any architecture. Volatile keeps the compiler from doing it in advance. */
static bool float_controls_are_default(void) {
    volatile float least_normal = FLT_MIN, one = 1;
    volatile float subnormal = least_normal / 2;
    require_strict_compiler(one);
    const bool keeps_subnormals = qnt_f32_bits(subnormal * 2) == qnt_f32_bits(FLT_MIN);
    return keeps_subnormals && one + 0x1p-24F == 1 && one + 0x1.8p-24F > 1;
}

qnt_status qnt_self_test(void) {
    const qnt_kernels *in_use = NULL;
    QNT_REQUIRE(float_controls_are_default(), QNT_ERROR_FLOAT_MODE);
    QNT_TRY(qnt_active_kernels(&in_use));
    qnt_status status = qnt_run_probes();
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT && status == QNT_OK; tier++) {
        const qnt_kernels *kernels = qnt_native_kernels(tier);
        if (kernels && kernels != in_use) {
            qnt_use_kernels(kernels);
            status = qnt_run_probes();
        }
    }
    qnt_use_kernels(in_use);
    return status;
}
