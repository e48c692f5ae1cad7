/* Streams of fields of 1 to 8 bits, most significant bit first. All byte arithmetic is modulo 256. */
#ifndef QNT_KERNELS_BITSTREAM_KERNELS_H
#define QNT_KERNELS_BITSTREAM_KERNELS_H

#include <stddef.h>
#include <stdint.h>

/* ceil(n * bits / 8), without overflow. */
static inline size_t qnt_bitstream_size(size_t n, unsigned bits) {
    return n / 8 * bits + (n % 8 * bits + 7) / 8;
}

/* pack:   field i of `to` is the low `bits` bits of from[i] + offset; spare bits in the last byte are 0.
 * unpack: to[i] is field i of `from`, plus offset. */
typedef void qnt_bitstream_kernel(const uint8_t *from, uint8_t *to, size_t n, unsigned bits, uint8_t offset);

/* The largest x[i] + offset, or 0 if n is 0. It tells whether all would fit a field, or a table. */
typedef uint8_t qnt_bitstream_max_kernel(const uint8_t *x, size_t n, uint8_t offset);

#define QNT_BITSTREAM_KERNELS(X)                         \
    X(bitstream, bitstream_pack, qnt_bitstream_kernel)   \
    X(bitstream, bitstream_unpack, qnt_bitstream_kernel) \
    X(bitstream, bitstream_max, qnt_bitstream_max_kernel)

#endif
