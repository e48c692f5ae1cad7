#include "kernels/bitstream/kernels.h"
#include "kernels/tier.h"

void KERNEL(bitstream_pack)(const uint8_t *from, uint8_t *to, size_t n, unsigned bits, uint8_t offset) {
    const unsigned mask = (1U << bits) - 1;
    unsigned window = 0;
    unsigned held = 0;
    for (size_t i = 0; i < n; i++) {
        window = window << bits | ((from[i] + offset) & mask);
        held += bits;
        if (held >= 8) {
            held -= 8;
            *to++ = (uint8_t)(window >> held);
        }
    }
    if (held > 0)
        *to = (uint8_t)(window << (8 - held));
}

void KERNEL(bitstream_unpack)(const uint8_t *from, uint8_t *to, size_t n, unsigned bits, uint8_t offset) {
    const unsigned mask = (1U << bits) - 1;
    unsigned window = 0;
    unsigned held = 0;
    for (size_t i = 0; i < n; i++) {
        if (held < bits) {
            window = window << 8 | *from++;
            held += 8;
        }
        held -= bits;
        to[i] = (uint8_t)((window >> held & mask) + offset);
    }
}

uint8_t KERNEL(bitstream_max)(const uint8_t *x, size_t n, uint8_t offset) {
    uint8_t largest = 0;
    for (size_t i = 0; i < n; i++) {
        const uint8_t value = (uint8_t)(x[i] + offset);
        largest = value > largest ? value : largest;
    }
    return largest;
}
