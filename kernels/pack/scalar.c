#include "kernels/scalar.h"
#include "kernels/pack/kernels.h"

QNT_INLINE void pack_reference(const uint8_t *codes, uint8_t *packed, size_t n, unsigned bits) {
    const size_t per_byte = 8 / bits;
    for (size_t i = 0; i < n; i += per_byte) {
        unsigned byte = 0;
        for (size_t place = 0; place < per_byte && i + place < n; place++)
            byte |= (codes[i + place] & ((1U << bits) - 1)) << place * bits;
        packed[i / per_byte] = (uint8_t)byte;
    }
}

QNT_INLINE void unpack_reference(const uint8_t *packed, uint8_t *codes, size_t n, unsigned bits,
                                 bool is_signed) {
    const size_t per_byte = 8 / bits;
    const unsigned sign = is_signed ? 1U << (bits - 1) : 0;
    for (size_t i = 0; i < n; i++) {
        const unsigned field = (unsigned)packed[i / per_byte] >> i % per_byte * bits & ((1U << bits) - 1);
        codes[i] = (uint8_t)((field ^ sign) - sign);
    }
}

#define QNT_DEFINE_PACK_REFERENCE(bits)                                                                 \
    void KERNEL(pack_##bits)(const void *in, void *out, size_t n) { pack_reference(in, out, n, bits); } \
    void KERNEL(unpack_i##bits)(const void *in, void *out, size_t n) {                                  \
        unpack_reference(in, out, n, bits, true);                                                       \
    }                                                                                                   \
    void KERNEL(unpack_u##bits)(const void *in, void *out, size_t n) {                                  \
        unpack_reference(in, out, n, bits, false);                                                      \
    }
QNT_PACK_WIDTHS(QNT_DEFINE_PACK_REFERENCE)
