/* The exhaustive sweeps cover what they claim, and notice a kernel that is wrong for a single input. */
#include "tests/unit/testing.h"
#include "verify/exhaustive/sweep.h"

static sweep_piece piece;

static const qnt_kernels *scalar(void) { return qnt_native_kernels(QNT_TIER_scalar); }

static const sweep *find_sweep(const char *kernel, const sweep_domain *domain) {
    for (const sweep *s = sweeps; s < sweeps + sweep_count; s++) {
        if (s->domain == domain && strcmp(s->kernel, kernel) == 0)
            return s;
    }
    fail_msg("no sweep of %s over %s", kernel, domain->name);
    return NULL;
}

/* The scalar table goes first, to show that a mismatch is laid at the right door. */
static sweep_mismatch run_beside_scalar(const sweep *s, const qnt_kernels *wrong, size_t sample) {
    const sweep_plan plan = {
        .tiers = {scalar(), wrong}, .tier_count = 2, .sample = sample, .threads = three_threads()};
    const sweep_outcome outcome = sweep_run(s, &plan, "");
    assert_false(outcome.mismatches[0].found);
    return outcome.mismatches[1];
}

TEST(the_last_binade_has_each_float_once) {
    static bool seen[1 << 23];
    const size_t pieces = sizeof seen / PIECE_ELEMENTS;
    assert_int_equal(every_float32.pieces, 512 * pieces);
    size_t fresh = 0;
    for (size_t number = every_float32.pieces - pieces; number < every_float32.pieces; number++) {
        every_float32.fill(&piece, number);
        for (size_t i = 0; i < PIECE_ELEMENTS; i++) {
            const uint32_t bits = (uint32_t)qnt_load_i32(piece.inputs, i);
            fresh += bits >> 23 == 511 && !seen[bits % sizeof seen];
            seen[bits % sizeof seen] = true;
        }
    }
    assert_int_equal(fresh, sizeof seen);
}

static void wrong_for_one_half(const void *x, void *q, const qnt_tile *tile) {
    scalar()->quantize_f16_i8(x, q, tile);
    for (size_t i = 0; i < tile->rows * tile->columns; i++)
        ((uint8_t *)q)[i] ^= qnt_load_u16(x, i) == 0xABCD && tile->scales[0] == FLT_MAX;
}

TEST(one_wrong_input_is_found) {
    const qnt_kernels wrong = {.quantize_f16_i8 = wrong_for_one_half};
    const sweep_mismatch found = run_beside_scalar(find_sweep("quantize_f16_i8", &every_16_bits), &wrong, 1);
    assert_true(found.found && found.scale == FLT_MAX);
    assert_int_equal(found.input, 0xABCD);
    assert_int_equal(found.expected, 0);
    assert_int_equal(found.got, 1);
}

static void skipping_the_last(const void *in, void *out, size_t n) {
    scalar()->convert_f32_f16(in, out, n - 1);
}

TEST(an_unwritten_output_is_found) {
    const qnt_kernels wrong = {.convert_f32_f16 = skipping_the_last};
    const sweep_mismatch found =
        run_beside_scalar(find_sweep("convert_f32_f16", &every_float32), &wrong, SIZE_MAX);
    assert_true(found.found);
    assert_int_equal(found.position, PIECE_ELEMENTS - 1);
}

/* The shortcut, with the low part of 1/s found by a product in place of a division. */
static void nearly_right_shortcut(const void *x, void *q, const qnt_tile *tile) {
    for (size_t i = 0; i < tile->rows * tile->columns; i++) {
        const float scale = tile->scales[i / tile->columns], value = qnt_load_f32(x, i);
        const float major = 1 / scale, minor = fmaf(-major, scale, 1) * major;
        ((uint8_t *)q)[i] = (uint8_t)qnt_quantize_value(fmaf(value, major, value * minor), 1, 0, tile->rule);
    }
}

TEST(the_proof_refutes_a_shortcut_that_fails_for_one_mantissa) {
    const qnt_kernels wrong = {.quantize_f32_u8 = nearly_right_shortcut};
    const sweep_mismatch found =
        run_beside_scalar(find_sweep("quantize_f32_u8", &positive_thresholds), &wrong, SIZE_MAX);
    assert_true(found.found);
    assert_int_equal(qnt_f32_bits(found.scale) & 0x7FFFFF, 0x7FFFFF);
}
