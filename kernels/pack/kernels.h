#ifndef QNT_KERNELS_PACK_H
#define QNT_KERNELS_PACK_H

#define QNT_PACK_KERNELS(X)

#endif
