/* Up to 8 little-endian bytes, moved without touching their neighbours and without a loop. */
#ifndef QNT_KERNELS_SIMD_PARTIAL_H
#define QNT_KERNELS_SIMD_PARTIAL_H

#include "kernels/scalar.h"

QNT_INLINE uint64_t qnt_load_few_bytes(const uint8_t *p, size_t bytes) {
    if (bytes >= 4) {
        const uint64_t first = (uint32_t)qnt_load_i32(p, 0), last = (uint32_t)qnt_load_i32(p + bytes - 4, 0);
        return first | last << 8 * (bytes - 4);
    }
    if (bytes == 0)
        return 0;
    return p[0] | (uint64_t)p[bytes / 2] << 8 * (bytes / 2) | (uint64_t)p[bytes - 1] << 8 * (bytes - 1);
}

QNT_INLINE void qnt_store_few_bytes(uint8_t *p, uint64_t value, size_t bytes) {
    if (bytes >= 4) {
        qnt_store_i32(p, 0, (int32_t)value);
        qnt_store_i32(p + bytes - 4, 0, (int32_t)(value >> 8 * (bytes - 4)));
    } else if (bytes > 0) {
        p[0] = (uint8_t)value;
        p[bytes / 2] = (uint8_t)(value >> 8 * (bytes / 2));
        p[bytes - 1] = (uint8_t)(value >> 8 * (bytes - 1));
    }
}

#endif
