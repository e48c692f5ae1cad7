/* Between one code to a byte and several. The first code is in the lowest bits, and spare bits are 0. */
#ifndef QNT_KERNELS_PACK_KERNELS_H
#define QNT_KERNELS_PACK_KERNELS_H

#include <stddef.h>

/* n counts codes. Packing keeps each byte's low bits; unpacking extends them by sign (i) or by zeros (u). */
typedef void qnt_pack_fn(const void *in, void *out, size_t n);

#define QNT_PACK_WIDTHS(X) X(4) X(2)

#define QNT_PACK_KERNELS(X)         \
    X(pack, pack_4, qnt_pack_fn)    \
    X(pack, pack_2, qnt_pack_fn)    \
    X(pack, unpack_i4, qnt_pack_fn) \
    X(pack, unpack_u4, qnt_pack_fn) \
    X(pack, unpack_i2, qnt_pack_fn) \
    X(pack, unpack_u2, qnt_pack_fn)

#endif
