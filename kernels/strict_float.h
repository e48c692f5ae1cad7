/* Keeps a host project's compiler flags from changing results, or stops its build. It must come before any
 * header with inline arithmetic, the compiler's intrinsics included. */
#ifndef QNT_KERNELS_STRICT_FLOAT_H
#define QNT_KERNELS_STRICT_FLOAT_H

#include <float.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||             \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) || \
    defined(_M_FP_FAST)
#error "quantkern needs exact arithmetic: compile it without -ffast-math and its parts, or add -fno-fast-math"
#endif

#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2 || FLT_EVAL_METHOD < 0
#error "quantkern needs each float operation rounded to float: on x86, compile it with -msse2 -mfpmath=sse"
#endif

#ifdef __wasm_relaxed_simd__
#error "quantkern needs exact arithmetic: compile it without -mrelaxed-simd, or add -mno-relaxed-simd"
#endif

_Static_assert(sizeof 0.5 == sizeof(double), "quantkern cannot be compiled with -fsingle-precision-constant");

/* No macro reveals clang's -funsafe-math-optimizations. On x86 the first pragma undoes it; elsewhere a
 * trap in self_test.c notices it. That pragma allows contraction, so the second must follow. */
#ifdef __clang__
#if defined(__x86_64__) || defined(__i386__)
#pragma float_control(precise, on)
#endif
#pragma clang fp contract(off)
#endif

#endif
