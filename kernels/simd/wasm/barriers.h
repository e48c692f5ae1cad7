/* clang turns most of WebAssembly's intrinsics into generic operations, rewrites those, and then may not find
 * the instruction again. Each of these prevents one such rewrite, and leaves no machine code. */
#ifndef QNT_KERNELS_SIMD_WASM_BARRIERS_H_PER_TIER
#define QNT_KERNELS_SIMD_WASM_BARRIERS_H_PER_TIER

/* Arithmetic on widened lanes would be done on the narrow ones, and one lane at a time. */
QNT_INLINE v128_t kept_wide(v128_t x) {
#ifndef QNT_EMULATED
    __asm__("" : "+r"(x));
#endif
    return x;
}

/* The widening of a factor would move out of a loop, and leave a slow 64-bit multiplication behind. */
QNT_INLINE v128_t kept_here(v128_t x) {
#ifndef QNT_EMULATED
    __asm__ volatile("" : "+r"(x));
#endif
    return x;
}

/* A count would move out of a loop as a vector, and each lane would then be shifted on its own. */
QNT_INLINE uint32_t shift_count(int bits) {
#ifndef QNT_EMULATED
    if (!__builtin_constant_p(bits))
        __asm__ volatile("" : "+r"(bits));
#endif
    return (uint32_t)bits;
}

#endif
