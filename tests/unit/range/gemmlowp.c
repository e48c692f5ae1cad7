/* QNT_REQUANTIZE_GEMMLOWP on every tier, against the system's gemmlowp. */
#include "tests/unit/range/gemmlowp_oracle.h"
#include "tests/unit/testing.h"

enum { BATCH = 4000, RANDOM_VALUES = 100000000 };

static int32_t acc[BATCH], q31[BATCH], shifts[BATCH];

/* Returns how many codes are strictly inside the limits, where they show the rounding. */
static size_t compare(size_t n, size_t count, qnt_type type, int32_t zero_point) {
    static uint8_t expected[BATCH], codes[BATCH];
    const qnt_type_info *info = qnt_type_describe(type);
    size_t inside = 0;
    for (size_t i = 0; i < n; i++) {
        const size_t c = count == 1 ? 0 : i;
        const int64_t code = (int64_t)gemmlowp_scale(acc[i], q31[c], shifts[c]) + zero_point;
        expected[i] = (uint8_t)(code < info->min ? info->min : code > info->max ? info->max : code);
        inside += code > info->min && code < info->max;
    }
    const qnt_tensor tensor = {acc, QNT_INT32, 1, {n}};
    const qnt_requantization how = {.type = type,
                                    .mode = QNT_REQUANTIZE_GEMMLOWP,
                                    .zero_point = zero_point,
                                    .count = count,
                                    .q31 = q31,
                                    .shifts = shifts};
    FOR_EACH_TIER {
        memset(codes, 0x55, n);
        assert_ok(qnt_requantize(&tensor, &how, codes, NULL));
        if (memcmp(codes, expected, n) != 0) {
            print_error("on %s, with %zu multipliers from %d and shift %d\n", qnt_isa(), count, q31[0],
                        shifts[0]);
            assert_memory_equal(codes, expected, n);
        }
    }
    return inside;
}

static size_t fill_with_edges(void) {
    size_t n = 0;
    for (int32_t small = -300; small <= 300; small++)
        acc[n++] = small;
    for (int bit = 0; bit < 32; bit++) {
        for (int32_t odd = -7; odd <= 7; odd += 2) {
            for (int32_t nudge = -2; nudge <= 2; nudge++)
                acc[n++] = (int32_t)(((uint32_t)odd << bit) + (uint32_t)nudge);
        }
    }
    return n;
}

TEST(equal_on_edges) {
    static const int32_t multipliers[] = {
        0,        1, 2, 3, 1 << 29, (1 << 30) - 1, 1 << 30, (1 << 30) + 1, 3 << 29, 0x55555555, INT32_MAX - 1,
        INT32_MAX};
    const size_t n = fill_with_edges();
    for (size_t m = 0; m < COUNT(multipliers); m++) {
        for (int32_t shift = -31; shift <= 30; shift++) {
            for (size_t i = 0; i < n; i++)
                q31[i] = multipliers[m], shifts[i] = shift;
            compare(n, 1, QNT_INT8, 0);
            compare(n, 1, QNT_UINT8, 255);
            compare(n, n, QNT_INT8, -128);
            compare(n, n, QNT_UINT8, 128);
        }
    }
}

TEST(equal_on_random_values) {
    size_t inside = 0;
    for (size_t batch = 0; batch < RANDOM_VALUES / BATCH; batch++) {
        const size_t count = batch % 8 ? 1 : BATCH;
        const int32_t greatest_shift = batch % 3 ? 0 : 4;
        for (size_t c = 0; c < count; c++) {
            q31[c] = random_between(1 << 30, INT32_MAX);
            shifts[c] = random_between(-31, greatest_shift);
        }
        for (size_t i = 0; i < BATCH; i++) {
            const int32_t spare_bits = i % 16 ? 23 + shifts[count == 1 ? 0 : i] : 0;
            acc[i] = (int32_t)next_random() >> (spare_bits > 0 ? spare_bits : 0);
        }
        const bool is_signed = batch % 5 < 2;
        inside += compare(BATCH, count, is_signed ? QNT_INT8 : QNT_UINT8,
                          random_between(0, 255) - (is_signed ? 128 : 0));
    }
    assert_true(inside > RANDOM_VALUES / 2);
}
