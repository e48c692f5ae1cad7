/* Where 16 fields lie in their 2 * bits bytes of a stream, for each width under 8. Row 0 is for 1 bit. */
#ifndef QNT_KERNELS_BITSTREAM_LAYOUT_H
#define QNT_KERNELS_BITSTREAM_LAYOUT_H

#include <stdint.h>

#define BITSTREAM_ROW(F, b) \
    { F(b, 0), F(b, 1), F(b, 2), F(b, 3), F(b, 4), F(b, 5), F(b, 6), F(b, 7) }
#define BITSTREAM_ROWS(F)                                                                   \
    {                                                                                       \
        BITSTREAM_ROW(F, 1), BITSTREAM_ROW(F, 2), BITSTREAM_ROW(F, 3), BITSTREAM_ROW(F, 4), \
            BITSTREAM_ROW(F, 5), BITSTREAM_ROW(F, 6), BITSTREAM_ROW(F, 7)                   \
    }

/* Stream byte i is one of the low b bytes of a 64-bit lane, highest first. */
#define BITSTREAM_SOURCE(b, i) (((i) / (b)*8 + (b)-1 - (i) % (b)) & 15)
#define BITSTREAM_SOURCES(b, i) (BITSTREAM_SOURCE(b, 2 * (i)) | BITSTREAM_SOURCE(b, 2 * (i) + 1) << 8)
static const uint16_t bitstream_sources[7][8] = BITSTREAM_ROWS(BITSTREAM_SOURCES);

/* Field i lies in a 16-bit window: the byte that it ends in, and above it the one that it starts in. A
 * product then moves the field to the bottom of the window's high byte. */
#define BITSTREAM_LAST_BIT(b, i) (((i) + 1) * (b)-1)
#define BITSTREAM_WINDOW(b, i) (BITSTREAM_LAST_BIT(b, i) / 8 | (i) * (b) / 8 << 8)
#define BITSTREAM_FACTOR(b, i) (2 << BITSTREAM_LAST_BIT(b, i) % 8)

#define BITSTREAM_EVEN_WINDOW(b, i) BITSTREAM_WINDOW(b, 2 * (i))
#define BITSTREAM_EVEN_FACTOR(b, i) BITSTREAM_FACTOR(b, 2 * (i))
#define BITSTREAM_ODD_WINDOW(b, i) BITSTREAM_WINDOW(b, 2 * (i) + 1)
#define BITSTREAM_ODD_FACTOR(b, i) BITSTREAM_FACTOR(b, 2 * (i) + 1)
static const uint16_t bitstream_even_windows[7][8] = BITSTREAM_ROWS(BITSTREAM_EVEN_WINDOW);
static const uint16_t bitstream_even_factors[7][8] = BITSTREAM_ROWS(BITSTREAM_EVEN_FACTOR);
static const uint16_t bitstream_odd_windows[7][8] = BITSTREAM_ROWS(BITSTREAM_ODD_WINDOW);
static const uint16_t bitstream_odd_factors[7][8] = BITSTREAM_ROWS(BITSTREAM_ODD_FACTOR);

#endif
