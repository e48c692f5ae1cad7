/* The memory limit of a linear layer: reads its weights and computes nothing. The scoreboard builds it. */
#include <stddef.h>
#include <stdint.h>

enum { LINE = 64, STREAMS = 4 };

/* One byte brings in its whole line. Memory gives more to several streams than to one. */
uint8_t plain_read(const uint8_t *data, size_t bytes) {
    const size_t length = bytes / STREAMS / LINE * LINE;
    uint8_t bits = 0;
    for (size_t i = 0; i < length; i += LINE) {
        for (size_t stream = 0; stream < STREAMS; stream++)
            bits |= data[stream * length + i];
    }
    return bits;
}
