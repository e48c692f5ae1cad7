/* Choosing a tier, by call and by environment. */
#include "dispatch/dispatch.h"
#include "tests/unit/testing.h"

static const char *best_tier(void) {
    size_t index = 0;
    while (qnt_supported_isa(index + 1))
        index++;
    return qnt_supported_isa(index);
}

static const char *foreign_tier(void) { return qnt_native_kernels(QNT_TIER_neon) ? "avx2" : "neon"; }

static void start_afresh(const char *environment) {
    setenv("QUANTKERN_ISA", environment, 1);
    qnt_use_kernels(NULL);
}

TEST(the_default_is_the_best_supported_tier) {
    start_afresh("");
    assert_string_equal(qnt_supported_isa(0), "scalar");
    assert_string_equal(qnt_isa(), best_tier());
}

TEST(each_supported_tier_can_be_chosen) {
    for (size_t index = 0; qnt_supported_isa(index); index++) {
        start_afresh(qnt_supported_isa(index));
        assert_string_equal(qnt_isa(), qnt_supported_isa(index));
        start_afresh("");
        assert_ok(qnt_set_isa(qnt_supported_isa(index)));
        assert_string_equal(qnt_isa(), qnt_supported_isa(index));
        assert_ok(qnt_set_isa(NULL));
        assert_string_equal(qnt_isa(), best_tier());
    }
}

TEST(a_refused_name_keeps_the_tier) {
    assert_ok(qnt_set_isa("scalar"));
    assert_int_equal(qnt_set_isa("AVX2"), QNT_ERROR_ISA_UNKNOWN);
    assert_int_equal(qnt_set_isa(""), QNT_ERROR_ISA_UNKNOWN);
    assert_int_equal(qnt_set_isa(foreign_tier()), QNT_ERROR_ISA_UNSUPPORTED);
    assert_string_equal(qnt_isa(), "scalar");
}

TEST(a_bad_environment_is_an_error_and_not_a_fallback) {
    const float x = 3;
    int8_t q = 0;
    start_afresh("avx3");
    assert_int_equal(qnt_quantize_f32_i8(&x, &q, 1, 1, 0), QNT_ERROR_ISA_UNKNOWN);
    start_afresh(foreign_tier());
    assert_int_equal(qnt_quantize_f32_i8(&x, &q, 1, 1, 0), QNT_ERROR_ISA_UNSUPPORTED);
    assert_string_equal(qnt_isa(), "none");
    assert_int_equal(q, 0);
    assert_ok(qnt_set_isa("scalar"));
    assert_ok(qnt_quantize_f32_i8(&x, &q, 1, 1, 0));
    assert_int_equal(q, 3);
}
