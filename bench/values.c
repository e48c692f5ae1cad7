#include "bench/values.h"

#include "base/numbers.h"

/* Generated data repeats after this many elements: far more than a branch predictor learns, and a prime, so
 * that rows differ. */
enum { PERIOD = 262139 };

uint64_t bench_random(uint64_t index) {
    uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* Twelve uniform values add up to nearly a standard normal one. Integers keep it the same everywhere. */
static float normal_value(uint64_t index) {
    const uint64_t words[] = {bench_random(2 * index), bench_random(2 * index + 1)};
    int32_t sum = -6 * 1024;
    for (int shift = 0; shift < 60; shift += 10)
        sum += (int32_t)((words[0] >> shift & 1023) + (words[1] >> shift & 1023));
    const uint64_t fraction = (words[0] ^ words[1]) * 0x9E3779B97F4A7C15U >> 48;
    return (float)((sum + 6) * 65536 + (int32_t)fraction - 32768) * 0x1p-26F;
}

static float normal_values[PERIOD];

void bench_values_prepare(void) {
    if (normal_values[0] != 0)
        return;
    for (size_t i = 0; i < PERIOD; i++)
        normal_values[i] = normal_value(i);
}

bool bench_values_use(bench_values *values, const float *given, size_t count) {
    float largest = -1;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(given[i]) && fabsf(given[i]) > largest)
            largest = fabsf(given[i]);
    }
    /* Scales are derived from the magnitude, and must come out normal. */
    *values = (bench_values){given, count, fmaxf(largest, FLT_MIN * 0x1p32F)};
    return largest >= 0;
}

float bench_values_magnitude(const bench_values *values) { return values->given ? values->magnitude : 6.1F; }

static float real_value(const bench_values *values, bench_data data, size_t stream, size_t i) {
    const float value = values->given ? values->given[i] : normal_values[(stream * 100003 + i) % PERIOD];
    if (data == BENCH_RELU && value < 0)
        return 0;
    return data == BENCH_NAN && bench_random(~i) % 100 == 0 ? NAN : value;
}

/* Truncates, which is good enough for test data and does not rely on the library under test. */
static uint16_t half_bits(uint32_t bits) {
    const uint32_t sign = bits >> 16 & 0x8000, magnitude = bits & 0x7FFFFFFF, exponent = magnitude >> 23;
    if (exponent >= 143)
        return (uint16_t)(sign | (magnitude > 0x7F800000 ? 0x7E00 : 0x7C00));
    if (exponent >= 113)
        return (uint16_t)(sign | (magnitude - (112U << 23)) >> 13);
    return (uint16_t)(sign | (exponent > 102 ? ((magnitude & 0x7FFFFF) | 0x800000) >> (126 - exponent) : 0));
}

static void store_real(qnt_type type, float value, bool subnormal, void *buffer, size_t i) {
    uint32_t bits = qnt_f32_bits(value);
    if (subnormal)
        bits = (bits & 0x807FFFFF) | (type == QNT_FLOAT16 ? 112U << 23 : 0x10000);
    if (type == QNT_FLOAT64)
        qnt_store_f64(buffer, i, qnt_f32_from_bits(bits));
    else if (type == QNT_FLOAT32)
        qnt_store_f32(buffer, i, qnt_f32_from_bits(bits));
    else
        qnt_store_u16(buffer, i, type == QNT_FLOAT16 ? half_bits(bits) : (uint16_t)(bits >> 16));
}

static size_t fill_bits(size_t stream, uint8_t *buffer, size_t bytes) {
    const size_t period = qnt_min_size(bytes, PERIOD * sizeof(uint64_t));
    for (size_t at = 0; at < period; at += sizeof(uint64_t)) {
        const uint64_t bits = bench_random((uint64_t)stream << 32 | at);
        memcpy(buffer + at, &bits, qnt_min_size(sizeof bits, period - at));
    }
    return period;
}

static size_t fill_reals(const bench_values *values, qnt_type type, bench_data data, size_t stream,
                         uint8_t *buffer, size_t bytes) {
    const size_t width = (size_t)qnt_type_describe(type)->bits / 8;
    const size_t count = qnt_min_size(bytes / width, values->given ? values->count : PERIOD);
    bench_values_prepare();
    for (size_t i = 0; i < count; i++)
        store_real(type, real_value(values, data, stream, i), data == BENCH_SUBNORMAL, buffer, i);
    return count * width;
}

void bench_values_fill(const bench_values *values, qnt_type type, bench_data data, size_t stream,
                       void *buffer, size_t bytes) {
    uint8_t *start = buffer;
    const size_t period = data == BENCH_BITS ? fill_bits(stream, start, bytes)
                                             : fill_reals(values, type, data, stream, start, bytes);
    for (size_t at = period; at < bytes; at += period)
        memcpy(start + at, start, qnt_min_size(period, bytes - at));
}
