#include "verify/exhaustive/domains.h"

enum { MANTISSA_BITS = 23, MANTISSAS = 1 << MANTISSA_BITS, EXPONENT_BIAS = 127 };
enum { SCALES = 256, THRESHOLDS = 256, NEIGHBOURS = 3 };

/* A piece has one sign and exponent, and evenly spaced mantissas. So NaNs and huge values, which send a
 * kernel to its slow loop, do not hide its fast one, and a sample of pieces still spans every binade. */
static void fill_float32(sweep_piece *piece, size_t number) {
    const uint32_t spacing = MANTISSAS / PIECE_ELEMENTS;
    const uint32_t first = (uint32_t)(number / spacing << MANTISSA_BITS | number % spacing);
    for (uint32_t i = 0; i < PIECE_ELEMENTS; i++)
        qnt_store_f32(piece->inputs, i, qnt_f32_from_bits(first + i * spacing));
}

/* One scale for each normal exponent, every fourth a power of two, then the two extremes. */
static void set_scales(sweep_piece *piece, size_t index) {
    const uint32_t mantissa = index % 4 == 0 ? 0 : (uint32_t)index * 0x9E3779B9U % MANTISSAS;
    const float scale = qnt_f32_from_bits((uint32_t)index << MANTISSA_BITS | mantissa);
    for (size_t row = 0; row < PIECE_ROWS; row++)
        piece->scales[row] = index == 0 ? FLT_MIN : index == SCALES - 1 ? FLT_MAX : scale;
}

enum { PIECES_OF_16_BITS = (1 << 16) / PIECE_ELEMENTS };

static void fill_16_bits(sweep_piece *piece, size_t number) {
    set_scales(piece, number / PIECES_OF_16_BITS);
    for (size_t i = 0; i < PIECE_ELEMENTS; i++)
        qnt_store_u16(piece->inputs, i, (uint16_t)(number * PIECE_ELEMENTS + i));
}

static void fill_8_bits(sweep_piece *piece, size_t number) {
    set_scales(piece, number);
    for (size_t i = 0; i < PIECE_ELEMENTS; i++)
        piece->inputs[i] = (uint8_t)(i + i / 256);
}

/* Before its last rounding the shortcut is x/s to within 2^-45 of itself. So the two can give different
 * floats only where x/s is that near the midpoint of two floats, and different codes only if one of those
 * two is a threshold T = k + 1/2. Then x is within about an ulp of T * s, which makes it the float nearest
 * to T * s or one of its neighbours. Powers of two in s change no rounding, so each mantissa is tried with
 * one exponent, taken in turn from those that the shortcut accepts. */
static void fill_thresholds(sweep_piece *piece, size_t number, uint32_t sign) {
    const uint32_t least_exponent = EXPONENT_BIAS - 60, exponents = 60 + 50;
    for (size_t row = 0; row < PIECE_ROWS; row++) {
        const uint32_t mantissa = (uint32_t)(number * PIECE_ROWS + row);
        const float scale =
            qnt_f32_from_bits((least_exponent + mantissa % exponents) << MANTISSA_BITS | mantissa);
        piece->scales[row] = scale;
        for (size_t neighbour = 0; neighbour < NEIGHBOURS; neighbour++) {
            void *inputs =
                qnt_target_at(piece->inputs, (row * NEIGHBOURS + neighbour) * THRESHOLDS, QNT_FLOAT32);
            for (int k = 0; k < THRESHOLDS; k++) {
                const uint32_t bits = qnt_f32_bits(((float)k + 0.5F) * scale) - 1 + (uint32_t)neighbour;
                qnt_store_f32(inputs, (size_t)k, qnt_f32_from_bits(sign | bits));
            }
        }
    }
}

static void fill_positive(sweep_piece *piece, size_t number) { fill_thresholds(piece, number, 0); }
static void fill_negative(sweep_piece *piece, size_t number) { fill_thresholds(piece, number, QNT_F32_SIGN); }

enum { THRESHOLD_PIECES = MANTISSAS / PIECE_ROWS, THRESHOLD_COLUMNS = NEIGHBOURS * THRESHOLDS };

const sweep_domain every_float32 = {"every float32", (1ULL << 32) / PIECE_ELEMENTS, PIECE_COLUMNS,
                                    fill_float32};
const sweep_domain every_16_bits = {"every 16-bit value, 256 scales", (size_t)SCALES *PIECES_OF_16_BITS,
                                    PIECE_COLUMNS, fill_16_bits};
const sweep_domain every_8_bits = {"every 8-bit value, 256 scales", SCALES, PIECE_COLUMNS, fill_8_bits};
const sweep_domain positive_thresholds = {"positive thresholds of every mantissa", THRESHOLD_PIECES,
                                          THRESHOLD_COLUMNS, fill_positive};
const sweep_domain negative_thresholds = {"negative thresholds of every mantissa", THRESHOLD_PIECES,
                                          THRESHOLD_COLUMNS, fill_negative};
